"""The bundled English model, through the Python interface."""

import doctest
import itertools
import shutil
import subprocess
import sys

import pytest
from samples import assert_well_formed, build, cases, relative_clause, spans, texts

import rolecall
from rolecall import InputError, ModelError
from rolecall.labeler import labeler as labeler_module
from rolecall.labeler.folder import BUNDLED

ENGLISH = [case for case in cases("sentences.jsonl") if case["lang"] == "en"]


def labels(document):
    """Everything but the scores."""
    return (
        [sentence.words for sentence in document.sentences],
        spans(document),
        [f.sense for s in document.sentences for f in s.frames],
    )


def roles(document, sense):
    (frame,) = (frame for sentence in document.sentences for frame in sentence.frames if frame.sense == sense)
    return {argument.role: argument.text for argument in frame.arguments}


def test_a_plain_sentence(labeler):
    sentence = labeler("The clerk mailed the form to Bo on Friday.").sentences[0]
    (frame,) = sentence.frames
    assert (frame.predicate, frame.lemma, frame.sense) == (2, "mail", "mail.01")
    assert [(a.role, a.thematic, a.text, a.head) for a in frame.arguments] == [
        ("ARG0", "agent", "The clerk", 1),
        ("ARG1", "patient", "the form", 4),
        ("ARG2", "recipient", "to Bo", 6),
        ("ARGM-TMP", "time", "on Friday", 8),
    ]
    assert sentence.words[1] == rolecall.Word("clerk", 4, 9, "clerk", "NOUN", 2, "nsubj", "nsubj/R+L")


def test_a_particle_belongs_to_its_predicate(labeler):
    assert labeler("She picked the box up.").sentences[0].frames[0].words == [1, 4]


def test_irregular_verbs(labeler):
    document = labeler("Bo won. Li swam. The lake froze. Jo hid the key.")
    assert [sentence.frames[0].lemma for sentence in document.sentences] == ["win", "swim", "freeze", "hide"]


def test_a_noun_that_looks_like_an_irregular_verb_keeps_its_lemma(labeler):
    words = labeler("She shot the film, and took a shot at directing.").sentences[0].words
    assert [word.lemma for word in words if word.text == "shot"] == ["shoot", "shot"]


@pytest.mark.parametrize("text", ["", " \n", "The red barn."])
def test_no_predicate_gives_no_frames(labeler, text):
    assert spans(labeler(text)) == []


def test_odd_characters_keep_their_offsets(labeler):
    document = labeler("🙂\u2003Rene\u0301e\u00a0mailed the\u2009cafe\u0301 menu.")
    assert roles(document, "mail.01")["ARG1"] == "the\u2009cafe\u0301 menu"


def test_a_very_long_sentence_is_labelled_to_its_end(labeler):
    document = labeler("the clerk mailed the form and " * 120 + "Bo signed it")
    assert_well_formed(document)
    (sentence,) = document.sentences
    verbs = [frame.predicate for frame in sentence.frames if frame.lemma in ("mail", "sign")]
    assert verbs == [*range(2, 720, 6), 721]
    assert sentence.frames[-1].arguments[-1].text == "it"


def test_given_words_are_one_sentence_and_given_predicates_the_only_ones(labeler):
    words = ["Li", "left", ".", "New York", "didn't"]
    assert texts(labeler(words=words)) == [words]
    assert [frame[0] for frame in spans(labeler(words=words, predicates=[4, 0]))] == [0, 4]
    assert spans(labeler(words=words, predicates=[])) == []


def test_given_words_are_placed_in_their_text(labeler):
    document = labeler({"id": 3, "text": "Li  left.", "words": ["Li", "left", "."]})
    assert (document.meta, document.sentences[0].words[1].start_char) == ({"id": 3}, 4)
    assert labeler({"text": "Other", "words": ["Li"], "sentences": 2}).meta == {
        "input_text": "Other",
        "input_sentences": 2,
    }


