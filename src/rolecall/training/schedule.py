"""Which examples each step of training sees. It follows from the seed alone, so a run can resume."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from rolecall.labeler.windows import batches
from rolecall.training.examples import Example

#: A small corpus gets smaller batches, or an epoch would be too few steps to learn from.
_MIN_STEPS = 12


class Pool(NamedTuple):
    """A corpus's examples, and the share of them that an epoch sees."""

    examples: list[Example]
    rate: float


def epoch_batches(pools: Sequence[Pool], epoch: int, seed: int, batch_subwords: int) -> list[list[Example]]:
    chosen = []
    for number, (examples, rate) in enumerate(pools):
        # One fixed order, gone through in a cycle, so that no example comes again before all have come.
        order = random.Random(f"{seed} pool {number}").sample(examples, len(examples))
        size = max(round(len(order) * rate), 1) if order else 0
        chosen += [order[index % len(order)] for index in range(epoch * size, (epoch + 1) * size)]
    rng = random.Random(f"{seed} epoch {epoch}")
    rng.shuffle(chosen)
    lengths = [example.n_subwords for example in chosen]
    groups = batches(lengths, min(batch_subwords, sum(lengths) // _MIN_STEPS))
    rng.shuffle(groups)
    return [[chosen[index] for index in group] for group in groups]


def rate_factor(step: int, n_steps: int, warmup: float) -> float:
    """Linear warm-up, then linear decay to nothing."""
    rising = max(warmup * n_steps, 1)
    return min((step + 1) / rising, (n_steps - step) / max(n_steps - rising, 1), 1)
