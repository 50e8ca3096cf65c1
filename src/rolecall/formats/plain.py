"""Plain text files, as paragraphs or as lines."""

from collections.abc import Iterator
from itertools import groupby

from rolecall.errors import InputError
from rolecall.formats.files import Lines, Record
from rolecall.limits import MAX_RECORD


def paragraphs(lines: Lines, source: str) -> Iterator[Record]:
    for is_text, group in groupby(lines, lambda numbered: not numbered[1].isspace()):
        if is_text:
            texts: list[str] = []
            size = 0
            for number, line in group:
                texts.append(line)
                if (size := size + len(line)) > MAX_RECORD + 1:
                    hint = "if each line is a text of its own, use --lines"
                    raise InputError(
                        f"this paragraph is over the limit of {MAX_RECORD:,} characters; {hint}",
                        source,
                        number + 1 - len(texts),
                    )
            yield _record("".join(texts), source, number + 1 - len(texts))


def single_lines(lines: Lines, source: str) -> Iterator[Record]:
    return (_record(line, source, number) for number, line in lines if not line.isspace())


def _record(text: str, source: str, number: int) -> Record:
    return Record({"file": source, "line": number, "text": text.removesuffix("\n")}, f"{source}:{number}")
