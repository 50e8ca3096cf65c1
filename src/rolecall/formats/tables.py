"""CSV for analysts: a row per argument, or a row per event."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from rolecall.document import Document, Sentence
from rolecall.formats.events import EVENT_COLUMNS, event_rows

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

Rows = Callable[[Sentence, str], Iterable[Sequence[Any]]]


def argument_rows(sentence: Sentence, text: str) -> Iterator[Sequence[Any]]:
    for frame in sentence.frames:
        predicate = " ".join(sentence.words[index].text for index in frame.words)
        start = sentence.words[frame.predicate].start_char
        for a in frame.arguments:
            yield predicate, frame.sense, a.role, a.thematic, a.text, a.start_char, a.end_char, a.score, start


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
    own, keys = ["source", "sentence", *columns], None
    for number, document in enumerate(documents, 1):
        meta = dict(document.meta)
        source = document.source or number
        if "file" in meta and "line" in meta and str(source).endswith(f":{meta['line']}"):
            del meta["file"], meta["line"]
        if keys is None:
            keys = list(meta)
            yield line_of([*own, *(_safe(f"input_{key}" if key in [*own, "extra"] else key) for key in keys), "extra"])
        passed = [*(_safe(meta.pop(key, None)) for key in keys), _safe(meta or None)]
        for index, sentence in enumerate(document.sentences):
            yield "".join(
                line_of([_safe(source), index, *map(_safe, row), *passed]) for row in rows(sentence, document.text)
            )
    if keys is None:
        yield line_of([*own, "extra"])


def _safe(value: object) -> object:
    """A spreadsheet takes a cell that starts with an apostrophe as text."""
    if isinstance(value, str):
        return "'" + value if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list | bool) else value
