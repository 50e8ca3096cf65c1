import json

import pytest
from samples import cases, dumps, relative_clause

from rolecall import InputError
from rolecall.scoring.official import score_conll2005, score_conll2009

SCORERS = {"conll2005": score_conll2005, "conll2009": score_conll2009}


@pytest.fixture
def score(tmp_path):
    def score(format, gold, system):
        (tmp_path / "gold").write_text(gold)
        (tmp_path / "system").write_text(system)
        return SCORERS[format](tmp_path / "gold", tmp_path / "system")

    return score


def test_the_counts_are_those_of_the_official_scripts(score):
    for case in cases("scorers.jsonl"):
        counts = score(case["format"], case["gold"], case["system"]).to_dict()
        assert {name: counts[name] for name in case["expected"]} == case["expected"]


def test_2005_skips_a_frame_without_a_gold_target_or_with_another_lemma(score):
    counts = score("conll2005", "- (A0*)\ngo (V*)\n", "be (V*) (A0*)\nwent (A1*) (V*)\n")
    assert (counts.correct, counts.predicted, counts.gold) == (0, 0, 1)


def test_2005_counts_a_span_within_another(score):
    text = "- (A0(A1*)\n- *)\ngo (V*)\n"
    assert score("conll2005", text, text).correct == 2


def test_2009_compares_sense_numbers_alone(score):
    row = "1 a _ _ _ _ _ _ 0 0 R R Y {} _\n"
    assert [score("conll2009", row.format("go.01"), row.format(s)).correct for s in ("went.1", "go.02")] == [1, 0]


@pytest.mark.parametrize("format", SCORERS)
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], r"system: ends before sentence 2, which starts at .*gold:13"),
        (lambda text: text * 2, "gold: ends before sentence 3"),
        (lambda text: text.partition("\n")[2], r"system:1: sentence 1 has 10 words here, but 11 at .*gold:1"),
        (lambda text: text.replace("offer", "order"), r"system:9: the word is 'order' here, but 'offer' at .*gold:9"),
    ],
)
def test_files_that_do_not_line_up_are_refused(score, format, spoil, message):
    text = dumps([relative_clause()] * 2, format)
    with pytest.raises(InputError, match=message):
        score(format, text, spoil(text))


def test_the_command(run, tmp_path):
    (tmp_path / "gold").write_text("- (A0*)\ngo (V*)\n- (A1*)\n")
    (tmp_path / "system").write_text("Li - (A0*)\nwent go (V*)\nhome - *\n")
    _, out, _ = run("score", "gold", "system", "--format", "conll2005", "--json")
    assert json.loads(out) == {
        "correct": 1,
        "predicted": 1,
        "gold": 2,
        "precision": 100,
        "recall": 50,
        "f1": pytest.approx(200 / 3),
    }
