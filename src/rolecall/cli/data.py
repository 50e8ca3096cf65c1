"""Fetch a corpus from its makers, check it, and prepare it for training."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        choices=["ewt"],
        type=str.lower,
        metavar="NAME",
        help="ewt: the English Web Treebank, with PropBank's roles and frame files",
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
    from rolecall.corpora import ewt
    from rolecall.labeler.glosses import data_folder

    for line in ewt.prepare(options.output or data_folder(), options.local):
        print(line, flush=True)
