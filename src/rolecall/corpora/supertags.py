"""Supertags read off a dependency tree (Kasai et al. 2019)."""

from collections.abc import Sequence

from rolecall.document import Word


def supertags(words: Sequence[Word]) -> list[str]:
    """Model 1: the word's relation and the side of its head, then the sides on which it has dependents.

    "The clerk left" gives det/R, nsubj/R+L and ROOT+L.
    """
    sides: list[set[str]] = [set() for _ in words]
    for index, word in enumerate(words):
        if word.head is not None:
            sides[word.head].add("L" if index < word.head else "R")
    tags = []
    for index, word in enumerate(words):
        own = "ROOT" if word.head is None else f"{word.relation}/{'L' if word.head < index else 'R'}"
        tags.append(f"{own}+{'_'.join(sorted(sides[index]))}" if sides[index] else own)
    return tags
