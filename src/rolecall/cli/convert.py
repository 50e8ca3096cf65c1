"""Convert annotated files from one format to another."""

import argparse
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import get_args

import rolecall
from rolecall.cli.label import input_files
from rolecall.cli.options import add_input, add_output
from rolecall.cli.output import check_output, emit, format_of
from rolecall.corpora.supertags import SupertagModel, with_supertags
from rolecall.document import Document
from rolecall.errors import InputError, ModelError
from rolecall.formats.arguments import as_heads, as_spans
from rolecall.formats.registry import CORPUS_READERS
from rolecall.progress import Progress
from rolecall.roles import thematic_role

_WITH_SUPERTAGS = ("jsonl", "conllu", "ud", "up1")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="files, folders, or - for stdin")
    add_input(parser, CORPUS_READERS)
    add_output(parser, "jsonl")
    parser.add_argument(
        "--arguments",
        choices=("heads", "spans"),
        help="turn every argument into this (default: only if the format needs it)",
    )
    parser.add_argument(
        "--supertags",
        type=str.lower,
        choices=get_args(SupertagModel),
        help="add this model's supertags (Kasai et al. 2019)",
    )
    parser.add_argument("--parse", metavar="MODEL", help="give sentences without a tree this model's tree")


def run(options: argparse.Namespace) -> None:
    files = input_files(options.files, options.input_format, corpus=True)
    check_output(options.output, [*files, options.words])
    documents: Iterable[Document] = chain.from_iterable(
        rolecall.read(file, options.input_format, encoding=options.encoding, words=options.words) for file in files
    )
    if options.parse:
        documents = _with_trees(documents, options.parse)
    if options.supertags:
        if format_of(options) not in _WITH_SUPERTAGS:
            raise InputError(f"{format_of(options)} has no place for supertags; use {', '.join(_WITH_SUPERTAGS)}")
        documents = with_supertags(map(_parsed, documents), options.supertags)
    if format_of(options) in ("csv", "events", "pretty", "html"):
        documents = _with_thematic_roles(documents)
    with Progress("Converting", "sentences", enabled=bool(options.output)) as progress:
        emit(_converted(documents, options.arguments, progress), options)


def _parsed(document: Document) -> Document:
    if not all(sentence.has_tree for sentence in document.sentences):
        raise InputError(
            "supertags are read off a tree, and this sentence has none; --parse MODEL adds one", document.source
        )
    return document


def _converted(documents: Iterable[Document], arguments: str | None, progress: Progress) -> Iterator[Document]:
    for document in documents:
        if arguments:
            convert = as_heads if arguments == "heads" else as_spans
            document.sentences = [convert(sentence, document.text) for sentence in document.sentences]
        progress.advance(len(document.sentences))
        yield document


def _with_trees(documents: Iterable[Document], model: str) -> Iterator[Document]:
    from rolecall.labeler.parsing import with_trees

    labeler = rolecall.load(model)
    if not labeler.annotator.vocabulary.relations:
        raise ModelError(f"{model} was trained without trees, so it cannot parse")
    return with_trees(documents, labeler)


def _with_thematic_roles(documents: Iterable[Document]) -> Iterator[Document]:
    """Corpus files have none, so they come from the English model's table of rolesets."""
    from rolecall.labeler.folder import ModelFolder

    rolesets = ModelFolder("en").vocabulary().thematic
    for document in documents:
        for frame in (frame for sentence in document.sentences for frame in sentence.frames):
            for argument in frame.arguments:
                argument.thematic = argument.thematic or thematic_role(argument.role, rolesets.get(frame.sense or ""))
        yield document
