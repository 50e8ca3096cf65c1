"""Options that several commands share."""

import argparse
import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import rolecall
from rolecall.formats.kinds import KINDS
from rolecall.formats.registry import WRITERS

if TYPE_CHECKING:
    from rolecall.labeler.labeler import Labeler


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", default="utf-8", metavar="NAME", help="of the input files (default: utf-8)")


def add_input(parser: argparse.ArgumentParser, formats: Iterable[str]) -> None:
    names = list(formats)
    parser.add_argument(
        "--input-format",
        type=str.lower,
        choices=names,
        metavar="F",
        help=f"{', '.join(names)} (default: by each file's name or first line)",
    )
    parser.add_argument(
        "--words", metavar="FILE", help="the words of a CoNLL-2005 props file, or the treebank of a UP 2.0 file"
    )
    add_encoding(parser)


def add_hardware(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--threads", type=int, metavar="N", help="cores to use (default: all, up to 8)")
    parser.add_argument("--device", type=str.lower, choices=("cpu", "cuda"), default="cpu", help="(default: cpu)")


def load_model(model: str, options: argparse.Namespace) -> "Labeler":
    # Each of the labeler's threads runs batches of its own, and PyTorch would give every one of them all the cores.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    return rolecall.load(model, threads=options.threads, device=options.device)


def add_output(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "-f",
        "--format",
        type=str.lower,
        choices=list(WRITERS),
        metavar="F",
        help=f"{', '.join(WRITERS)} (default: by the name of --output, or else {default})",
    )
    parser.add_argument("-o", "--output", metavar="PATH", help="a file to write (default: stdout)")
    parser.add_argument(
        "--min-score",
        type=_score,
        default=0,
        metavar="S",
        help="leave out frames and arguments that score less, from 0 to 1",
    )
    parser.add_argument(
        "--kinds", type=_kinds, default=(), metavar="K,K", help=f"keep only these predicates: {', '.join(KINDS)}"
    )
    parser.set_defaults(default_format=default)


def at_least(low: int) -> Callable[[str], int]:
    def whole_number(value: str) -> int:
        if not value.isdecimal() or int(value) < low:
            raise argparse.ArgumentTypeError(f"{value!r} is not a whole number from {low} up")
        return int(value)

    return whole_number


def _score(value: str) -> float:
    try:
        if 0 <= float(value) <= 1:
            return float(value)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{value!r} is not a number from 0 to 1")


def _kinds(value: str) -> list[str]:
    kinds = value.lower().replace(",", " ").split()
    if not kinds or not set(kinds) <= set(KINDS):
        raise argparse.ArgumentTypeError(f"{value!r} is not a list of {', '.join(KINDS)}")
    return kinds
