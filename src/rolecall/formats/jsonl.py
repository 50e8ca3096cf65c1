"""JSON Lines: input records, and labelled documents out and back in."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats.files import Lines, Record


def decode(text: str) -> Any:
    """Raises InputError with just the reason, also for JSON that could not be written back."""
    try:
        value = json.loads(text)
        if "\\ud" in text or "\\uD" in text:
            json.dumps(value, ensure_ascii=False).encode()
    except UnicodeError:
        raise InputError("a string has half of a surrogate pair, which is not text") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{error.msg} at column {error.pos + 1}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(str(error)) from None
    return value


def _objects(lines: Lines, source: str) -> Iterator[tuple[int, Mapping[str, Any]]]:
    for number, line in lines:
        if not line.strip():
            continue
        try:
            record = decode(line)
        except InputError as reason:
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
