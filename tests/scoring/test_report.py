import json
import math
import random

import pytest
from samples import relative_clause

import rolecall
from rolecall import InputError
from rolecall.scoring.calibration import calibration_error, fit_calibration
from rolecall.scoring.counts import Counts
from rolecall.scoring.report import aligned, report
from rolecall.scoring.significance import paired_bootstrap, t_test
from rolecall.scoring.tally import Tally


def flawed():
    """One wrong role, one wrong span with the right head, one wrong sense, one wrong relation."""
    document = relative_clause()
    sentence = document.sentences[0]
    frame = sentence.frames[2]
    frame.arguments[2].role, frame.sense = "ARG2", "turn.01"
    frame.arguments[0] = sentence.argument(document.text, "ARG0", 0, 2)
    sentence.words[0].relation, sentence.words[3].relation = "amod", "acl"
    return document


def test_every_figure_of_a_small_report():
    figures = report(Tally.of(aligned([relative_clause()], [flawed()])))
    assert figures["micro"] == Counts(3, 5, 5).to_dict()
    assert figures["identification"] == Counts(4, 5, 5).to_dict()
    assert figures["classification"] == 75
    assert figures["macro"]["f1"] == (50 + 100 + 100 + 0 + 0) / 5
    assert [figures[name] for name in ("senses", "uas", "las")] == pytest.approx([200 / 3, 100, 1000 / 11])
    assert figures["confusion"]["ARG1"] == {"ARG2": 1}
    assert figures["confusion"]["ARG0"] == {"ARG0": 1, "-": 1}
    assert figures["by_kind"] == {"verb": figures["micro"]}
    assert figures["by_length"] == {"11-20": figures["micro"]}
    assert Tally.of(aligned([relative_clause()], [flawed()]), heads=True).arguments == Counts(4, 5, 5)


def test_the_progress_line_of_a_treebank_has_no_f1():
    gold = relative_clause()
    assert str(Tally.of(aligned([gold], [flawed()]))) == "F1 60.00, senses 66.67, UAS 100.00, LAS 90.91"
    gold.sentences[0].frames.clear()
    assert str(Tally.of(aligned([gold], [flawed()]))) == "UAS 100.00, LAS 90.91"


def test_a_predicate_that_gold_lacks_counts_against_the_system_unless_gold_is_partial():
    gold = relative_clause()
    del gold.sentences[0].frames[0]
    assert Tally.of(aligned([gold], [relative_clause()])).arguments == Counts(3, 5, 3)
    gold.sentences[0].partial = True
    assert Tally.of(aligned([gold], [relative_clause()])).arguments == Counts(3, 3, 3)


def test_other_words_are_refused():
    other = relative_clause()
    other.sentences[0].words[1].text = "cat"
    with pytest.raises(InputError, match="word 2 of sentence 1 is 'cat' here, but 'man'"):
        list(aligned([relative_clause()], [other]))


def test_the_bootstrap_tells_a_gain_from_noise():
    good, bad = Counts(2, 2, 2), Counts(1, 2, 2)
    gain = paired_bootstrap([good, bad] * 50, [good, good, good, bad] * 25)
    assert gain["low"] < gain["difference"] == 12.5 < gain["high"]
    assert gain["p"] < 0.01
    assert paired_bootstrap([good, bad] * 50, [bad, good] * 50)["p"] > 0.9


def test_the_t_test_agrees_with_closed_forms():
    # Student's distribution has one for two degrees of freedom, and is Cauchy's for one.
    two = t_test([1, 3], [4, 6])
    assert (two["t"], two["df"]) == pytest.approx((3 / math.sqrt(2), 2))
    assert two["p"] == pytest.approx(1 - two["t"] / math.sqrt(2 + two["t"] ** 2))
    assert t_test([1, 3], [5, 5])["p"] == pytest.approx(1 - 2 * math.atan(3) / math.pi)


def test_calibration_finds_how_overconfident_scores_are():
    rng = random.Random(1)
    odds = [rng.gauss(2, 3) for _ in range(20_000)]
    scored = [(1 / (1 + math.exp(-x)), rng.random() < 1 / (1 + math.exp(1 - x / 2))) for x in odds]
    assert fit_calibration(scored) == pytest.approx([0.5, -1], abs=0.06)
    assert calibration_error([(0.9, True), (0.9, False), (0.1, False), (0.1, False)]) == pytest.approx(0.25)


def test_the_command_compares_systems_and_seeds(run, tmp_path):
    for name, n_flawed in {"gold": 0, "a": 1, "b": 2, "c": 8, "d": 10}.items():
        rolecall.write([flawed()] * n_flawed + [relative_clause()] * (10 - n_flawed), f"{name}.jsonl")
    _, out, _ = run(
        "evaluate", "gold.jsonl", "--system", "a.jsonl", "--against", "d.jsonl", "--json", "r.json", "--plots", "plots"
    )
    assert json.loads((tmp_path / "r.json").read_text())["bootstrap"]["difference"] == pytest.approx(36)
    assert all(title in out for title in ("By role", "By kind", "By length", "Confusions", "Paired bootstrap"))
    assert len(list((tmp_path / "plots").glob("*.png"))) == 4
    seeds = ["evaluate", "gold.jsonl", "--system", "a.jsonl", "b.jsonl", "--against", "c.jsonl", "d.jsonl"]
    results = json.loads(run(*seeds, "--json")[1])
    assert results["seeds"]["system"] == pytest.approx({"runs": 2, "mean": 94, "sd": math.sqrt(8)})
    assert 0 < results["t_test"]["p"] < 0.1
    assert "Welch" in run(*seeds)[1]
