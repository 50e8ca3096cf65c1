"""Score a system's file as the official CoNLL-2005 or CoNLL-2009 scorer does."""

import argparse
import json

from rolecall.cli.options import add_encoding
from rolecall.scoring.official import score_conll2005, score_conll2009

_SCORERS = {"conll2005": score_conll2005, "conll2009": score_conll2009}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument("system", metavar="SYSTEM")
    parser.add_argument("-f", "--format", type=str.lower, choices=list(_SCORERS), required=True)
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    add_encoding(parser)


def run(options: argparse.Namespace) -> None:
    figures = _SCORERS[options.format](options.gold, options.system, options.encoding).to_dict()
    if options.json:
        print(json.dumps(figures))
        return
    for name, value in figures.items():
        print(f"{name:10}{value:>10{',' if isinstance(value, int) else '.2f'}}")
