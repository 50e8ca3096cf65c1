"""What each release wrote must open whole. The fixtures are toy models, and what they made of two sentences."""

import json
import shutil
from pathlib import Path

import pytest
from samples import dumps, spans

import rolecall
from rolecall import ModelError
from rolecall.labeler.folder import FORMAT

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_stored_model_gives_what_it_gave(number):
    path = FIXTURES / f"format-{number}" / "labelled.jsonl"
    stored = list(rolecall.read(path))
    assert dumps(stored, "jsonl") == path.read_text("utf-8")
    found = list(rolecall.load(path.with_name("model")).pipe(document.text for document in stored))
    assert list(map(spans, found)) == list(map(spans, stored)) != [[], []]
    assert [document.sentences[0].words for document in found] == [document.sentences[0].words for document in stored]


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_stored_model_can_still_be_fine_tuned(run, number):
    pytest.importorskip("torch")
    folder = FIXTURES / f"format-{number}"
    rolecall.write([rolecall.Document.from_words(["dev"])], "dev.jsonl")
    options = ["--train", folder / "labelled.jsonl", "--dev", "dev.jsonl", "--epochs", 1, "--output", "tuned"]
    assert run("train", "--start-from", folder / "model", *options)[0] == 0
    assert rolecall.load("tuned").manifest.format == FORMAT


def test_a_model_of_format_1_keeps_its_way_of_splitting_text():
    assert json.loads((FIXTURES / "format-1/model/manifest.json").read_bytes())["language"] == "ja"
    (sentence,) = rolecall.load(FIXTURES / "format-1/model")("猫が鳴いた").sentences
    assert len(sentence.words) == 1


def test_a_manifest_cannot_point_outside_its_folder(tmp_path):
    folder = shutil.copytree(FIXTURES / "format-2/model", tmp_path / "model")
    manifest = json.loads((folder / "manifest.json").read_bytes())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"helpers": [".."]}))
    with pytest.raises(ModelError, match="names a file outside its folder"):
        rolecall.load(folder)
