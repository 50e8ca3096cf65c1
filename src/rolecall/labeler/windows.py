"""Overlapping windows over a long sentence, and batches of windows of like length."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from rolecall.text.subwords import Encoded

#: In subwords; about 200 English words. Arcs and roles cost the square of this.
WINDOW = 256
#: The context on each side of the words that a window answers for.
MARGIN = 48


class Window(NamedTuple):
    """The network reads the words `start:end`, and its labels for `own_start:own_end` are kept."""

    start: int
    end: int
    own_start: int
    own_end: int
    n_subwords: int


def windows(words: Sequence[Encoded]) -> Iterator[Window]:
    """Windows whose own words cover the sentence once."""
    offsets = [0, *accumulate(len(word.subwords) for word in words)]
    own_start = 0
    while own_start < len(words):
        start = bisect_left(offsets, offsets[own_start] - MARGIN)
        end = bisect_right(offsets, offsets[start] + WINDOW) - 1
        own_end = end if end == len(words) else bisect_right(offsets, offsets[end] - MARGIN) - 1
        yield Window(start, end, own_start, own_end, offsets[end] - offsets[start])
        own_start = own_end


def batches(lengths: Sequence[int], budget: int, max_padding: float = float("inf")) -> list[list[int]]:
    """Indices, grouped by length so that a group has at most `budget` subwords, padding included."""
    groups: list[list[int]] = []
    filled = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        size, length = len(groups[-1]) if groups else 0, lengths[index]
        if not groups or (size + 1) * (length + 2) > budget or size * length - filled > max_padding:
            groups.append([])
            filled = 0
        groups[-1].append(index)
        filled += length
    return groups
