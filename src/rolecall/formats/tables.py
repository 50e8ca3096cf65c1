"""CSV for analysts: a row per argument, or a row per event."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from rolecall.document import Argument, Document, Sentence
from rolecall.formats.events import EVENT_COLUMNS, event_rows
from rolecall.formats.surface import predicate_text

ARGUMENT_COLUMNS = (
    "predicate",
    "sense",
    "role",
    "thematic",
    "text",
    "start_char",
    "end_char",
    "score",
    "predicate_start_char",
)
_FORMULA = re.compile(r"[\t\r\n]|\s*[-+=@－＋＝＠]")
_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?")

Rows = Callable[[Sentence, str], Iterable[dict[str, Any]]]


def argument_rows(sentence: Sentence, text: str) -> Iterator[dict[str, Any]]:
    """Only an argument that has a case has that key."""
    for frame in sentence.frames:
        predicate, start = predicate_text(sentence, frame), sentence.words[frame.predicate].start_char
        for a in frame.arguments:
            cells = predicate, frame.sense, a.role, a.thematic, a.text, a.start_char, a.end_char, a.score, start
            yield dict(zip(ARGUMENT_COLUMNS, cells, strict=True)) | ({"case": a.case} if a.case else {})


def records_of(document: Document, rows: Rows = argument_rows, number: int | None = None) -> list[dict[str, Any]]:
    """The rows, between their place and the record's own keys."""
    place = {"source": document.source or number}
    found = [
        {**place, "sentence": index, **row}
        for index, sentence in enumerate(document.sentences)
        for row in rows(sentence, document.text)
    ]
    passed = _passed(document, found[0]) if found else {}
    return [row | passed for row in found] if passed else found


def _passed(document: Document, own: Iterable[str]) -> dict[str, Any]:
    meta, taken = dict(document.meta), {*own, "extra"}
    if "file" in meta and "line" in meta and str(document.source).endswith(f":{meta['line']}"):
        del meta["file"], meta["line"]
    names = {}
    for key in meta:
        names[key] = key
        while names[key] in taken or (names[key] != key and names[key] in meta):
            names[key] = f"input_{names[key]}"
    return {names[key]: value for key, value in meta.items()}


def write_arguments(documents: Iterable[Document]) -> Iterator[str]:
    return _write(documents, ARGUMENT_COLUMNS, argument_rows)


def write_events(documents: Iterable[Document]) -> Iterator[str]:
    return _write(documents, EVENT_COLUMNS, event_rows)


class _Echo:
    """Makes `writerow` return its line."""

    def write(self, line: str) -> str:
        return line


def _write(documents: Iterable[Document], columns: Sequence[str], rows: Rows) -> Iterator[str]:
    """The first record's own keys become columns; any that later records add go into `extra`, as JSON."""
    line_of = csv.writer(_Echo()).writerow
    first, keys = None, []

    def header(has_cases: bool) -> str:
        keys.extend(["source", "sentence", *columns, *["case"] * has_cases])
        keys.extend(_passed(first, keys) if first else ())
        return str(line_of([*map(_safe, keys), "extra"]))

    for number, document in enumerate(documents, 1):
        first = first or document
        if records := records_of(document, rows, number):
            # It waits for the first row, which shows whether the model gives cases.
            opening = "" if keys else header(rows is argument_rows and any(a.case for a in _arguments(document)))
            yield opening + "".join(
                line_of([*(_safe(r.pop(key, None)) for key in keys), _safe(r or None)]) for r in records
            )
    if not keys:
        yield header(False)


def _arguments(document: Document) -> Iterator[Argument]:
    return (argument for sentence in document.sentences for frame in sentence.frames for argument in frame.arguments)


def _safe(value: object) -> object:
    """A spreadsheet takes a cell that starts with an apostrophe as text."""
    if isinstance(value, str):
        return "'" + value if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list | bool) else value
