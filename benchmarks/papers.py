"""Trains every recipe of a paper, and prints its tables in Markdown.

    python benchmarks/papers.py nakamura2021 [--set KEY=VALUE ...]
    python benchmarks/papers.py kasai2019 [--languages en es] [--out-of-domain FILE] [--set KEY=VALUE ...]

Models go under `runs/`. Run again, it skips those that are done, and goes on with one that was cut short.
"""

import argparse
import statistics
import subprocess
import sys
from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

import rolecall
from rolecall.corpora.supertags import with_supertags
from rolecall.formats.kinds import filtered, kind_of
from rolecall.labeler.folder import MANIFEST, ModelFolder
from rolecall.roles import base_role
from rolecall.scoring.counts import Counts
from rolecall.scoring.plots import draw
from rolecall.scoring.report import aligned, report
from rolecall.scoring.significance import t_test
from rolecall.scoring.tally import Tally
from rolecall.training.recipe import load_recipe

N_SEEDS = 3


def trained(name: str, n_seeds: int, settings: Sequence[str]) -> list[Path]:
    """The first seed's model is where the recipe puts it, since other recipes look for it there."""
    folders = [Path(f"{load_recipe(name).output}{f'-seed{seed}' * (seed > 1)}") for seed in range(1, n_seeds + 1)]
    for seed, folder in enumerate(folders, 1):
        if not ((folder / MANIFEST).exists() and ModelFolder(folder).manifest.scores):
            options = ["--seed", str(seed), "--output", str(folder), *(f"--set={setting}" for setting in settings)]
            subprocess.run([sys.executable, "-m", "rolecall", "train", name, *options], check=True)
    return folders


@cache
def labelled(folder: Path, path: Path) -> tuple[list[rolecall.Document], list[rolecall.Document]]:
    labeler = rolecall.load(folder)
    gold = list(with_supertags(rolecall.read(path), labeler.annotator.vocabulary.supertag_model))
    return gold, list(labeler.pipe(gold, keep_predicates=True))


@cache
def report_of(folder: Path, path: Path) -> dict[str, Any]:
    return report(Tally.of(aligned(*labelled(folder, path))))


def figures(folders: Sequence[Path], path: Path, keys: str) -> list[float]:
    """For each seed. `keys` lead to the figure within a report."""
    found: list[Any] = [report_of(folder, path) for folder in folders]
    for key in keys.split():
        found = [part[key] for part in found]
    # An accuracy over no items is None.
    return [figure or 0.0 for figure in found]


