"""Fetch a corpus from its makers, check it, and prepare it for training."""

import argparse
from pathlib import Path
from pkgutil import resolve_name

#: Each name, with the function under `rolecall.corpora` that prepares it, and what it is.
_CORPORA = {
    "ewt": ("ewt:prepare", "the English Web Treebank, with PropBank's roles and frame files"),
    "ancora": ("es.ancora:prepare", "the Spanish AnCora, with derived UD trees"),
    "gsd": ("ja.prepare:prepare_gsd", "the treebank UD Japanese GSD"),
    "thesaurus": ("ja.prepare:prepare_thesaurus", "the Japanese Predicate Thesaurus"),
    "wac": ("ja.prepare:prepare_wac", "the Japanese Wikipedia Annotated Corpus, with derived deep roles"),
    "nakamura2021": ("ja.nakamura:prepare_open", "those three, as the nakamura2021 recipes take them"),
    "bccwj-pt": ("ja.nakamura:prepare_bccwj", "the same from your own BCCWJ-PT and UD Japanese BCCWJ"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        choices=_CORPORA,
        type=str.lower,
        metavar="NAME",
        help="; ".join(f"{name}: {description}" for name, (_, description) in _CORPORA.items()),
    )
    parser.add_argument(
        "--from", dest="local", type=Path, metavar="FOLDER", help="use your own copies, and download nothing"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FOLDER",
        help="the data folder (default: $ROLECALL_DATA, or else ~/.cache/rolecall)",
    )


def run(options: argparse.Namespace) -> None:
    from rolecall.labeler.glosses import data_folder

    prepare = resolve_name(f"rolecall.corpora.{_CORPORA[options.name][0]}")
    for line in prepare(options.output or data_folder(), options.local):
        print(line, flush=True)
