"""Which examples each step of training sees. It follows from the seed alone, so a run can resume."""

import random
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

from rolecall.errors import InputError
from rolecall.labeler.windows import batches
from rolecall.training.examples import Example
from rolecall.training.recipe import Training

#: A small corpus gets smaller batches, or an epoch would be too few steps to learn from.
_MIN_STEPS = 12
#: Subwords, counted once for each predicate, that a network reads at a time.
_MAX_READ = 10_000


class Pool(NamedTuple):
    """A corpus's examples, and the share of them that an epoch sees."""

    examples: list[Example]
    rate: float


def epochs_of(pools: Sequence[Pool], options: Training, seed: int) -> list[list[list[Example]]]:
    """Each epoch's batches."""
    if options.beta_srl is None:
        return [_epoch(pools, epoch, seed, options) for epoch in range(options.epochs)]
    # One task a step (Nakamura et al. 2021). An epoch is one pass over the roles; the trees go on from where they were.
    roles, trees = (
        [Pool([example for example in pool.examples if bool(example.frames) == wanted], pool.rate) for pool in pools]
        for wanted in (True, False)
    )
    if not all(any(pool.examples for pool in task) for task in (roles, trees)):
        raise InputError("training.beta_srl needs both roles in data.train and trees in data.treebank")
    tree_batches = chain.from_iterable(_epoch(trees, epoch, seed, options) for epoch in count())
    rng = random.Random(f"{seed} tasks")
    epochs: list[list[list[Example]]] = [[] for _ in range(options.epochs)]
    for epoch, steps in enumerate(epochs):
        for batch in _epoch(roles, epoch, seed, options):
            while rng.random() >= options.beta_srl:
                steps.append(next(tree_batches))
            steps.append(batch)
    return epochs


def _epoch(pools: Sequence[Pool], epoch: int, seed: int, options: Training) -> list[list[Example]]:
    chosen = []
    for number, (examples, rate) in enumerate(pools):
        # One fixed order, gone through in a cycle, so that no example comes again before all have come.
        order = random.Random(f"{seed} pool {number}").sample(examples, len(examples))
        size = max(round(len(order) * rate), 1) if order else 0
        chosen += [order[index % len(order)] for index in range(epoch * size, (epoch + 1) * size)]
    rng = random.Random(f"{seed} epoch {epoch}")
    rng.shuffle(chosen)
    lengths = [example.n_subwords for example in chosen]
    if size := options.batch_sentences or 0:
        by_length = sorted(range(len(chosen)), key=lengths.__getitem__)
        groups = [by_length[start : start + size] for start in range(0, len(chosen), size)]
    else:
        groups = batches(lengths, min(options.batch_subwords, sum(lengths) // _MIN_STEPS))
    rng.shuffle(groups)
    return [[chosen[index] for index in group] for group in groups]


def parts_of(examples: Sequence[Example], options: Training) -> list[Sequence[Example]]:
    """A step's examples, in parts whose gradients add up. A number of sentences puts no bound on memory."""
    if not options.batch_sentences:
        return [examples]
    sizes = [example.n_subwords * max(len(example.frames), 1) for example in examples]
    return [[examples[index] for index in sorted(group)] for group in batches(sizes, _MAX_READ)]


def rate_factor(step: int, end: float, warmup_steps: float, *, decay: bool) -> float:
    """Linear warm-up, and with `decay` a linear fall to nothing at step `end`."""
    rising = max(warmup_steps, 1)
    return min((step + 1) / rising, max(end - step, 0) / max(end - rising, 1) if decay else 1, 1)
