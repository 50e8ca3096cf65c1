"""Trains every recipe of a paper, and prints its tables in Markdown.

    python benchmarks/papers.py nakamura2021 [--short-run] [--set KEY=VALUE ...]
    python benchmarks/papers.py kasai2019/en [--out-of-domain FILE] [--set KEY=VALUE ...]

Models go under `runs/`, and their figures into the ledger. Run again, it skips what the ledger has, and goes on
with a run that was cut short.
"""

import argparse
import statistics
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ledger import ROLE_GROUPS, Ledger

from rolecall.scoring.plots import breakdown
from rolecall.scoring.significance import t_test
from rolecall.training.recipe import load_recipe

N_SEEDS = 3
#: What six epochs need in place of the values that Nakamura et al. tuned for thirty; docs/nakamura2021.md says why.
SHORT_RUN = ["training.head_rate=1e-3"]
SHORT_MORPHEME_MULTITASK = ["training.lambda_dp=10", "network.encoder_dropout=4.26e-2", "network.dropout=6.79e-3"]


def cell(values: Sequence[float]) -> str:
    if len(values) > 1:
        return f"{statistics.mean(values):.2f} ± {statistics.stdev(values):.2f}"
    return "".join(f"{value:.2f}".removesuffix(".00" * isinstance(value, int)) for value in values)


def print_rows(title: str, columns: Iterable[str], rows: Iterable[Sequence[object]]) -> None:
    header = ["", *columns]
    lines = [header, ["---", *["--:"] * len(header[1:])], *rows]
    print(f"\n## {title}\n\n" + "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines), flush=True)


def print_table(ledger: Ledger, paper: str, title: str, names: Sequence[str], columns: Sequence[str]) -> None:
    rows = ([name, *(cell(ledger.values(f"{paper}/{name}", keys)) for keys in columns)] for name in names)
    print_rows(title, columns, rows)


def print_t_tests(ledger: Ledger, paper: str, asked: Iterable[tuple[Sequence[str], str]]) -> None:
    rows = []
    for pair, keys in asked:
        first, second = (ledger.values(f"{paper}/{name}", keys) for name in pair)
        if min(len(first), len(second)) > 1:
            test = t_test(first, second)
            rows.append([f"{pair[1]} less {pair[0]}: {keys}", f"{test['difference']:.2f}", test["p"]])
    print_rows("Welch's t-tests", ["difference", "p"], rows)


def nakamura(ledger: Ledger, paper: str, *, is_short: bool) -> None:
    pairs = [("srl-span-given", "dp-srl-span-given"), ("srl-morpheme", "dp-srl-morpheme")]
    parsers, seeded = ["dp-root-unknown", "dp-root-known"], [name for pair in pairs for name in pair]
    ablations = ["no-srl-predicate", "no-bpe", "juman", "no-bilstm", "no-dp-predicate"]
    for name in [*parsers, *seeded, "srl-span-given-65", *ablations]:
        data = load_recipe(f"{paper}/{name}").data
        titles = ["roles"] * bool(data.train) + ["trees"] * bool(data.treebank)
        corpora = {title: corpus.path for title, corpus in zip(titles, data.test, strict=True)}
        own = SHORT_MORPHEME_MULTITASK if is_short and name in ("dp-srl-morpheme", *ablations) else []
        ledger.fill(f"{paper}/{name}", N_SEEDS if name in seeded else 1, corpora, own)

    f1s, steps = ["roles micro f1", "roles macro f1"], ["roles identification f1", "roles classification"]
    print_table(ledger, paper, "Table 1", [*parsers, *seeded], ["trees uas", "trees las", *f1s])
    print_table(ledger, paper, "Table 2", ["srl-span-given-65"], ["roles classification"])
    print_table(ledger, paper, "Table 3", pairs[1], steps)
    print_table(ledger, paper, "Table 12", ["dp-srl-morpheme", *ablations], [*f1s, "trees uas", "trees las"])
    print_t_tests(ledger, paper, [(pair, keys) for pair in pairs for keys in f1s] + [(pairs[1], k) for k in steps])


def kasai(ledger: Ledger, paper: str, others: Mapping[str, Path]) -> None:
    """As in the paper, Tables 4 and 8 are of English alone."""
    is_english, models = paper.endswith("/en"), ["0", "1", "2", "tag"]
    taggers, compared = [f"supertagger-{model}" for model in models], ["bilstm", "bdh", "bdh-1"]
    plain = ["bilstm", "dropout", "bdh", *(f"bdh-{model}" for model in models)] if is_english else compared
    contextual, seeded = ["bdh-contextual", "bdh-1-contextual"], ["bdh", "bdh-1"]
    data = load_recipe(f"{paper}/bdh").data
    corpora = {"dev": data.dev[0].path, "test": data.test[0].path}
    for name in taggers:
        ledger.fill(f"{paper}/{name}", 1, corpora)
    for name in [*plain, *contextual]:
        ledger.fill(f"{paper}/{name}", N_SEEDS if is_english and name in seeded else 1, {**corpora, **others})

    def ratios(title: str) -> list[str]:
        return [f"{title} with_senses {ratio}" for ratio in ("precision", "recall", "f1")]

    print_table(ledger, paper, "Table 3", taggers, ["n_supertags", "dev supertags", "test supertags"])
    print_table(ledger, paper, "Table 4", plain, ratios("dev"))
    for title in ["test", *others]:
        print_table(ledger, paper, f"Tables 5 to 7: {title}", [*compared, *contextual], ratios(title))
        reports = {name: found[0] for name in compared if (found := ledger.values(f"{paper}/{name}", title))}
        if reports:
            breakdown(reports, "by_length").savefig(ledger.path.with_suffix(f".{title}.png"), dpi=100)
    if is_english:
        columns = [f"test {kind} {group}" for kind in ("verb", "noun") for group in ROLE_GROUPS]
        print_table(ledger, paper, "Table 8", plain, columns)
        print_t_tests(ledger, paper, [(seeded, ratios(title)[-1]) for title in [*corpora, *others]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paper", choices=["nakamura2021", "kasai2019/en", "kasai2019/es"])
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="for every recipe")
    parser.add_argument("--short-run", action="store_true", help="nakamura2021: settings that suit six epochs")
    parser.add_argument("--ledger", type=Path, metavar="FILE", help="default: runs/PAPER.jsonl; plots go beside it")
    parser.add_argument("--no-training", action="store_true", help="leave empty the cells of runs that are not done")
    parser.add_argument("--out-of-domain", type=Path, metavar="FILE", help="gold whose arguments have heads")
    options = parser.parse_args()
    if options.short_run and options.paper != "nakamura2021":
        parser.error("--short-run is only for nakamura2021")
    settings = SHORT_RUN * options.short_run + options.set
    ledger = Ledger(options.ledger or Path("runs", f"{options.paper}.jsonl"), settings, trains=not options.no_training)
    if options.paper == "nakamura2021":
        nakamura(ledger, options.paper, is_short=options.short_run)
    else:
        kasai(ledger, options.paper, {"out-of-domain": options.out_of_domain} if options.out_of_domain else {})


if __name__ == "__main__":
    main()
