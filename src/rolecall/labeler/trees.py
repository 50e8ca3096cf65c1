"""From arc scores to trees with one root. Throughout, a root is its own head."""

import numpy as np

from rolecall.document import Word
from rolecall.labeler.projective import has_crossing, projective_tree

_ROOT_PENALTY = 1e4


def best_trees(arcs: np.ndarray, lengths: np.ndarray, *, projective: bool = False) -> np.ndarray:
    """Heads [B, T] from probabilities [B, dependent, head]. The greedy choice is nearly always a tree."""
    positions = np.arange(arcs.shape[1])
    is_word = positions < lengths[:, None]
    heads = arcs.argmax(2)
    tops = heads
    for _ in range(len(positions).bit_length()):
        tops = np.take_along_axis(tops, tops, axis=1)
    one_top = ((tops == tops[:, :1]) | ~is_word).all(1)
    has_root = ((heads == positions) & is_word).any(1)
    is_right = one_top & has_root
    if projective:
        is_right &= [not has_crossing(row[:length]) for row, length in zip(heads.tolist(), lengths, strict=True)]
    for row in np.flatnonzero(~is_right):
        length = lengths[row]
        heads[row, :length] = (projective_tree if projective else _spanning_tree)(arcs[row, :length, :length])
    return heads


def _spanning_tree(arcs: np.ndarray) -> np.ndarray:
    scores = np.full((len(arcs) + 1, len(arcs) + 1), -np.inf)
    scores[1:, 1:] = np.log(arcs.astype(np.float64) + 1e-30)
    scores[1:, 0] = scores.diagonal()[1:]
    np.fill_diagonal(scores, -np.inf)
    heads = _chu_liu_edmonds(scores)[1:]
    if np.count_nonzero(heads == 0) > 1:
        # Every tree pays the penalty once, and no second root can be worth it. It makes the search far longer.
        scores[1:, 0] -= _ROOT_PENALTY
        heads = _chu_liu_edmonds(scores)[1:]
    return np.where(heads == 0, np.arange(len(arcs)), heads - 1)


def _chu_liu_edmonds(scores: np.ndarray) -> np.ndarray:
    """The heads of the best tree under node 0, from scores [dependent, head]."""
    heads = scores.argmax(1)
    if not len(cycle := _cycle(heads.tolist())):
        return heads
    rest = np.delete(np.arange(len(heads)), cycle)
    entering = scores[cycle][:, rest] - scores[cycle, heads[cycle], None]
    leaving = scores[rest][:, cycle]
    # The cycle becomes one node, the last.
    smaller = np.full((len(rest) + 1, len(rest) + 1), -np.inf)
    smaller[:-1, :-1], smaller[:-1, -1], smaller[-1, :-1] = scores[rest][:, rest], leaving.max(1), entering.max(0)
    found = _chu_liu_edmonds(smaller)
    heads[rest] = np.where(found[:-1] < len(rest), rest.take(found[:-1], mode="clip"), cycle[leaving.argmax(1)])
    heads[cycle[entering[:, found[-1]].argmax()]] = rest[found[-1]]
    return heads


def _cycle(heads: list[int]) -> np.ndarray:
    """The nodes of one cycle, or none."""
    reached_from = {0: 0}
    for start in range(1, len(heads)):
        node, path = start, []
        while node not in reached_from:
            reached_from[node] = start
            path.append(node)
            node = heads[node]
        if reached_from[node] == start:
            return np.array(path[path.index(node) :])
    return np.array([], np.int64)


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
