"""Whether one system is better than another by more than chance."""

import math
import statistics
from collections.abc import Sequence

import numpy as np

from rolecall.scoring.counts import Counts

_N_SAMPLES = 10_000


def paired_bootstrap(first: Sequence[Counts], second: Sequence[Counts], seed: int = 1) -> dict[str, float]:
    """Second F1 less first, its 95% interval and a two-sided p, from resampled sentences (Koehn 2004)."""
    table = np.array(
        [
            (a.correct, a.predicted + a.gold, b.correct, b.predicted + b.gold)
            for a, b in zip(first, second, strict=True)
        ],
        float,
    )
    rng = np.random.default_rng(seed)
    size = len(table)
    totals = [np.bincount(rng.integers(size, size=size), minlength=size) @ table for _ in range(_N_SAMPLES)]
    observed, sampled = _difference(table.sum(0)), _difference(np.array(totals).T)
    # Shifted to a mean of nothing, the samples stand for two systems that do not differ.
    n_as_far = (np.abs(sampled - observed) >= abs(observed)).sum()
    low, high = np.percentile(sampled, [2.5, 97.5])
    return {
        "difference": float(observed),
        "low": float(low),
        "high": float(high),
        "p": float(n_as_far + 1) / (_N_SAMPLES + 1),
    }


def _difference(totals: np.ndarray) -> np.ndarray:
    return 200 * (totals[2] / np.maximum(totals[3], 1) - totals[0] / np.maximum(totals[1], 1))


def spread(scores: Sequence[float]) -> dict[str, float | None]:
    return {
        "runs": len(scores),
        "mean": statistics.mean(scores),
        "sd": statistics.stdev(scores) if len(scores) > 1 else None,
    }


def t_test(first: Sequence[float], second: Sequence[float]) -> dict[str, float | None]:
    """Welch's unpaired, two-sided test of the second mean less the first. Each side needs two scores."""
    difference = statistics.mean(second) - statistics.mean(first)
    errors = [statistics.variance(scores) / len(scores) for scores in (first, second)]
    if not sum(errors):
        return {"difference": difference, "t": None, "df": None, "p": None}
    t = difference / math.sqrt(sum(errors))
    df = sum(errors) ** 2 / (errors[0] ** 2 / (len(first) - 1) + errors[1] ** 2 / (len(second) - 1))
    return {"difference": difference, "t": t, "df": df, "p": _student_tails(abs(t), df)}


def _student_tails(t: float, df: float) -> float:
    """With t = sqrt(df) cot(a), the density of a is proportional to sin(a) ** (df - 1): a short integral."""
    limit = math.atan2(math.sqrt(df), t)
    angles = (np.arange(100_000) + 0.5) / 100_000 * limit
    whole = math.sqrt(math.pi) / 2 * math.exp(math.lgamma(df / 2) - math.lgamma((df + 1) / 2))
    return min(float((np.sin(angles) ** (df - 1)).mean()) * limit / whole, 1.0)
