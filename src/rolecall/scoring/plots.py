"""Pictures of reports."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from rolecall.scoring.tally import NO_ROLE

_N_ROLES = 14
_TITLES = {"by_role": "role", "by_kind": "kind of predicate", "by_length": "sentence length, in words"}


def draw(reports: Mapping[str, Mapping[str, Any]], folder: Path) -> list[Path]:
    """F1 by each breakdown for every system, and the first system's confusions."""
    folder.mkdir(parents=True, exist_ok=True)
    # A role or file name with dollar signs is not a formula.
    with matplotlib.rc_context({"text.parse_math": False}):
        figures = {key: breakdown(reports, key) for key in _TITLES} | {
            "confusion": _confusion(next(iter(reports.values())))
        }
        for name, figure in figures.items():
            figure.savefig(folder / f"{name}.png", dpi=130)
    return [folder / f"{name}.png" for name in figures]


def breakdown(reports: Mapping[str, Mapping[str, Any]], key: str) -> Figure:
    figure = Figure((8, 4.2), layout="constrained")
    axes = figure.subplots()
    groups = list(next(iter(reports.values()))[key])[:_N_ROLES]
    places, width = np.arange(len(groups)), 0.8 / len(reports)
    for number, (name, report) in enumerate(reports.items()):
        scores = [report[key].get(group, {}).get("f1", np.nan) for group in groups]
        if key == "by_length":
            axes.plot(places, scores, marker="osD^v"[number % 5], label=name)
        else:
            axes.bar(places - 0.4 + (number + 0.5) * width, scores, width, label=name)
    axes.set_xticks(places, groups, rotation=45 if key == "by_role" else 0)
    axes.set(xlabel=_TITLES[key], ylabel="F1")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", frameon=False, ncols=2)
    return figure


def _confusion(report: Mapping[str, Any]) -> Figure:
    roles = [*list(report["by_role"])[:_N_ROLES], NO_ROLE]
    counts = np.array([[report["confusion"].get(gold, {}).get(system, 0) for system in roles] for gold in roles])
    shares = counts / counts.sum(1, keepdims=True).clip(min=1)
    figure = Figure((8, 7), layout="constrained")
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for row, column in zip(*counts.nonzero(), strict=True):
        axes.text(
            column,
            row,
            counts[row, column],
            ha="center",
            va="center",
            size=8,
            color="white" if shares[row, column] > 0.5 else "black",
        )
    names = [*roles[:-1], "none"]
    axes.set_xticks(range(len(roles)), names, rotation=90)
    axes.set_yticks(range(len(roles)), names)
    axes.set(xlabel="system", ylabel="gold")
    return figure
