"""Words to subword ids and spelling features, as the networks read them."""

import unicodedata
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from rolecall.limits import CACHED_WORDS
from rolecall.text.japanese import split_chunk

N_SHAPES = 8
N_SUFFIXES = 2048
#: A longer word keeps its start and its ending, which is where its grammar shows.
MAX_SUBWORDS = 8
_MAX_CHARACTERS = 64

_PLAIN = str.maketrans({"‘": "'", "’": "'", "´": "'", "“": '"', "”": '"', "„": '"', "…": "..."})


class Encoded(NamedTuple):
    subwords: tuple[int, ...]
    shape: int
    suffix: int


def plain(word: str) -> str:
    """The word with composed accents and straight quotes."""
    return word if word.isascii() else unicodedata.normalize("NFC", word.translate(_PLAIN))


def short_units(word: str, dictionary: str | None) -> list[str]:
    return [unit for chunk in word.split() for unit in split_chunk(chunk, dictionary)] if dictionary else [word]


def _shape(word: str) -> int:
    """From 1, since 0 is padding. An uncased encoder learns of capitals only from this."""
    if any(character.isdigit() for character in word):
        return 1
    if word.islower():
        return 2
    if word.isupper():
        return 3 if len(word) > 1 else 4
    if word.istitle():
        return 5
    return 6 if any(character.isalpha() for character in word) else 7


class Subworder:
    """Splits each word on its own, so that no subword belongs to two words.

    With `presplit`, the name of a MeCab dictionary, `encode` first cuts a Japanese long unit into short ones.
    `encode_whole` never does: it is for a treebank's own words.
    """

    def __init__(self, tokenizer: Tokenizer, unknown: int, presplit: str | None = None) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # A user's "[SEP]" or "</s>" is text.
        tokenizer.encode_special_tokens = True
        self.tokenizer = tokenizer
        self.unknown = unknown
        framed = tokenizer.encode("a")
        body = [i for i, sequence in enumerate(framed.sequence_ids) if sequence is not None]
        self._opening, self._closing = framed.ids[: body[0]], framed.ids[body[-1] + 1 :]
        self.encode_whole: Callable[[str], Encoded] = lru_cache(CACHED_WORDS)(self._encode)
        self.encode = self.encode_whole
        if presplit:
            self.encode = lru_cache(CACHED_WORDS)(partial(self._encode, presplit=presplit))

    def _encode(self, word: str, presplit: str | None = None) -> Encoded:
        if len(word) > _MAX_CHARACTERS:
            word = word[: _MAX_CHARACTERS // 2] + word[-_MAX_CHARACTERS // 2 :]
        word = plain(word)
        # The space marks the start of a word for byte-level tokenizers.
        spaced = " " + " ".join(short_units(word, presplit))
        ids = self.tokenizer.encode(spaced, add_special_tokens=False).ids or [self.unknown]
        if len(ids) > MAX_SUBWORDS:
            ids = ids[: MAX_SUBWORDS - 2] + ids[-2:]
        suffix = 1 + zlib.crc32(word[-3:].lower().encode()) % (N_SUFFIXES - 1)
        return Encoded(tuple(ids), _shape(word), suffix)

    def batch(self, sentences: Sequence[Sequence[Encoded]]) -> dict[str, np.ndarray]:
        """Padded arrays for B sentences of at most T words and S subwords.

        `subwords` [B, S]; `owners` [B, S], each subword's word, -1 for a special token and -2 for
        padding; `shapes` and `suffixes` [B, T], 0 for padding.
        """
        pieces, shapes, suffixes = zip(*chain.from_iterable(sentences), strict=True)
        n_words = np.array([len(sentence) for sentence in sentences])
        is_word = np.arange(n_words.max()) < n_words[:, None]
        spelling = np.zeros((3, *is_word.shape), np.int64)
        spelling[:, is_word] = shapes, suffixes, list(map(len, pieces))

        first = len(self._opening)
        ends = first + spelling[2].sum(1, keepdims=True)
        positions = np.arange(ends.max() + len(self._closing))
        is_piece = (positions >= first) & (positions < ends)
        subwords = np.full(is_piece.shape, self.unknown, np.int64)
        subwords[:, :first] = self._opening
        subwords[is_piece] = list(chain.from_iterable(pieces))
        np.put_along_axis(subwords, ends + np.arange(len(self._closing)), self._closing, axis=1)
        owners = np.where(positions < ends + len(self._closing), -1, -2).astype(np.int64)
        owners[is_piece] = np.repeat(is_word.nonzero()[1], spelling[2][is_word])
        return {"subwords": subwords, "owners": owners, "shapes": spelling[0], "suffixes": spelling[1]}
