"""Whether arguments that score 0.8 are right 80% of the time, and the map that makes it so."""

from collections.abc import Sequence

import numpy as np

_N_BINS = 10


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    clipped = probabilities.astype(np.float64).clip(1e-4, 1 - 1e-4)
    return np.log(clipped / (1 - clipped))


def calibrated(scores: np.ndarray, slope: float, bias: float) -> np.ndarray:
    return 1 / (1 + np.exp(-slope * log_odds(scores) - bias))


def calibration_error(scored: Sequence[tuple[float, bool]]) -> float | None:
    """The expected gap between score and accuracy, over ten bins of equal width."""
    if not scored:
        return None
    scores, right = np.array(scored).T
    bins = (scores * _N_BINS).astype(int).clip(0, _N_BINS - 1)
    return float(np.abs(np.bincount(bins, scores - right)).sum() / len(scores))


def fit_calibration(scored: Sequence[tuple[float, bool]]) -> list[float]:
    """Slope and bias by logistic regression (Platt 1999). With few arguments they stay near 1 and 0."""
    if not scored:
        return [1.0, 0.0]
    scores, right = np.array(scored).T
    inputs = np.stack([log_odds(scores), np.ones(len(scores))], 1)
    prior, weights = np.array([1.0, 0.0]), np.zeros(2)
    for _ in range(25):
        predicted = calibrated(scores, *weights)
        gradient = inputs.T @ (predicted - right) + weights - prior
        weights -= np.linalg.solve((inputs.T * predicted * (1 - predicted)) @ inputs + np.eye(2), gradient)
    return [round(float(weight), 4) for weight in weights]
