"""Counts that add up, with ratios derived from them."""

from collections.abc import Set
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Counts:
    """Ratios are percentages, and 0 where nothing was counted."""

    correct: int = 0
    predicted: int = 0
    gold: int = 0

    @classmethod
    def of(cls, gold: Set[object], predicted: Set[object]) -> "Counts":
        return cls(len(gold & predicted), len(predicted), len(gold))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold)

    @property
    def precision(self) -> float:
        return percent(self.correct, self.predicted)

    @property
    def recall(self) -> float:
        return percent(self.correct, self.gold)

    @property
    def f1(self) -> float:
        return percent(2 * self.correct, self.predicted + self.gold)

    def to_dict(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in ("correct", "predicted", "gold", "precision", "recall", "f1")}


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0
