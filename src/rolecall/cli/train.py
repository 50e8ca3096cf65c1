"""Train a model folder, from a recipe or straight from your corpus."""

import argparse
import ctypes
import platform
import tomllib

from rolecall.errors import needs_extra
from rolecall.progress import say

#: Options that are short for a recipe's key.
_KEYS = {
    "--train": ("data.train", "a corpus to train on"),
    "--dev": ("data.dev", "a corpus to choose the best checkpoint on (default: 5%% of --train)"),
    "--test": ("data.test", "a corpus to score the model on, and keep out of training"),
    "--treebank": ("data.treebank", "trees to learn parsing from"),
    "--output": ("output", "the model folder to make"),
    "--encoder": ("network.encoder", "a Hugging Face encoder, by name or folder"),
    "--start-from": ("network.start_from", "en, es, ja, or a model folder, to fine-tune"),
    "--language": ("language", "a code such as en or de"),
    "--encoding": ("data.encoding", "of the corpus files (default: utf-8)"),
    "--epochs": ("training.epochs", "passes over the data"),
    "--seed": ("seed", "of every random choice"),
    "--threads": ("training.threads", "cores to use"),
}
_CORPORA, _NUMBERS = ("--train", "--dev", "--test", "--treebank"), ("--epochs", "--seed", "--threads")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "recipe", nargs="?", metavar="RECIPE", help="a TOML file, or a shipped recipe's name, such as en or conll2009"
    )
    for flag, (key, description) in _KEYS.items():
        if flag in _CORPORA:
            parser.add_argument(flag, dest=key, nargs="+", action="extend", metavar="PATH", help=description)
        else:
            parser.add_argument(
                flag, dest=key, type=int if flag in _NUMBERS else str, metavar=flag[2:].upper(), help=description
            )
    parser.add_argument(
        "--set",
        action="append",
        type=_setting,
        default=[],
        metavar="KEY=VALUE",
        help="any key of a recipe, such as training.head_rate=1e-3",
    )


def _setting(text: str) -> tuple[str, object]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    try:
        return key.strip(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key.strip(), value


def overrides_of(options: argparse.Namespace) -> dict[str, object]:
    return {key: value for key, _ in _KEYS.values() if (value := getattr(options, key)) is not None} | dict(options.set)


def run(options: argparse.Namespace) -> None:
    from rolecall.training.recipe import load_recipe

    recipe = load_recipe(options.recipe, overrides_of(options))
    with needs_extra("train", "training"):
        from rolecall.training.run import train
    keep_freed_memory()
    say(f"The model is in {train(recipe)}")


def keep_freed_memory() -> None:
    """glibc hands large blocks back to the system, and faulting them in again costs up to a fifth of a step."""
    if platform.libc_ver()[0] == "glibc":
        mallopt, trim_threshold, mmap_max = ctypes.CDLL(None).mallopt, -1, -4
        mallopt(mmap_max, 0)
        mallopt(trim_threshold, -1)