def cell(values: Sequence[float]) -> str:
    return f"{statistics.mean(values):.2f}" + (f" ± {statistics.stdev(values):.2f}" if len(values) > 1 else "")


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [["", *columns], ["---", *["--:"] * len(columns)], *rows]
    print(f"\n## {title}\n\n" + "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines), flush=True)


def nakamura(options: argparse.Namespace) -> None:
    pairs = [("srl-span-given", "dp-srl-span-given"), ("srl-morpheme", "dp-srl-morpheme")]
    parsers, seeded = ["dp-root-unknown", "dp-root-known"], [name for pair in pairs for name in pair]
    ablations = ["no-srl-predicate", "no-bpe", "juman", "no-bilstm", "no-dp-predicate"]
    names = [*parsers, *seeded, "srl-span-given-65", *ablations]
    runs = {name: trained(f"nakamura2021/{name}", N_SEEDS if name in seeded else 1, options.set) for name in names}

    def values(name: str, keys: str) -> list[float]:
        data = load_recipe(f"nakamura2021/{name}").data
        is_of_trees = keys in ("uas", "las")
        if not (data.treebank if is_of_trees else data.train):
            return []
        return figures(runs[name], data.test[-1 if is_of_trees else 0].path, keys)

    def table(title: str, names: Sequence[str], columns: Sequence[str]) -> None:
        print_table(title, columns, ([n, *(cell(v) if (v := values(n, c)) else "" for c in columns)] for n in names))

    table("Table 1", [*parsers, *seeded], ["uas", "las", "micro f1", "macro f1"])
    table("Table 2", ["srl-span-given-65"], ["classification"])
    table("Table 3", pairs[1], ["identification f1", "classification"])
    table("Table 12", ["dp-srl-morpheme", *ablations], ["micro f1", "macro f1"])
    asked = [(pair, keys) for pair in pairs for keys in ("micro f1", "macro f1")]
    asked += [(pairs[1], keys) for keys in ("identification f1", "classification")]
    tests = {
        f"{both} less {alone}: {keys}": t_test(values(alone, keys), values(both, keys)) for (alone, both), keys in asked
    }
    print_table(
        "Welch's t-tests", ["difference", "p"], ([name, f"{t['difference']:.2f}", t["p"]] for name, t in tests.items())
    )


def by_kind_and_role(folder: Path, path: Path) -> list[str]:
    """F1 for verbs and for nouns, of ARG0, ARG1, ARG2 and the modifiers."""
    cells = []
    for kind in ("verb", "noun"):
        gold, system = deepcopy(labelled(folder, path))
        for wanted, given in aligned(gold, system):
            given.frames = [frame for frame in given.frames if kind_of(wanted, frame.predicate) == kind]
        roles = report(Tally.of(aligned(filtered(gold, kinds=[kind]), system)))["by_role"]
        for group in ("ARG0", "ARG1", "ARG2", "ARGM"):
            own = (c for role, c in roles.items() if base_role(role).startswith(group))
            cells.append(f"{sum((Counts(c['correct'], c['predicted'], c['gold']) for c in own), Counts()).f1:.1f}")
    return cells


def kasai(options: argparse.Namespace, language: str) -> None:
    models, prefix = ["0", "1", "2", "tag"], f"kasai2019/{language}/"
    plain, contextual = (
        ["bilstm", "dropout", "bdh", *(f"bdh-{m}" for m in models)],
        ["bdh-contextual", "bdh-1-contextual"],
    )
    taggers, seeded = [f"supertagger-{model}" for model in models], ["bdh", "bdh-1"] * (language == "en")
    names = ["pos", *taggers, *plain, *contextual]
    runs = {name: trained(prefix + name, N_SEEDS if name in seeded else 1, options.set) for name in names}
    data = load_recipe(prefix + "bdh").data
    dev, test = data.dev[0].path, data.test[0].path

    def table(title: str, names: Sequence[str], path: Path) -> None:
        ratios = ["precision", "recall", "f1"]
        rows = (
            [name, *(cell(figures(runs[name], path, f"with_senses {ratio}")) for ratio in ratios)] for name in names
        )
        print_table(f"{title} ({language})", ratios, rows)

    rows = (
        [
            name,
            len(ModelFolder(runs[name][0]).vocabulary().supertags),
            *(cell(figures(runs[name], p, "supertags")) for p in (dev, test)),
        ]
        for name in taggers
    )
    print_table(f"Table 3 ({language})", ["supertags", "dev", "test"], rows)
    table("Table 4: dev", plain, dev)
    tests = {"in-domain": test} | (
        {"out-of-domain": options.out_of_domain} if language == "en" and options.out_of_domain else {}
    )
    for title, path in tests.items():
        compared = ["bilstm", "bdh", "bdh-1"]
        table(f"Tables 5 to 7: {title}", [*compared, *contextual], path)
        draw({name: report_of(runs[name][0], path) for name in compared}, Path("runs", prefix, f"plots-{title}"))
    if language == "en":
        columns = [f"{kind} / {role}" for kind in "VN" for role in ("A0", "A1", "A2", "AM")]
        print_table("Table 8", columns, ([name, *by_kind_and_role(runs[name][0], test)] for name in plain))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paper", choices=["nakamura2021", "kasai2019"])
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="for every recipe")
    parser.add_argument("--languages", nargs="+", default=["en", "es"])
    parser.add_argument("--out-of-domain", type=Path, metavar="FILE", help="English gold whose arguments have heads")
    options = parser.parse_args()
    if options.paper == "nakamura2021":
        nakamura(options)
    for language in options.languages if options.paper == "kasai2019" else ():
        kasai(options, language)


if __name__ == "__main__":
    main()
