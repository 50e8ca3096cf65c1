"""CSV and TSV as people save them: any usual separator, a title above the header, blank rows."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from rolecall.errors import InputError
from rolecall.formats.files import Lines, Record

TEXT_NAMES = ("text", "sentence", "body", "content", "comment", "message", "review", "description")
_SEPARATORS = ",\t;|"
#: For a file of one column, in which a comma is only a comma.
_NO_SEPARATOR = "\x1f"
_HEADER_WITHIN = 30
#: Keys that mean something else in a record or a document.
_RESERVED = ("text", "words", "predicates", "sentences")
_QUOTED = re.compile(r'"(?:[^"]|"")*"?')


class _Row(NamedTuple):
    #: From 0.
    line: int
    separator: str
    cells: list[str]

    @property
    def names(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def records(lines: Lines, source: str, column: str | None = None) -> Iterator[Record]:
    """A record per row: its text, and its other cells under their columns' names."""
    csv.field_size_limit(2**31 - 1)
    opening = list(islice(lines, _HEADER_WITHIN))
    if not any(line.strip() for _, line in opening) and len(opening) < _HEADER_WITHIN:
        return
    header, position = _find_header(opening, source, column)
    keys = _keys(header.cells, position)
    for number, cells in _rows(chain(opening[header.line + 1 :], lines), header, source):
        if any(cell.strip() for cell in cells[len(keys) :]):
            raise InputError(
                f"{len(cells)} cells, but the header has {len(keys)}; quote a cell that has {header.separator!r} in it",
                source,
                number,
            )
        if position >= len(cells) and any(cell.strip() for cell in cells):
            raise InputError(
                f"the row ends before its {header.cells[position]!r} cell: {header.separator.join(cells)[:40]!r}",
                source,
                number,
            )
        if any(cell.strip() for cell in cells):
            row = zip(keys, header.cells, chain(cells, [""] * len(keys)), strict=False)
            yield Record({key: cell for key, name, cell in row if name or cell}, f"{source}:{number}")


def _find_header(opening: Sequence[tuple[int, str]], source: str, column: str | None) -> tuple[_Row, int]:
    """The first row that names a text column, and that column's position."""
    wanted = (column.strip().casefold(),) if column else TEXT_NAMES
    rows = [_cells(index, line) for index, (_, line) in enumerate(opening) if line.strip()]
    named = [row for row in rows if any(cell.casefold() in wanted for cell in row.cells)]
    header = next((row for row in named if len(row.names) > 1), named[0] if named else None)
    # A word in a row of data is no header: then a full row stands above it.
    above = [
        row
        for row in rows
        if header
        and not column
        and row.line < header.line
        and len(row.names) >= max(len(header.names), 2)
        and not any(re.search(r"\d|:$", name) for name in row.names)
    ]
    if header is None or above:
        likely = max(above or rows, key=lambda row: len(row.names), default=_Row(0, ",", []))
        problem = f"no column is named {column!r}" if column else "cannot tell which column has the text"
        names = ", ".join(repr(name[:30]) for name in likely.names)
        raise InputError(f"{problem}; name one with --column (the header seems to be {names})", source, likely.line + 1)
    found = [i for i, cell in enumerate(header.cells) if cell.casefold() == wanted[0]]
    found = found or [i for i, cell in enumerate(header.cells) if cell.casefold() in wanted]
    found = [i for i in found if header.cells[i] == column] or found
    if len(found) > 1:
        names = " and ".join(repr(header.cells[i]) for i in found)
        raise InputError(f"the columns {names} could each be the text; name one with --column", source, header.line + 1)
    return header, found[0]


def _cells(index: int, line: str) -> _Row:
    """By the separator that gives the most cells."""
    readings = (
        _Row(
            index,
            separator,
            [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))],
        )
        for separator in _NO_SEPARATOR + _SEPARATORS
    )
    return max(readings, key=lambda row: len(row.cells))


def _keys(names: Sequence[str], text_position: int) -> list[str]:
    keys: list[str] = []
    for position, name in enumerate(names):
        key = f"input_{name}" if name in _RESERVED else name or f"column_{position + 1}"
        while key in keys:
            key += f"_{position + 1}"
        keys.append("text" if position == text_position else key)
    return keys


def _rows(lines: Lines, header: _Row, source: str) -> Iterator[tuple[int, list[str]]]:
    first = 0

    def feed() -> Iterator[str]:
        nonlocal first
        for number, line in lines:
            is_first, first = not first, first or number
            yield (
                _requoted(line, header)
                if is_first and '"' in line and header.separator in "\t" + _NO_SEPARATOR
                else line
            )

    try:
        for cells in csv.reader(
            feed(), delimiter=header.separator, strict=True, skipinitialspace=header.separator in ",;"
        ):
            yield first, cells
            first = 0
    except csv.Error as error:
        raise InputError(f"a quote in this row is not closed, or not doubled ({error})", source, first) from None


def _requoted(line: str, header: _Row) -> str:
    """Most programs write TSV without quoting, so `"Stop," he said` is a cell as it stands."""
    cells = line.removesuffix("\n").split(header.separator)
    if len(cells) != len(header.cells) or all(cell[:1] != '"' or _QUOTED.fullmatch(cell) for cell in cells):
        return line
    return header.separator.join('"' + cell.replace('"', '""') + '"' for cell in cells) + "\n"
