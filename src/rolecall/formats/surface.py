"""Words as they are written: a CoNLL-U sentence's text with each word's place, and text for people to read."""

import itertools
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from rolecall.document import Frame, Sentence, Word

NO_SPACE = "SpaceAfter=No"
_GAPS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


class Multiword(NamedTuple):
    """One written token, such as "del", for the words `start:end`."""

    start: int
    end: int
    form: str
    misc: str


def place_words(
    forms: Sequence[str], miscs: Sequence[str], multiwords: Sequence[Multiword], written: str | None
) -> tuple[str, list[Word]]:
    """The text is `written` where the words spell it, and else is rebuilt from them and their spacing."""
    pieces, spaces = list(forms), [NO_SPACE not in misc for misc in miscs]
    for start, end, form, misc in multiwords:
        pieces[start:end] = _divide(form, forms[start:end])
        spaces[start:end] = [False] * (end - start - 1) + [NO_SPACE not in misc]
    if written is not None and (words := find_words(pieces, written)):
        return written, words
    text = "".join(piece + " " * space for piece, space in zip(pieces, [*spaces[:-1], False], strict=True))
    words, start = [], 0
    for piece, space in zip(pieces, spaces, strict=True):
        words.append(Word(piece, start, start + len(piece)))
        start += len(piece) + space
    return text, words


def _divide(token: str, forms: Sequence[str]) -> Sequence[str]:
    """The token's letters, shared among its words: "del" is "de" and "l"."""
    if len(token) < len(forms):
        return forms
    pieces = []
    for remaining, form in zip(range(len(forms) - 1, 0, -1), forms, strict=False):
        cut = min(len(form), len(token) - remaining)
        pieces.append(token[:cut])
        token = token[cut:]
    return [*pieces, token]


def find_words(pieces: Sequence[str], text: str) -> list[Word] | None:
    """The words in their places; None unless they spell the text, spaces aside."""
    words, end = [], 0
    for piece in pieces:
        start = text.find(piece, end)
        if start < 0 or (start > end and not text[end:start].isspace()):
            return None
        words.append(Word(piece, start, end := start + len(piece)))
    return None if text[end:].strip() else words


def predicate_text(sentence: Sentence, frame: Frame) -> str:
    if len(frame.words) == 1:
        return sentence.words[frame.words[0]].text
    return surface_of([sentence.words[index] for index in frame.words])


def printable(text: str) -> str:
    """On one line, and without the control characters that a terminal would obey."""
    return _GAPS.sub(" ", text)


def display_width(text: str) -> int:
    """In a terminal's cells: two for a Japanese letter, and none for a combining mark."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def surface_of(words: Sequence[Word]) -> str:
    """The sentence on one line, with one space wherever the text has a gap."""
    gaps = [" " * (after.start_char > word.end_char) for word, after in itertools.pairwise(words)]
    return "".join(" ".join(word.text.split()) + gap for word, gap in zip(words, [*gaps, ""], strict=True))
