"""Train, dev and test sets in which a sentence is on the same side as in the treebank (Nakamura et al. 2021)."""

import random
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rolecall.corpora.leaks import HeldOut
from rolecall.corpora.summary import SPLITS
from rolecall.document import Document


class Group(NamedTuple):
    """Instances that must share a side, and that side if their own corpus has settled it."""

    instances: Sequence[Document]
    side: str | None = None


def sizes_of(total: int, shares: Sequence[int]) -> dict[str, int]:
    """`shares` are of train, dev and test, in per cent."""
    dev, test = (round(total * share / 100) for share in shares[1:])
    return dict(zip(SPLITS, (total - dev - test, dev, test), strict=True))


def split(
    groups: Iterable[Group], sizes: Mapping[str, int], treebank: Mapping[str, HeldOut]
) -> dict[str, list[Document]]:
    """Groups that have a side go there first, and the others fill up at random. What finds no room is left out."""
    sided: dict[str | None, list[Sequence[Document]]] = {side: [] for side in (*SPLITS, None)}
    for instances, side in groups:
        found = {name for name, known in treebank.items() for instance in instances if instance.sentences[0] in known}
        # A group that two sides claim would leak from one of them.
        if len(claims := found | ({side} if side else set())) < 2:
            sided[claims.pop() if claims else None].append(instances)
    rng = random.Random(0)
    for waiting in sided.values():
        rng.shuffle(waiting)
    chosen: dict[str, list[Document]] = {side: [] for side in SPLITS}
    for side in reversed(SPLITS):
        while len(chosen[side]) < sizes[side] and (waiting := sided[side] or sided[None]):
            chosen[side] += waiting.pop()[: sizes[side] - len(chosen[side])]
    return chosen
