"""Plain text files, as paragraphs or as lines."""

from collections.abc import Iterator
from itertools import groupby

from rolecall.formats.files import Lines, Record


def paragraphs(lines: Lines, source: str) -> Iterator[Record]:
    for is_text, group in groupby(lines, lambda numbered: not numbered[1].isspace()):
        if is_text:
            numbers, texts = zip(*group, strict=True)
            yield _record("".join(texts), source, numbers[0])


def single_lines(lines: Lines, source: str) -> Iterator[Record]:
    return (_record(line, source, number) for number, line in lines if not line.isspace())


def _record(text: str, source: str, number: int) -> Record:
    return Record({"file": source, "line": number, "text": text.removesuffix("\n")}, f"{source}:{number}")
