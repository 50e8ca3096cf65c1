"""The tables that `rolecall evaluate` prints."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from rolecall.scoring.tally import NO_ROLE

_N_CONFUSED = 8
_RATIOS = ("precision", "recall", "f1")
#: Each row of the summary, with the keys that lead to its figure.
_SUMMARY = {
    "Precision": "micro precision",
    "Recall": "micro recall",
    "F1": "micro f1",
    "F1 with senses, as in CoNLL-2009": "with_senses f1",
    "Macro precision": "macro precision",
    "Macro recall": "macro recall",
    "Macro F1": "macro f1",
    "Identification F1": "identification f1",
    "Classification accuracy": "classification",
    "The same, without attributes": "classification_without_attribute",
    "Case F1": "cases f1",
    "Predicate F1": "predicates f1",
    "Sense accuracy": "senses",
    "UAS": "uas",
    "LAS": "las",
    "UPOS accuracy": "upos",
    "Supertag accuracy": "supertags",
    "Lemma accuracy": "lemmas",
    "Word F1, raw text": "raw_text words f1",
    "Sentence F1, raw text": "raw_text sentences f1",
    "Argument F1, raw text": "raw_text arguments f1",
    "ガ, ヲ, ニ F1 by phrase, raw text": "raw_text cases f1",
    "Calibration error": "calibration_error",
}


def print_results(results: Mapping[str, Any]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 160
    reports = results["systems"]
    first = next(iter(reports.values()))
    title = f"{first['sentences']:,} sentences; arguments as {first['unit']}"
    given = f"; predicates {first['predicates_were']}" if "predicates_were" in first else ""
    tables = [_table(title + given, ["", *reports], _summary(reports.values()))]
    if first["micro"]["gold"]:
        tables += [
            _breakdown(reports, key, name)
            for key, name in (("by_role", "Role"), ("by_kind", "Predicate"), ("by_length", "Words"))
        ]
        tables.append(_confusion(first))
    if seeds := results.get("seeds"):
        rows = ([name, *found.values()] for name, found in seeds.items())
        tables.append(_table("F1 over seeds", ["", "runs", "mean", "sd"], rows))
    for key, title in (("bootstrap", "Paired bootstrap, with a 95% interval"), ("t_test", "Welch's t-test")):
        if test := results.get(key):
            row = [f"{value:.4f}" if name == "p" and value is not None else value for name, value in test.items()]
            tables.append(_table(f"{title}: system F1 less baseline F1", ["", *test], [["F1", *row]]))
    for title, table in tables:
        console.print(title, style="bold")
        console.print(table, "")


def _summary(reports: Iterable[Mapping[str, Any]]) -> Iterable[list[Any]]:
    for name, path in _SUMMARY.items():
        figures: list[Any] = list(reports)
        is_about_roles = figures[0]["predicates"]["gold"] or not path.startswith(
            ("micro", "macro", "ident", "pred", "calib")
        )
        for key in path.split():
            figures = [found and found.get(key) for found in figures]
        if is_about_roles and any(figure is not None for figure in figures):
            yield [name, *(f"{figure:.3f}" if figure and path == "calibration_error" else figure for figure in figures)]


def _breakdown(reports: Mapping[str, Any], key: str, name: str) -> tuple[str, Table]:
    """In full for the first system, and by F1 for the others."""
    first, *others = reports.values()
    rows = (
        [
            group,
            counts["gold"],
            *(counts[ratio] for ratio in _RATIOS),
            *(other[key].get(group, {}).get("f1") for other in others),
        ]
        for group, counts in first[key].items()
    )
    return _table(
        key.replace("_", " ").capitalize(), [name, "gold", "precision", "recall", "F1", *list(reports)[1:]], rows
    )


def _confusion(report: Mapping[str, Any]) -> tuple[str, Table]:
    roles = list(report["by_role"])[:_N_CONFUSED]
    rows = []
    for gold in [*roles, NO_ROLE]:
        found = dict(report["confusion"].get(gold, {}))
        known, missed = [found.pop(role, None) for role in roles], found.pop(NO_ROLE, None)
        rows.append(["none" if gold == NO_ROLE else gold, *known, sum(found.values()) or None, missed])
    short = [role.removeprefix("ARGM-") for role in roles]
    return _table("Confusions: gold down, system across", ["", *short, "other", "none"], rows)


def _table(title: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> tuple[str, Table]:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
    for index, column in enumerate(columns):
        table.add_column(column, justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(
            *(
                f"{cell:.2f}" if isinstance(cell, float) else f"{cell:,}" if isinstance(cell, int) else cell
                for cell in row
            )
        )
    return title, table
