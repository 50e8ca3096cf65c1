"""Goes on with a `rolecall label` job that was stopped, from the lines of its partial output."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from rolecall.cli.output import format_of, partial_path
from rolecall.errors import InputError
from rolecall.formats.files import STDIN, suffix_of
from rolecall.labeler.records import Input, prepare
from rolecall.progress import say


def skip_done(inputs: Iterator[Input], options: argparse.Namespace, language: str) -> None:
    """Takes from `inputs` the records that the partial output has, and cuts off its last line if that is not whole."""
    output = options.output
    if output in (None, STDIN) or format_of(options) != "jsonl" or Path(output).suffix.lower() != suffix_of(output):
        raise InputError("--resume needs an --output file of JSONL, not compressed; convert it afterwards")
    if not (path := partial_path(Path(output))).exists():
        return
    n_done = n_bytes = 0
    with path.open("r+b") as file:
        for line in file:
            if not line.endswith(b"\n"):
                break
            n_done, n_bytes = n_done + 1, n_bytes + len(line)
            if not _is_result_of(line, next(inputs, None), language):
                raise InputError("is not the output of this input; delete it, or leave out --resume", path, n_done)
        file.truncate(n_bytes)
    say(f"Resuming after {n_done:,} records.")


def _is_result_of(line: bytes, item: Input | None, language: str) -> bool:
    if item is None:
        return False
    blank, _ = prepare(item, language, keep_predicates=False)
    try:
        return json.dumps(json.loads(line) | {"sentences": []}) == json.dumps(blank.to_dict() | {"sentences": []})
    except (ValueError, TypeError):
        return False
