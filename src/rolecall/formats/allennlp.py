"""The JSON of AllenNLP's semantic role labeler: the words, and a row of BIO tags for each verb."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rolecall.document import Document, Frame, Sentence
from rolecall.formats.arguments import as_spans
from rolecall.formats.kinds import kind_of

#: A word of a corpus without tags may be a verb.
_VERBS = ("verb", "auxiliary", None)


def write(documents: Iterable[Document]) -> Iterator[str]:
    """A line for each sentence."""
    for document in documents:
        for sentence in document.sentences:
            yield json.dumps(prediction([sentence], document.text), ensure_ascii=False) + "\n"


def prediction(sentences: Sequence[Sentence], text: str) -> dict[str, Any]:
    """The sentences as one run of words, as AllenNLP takes whatever it is given."""
    words = [word.text for sentence in sentences for word in sentence.words]
    verbs, offset = [], 0
    for sentence in sentences:
        for frame in (sentence if sentence.heads_only else as_spans(sentence, text)).frames:
            if kind_of(sentence, frame.predicate) in _VERBS:
                tags = ["O"] * len(words)
                for index, tag in _tags(frame):
                    tags[offset + index] = tag
                verbs.append(
                    {"verb": words[offset + frame.predicate], "description": description(words, tags), "tags": tags}
                )
        offset += len(sentence.words)
    return {"verbs": verbs, "words": words}


def _tags(frame: Frame) -> Iterator[tuple[int, str]]:
    for argument in frame.arguments:
        yield argument.start, f"B-{argument.role}"
        yield from ((index, f"I-{argument.role}") for index in range(argument.start + 1, argument.end))
    role = "V"
    for index in frame.words:
        if index - 1 not in frame.words and index != frame.words[0]:
            role = "C-V"
        yield index, f"{'I' if index - 1 in frame.words else 'B'}-{role}"


def description(words: Sequence[str], tags: Sequence[str]) -> str:
    """As in `[ARG0: The clerk] [V: left] .`"""
    pieces = []
    for word, tag, following in zip(words, tags, [*tags[1:], "O"], strict=False):
        opening = f"[{tag[2:]}: " if tag[0] == "B" else ""
        pieces.append(opening + word + ("]" if tag != "O" and following[0] != "I" else ""))
    return " ".join(pieces)