def test_a_document_is_labelled_anew_and_left_as_it_was(labeler):
    gold = relative_clause()
    (document,) = labeler.pipe([gold], keep_predicates=True)
    assert [(frame.predicate, frame.lemma) for frame in document.sentences[0].frames] == [
        (3, "leave"),
        (4, "do"),
        (6, "turn_down"),
    ]
    assert gold == relative_clause()


def test_a_corpus_lemma_does_not_reach_the_sense(labeler):
    (document,) = labeler.pipe([build("They zorbified it", ([1], "gold.01"))], keep_predicates=True)
    assert document.sentences[0].frames[0].sense == "zorbify.01"


def test_a_sentence_gets_the_same_labels_in_any_company(labeler):
    sentences = [case["text"] for case in ENGLISH]
    assert list(map(labels, labeler.pipe(sentences * 3))) == [labels(labeler(text)) for text in sentences] * 3


def test_real_sentences_get_the_same_labels_in_any_company(labeler, ewt):
    documents = list(itertools.islice(rolecall.read(ewt / "dev.jsonl"), 600))
    assert list(map(labels, labeler.pipe(documents))) == [labels(labeler(document)) for document in documents]


def test_pipe_is_lazy_and_in_order(labeler):
    endless = ({"text": "Li left.", "id": number} for number in itertools.count())
    assert [document.meta["id"] for document in itertools.islice(labeler.pipe(endless), 300)] == list(range(300))


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"words": ["a", "b"], "predicates": [2]}, "predicate 2 is not a word index from 0 to 1"),
        ({"words": ["a"], "predicates": [-1]}, "predicate -1"),
        ({"words": ["a"], "predicates": [False]}, "predicate False"),
        ({"words": "a b"}, '"words" must be a list'),
        ({"words": ["a", ""]}, "word 1 is empty"),
        ({"text": 5}, "text must be a string"),
        ({"text": "a", "predicates": [0]}, 'indices into "words"'),
        ({"body": "a"}, "this one has 'body'"),
        ("\udcff", "not UTF-8"),
        (["Li", "left"], "words="),
    ],
)
def test_a_bad_record_is_refused_after_the_good_ones_before_it(labeler, record, message):
    documents = labeler.pipe(["Li left.", record, "Bo left."])
    assert next(documents).text == "Li left."
    with pytest.raises(InputError, match=message):
        next(documents)


def test_roles_get_glosses_once_the_frame_files_are_fetched(ewt, monkeypatch):
    monkeypatch.setenv("ROLECALL_DATA", str(ewt.parent))
    assert rolecall.load("en")("Ines mailed the form.").sentences[0].frames[0].arguments[0].gloss == "mailer"


def test_an_unknown_altered_or_newer_model_is_refused(tmp_path):
    with pytest.raises(ModelError, match="unknown model 'xx': use en"):
        rolecall.load("xx")
    folder = shutil.copytree(BUNDLED / "en", tmp_path / "copy")
    (folder / "roles.onnx").write_bytes(b"")
    with pytest.raises(ModelError, match=r"roles\.onnx is cut short or altered"):
        rolecall.load(folder)
    (folder / "manifest.json").write_text('{"format": 99}')
    with pytest.raises(ModelError, match="format 99"):
        rolecall.load(folder)


def test_labelling_imports_no_training_library():
    code = "import sys, rolecall; rolecall.load()('Li left.'); assert not {'torch', 'transformers'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_docstring_examples():
    results = [doctest.testmod(module) for module in (rolecall, labeler_module)]
    assert [(result.failed, result.attempted > 0) for result in results] == [(0, True)] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_model_loads_from_a_folder_whose_name_is_not_utf8(tmp_path):
    (folder := tmp_path / "mod\udce8le").symlink_to(BUNDLED / "en")
    assert rolecall.load(folder)("Li left.").sentences[0].frames[0].lemma == "leave"
