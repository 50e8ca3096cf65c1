"""Search for a recipe's best hyperparameters."""

import argparse

from rolecall.cli import train
from rolecall.errors import needs_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    train.add_arguments(parser)
    parser.add_argument("--trials", type=int, metavar="N", help="in all, with those of earlier runs (default: 50)")


def run(options: argparse.Namespace) -> None:
    with needs_extra("train", "tuning"):
        from rolecall.training.tune import tune
    train.keep_freed_memory()
    trials = {} if options.trials is None else {"tune.trials": options.trials}
    best = tune(options.recipe, train.overrides_of(options) | trials)
    print(" ".join(f"--set {key}={value}" for key, value in best.items()))
