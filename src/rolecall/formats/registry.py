"""The formats by name, and the way from a path to the right reader."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats import (
    allennlp,
    bccwj,
    conll2005,
    conll2009,
    conll2012,
    conllu,
    html,
    jsonl,
    parquet,
    plain,
    pretty,
    spreadsheet,
    tables,
)
from rolecall.formats.files import STDIN, Lines, Record, Source, name_of, open_output, read_lines, replacing, suffix_of
from rolecall.limits import MAX_LINE

CORPUS_READERS: dict[str, Callable[[Lines, str], Iterator[Document]]] = {
    "jsonl": jsonl.read,
    "conllu": conllu.read,
    "conll2005": conll2005.read,
    "conll2009": conll2009.read,
    "conll2012": conll2012.read,
    "propbank": conll2012.read,
    "bccwj-pt": bccwj.read,
}
TEXT_FORMATS = ("text", "lines", "csv", "tsv", "parquet")

WRITERS: dict[str, Callable[[Iterable[Document]], Iterator[str]]] = {
    "pretty": pretty.write,
    "jsonl": jsonl.write,
    "csv": tables.write_arguments,
    "events": tables.write_events,
    "html": html.write,
    "allennlp": allennlp.write,
    "conllu": conllu.write,
    "up1": partial(conllu.write, version=1),
    "ud": partial(conllu.write, version=None),
    "conll2009": conll2009.write,
    "conll2005": conll2005.write,
    "props": partial(conll2005.write, words=False),
    "conll2012": conll2012.write,
    "propbank": conll2012.write_propbank,
}

_BY_SUFFIX = {
    suffix: name
    for name, suffixes in {
        "text": ".txt .text .md",
        "csv": ".csv",
        "tsv": ".tsv .tab",
        "parquet": ".parquet .pq",
        "html": ".html .htm",
        "jsonl": ".jsonl .ndjson .json",
        "conllu": ".conllu .conllup",
        "conll2005": ".conll2005 .conll05 .props",
        "conll2009": ".conll2009 .conll09",
        "conll2012": ".conll2012 .gold_conll .v4_gold_conll .v9_gold_conll",
        "conll": ".conll",
    }.items()
    for suffix in suffixes.split()
}


def read(
    path: Source, format: str | None = None, *, encoding: str = "utf-8", words: Source | None = None
) -> Iterator[Document]:
    """The documents of an annotated file or folder, lazily. A CoNLL file gives one per sentence.

    `format` is by default told from the name, or else the first line. `words` is the file of words
    that goes with CoNLL-2005 props, or the treebank that goes with a UP 2.0 file.
    """
    for file in files_of(path, format, corpus=True):
        name, lines = _open(file, format, encoding)
        if name not in CORPUS_READERS:
            raise InputError(
                f"cannot read this as a corpus; name its format: {', '.join(CORPUS_READERS)}", name_of(file)
            )
        yield from _read_corpus(name, lines, file, words, encoding)


def read_inputs(
    path: Source,
    format: str | None = None,
    *,
    encoding: str = "utf-8",
    column: str | None = None,
    words: Source | None = None,
) -> Iterator[Record | Document]:
    """What there is to label in a file or folder: records of text, or a corpus's sentences."""
    for file in files_of(path, format, corpus=False):
        name, lines = _open(file, format or ("csv" if column and file == STDIN else None), encoding, MAX_LINE)
        if name in ("csv", "tsv"):
            yield from spreadsheet.records(lines, name_of(file), column)
        elif name == "parquet":
            yield from parquet.records(file, column)
        elif name in (readers := {"text": plain.paragraphs, "lines": plain.single_lines, "jsonl": jsonl.records}):
            yield from readers[name](lines, name_of(file))
        else:
            yield from _read_corpus(name, lines, file, words, encoding)


def write(documents: Iterable[Document], path: Source, format: str | None = None) -> None:
    """To a file, which appears only when it is whole. `format` is by default told from the name, or `jsonl`."""
    name = format or output_format(path) or "jsonl"
    if name not in WRITERS:
        raise InputError(f"unknown format {name!r}: use one of {', '.join(WRITERS)}")
    with replacing(Path(path)) as temporary, open_output(temporary, like=path) as file:
        file.writelines(WRITERS[name](documents))


