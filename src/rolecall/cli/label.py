"""Label text, files or stdin."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from rolecall.cli.options import add_hardware, add_input, add_output, load_model
from rolecall.cli.output import check_output, emit
from rolecall.errors import InputError
from rolecall.formats.files import STDIN, Source
from rolecall.formats.registry import CORPUS_READERS, TEXT_FORMATS, files_of, read_inputs
from rolecall.progress import Progress, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="files, folders, or - for stdin")
    parser.add_argument("-t", "--text", action="append", default=[], help="a text to label")
    parser.add_argument("-m", "--model", default="en", help="en, es, ja, or a model folder (default: en)")
    add_input(parser, [*TEXT_FORMATS, *CORPUS_READERS])
    parser.add_argument(
        "--lines", dest="input_format", action="store_const", const="lines", help="each line is a text of its own"
    )
    parser.add_argument("--column", metavar="NAME", help="the column of a CSV, TSV or Parquet file that has the text")
    parser.add_argument(
        "--predicates",
        choices=("found", "given"),
        default="found",
        help="given keeps a corpus file's own predicates (default: found)",
    )
    add_output(parser, "pretty")
    parser.add_argument("--resume", action="store_true", help="go on with a JSONL --output that was cut short")
    add_hardware(parser)
    parser.add_argument(
        "--ray", metavar="ADDRESS", help="label the files on this Ray cluster: auto, local or HOST:PORT"
    )


def run(options: argparse.Namespace) -> None:
    if not options.files and not options.text and sys.stdin.isatty():
        raise InputError('nothing to label: give files, --text "...", or - to type')
    paths = options.files or ([] if options.text else [STDIN])
    files = input_files(paths, options.input_format, corpus=False)
    check_output(options.output, [*files, options.words])
    if options.ray:
        _run_on_cluster(files, options)
        return
    labeler = load_model(options.model, options)
    records = (
        read_inputs(file, options.input_format, encoding=options.encoding, column=options.column, words=options.words)
        for file in files
    )
    inputs: Iterator[Any] = chain(options.text, *records)
    if options.resume:
        from rolecall.cli.resume import skip_done

        skip_done(inputs, options, labeler.manifest.language)
    typing: dict[str, Any] = {"buffer_words": 0} if STDIN in files and sys.stdin.isatty() else {}
    # Output on the terminal is its own sign of progress, and a bar would garble it.
    with Progress("Labelling", "words", enabled=bool(options.output) or not sys.stdout.isatty()) as progress:
        given = options.predicates == "given"
        documents = labeler.pipe(inputs, keep_predicates=given, on_progress=progress.advance, **typing)
        emit(documents, options, append=options.resume)


def _run_on_cluster(files: list[Source], options: argparse.Namespace) -> None:
    if options.text or STDIN in files or options.resume or options.device != "cpu":
        raise InputError("--ray labels whole files on CPUs: it does not go with --text, stdin, --resume or --device")
    from rolecall.cli.cluster import cluster

    reading = {
        "format": options.input_format,
        "encoding": options.encoding,
        "column": options.column,
        "words": options.words,
    }
    given = options.predicates == "given"
    with cluster(options.ray):
        from rolecall.ray import label_files

        emit(label_files(files, options.model, actors=options.threads, keep_predicates=given, **reading), options)


def input_files(paths: Iterable[str], format: str | None, *, corpus: bool) -> list[Source]:
    """Folders opened out. A missing file is an error now, rather than after the others are done."""
    files: list[Source] = []
    for path in paths:
        if path != STDIN and not Path(path).exists():
            raise InputError(
                "no such file" + ("; to label a text itself, use --text" if " " in path and not corpus else ""), path
            )
        files += files_of(path, format, corpus=corpus, on_skip=say)
    return files
