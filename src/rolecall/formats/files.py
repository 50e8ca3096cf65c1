"""Reading lines from users' files, and writing files that are never seen half done."""

import codecs
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from rolecall.errors import InputError

STDIN = "-"
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}

Source = str | os.PathLike[str]
Lines = Iterator[tuple[int, str]]


class Record(NamedTuple):
    """Something to label, with the file and line that it came from."""

    fields: Mapping[str, Any]
    source: str


def name_of(source: Source) -> str:
    return "<stdin>" if source == STDIN else os.fspath(source)


def suffix_of(source: Source) -> str:
    """In lower case and past any compression: that of `Train.CSV.gz` is `.csv`."""
    path = Path(os.fspath(source).lower())
    return (path.with_suffix("") if path.suffix in _OPENERS else path).suffix


def read_lines(source: Source, encoding: str = "utf-8", limit: int = -1) -> Lines:
    """Numbered lines with their ends, from a file, a compressed file or `-`. A line must be shorter than `limit`."""
    try:
        codec = codecs.lookup(encoding).name
        "".encode(codec)
    except LookupError:
        raise InputError(f"unknown --encoding {encoding!r}; try utf-8, utf-16, cp1252 or shift_jis") from None
    number = 0
    try:
        with open_binary(source) as binary:
            # Bad bytes are let through and caught by line, so that the lines before them are not lost.
            text = io.TextIOWrapper(binary, "utf-8-sig" if codec == "utf-8" else codec, "surrogateescape")
            for number, line in enumerate(iter(partial(text.readline, limit), ""), 1):
                if len(line) == limit:
                    raise InputError(f"this line is over the limit of {limit:,} characters", name_of(source), number)
                if not line.isascii():
                    line.encode()
                if "\0" in line:
                    raise InputError(
                        "a NUL byte: this is not text, or needs --encoding utf-16", name_of(source), number
                    )
                yield number, line
    except UnicodeError as error:
        raise InputError(
            f"this is not {encoding} text; name its encoding with --encoding (such as cp1252 or utf-16)",
            name_of(source),
            number + (not isinstance(error, UnicodeEncodeError)),
        ) from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(getattr(error, "strerror", None) or str(error), name_of(source)) from None


def open_binary(source: Source) -> IO[bytes]:
    if source == STDIN:
        return open(sys.stdin.fileno(), "rb", closefd=False)
    return _OPENERS.get(Path(source).suffix.lower(), open)(source, "rb")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A place to write to, which gets the name `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.tmp")
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def open_output(path: Path, *, like: Source, append: bool = False) -> IO[str]:
    """For writing UTF-8, compressed if the name `like` says so."""
    return _OPENERS.get(Path(like).suffix.lower(), open)(path, "at" if append else "wt", encoding="utf-8", newline="")


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, "utf-8", newline="")
