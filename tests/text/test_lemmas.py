import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolecall.text.lemmas import apply_rule, rule_of
from rolecall.text.spanish_verbs import infinitives


@given(st.text(min_size=1), st.text(min_size=1))
def test_a_rule_makes_its_own_lemma(word, lemma):
    assert apply_rule(word, rule_of(word, lemma)) == lemma


def test_a_rule_carries_over_to_words_with_its_ending():
    rule = rule_of("Tried", "try")
    assert [apply_rule(word, rule) for word in ("CRIED", "walked")] == ["cry", None]


@pytest.mark.parametrize(
    ("infinitive", "forms"),
    [
        ("buscar", "Busqué buscabais buscaríamos busquemos"),
        ("empezar", "empieces empece\u0301"),
        ("seguir", "sigo siguieron"),
        ("dormir", "duermes durmiendo"),
        ("conocer", "conozcas"),
        ("construir", "construyó"),
        ("mantener", "mantuviste mantendré mantengo"),
        ("devolver", "devueltos devuelves"),
        ("ir", "vayas"),
    ],
)
def test_a_spanish_form_leads_to_its_infinitive(infinitive, forms):
    assert [form for form in forms.split() if infinitive not in infinitives(form)] == []


def test_a_regular_verb_comes_before_one_with_a_changed_stem():
    assert [verb for verb in infinitives("superan") if verb in ("saber", "superar")] == ["superar", "saber"]
