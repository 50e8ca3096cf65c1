import pytest
from hypothesis import given
from samples import build, documents, relative_clause, spans

from rolecall import Document, InputError
from rolecall.formats.arguments import as_heads, as_spans


def through_heads(document):
    return Document(document.text, [as_spans(as_heads(document.sentences[0], document.text), document.text)])


def test_heads_grow_back_into_their_spans():
    assert spans(through_heads(relative_clause())) == spans(relative_clause())


def test_a_copulas_complement_leaves_the_clause_out():
    document = build(
        "Li/PROPN/4/nsubj is/AUX/4/cop in/ADP/4/case the/DET/4/det shed/NOUN/-/root ./PUNCT/4/punct",
        ([1], "be.01", ("ARG1", 0, 1), ("ARG2", 2, 5)),
    )
    assert spans(through_heads(document)) == spans(document)


@given(documents())
def test_grown_spans_keep_their_heads_and_do_not_overlap(document):
    for before, after in zip(document.sentences[0].frames, through_heads(document).sentences[0].frames, strict=True):
        assert [(a.role, a.head) for a in after.arguments] == [(a.role, a.head) for a in before.arguments]
        taken = [*after.words, *(i for a in after.arguments for i in range(a.start, a.end))]
        assert len(taken) == len(set(taken))


def test_a_span_around_another_is_split():
    document = build("a b c d", ([3], "d.01", ("A0", 0, 3), ("A1", 1, 2)))
    (frame,) = as_spans(document.sentences[0], document.text).frames
    assert [(a.role, a.text) for a in frame.arguments] == [("A0", "a"), ("A1", "b"), ("C-A0", "c")]


def test_without_a_tree_the_error_says_how_to_get_one():
    document = build("The man left", ([2], "leave.01", ("A0", 0, 2)))
    with pytest.raises(InputError, match="--parse"):
        as_heads(document.sentences[0], document.text)
