"""Scores a model on gold documents."""

from collections.abc import Iterable

from rolecall.document import Document
from rolecall.labeler.annotator import Annotator, blank_copy
from rolecall.scoring.tally import Tally


def measure(annotator: Annotator, gold: Iterable[Document], *, given: bool) -> Tally:
    """On the gold words, with the gold predicates if `given`."""
    spans = given and annotator.needs_spans
    pairs = [
        pair
        for document in gold
        for pair in zip(
            document.sentences, blank_copy(document, keep_predicates=given, keep_spans=spans)[1], strict=True
        )
    ]
    annotator.annotate([task for _, task in pairs])
    return Tally.of((sentence, task.sentence) for sentence, task in pairs)