def output_format(path: Source) -> str | None:
    suffix = suffix_of(path)
    name = {".props": "props", ".gold_conll": "propbank"}.get(suffix) or _BY_SUFFIX.get(suffix)
    return name if name in WRITERS else None


def files_of(
    path: Source, format: str | None, *, corpus: bool, on_skip: Callable[[str], None] | None = None
) -> list[Source]:
    """A file itself, or the files under a folder that are of `format`, or else of any known format."""
    if path == STDIN or not Path(path).is_dir():
        return [path]
    found = sorted(
        p
        for p in Path(path).rglob("*")
        if p.is_file() and not any(part.startswith(".") for part in p.relative_to(path).parts)
    )
    family = {"lines": "text", "propbank": "conll2012"}.get(format or "", format)
    wanted = {family} if format else {*CORPUS_READERS, "conll", *(() if corpus else TEXT_FORMATS)}
    files: list[Source] = [file for file in found if _BY_SUFFIX.get(suffix_of(file)) in wanted]
    if not files and format:
        files = list(found)
    if not files:
        raise InputError("the folder has no file of a known format; name theirs with --input-format", os.fspath(path))
    if on_skip and (skipped := sorted(map(str, set(found) - set(files)))):
        examples = ", ".join(skipped[:3]) + ", ..." * (len(skipped) > 3)
        on_skip(f"Skipping {len(skipped):,} of the files in {path}, which are of other formats: {examples}")
    return files


def _open(file: Source, format: str | None, encoding: str, limit: int = -1) -> tuple[str, Lines]:
    if format and format not in (*CORPUS_READERS, *TEXT_FORMATS):
        raise InputError(f"unknown format {format!r}: use one of {', '.join([*TEXT_FORMATS, *CORPUS_READERS])}")
    lines = read_lines(file, encoding, limit)
    name = format or _BY_SUFFIX.get(suffix_of(file))
    if format or name not in (None, "text", "html", "conll"):
        return name or "", lines
    seen = []
    for number, line in lines:
        seen.append((number, line))
        if line.strip() and not (line[0] == "#" and number < 20):
            break
    guess = _guess([line for _, line in seen])
    if name == "conll" and guess == "text" and seen:
        raise InputError(f"cannot tell which CoNLL format this is; name it: {', '.join(CORPUS_READERS)}", name_of(file))
    return guess, chain(seen, lines)


def _guess(opening: list[str]) -> str:
    """From the first row and the comments before it. CoNLL-2009 itself comes in `.txt` files."""
    line = opening[-1].strip() if opening else ""
    cells = line.split("\t") if line.count("\t") > 8 else line.split()
    if re.match(r'\{\s*["}]', line):
        return "jsonl"
    if any(comment.lower().startswith("# global.columns") for comment in opening):
        return "conllu"
    if len(cells) >= 8 and cells[1].isdigit() and cells[2] == "0" and (cells[5] == "-" or "*" in cells[5]):
        return "conll2012"
    if len(cells) >= 10 and (cells[0] == "1" or cells[0].startswith("1-")) and "_" in cells:
        is_2009 = (
            len(cells) >= 13
            and cells[12] in ("Y", "_")
            and not cells[6].isdigit()
            and cells[0] == "1"
            and (cells[8].isdigit() or not any(c[0] == "#" for c in opening))
        )
        return "conll2009" if is_2009 else "conllu"
    if (
        len(cells) >= 2
        and (cells[-1] == "*" or (cells[-1].startswith("(") and "*" in cells[-1]))
        and ("-" in cells or "(V*" in line)
    ):
        return "conll2005"
    return "text"


def _read_corpus(name: str, lines: Lines, file: Source, words: Source | None, encoding: str) -> Iterator[Document]:
    if words is None:
        return CORPUS_READERS[name](lines, name_of(file))
    if name not in ("conll2005", "conllu"):
        raise InputError(f"a separate file of words goes with conll2005 or conllu, not with {name}", name_of(file))
    module = conll2005 if name == "conll2005" else conllu
    return module.read(lines, name_of(file), module.read_blocks(read_lines(words, encoding), name_of(words)))
