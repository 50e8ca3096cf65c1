from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import assert_tree

from rolecall import Word
from rolecall.labeler.projective import has_crossing
from rolecall.labeler.spans import Spans, best_tags, constrain, prune, spans_of
from rolecall.labeler.trees import best_trees, join_trees
from rolecall.labeler.windows import MARGIN, WINDOW, batches, windows
from rolecall.text.subwords import MAX_SUBWORDS, Encoded

seeds = st.integers(0, 10_000)


def is_tree(heads):
    tops = list(heads)
    for _ in heads:
        tops = [heads[top] for top in tops]
    return len(set(tops)) == 1 and heads[tops[0]] == tops[0]


@given(seeds, st.integers(1, 5))
def test_tags_are_the_best_of_all_well_formed_ones(seed, length):
    probabilities = np.random.default_rng(seed).dirichlet([0.4] * 5, (2, length))
    paths = [
        p
        for p in product(range(5), repeat=length)
        if all(b in (0, 1, 3) or a in (b, b - 1) for a, b in pairwise((0, *p)))
    ]
    for row, found in zip(probabilities, best_tags(probabilities), strict=True):
        assert tuple(found) == max(paths, key=lambda path: row[range(length), path].prod())


@given(seeds)
def test_spans_stay_off_the_predicate_and_the_padding(seed):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(1, 7, 4)
    predicates, probabilities = rng.integers(0, lengths), rng.dirichlet([0.3] * 7, (4, 6))
    constrain(probabilities, lengths, predicates, np.array([1]))
    spans = list(zip(*spans_of(best_tags(probabilities), probabilities), strict=True))
    assert {row for row, role, start, _, _ in spans if role == 0 and start == predicates[row]} == {0, 1, 2, 3}
    for row, role, start, end, confidence in spans:
        assert start < end <= lengths[row]
        assert start >= predicates[row] if role == 0 else not start <= predicates[row] < end
        assert 0 <= confidence <= 1


def test_a_span_is_as_sure_as_its_weakest_decision():
    probabilities = np.array([[[0.1, 0.9, 0], [0.2, 0, 0.8], [0.7, 0, 0.3]], [[1, 0, 0], [1, 0, 0], [0.4, 0.6, 0]]])
    spans = spans_of(best_tags(probabilities), probabilities)
    assert pytest.approx(np.array([[0, 0, 0, 2, 0.7], [1, 0, 2, 3, 0.6]])) == np.array(spans).T


def test_pruning_keeps_the_surest_of_a_unique_role_and_the_predicate():
    rows, roles = np.array([0, 0, 0, 0, 0, 0, 1]), np.array([1, 0, 1, 2, 2, 2, 1])
    spans = Spans(rows, roles, np.arange(7), np.arange(7) + 1, np.array([0.6, 0.1, 0.9, 0.5, 0.7, 0.3, 0.5]))
    assert prune(spans, np.array([False, True, False]), 0.4).starts.tolist() == [1, 2, 3, 4, 6]


@given(seeds, st.integers(1, 5))
def test_a_tree_is_the_best_of_all_with_one_root(seed, length):
    arcs = np.zeros((1, 6, 6))
    arcs[0, :, :length] = np.random.default_rng(seed).dirichlet([0.5] * length, 6)
    trees = filter(is_tree, product(range(length), repeat=length))
    assert tuple(best_trees(arcs, np.array([length]))[0, :length]) == max(
        trees, key=lambda t: arcs[0, range(length), t].prod()
    )


def is_projective(heads):
    """Each head is above every word between it and its dependent."""

    def is_above(top, word):
        return word == top or (heads[word] != word and is_above(top, heads[word]))

    return all(is_above(head, w) for word, head in enumerate(heads) for w in range(min(word, head), max(word, head)))


@given(seeds, st.integers(1, 5))
def test_a_projective_tree_is_the_best_of_all_without_crossing(seed, length):
    arcs = np.zeros((1, 6, 6))
    arcs[0, :, :length] = np.random.default_rng(seed).dirichlet([0.5] * length, 6)
    trees = filter(is_projective, filter(is_tree, product(range(length), repeat=length)))
    assert tuple(best_trees(arcs, np.array([length]), projective=True)[0, :length]) == max(
        trees, key=lambda t: arcs[0, range(length), t].prod()
    )


def test_crossing_is_found_in_every_small_tree():
    for heads in filter(is_tree, product(range(6), repeat=6)):
        assert has_crossing(heads) != is_projective(heads)


@pytest.mark.parametrize("projective", [False, True])
@pytest.mark.parametrize("strong", [np.eye(WINDOW), np.eye(WINDOW)[::-1], np.eye(WINDOW, k=1), 0])
def test_a_whole_window_of_roots_cycles_or_ties_gives_a_tree(strong, projective):
    arcs = np.full((1, WINDOW, WINDOW), 1e-3) + strong
    assert is_tree(best_trees(arcs, np.array([WINDOW]), projective=projective)[0].tolist())


@given(st.integers(1, 9).flatmap(lambda n: st.lists(st.integers(0, n - 1), min_size=n, max_size=n)))
def test_any_heads_are_joined_into_a_tree(heads):
    words = [Word("w", 0, 1, head=None if head == index else head) for index, head in enumerate(heads)]
    join_trees(words, "root", "dep")
    assert_tree(words)
    if is_tree(heads):
        assert [index if word.head is None else word.head for index, word in enumerate(words)] == heads


@given(seeds, st.integers(0, 700), st.integers(1, MAX_SUBWORDS))
def test_windows_own_each_word_once_and_give_it_context(seed, n_words, longest):
    sizes = np.random.default_rng(seed).integers(1, longest + 1, n_words).tolist()
    found = list(windows([Encoded((0,) * size, 1, 1) for size in sizes]))
    assert [i for window in found for i in range(window.own_start, window.own_end)] == list(range(n_words))
    for start, end, own_start, own_end, n_subwords in found:
        assert n_subwords == sum(sizes[start:end]) <= WINDOW
        assert start == 0 or sum(sizes[start:own_start]) > MARGIN - MAX_SUBWORDS
        assert end == n_words or sum(sizes[own_end:end]) >= MARGIN


@given(st.lists(st.integers(1, 60)))
def test_batches_hold_everything_within_their_budget(lengths):
    groups = batches(lengths, 100)
    assert sorted(index for group in groups for index in group) == list(range(len(lengths)))
    assert all(len(group) * max(lengths[index] for index in group) <= 100 for group in groups)
