"""Trees whose arcs do not cross, nor pass over the root. Throughout, a root is its own head."""

from collections.abc import Iterable

import numpy as np


def has_crossing(heads: Iterable[int]) -> bool:
    # The root's arc comes from before the sentence.
    arcs = [(word, head) if word < head else (head if head < word else -1, word) for word, head in enumerate(heads)]
    open_ends: list[int] = []
    for start, end in sorted(arcs, key=lambda arc: (arc[0], -arc[1])):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if open_ends and open_ends[-1] < end:
            return True
        open_ends.append(end)
    return False


def projective_tree(arcs: np.ndarray) -> np.ndarray:
    """The heads of the best such tree, from probabilities [dependent, head], by Eisner's algorithm."""
    scores, n = np.log(arcs.astype(np.float64) + 1e-30), len(arcs)
    # The best span from a head to its last word on one side, kept under both; and from a head to one dependent.
    # A column is n plus the distance to the span's other end, so that each step reads slices.
    by_head, by_end, joined = np.zeros((3, n, 2 * n))
    for width in range(1, n):
        firsts, lasts, left, right = slice(n - width), slice(width, n), n - width, n + width
        between = (by_head[firsts, n:right] + by_head[lasts, left + 1 : n + 1]).max(1)
        joined[firsts, right] = between + scores.diagonal(-width)
        joined[lasts, left] = between + scores.diagonal(width)
        rightward = joined[firsts, n + 1 : right + 1] + by_end[lasts, left + 1 : n + 1]
        by_head[firsts, right] = by_end[lasts, left] = rightward.max(1)
        by_head[lasts, left] = by_end[firsts, right] = (joined[lasts, left:n] + by_end[firsts, n:right]).max(1)

    def row(table: np.ndarray, word: int, start: int, stop: int) -> np.ndarray:
        return table[word, n + start - word : n + stop - word]

    root = int((scores.diagonal() + row(by_end, 0, 0, n) + row(by_end, n - 1, 0, n)).argmax())
    heads, spans = np.full(n, root), [(root, 0), (root, n - 1)]
    while spans:
        head, end = spans.pop()
        if head != end:
            start, stop = (head + 1, end + 1) if head < end else (end, head)
            dependent = start + int((row(joined, head, start, stop) + row(by_end, end, start, stop)).argmax())
            first, last = sorted((head, dependent))
            split = first + int((row(by_head, first, first, last) + row(by_head, last, first + 1, last + 1)).argmax())
            heads[dependent] = head
            spans += [(first, split), (last, split + 1), (dependent, end)]
    return heads
