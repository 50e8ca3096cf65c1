"""What is claimed for each bundled model."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import assert_well_formed, cases

from rolecall.labeler.folder import BUNDLED, bundled_models

#: What each language's rules for words and subwords treat apart.
PIECES = {
    "en": ["Li ", "sent ", "it ", "[SEP]", "🙂", ".", "\u200b", "\n", " to "],
    "es": ["del", "AL", "da\u0301r", "selo", "vio", "¿", ".", "İ", " ", "\n", "<s>"],
    "ja": ["猫", "が", "見た", "。", "「", "ｶﾞ", "㍿", "\0", " ", "\n", "<s>"],
}


@pytest.fixture(scope="module", params=bundled_models())
def bundled(request):
    return request.getfixturevalue({"en": "labeler", "es": "spanish", "ja": "japanese"}[request.param])


def holds(case, document):
    frames = [(sentence.words[f.predicate].text, f) for sentence in document.sentences for f in sentence.frames]
    wanted = case.get("frame")
    if any(word in case.get("not_predicates", ()) for word, _ in frames):
        return False
    return not wanted or any(
        word.startswith(wanted["predicate"])
        and frame.sense == wanted.get("sense", frame.sense)
        and all(
            any(a.role.startswith(role) and a.text.rstrip(",") == text for a in frame.arguments)
            for role, text in wanted["arguments"].items()
        )
        and not any(a.role in wanted.get("without", ()) for a in frame.arguments)
        for word, frame in frames
    )


def test_the_kinds_of_sentence_that_other_tools_get_wrong(bundled):
    own = [case for case in cases("sentences.jsonl") if case["lang"] == bundled.name]
    failed = [case["about"] for case in own if not holds(case, bundled(case["text"]))]
    assert own and len(failed) <= 1, failed


@settings(max_examples=40)
@given(data=st.data())
def test_any_text_gives_a_well_formed_document(bundled, data):
    text = data.draw(st.text() | st.lists(st.sampled_from(PIECES[bundled.name])).map("".join))
    document = bundled(text)
    assert document.text == text
    assert_well_formed(document)


@pytest.mark.parametrize("name", bundled_models())
def test_it_fits_its_limit_and_has_a_card(name):
    assert sum(file.stat().st_size for file in (BUNDLED / name).iterdir()) <= 40_000_000
    assert "CC BY-SA 4.0" in (BUNDLED / name / "README.md").read_text("utf-8")


def test_english_scores_what_its_manifest_says(run, labeler, ewt):
    figures = json.loads(run("evaluate", ewt / "test.jsonl", "--json")[1])["systems"]["en"]
    stated = labeler.manifest.scores["test.jsonl"]["given"]
    assert [figures["micro"]["f1"], figures["senses"], figures["las"]] == pytest.approx(
        [stated["f1"], stated["senses"], stated["las"]], abs=0.3
    )
    assert figures["calibration_error"] < 0.03


def test_japanese_scores_what_its_manifest_says(run, japanese, corpora):
    assert run("data", "wac", "--from", corpora / "ja", "--output", ".")[0] == 0
    figures = json.loads(run("evaluate", "wac/test.jsonl", "--model", "ja", "--raw-text", "--json")[1])["systems"]["ja"]
    stated = japanese.manifest.scores["wac/test.jsonl"]["given"]
    assert figures["micro"]["f1"] == pytest.approx(stated["f1"], abs=0.5)
    assert figures["raw_text"]["cases"]["f1"] >= 78


def test_spanish_scores_what_its_manifest_says(run, spanish, corpora):
    assert run("data", "ancora", "--from", corpora / "es", "--output", ".")[0] == 0
    figures = json.loads(run("evaluate", "ancora/test.jsonl", "--model", "es", "--json")[1])["systems"]["es"]
    stated = spanish.manifest.scores["test.jsonl"]["given"]
    assert [figures["micro"]["f1"], figures["senses"]] == pytest.approx([stated["f1"], stated["senses"]], abs=0.3)
