"""A small logistic regression over string features, for the labels that corpora derive."""

from collections.abc import Sequence

import numpy as np

_BATCH_SIZE = 256
_RATE = 0.3


class Classifier:
    """Trained by Adagrad, in a fixed order, so that the same examples always give the same labels."""

    def __init__(self, examples: Sequence[Sequence[str]], labels: Sequence[str], epochs: int = 4) -> None:
        self.labels = sorted(set(labels))
        # Feature 0 is padding, and stands for any that training did not have.
        self._ids = {feature: i for i, feature in enumerate(dict.fromkeys(f for row in examples for f in row), 1)}
        self._weights = np.zeros((len(self._ids) + 1, len(self.labels)), np.float32)
        squares = np.full_like(self._weights, 1.0)
        rows, targets = self._rows(examples), np.searchsorted(self.labels, labels)
        rng = np.random.default_rng(0)
        for _ in range(epochs):
            for batch in np.array_split(rng.permutation(len(rows)), len(rows) // _BATCH_SIZE + 1):
                errors = self._chances(rows[batch])
                errors[np.arange(len(batch)), targets[batch]] -= 1
                features, places = np.unique(rows[batch], return_inverse=True)
                gradient = np.zeros((len(features), len(self.labels)), np.float32)
                np.add.at(gradient, places.reshape(len(batch), -1), errors[:, None])
                squares[features] += gradient**2
                self._weights[features] -= _RATE * gradient / np.sqrt(squares[features])
                self._weights[0] = 0

    def chances(self, examples: Sequence[Sequence[str]]) -> np.ndarray:
        """[examples, labels]."""
        return self._chances(self._rows(examples))

    def _rows(self, examples: Sequence[Sequence[str]]) -> np.ndarray:
        rows = np.zeros((len(examples), max(map(len, examples), default=0)), np.int64)
        for row, features in zip(rows, examples, strict=True):
            row[: len(features)] = [self._ids.get(feature, 0) for feature in features]
        return rows

    def _chances(self, rows: np.ndarray) -> np.ndarray:
        scores = self._weights[rows].sum(1)
        chances = np.exp(scores - scores.max(1, keepdims=True))
        return chances / chances.sum(1, keepdims=True)
