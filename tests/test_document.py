import pytest
from hypothesis import given
from samples import build, documents, dumps, loads, relative_clause

from rolecall import Document, InputError


@given(documents())
def test_jsonl_gives_the_document_back(document):
    document.meta = {"id": 7, "tags": ["a"]}
    assert loads(dumps([document], "jsonl"), "jsonl") == [document]


def test_the_head_of_a_span_is_nearest_the_root_and_not_punctuation():
    sentence = relative_clause().sentences[0]
    assert [sentence.head_of(*span) for span in [(0, 4), (2, 4), (9, 11), (0, 11)]] == [1, 3, 9, 6]
    assert build("no tree").sentences[0].head_of(0, 2) is None


def test_a_frame_without_words_has_its_predicate():
    record = relative_clause().to_dict()
    record["sentences"][0]["frames"][0]["words"] = []
    assert Document.from_dict(record) == relative_clause()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda s: s["frames"][0].update(predicate=11), "predicate 11 is not a word index from 0 to 10"),
        (lambda s: s["frames"][0]["arguments"][0].update(end=12), "'ARG0' at 0:12"),
        (lambda s: s["frames"][0]["arguments"][0].pop("role"), "has no 'role'"),
        (lambda s: s["words"][0].update(head=-1), "head -1"),
        (lambda s: s["words"][0].update(start_char=1), "does not have the word 'The'"),
        (lambda s: s["words"][0].update(start_char=None), "does not have the word 'The' at None:3"),
        (lambda s: s["words"][0].update(lema="x"), "lema"),
        (lambda s: s["frames"][0].update(predicate=4), "predicate 4 has two frames"),
        (lambda s: s.update(words=3), "not a labelled document"),
    ],
)
def test_a_broken_document_is_refused(spoil, message):
    record = relative_clause().to_dict()
    spoil(record["sentences"][0])
    with pytest.raises(InputError, match=message):
        Document.from_dict(record)
