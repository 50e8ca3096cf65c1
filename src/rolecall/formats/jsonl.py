"""JSON Lines: input records, and labelled documents out and back in."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats.files import Lines, Record


def _objects(lines: Lines, source: str) -> Iterator[tuple[int, Mapping[str, Any]]]:
    for number, line in lines:
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            if "\\ud" in line or "\\uD" in line:
                json.dumps(record, ensure_ascii=False).encode()
        except UnicodeError:
            raise InputError("a string has half of a surrogate pair, which is not text", source, number) from None
        except (ValueError, RecursionError) as error:
            reason = f"{error.msg} at column {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else error
            raise InputError(
                f"not a line of JSON, with one whole record ({reason}): {line.strip()[:40]!r}", source, number
            ) from None
        if not isinstance(record, dict):
            raise InputError(f'expected an object such as {{"text": "..."}}, not {line.strip()[:40]}', source, number)
        yield number, record


def read(lines: Lines, source: str) -> Iterator[Document]:
    for number, record in _objects(lines, source):
        try:
            document = Document.from_dict(record)
        except InputError as error:
            raise InputError(str(error), source, number) from None
        document.source = f"{source}:{number}"
        yield document


def write(documents: Iterable[Document]) -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    for document in documents:
        yield encode(document.to_dict()) + "\n"


def records(lines: Lines, source: str) -> Iterator[Record]:
    return (Record(fields, f"{source}:{number}") for number, fields in _objects(lines, source))
