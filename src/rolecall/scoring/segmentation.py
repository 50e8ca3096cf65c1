"""Scores on raw text, whose words and sentences the system must find itself."""

from collections.abc import Iterable, Iterator

from rolecall.document import Document
from rolecall.scoring.arguments import whole_spans
from rolecall.scoring.counts import Counts
from rolecall.text.segment import sentences

Extents = list[list[tuple[int, int]]]


def paragraphs(documents: Iterable[Document]) -> Iterator[tuple[str, Extents]]:
    """A treebank's running text, rebuilt from `newpar` and `newdoc`, with each sentence's word offsets."""
    text = ""
    extents: Extents = []
    for document in documents:
        for sentence in document.sentences:
            comments = (sentence.meta or {}).get("comments", ())
            if extents and any(line.lstrip("# ").startswith(("newpar", "newdoc")) for line in comments):
                yield text, extents
                text, extents = "", []
            first, last = sentence.words[0], sentence.words[-1]
            shift = len(text) - first.start_char
            extents.append([(word.start_char + shift, word.end_char + shift) for word in sentence.words])
            text += document.text[first.start_char : last.end_char] + " "
    if extents:
        yield text, extents


def score_arguments(pairs: Iterable[tuple[Document, Document]]) -> Counts:
    """Of system documents that were labelled from the gold ones' text. Predicates and spans match by character."""
    total = Counts()
    for gold, system in pairs:
        wanted, given = _arguments(gold), _arguments(system)
        if any(sentence.partial for sentence in gold.sentences):
            known = {s.words[frame.predicate].start_char for s in gold.sentences for frame in s.frames}
            given = {argument for argument in given if argument[0] in known}
        total += Counts.of(wanted, given)
    return total


def _arguments(document: Document) -> set[tuple[int, tuple[int, ...], str]]:
    return {
        (sentence.words[frame.predicate].start_char, extent, role)
        for sentence in document.sentences
        for frame in sentence.frames
        for extent, role in whole_spans((a.role, a.start_char, a.end_char) for a in frame.arguments).items()
    }


def score_segmentation(documents: Iterable[Document], language: str) -> dict[str, Counts]:
    """A word or a sentence is right if it starts and ends where a gold one does."""
    counts = {"words": Counts(), "sentences": Counts()}
    for text, gold in paragraphs(documents):
        found = [[(word.start_char, word.end_char) for word in words] for words in sentences(text, language)]
        counts["words"] += Counts.of(*({word for words in side for word in words} for side in (gold, found)))
        counts["sentences"] += Counts.of(*({(words[0][0], words[-1][1]) for words in side} for side in (gold, found)))
    return counts
