"""What the CoNLL formats share: blocks of rows, word indices, and columns of bracketed spans."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rolecall.document import Document, Frame, Sentence
from rolecall.errors import InputError
from rolecall.formats.files import Lines
from rolecall.formats.penn import escape, unescape

Span = tuple[str, int, int]

# Not str.split: a no-break space may be part of a word.
_SPACES = re.compile(r"[ \t]+")
_BRACKETS = re.compile(r"((?:\([^*()]+)*)\*((?:[^*()]*\))*)")


class Block(NamedTuple):
    """One sentence's rows of cells, each row's line number, and the comment lines before them."""

    rows: list[list[str]]
    numbers: list[int]
    comments: list[str]
    source: str

    def error(self, message: str, row: int = 0) -> InputError:
        return InputError(message, self.source, self.numbers[row])

    @property
    def place(self) -> str:
        return f"{self.source}:{self.numbers[0]}"

    def columns(self, least: int, name: str) -> list[tuple[str, ...]]:
        """The rows turned into columns, of which the format `name` has `least` or more."""
        width = len(self.rows[0])
        if width >= least and len(set(map(len, self.rows))) == 1:
            return list(zip(*self.rows, strict=True))
        row = next(i for i, cells in enumerate(self.rows) if len(cells) != width or width < least)
        wanted = (
            f"{name} has at least {least}" if len(self.rows[row]) < least else f"the sentence's first line has {width}"
        )
        raise self.error(f"{len(self.rows[row])} columns, where {wanted}: {' '.join(self.rows[row])[:60]!r}", row)


def blocks(
    lines: Lines, source: str, *, tabs: int = 0, is_comment: Callable[[str], bool] = lambda _: True
) -> Iterator[Block]:
    """A line of at least `tabs` tab-separated cells may have spaces within them; others part at any space."""
    block = Block([], [], [], source)
    for number, line in lines:
        line = line.strip(" \t\r\n")
        if not line:
            if block.rows:
                yield block
                block = Block([], [], [], source)
        elif line[0] == "#" and is_comment(line):
            block.comments.append(line)
        else:
            cells = line.split("\t") if tabs else ()
            if len(cells) < tabs or not cells:
                cells = line.split() if line.isascii() else _SPACES.split(line)
            elif " " in line:
                cells = [cell.strip(" ") for cell in cells]
            block.rows.append(cells)
            block.numbers.append(number)
    if block.rows:
        yield block


def check_numbering(block: Block, ids: Sequence[str], first: int) -> None:
    for row, cell in enumerate(ids):
        if cell != str(row + first):
            raise block.error(f"word number {cell!r} should be {row + first}; is a blank line missing or stray?", row)


def read_heads(block: Block, cells: Sequence[str]) -> list[int | None]:
    """From 1-based cells, in which 0 is the root and `_` no head."""
    indices: dict[str, int | None] = {str(i + 1): i for i in range(len(cells))}
    indices["0"] = indices["_"] = None
    try:
        return [indices[cell] for cell in cells]
    except KeyError as error:
        raise block.error(
            f"head {error} is not a word number from 0 to {len(cells)}", cells.index(error.args[0])
        ) from None


@lru_cache(maxsize=4096)
def _brackets(cell: str) -> tuple[list[str], range] | None:
    """The roles that a cell opens, and a step for each span that it closes. A corpus has few different cells."""
    match = _BRACKETS.fullmatch(cell)
    return (match[1].split("(")[1:], range(match[2].count(")"))) if match else None


def read_spans(block: Block, cells: Sequence[str]) -> list[Span]:
    """From `(ARG0*`, `*`, `*)`, in the order in which they open. A span may lie within another."""
    spans: list[Span] = []
    unclosed: list[int] = []
    for row, cell in enumerate(cells):
        if cell == "*":
            continue
        if not (brackets := _brackets(cell)):
            raise block.error(f"{cell!r} is not a bracket cell such as (ARG0*, * or *)", row)
        opened, closed = brackets
        for role in opened:
            unclosed.append(len(spans))
            spans.append((role, row, row))
        for _ in closed:
            if not unclosed:
                raise block.error(f"{cell!r} closes a span that is not open", row)
            role, start, _ = spans[index := unclosed.pop()]
            spans[index] = role, start, row + 1
    if unclosed:
        role, start, _ = spans[unclosed[0]]
        raise block.error(f"the span ({role} is never closed", start)
    return spans


def span_frame(
    document: Document, predicate: int, lemma: str | None, sense: str | None, spans: Iterable[Span]
) -> Frame:
    """A frame of the document's last sentence. V and C-V spans are the predicate's words."""
    frame, own = Frame(predicate, [], lemma, sense), {predicate}
    for role, start, end in spans:
        if role in ("V", "C-V"):
            own.update(range(start, end))
        else:
            frame.arguments.append(document.sentences[-1].argument(document.text, role, start, end))
    frame.words = sorted(own)
    return frame


def span_cells(frame: Frame, n_words: int) -> list[str]:
    """The inverse of `read_spans` and `span_frame`, for arguments that do not cross."""
    spans = [(argument.role, argument.start, argument.end) for argument in frame.arguments]
    edges = {edge for _, start, end in spans for edge in (start, end)}
    runs: list[list[int]] = []
    for index in frame.words:
        if runs and runs[-1][1] == index and index not in edges:
            runs[-1][1] += 1
        # A V within an argument of the same one word would hide it from the official scorer.
        elif not any((start, end) == (index, index + 1) for _, start, end in spans):
            runs.append([index, index + 1])
    spans += [("C-V" if number else "V", start, end) for number, (start, end) in enumerate(runs)]
    cells = ["*"] * n_words
    for role, start, end in reversed(sorted(spans, key=lambda span: -span[2])):  # noqa: C413
        if not set(role).isdisjoint("()*"):
            raise InputError(f"the role {role!r} has a bracket or a star, which a bracket column cannot hold")
        cells[start] = f"({cell_of(role)}{cells[start]}"
        cells[end - 1] += ")"
    return cells


def penn_document(tokens: Sequence[str], place: str) -> Document:
    """A sentence of plain words. A spelling that `escape` would not bring back is kept beside its word."""
    document = Document.from_words([unescape(token) for token in tokens])
    document.source = place
    for word, token in zip(document.sentences[0].words, tokens, strict=True):
        word.columns = {} if escape(word.text) == token else {"penn": token}
    return document


def penn_tokens(sentence: Sentence) -> list[str]:
    return [(word.columns or {}).get("penn") or cell_of(escape(word.text)) for word in sentence.words]


def cell_of(value: str | None, empty: str = "_") -> str:
    """For the formats whose cells part at any space."""
    return "_".join(value.split()) or empty if value else empty


def table(columns: Iterable[Sequence[str]]) -> str:
    """A sentence's block, with the blank line that ends it."""
    return "\n".join(map("\t".join, zip(*columns, strict=True))) + "\n\n"
