"""From arc scores to trees with one root. Throughout, a root is its own head."""

import numpy as np
from ufal.chu_liu_edmonds import chu_liu_edmonds

from rolecall.document import Word

_ROOT_PENALTY = 1e4


def best_trees(arcs: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Heads [B, T] from probabilities [B, dependent, head]. The greedy choice is nearly always a tree."""
    positions = np.arange(arcs.shape[1])
    is_word = positions < lengths[:, None]
    heads = arcs.argmax(2)
    tops = heads
    for _ in range(len(positions).bit_length()):
        tops = np.take_along_axis(tops, tops, axis=1)
    one_top = ((tops == tops[:, :1]) | ~is_word).all(1)
    has_root = ((heads == positions) & is_word).any(1)
    for row in np.flatnonzero(~(one_top & has_root)):
        length = lengths[row]
        heads[row, :length] = _spanning_tree(arcs[row, :length, :length])
    return heads


def _spanning_tree(arcs: np.ndarray) -> np.ndarray:
    scores = np.full((len(arcs) + 1, len(arcs) + 1), np.nan)
    scores[1:, 1:] = np.log(arcs.astype(np.float64) + 1e-30)
    # Every tree pays the penalty once, and no second root can be worth it.
    scores[1:, 0] = scores.diagonal()[1:] - _ROOT_PENALTY
    np.fill_diagonal(scores, np.nan)
    heads = np.array(chu_liu_edmonds(scores)[0][1:]) - 1
    return np.where(heads < 0, np.arange(len(arcs)), heads)


def join_trees(words: list[Word], root_relation: str | None, link: str) -> None:
    """Make one tree of heads that came from several windows: later roots and cycles hang from the first."""
    root = None
    reached_from: dict[int, int] = {}
    for start in range(len(words)):
        index = start
        while index not in reached_from:
            reached_from[index] = start
            if (head := words[index].head) is not None:
                index = head
        if reached_from[index] == start:
            words[index].head, words[index].relation = root, root_relation if root is None else link
            root = index if root is None else root
