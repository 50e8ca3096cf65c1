"""Systems and their seeds, side by side."""

from collections.abc import Sequence
from typing import Any

from rolecall.scoring.significance import paired_bootstrap, spread, t_test
from rolecall.scoring.tally import Tally


def compare(system: Sequence[Tally], baseline: Sequence[Tally]) -> dict[str, Any]:
    """Of micro F1: the spread over seeds, a bootstrap for one run a side, and a t-test for several."""
    scores = {
        name: [run.arguments.f1 for run in runs] for name, runs in (("system", system), ("baseline", baseline)) if runs
    }
    results: dict[str, Any] = {}
    if max(len(system), len(baseline)) > 1:
        results["seeds"] = {name: spread(found) for name, found in scores.items()}
    if len(system) == len(baseline) == 1:
        results["bootstrap"] = paired_bootstrap(baseline[0].sentences, system[0].sentences)
    elif min(len(system), len(baseline)) > 1:
        results["t_test"] = t_test(scores["baseline"], scores["system"])
    return results
