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
    scores, n_words = np.log(arcs.astype(np.float64) + 1e-30), len(arcs)
    # By [head, other end]: the best span that holds all of a head's words on that side, or that ends in its dependent.
    complete, joined = np.zeros((2, n_words, n_words))
    for width in range(1, n_words):
        firsts = np.arange(n_words - width)
        lasts, splits = firsts + width, firsts[:, None] + np.arange(width)
        first, last = firsts[:, None], lasts[:, None]
        between = (complete[first, splits] + complete[last, splits + 1]).max(1)
        joined[firsts, lasts] = between + scores.diagonal(-width)
        joined[lasts, firsts] = between + scores.diagonal(width)
        complete[firsts, lasts] = (joined[first, splits + 1] + complete[splits + 1, last]).max(1)
        complete[lasts, firsts] = (joined[last, splits] + complete[splits, first]).max(1)

    root = int((scores.diagonal() + complete[:, 0] + complete[:, -1]).argmax())
    heads, spans = np.full(n_words, root), [(root, 0), (root, n_words - 1)]
    while spans:
        head, end = spans.pop()
        if head != end:
            step = 1 if head < end else -1
            words = np.arange(head, end, step) + step
            dependent = words[(joined[head, words] + complete[words, end]).argmax()]
            words = np.arange(head, dependent, step)
            split = words[(complete[head, words] + complete[dependent, words + step]).argmax()]
            heads[dependent] = head
            spans += [(head, split), (dependent, split + step), (dependent, end)]
    return heads
