import doctest
import json

import pytest
from samples import dumps, relative_clause

import rolecall.allennlp
from rolecall import InputError, ModelError
from rolecall.allennlp import Predictor, load_archive, load_predictor

URL = "https://storage.googleapis.com/allennlp-public-models/structured-prediction-srl-bert.2020.12.15.tar.gz"


@pytest.fixture(scope="module")
def predictor():
    return Predictor.from_path(URL, cuda_device=0)


def test_a_prediction_has_allennlps_shape(predictor):
    assert predictor.predict(sentence="The clerk mailed the form.") == {
        "verbs": [
            {
                "verb": "mailed",
                "description": "[ARG0: The clerk] [V: mailed] [ARG1: the form] .",
                "tags": ["B-ARG0", "I-ARG0", "B-V", "B-ARG1", "I-ARG1", "O"],
            }
        ],
        "words": ["The", "clerk", "mailed", "the", "form", "."],
    }


def test_only_verbs_get_frames(predictor, labeler):
    text = "The destruction of the city was sad."
    assert len(labeler(text).sentences[0].frames) > 1
    assert [verb["verb"] for verb in predictor.predict(text)["verbs"]] == ["was"]


def test_several_sentences_are_one_run_of_words(predictor):
    found = predictor.predict_json({"sentence": "Bo won. Li left."})
    assert [verb["tags"].index("B-V") for verb in found["verbs"]] == [1, 4]
    assert {len(verb["tags"]) for verb in found["verbs"]} == {len(found["words"])} == {6}


def test_a_batch_gives_what_single_calls_do(predictor):
    inputs = [{"sentence": text} for text in ("Bo won.", "", "The red barn.", "Li said that Jo left.")]
    found = predictor.predict_batch_json(inputs)
    assert found == list(map(predictor.predict_json, inputs))
    assert found[1] == {"verbs": [], "words": []}
    assert predictor.predict_batch_json([]) == []


def test_given_tokens_are_kept(predictor):
    assert predictor.predict_tokenized(["New York", "grew", "."])["words"] == ["New York", "grew", "."]


def test_other_ways_to_load():
    for predictor in (
        load_predictor("structured-prediction-srl", cuda_device=-1),
        Predictor.from_archive(load_archive("./bert-base-srl-2020.03.24.tar.gz"), "semantic_role_labeling"),
    ):
        assert predictor.labeler.name == "en"


def test_what_cannot_be_stood_in_for_is_refused(predictor):
    with pytest.raises(ModelError, match="not one of AllenNLP's own SRL models"):
        Predictor.from_path("https://example.org/openie-model.2020.03.26.tar.gz")
    with pytest.raises(ModelError, match="not for open_information_extraction"):
        Predictor.from_path("en", "open_information_extraction")
    with pytest.raises(InputError, match='"sentence"'):
        predictor.predict_json({"text": "Bo won."})


def test_the_format_has_references_and_particles():
    descriptions = [verb["description"] for verb in json.loads(dumps([relative_clause()], "allennlp"))["verbs"]]
    assert descriptions[0].startswith("[ARG0: The man] [R-ARG0: who] [V: left] did")
    assert descriptions[2] == "[ARG0: The man who left] did [ARGM-NEG: not] [V: turn] [ARG1: the offer] [C-V: down] ."


def test_the_docstring_example():
    assert tuple(doctest.testmod(rolecall.allennlp)) == (0, 1)
