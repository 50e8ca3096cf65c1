from hypothesis import given
from hypothesis import strategies as st

from rolecall.text.lemmas import apply_rule, rule_of


@given(st.text(min_size=1), st.text(min_size=1))
def test_a_rule_makes_its_own_lemma(word, lemma):
    assert apply_rule(word, rule_of(word, lemma)) == lemma


def test_a_rule_carries_over_to_words_with_its_ending():
    rule = rule_of("Tried", "try")
    assert [apply_rule(word, rule) for word in ("CRIED", "walked")] == ["cry", None]
