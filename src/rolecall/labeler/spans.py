"""From BIO tag probabilities to argument spans. Tag 0 is O; role r has tags 2r + 1 (B) and 2r + 2 (I)."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_FLOOR = 1e-30


class Spans(NamedTuple):
    """One entry per span, ordered by row and start."""

    rows: np.ndarray
    roles: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    confidences: np.ndarray


def constrain(probabilities: np.ndarray, lengths: np.ndarray, predicates: np.ndarray, own_tags: np.ndarray) -> None:
    """In place, on [P, T, tags]: padding is O, and the predicate has one of `own_tags` and no V before it."""
    positions = np.arange(probabilities.shape[1])
    rows = np.arange(len(predicates))[:, None]
    own = probabilities[rows, predicates[:, None], own_tags] + _FLOOR
    probabilities[positions < predicates[:, None], 1:3] = 0
    probabilities[rows[:, 0], predicates] = 0
    probabilities[rows, predicates[:, None], own_tags] = own / own.sum(1, keepdims=True)
    probabilities[positions >= lengths[:, None]] = np.arange(probabilities.shape[2]) == 0


def best_tags(probabilities: np.ndarray, *, argmax: bool = False) -> np.ndarray:
    """The likeliest well-formed tags [P, T]. Viterbi runs only on rows where the argmax is ill-formed.

    With `argmax` it never does, and an I that continues nothing begins a span.
    """
    tags = probabilities.argmax(2)
    before = np.zeros_like(tags)
    before[:, 1:] = tags[:, :-1]
    is_stray = _is_inside(tags) & (before != tags) & (before != tags - 1)
    if argmax:
        return tags - is_stray
    if (broken := is_stray.any(1)).any():
        with np.errstate(divide="ignore"):
            tags[broken] = viterbi(np.log(probabilities[broken]))
    return tags


def viterbi(scores: np.ndarray) -> np.ndarray:
    """The best tags [P, T] for scores [P, T, tags], where I follows only B or I of its role."""
    best = scores.transpose(1, 0, 2).copy()
    best[0, :, 2::2] = -np.inf
    for before, now in itertools.pairwise(best):
        top = before.max(1, keepdims=True)
        now[:, :1] += top
        now[:, 1::2] += top
        now[:, 2::2] += np.maximum(before[:, 1::2], before[:, 2::2])

    tags = best.argmax(2).T.tolist()
    for row, path in enumerate(tags):
        for t in range(len(path) - 1, 0, -1):
            if (tag := path[t]) and tag % 2 == 0:
                path[t - 1] = tag if best[t - 1, row, tag] > best[t - 1, row, tag - 1] else tag - 1
    return np.array(tags)


def spans_of(tags: np.ndarray, probabilities: np.ndarray) -> Spans:
    """A span's confidence is that of its weakest decision, which may be the decision to end it."""
    n_positions = tags.shape[1]
    flat, probabilities = tags.ravel(), probabilities.reshape(tags.size, -1)
    edges = np.flatnonzero(~_is_inside(flat))
    weakest = np.minimum.reduceat(probabilities[np.arange(flat.size), flat], edges)
    opens = flat[edges] > 0
    starts, ends = edges[opens], np.append(edges[1:], flat.size)[opens]
    going_on = np.where(ends % n_positions, probabilities[ends % flat.size, flat[starts] + 1], 0)
    rows = starts // n_positions
    offsets = rows * n_positions
    confidences = np.minimum(weakest[opens], 1 - going_on)
    return Spans(rows, flat[starts] // 2, starts - offsets, ends - offsets, confidences)


def given_spans(places: Sequence[tuple[int, int, int]], probabilities: np.ndarray) -> Spans:
    """The likeliest role for each row, start and end. Its confidence is its share among the roles."""
    rows, starts, ends = np.array(places, np.int64).reshape(-1, 3).T
    spans = Spans(rows, rows, starts, ends, rows)
    chances = _sums_over(spans, probabilities[:, :, 3::2] + probabilities[:, :, 4::2]) + _FLOOR
    return spans._replace(roles=1 + chances.argmax(1), confidences=chances.max(1) / chances.sum(1))


def deep_roles_of(spans: Spans, probabilities: np.ndarray, kinship: np.ndarray) -> np.ndarray:
    """For each span, the likeliest family of roles and then its likeliest member. `kinship` is 1 within a family."""
    chances = _sums_over(spans, probabilities)
    families = chances @ kinship
    return np.where(families >= families.max(1, keepdims=True) - 1e-4, chances, -1).argmax(1)


def _sums_over(spans: Spans, values: np.ndarray) -> np.ndarray:
    """[spans, K] from [P, T, K]."""
    positions = np.arange(values.shape[1])
    is_inside = (spans.starts[:, None] <= positions) & (positions < spans.ends[:, None])
    return (is_inside[:, None].astype(values.dtype) @ values[spans.rows])[:, 0]


def prune(spans: Spans, is_unique: np.ndarray, cutoff: float) -> Spans:
    """Without the arguments under `cutoff`, and with only the surest of a role that a frame has once."""
    order = np.argsort(-spans.confidences, kind="stable")
    _, firsts = np.unique((spans.rows * len(is_unique) + spans.roles)[order], return_index=True)
    kept = ~is_unique[spans.roles]
    kept[order[firsts]] = True
    kept &= (spans.confidences >= cutoff) | (spans.roles == 0)
    return Spans(*(column[kept] for column in spans))


def _is_inside(tags: np.ndarray) -> np.ndarray:
    return (tags > 0) & (tags % 2 == 0)
