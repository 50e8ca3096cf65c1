"""The rows of a Parquet file, as records to label."""

import json
from collections.abc import Iterator
from typing import Any

from rolecall.errors import InputError, needs_extra
from rolecall.formats.files import STDIN, Record, Source, name_of


def records(file: Source, column: str | None) -> Iterator[Record]:
    """A row's place is its number. A value that JSON lacks, such as a date, passes through as a string."""
    with needs_extra("ray", "reading Parquet"):
        import pyarrow
        import pyarrow.parquet
    if file == STDIN:
        raise InputError("Parquet cannot be read from a pipe; name the file")
    try:
        with pyarrow.parquet.ParquetFile(file) as table:
            name = text_column(table.schema_arrow.names, column, name_of(file))
            rows = (row for batch in table.iter_batches(1024) for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                fields = json.loads(json.dumps(row, default=str), parse_constant=lambda _: None)
                yield Record(with_text(fields, name), f"{name_of(file)}:{number}")
    except pyarrow.ArrowException as error:
        raise InputError(f"cannot be read as Parquet: {error}", name_of(file)) from None


def text_column(names: list[str], column: str | None, source: str | None = None) -> str | None:
    """None for a table that has `words` and no text."""
    if found := [name for name in names if name == (column or "text")] or [
        n for n in names if n.lower() == (column or "text").lower()
    ]:
        return found[0]
    if column is None and "words" in names:
        return None
    raise InputError(f"no column is named {column or 'text'!r}; choose one of {', '.join(names)} as the column", source)


def with_text(row: dict[str, Any], column: str | None) -> dict[str, Any]:
    """The row as a record. An empty cell is an empty text, as in a spreadsheet."""
    if column is not None:
        text = row.pop(column)
        if "text" in row:
            row["input_text"] = row["text"]
        row["text"] = "" if text is None and row.get("words") is None else text
    return row
