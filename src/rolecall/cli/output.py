"""Writes a command's documents to stdout, or to a file that appears only when it is whole."""

import argparse
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats import pretty
from rolecall.formats.files import STDIN, Source, open_output
from rolecall.formats.kinds import filtered
from rolecall.formats.registry import WRITERS, output_format


def format_of(options: argparse.Namespace) -> str:
    return str(options.format or (options.output and output_format(options.output)) or options.default_format)


def check_output(output: str | None, inputs: Iterable[Source | None]) -> None:
    """Refuse, before any work is done, to write over an input or a folder."""
    if output in (None, STDIN):
        return
    if Path(output).is_dir():
        raise InputError("is a folder; the output must be a file", output)
    targets = [path.stat() for path in (Path(output), partial_path(Path(output))) if path.is_file()]
    for source in filter(None, inputs) if targets else ():
        status = os.fstat(0) if source == STDIN else Path(source).stat()
        if any(os.path.samestat(status, target) for target in targets):
            raise InputError("is also an input; write to another file", output)


def emit(documents: Iterable[Document], options: argparse.Namespace, *, append: bool = False) -> None:
    """With `append`, an output file goes on from its partial one."""
    documents = filtered(documents, min_score=options.min_score, kinds=options.kinds)
    name = format_of(options)
    if options.output not in (None, STDIN):
        _to_file(WRITERS[name](documents), Path(options.output), append=append)
    elif name == "pretty" and sys.stdout.isatty():
        colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        sys.stdout.writelines(pretty.write(documents, colour=colour, width=shutil.get_terminal_size().columns))
    else:
        sys.stdout.writelines(WRITERS[name](documents))


def partial_path(named: Path) -> Path:
    path = named.resolve() if named.is_symlink() else named
    return path.with_name(path.name + ".partial")


def _to_file(pieces: Iterator[str], named: Path, *, append: bool) -> None:
    if named.exists() and not named.is_file():
        # A device or a pipe, which must not be replaced.
        with open_output(named, like=named) as file:
            file.writelines(pieces)
        return
    path = named.resolve() if named.is_symlink() else named
    path.parent.mkdir(parents=True, exist_ok=True)
    partial, is_started = partial_path(path), append and partial_path(path).exists()
    try:
        with open_output(partial, like=named, append=append) as file:
            if path.exists():
                shutil.copymode(path, partial)
            for piece in pieces:
                is_started |= bool(file.write(piece))
    except BaseException as error:
        if is_started:
            error.add_note(f"what came before is in {partial}")
        else:
            partial.unlink(missing_ok=True)
        raise
    partial.replace(path)
