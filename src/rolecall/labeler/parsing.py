"""A model's trees, for annotated sentences that have none."""

from collections.abc import Iterable, Iterator
from itertools import tee

from rolecall.document import Document
from rolecall.labeler.labeler import Labeler


def with_trees(documents: Iterable[Document], labeler: Labeler) -> Iterator[Document]:
    """In place. Those sentences also get the lemmas, tags and argument heads that they lack."""
    own, inputs = tee(documents)
    for parsed, document in zip(labeler.pipe(inputs, keep_predicates=True), own, strict=True):
        for sentence, tree in zip(document.sentences, parsed.sentences, strict=True):
            if sentence.has_tree:
                continue
            for frame in sentence.frames:
                word = sentence.words[frame.predicate]
                word.lemma = word.lemma or frame.lemma
            for word, new in zip(sentence.words, tree.words, strict=True):
                word.head, word.relation = new.head, new.relation
                word.lemma, word.upos = word.lemma or new.lemma, word.upos or new.upos
            for argument in (a for frame in sentence.frames for a in frame.arguments if a.head is None):
                argument.head = sentence.head_of(argument.start, argument.end)
        yield document
