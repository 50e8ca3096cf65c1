"""How well raw text is cut into words and sentences."""

from collections.abc import Iterable, Iterator

from rolecall.document import Document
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


def score_segmentation(documents: Iterable[Document], language: str) -> dict[str, Counts]:
    """A word or a sentence is right if it starts and ends where a gold one does."""
    counts = {"words": Counts(), "sentences": Counts()}
    for text, gold in paragraphs(documents):
        found = [[(word.start_char, word.end_char) for word in words] for words in sentences(text, language)]
        counts["words"] += Counts.of(*({word for words in side for word in words} for side in (gold, found)))
        counts["sentences"] += Counts.of(*({(words[0][0], words[-1][1]) for words in side} for side in (gold, found)))
    return counts
