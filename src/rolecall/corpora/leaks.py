"""Telling when a sentence to train on is also one to test on."""

import re
from collections.abc import Iterable

from rolecall.document import Document, Sentence, sentences_of

_NOT_A_LETTER = re.compile(r"\W+")
_RUN = 6


class HeldOut:
    """Has a sentence that differs from one of its own only in case, punctuation or how words are split.

    It also has an excerpt or a light edit: a sentence that shares half of its runs of six words.
    """

    def __init__(self, documents: Iterable[Document]) -> None:
        self._wholes: set[str] = set()
        self._runs: set[str] = set()
        for sentence in sentences_of(documents):
            whole, runs = _keys(sentence)
            self._wholes.add(whole)
            self._runs.update(runs)

    def __contains__(self, sentence: Sentence) -> bool:
        whole, runs = _keys(sentence)
        return whole in self._wholes or 2 * sum(run in self._runs for run in runs) >= max(len(runs), 1)


def _keys(sentence: Sentence) -> tuple[str, list[str]]:
    texts = [word.text.casefold() for word in sentence.words]
    words = [bare for text in texts if (bare := text if text.isalnum() else _NOT_A_LETTER.sub("", text))]
    return "".join(words or texts), ["".join(words[i : i + _RUN]) for i in range(len(words) - _RUN + 1)]
