"""CoNLL-2005: a column of target verbs, then a bracket column for each.

The words are in a first column, with any others between it and the targets; or in a file of their own.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rolecall.document import Document
from rolecall.formats.arguments import as_brackets
from rolecall.formats.columns import (
    Block,
    Span,
    blocks,
    cell_of,
    penn_document,
    penn_tokens,
    read_spans,
    span_cells,
    span_frame,
    table,
)
from rolecall.formats.files import Lines


class Props(NamedTuple):
    """The columns before the targets, and each target's position, lemma and spans."""

    leading: Sequence[Sequence[str]]
    targets: list[tuple[int, str, list[Span]]]


def read_blocks(lines: Lines, source: str) -> Iterator[Block]:
    # "#" is a word of the Penn Treebank, and the format has no comments.
    return blocks(lines, source, is_comment=lambda _: False)


def read_props(block: Block) -> Props:
    columns = block.columns(1, "CoNLL-2005")
    last = len(columns) - 1
    while last and any("*" in cell and (cell == "*" or cell[0] == "(" or cell[-1] == ")") for cell in columns[last]):
        last -= 1
    positions = [row for row, cell in enumerate(columns[last]) if cell != "-"]
    if len(positions) != len(columns) - 1 - last:
        counts = f"{len(positions)} target verbs in column {last + 1}, but {len(columns) - 1 - last} bracket columns"
        raise block.error(f"the sentence has {counts}", positions[0] if positions else 0)
    spans = (read_spans(block, cells) for cells in columns[last + 1 :])
    return Props(
        columns[:last], [(row, columns[last][row], found) for row, found in zip(positions, spans, strict=True)]
    )


def read(lines: Lines, source: str, words: Iterator[Block] | None = None) -> Iterator[Document]:
    """Where no file gives the words, each is `_`."""
    for block, word_block in zip_longest(read_blocks(lines, source), words or ()):
        if block is None:
            raise word_block.error(f"these words come after the last sentence of {source}")
        leading, targets = read_props(block)
        if words:
            if word_block is None:
                raise block.error("the file of words ends before this sentence")
            if len(word_block.rows) != len(block.rows):
                raise word_block.error(f"{len(word_block.rows)} words, but {block.place} has {len(block.rows)}")
            leading = [word_block.columns(1, "a file of words")[0], *leading]
        document = penn_document(leading[0] if leading else ["_"] * len(block.rows), block.place)
        numbers = (
            leading[-1]
            if len(leading) > 1 and all(cell == "-" or cell == "XX" or cell.isdigit() for cell in leading[-1])
            else None
        )
        for row, lemma, spans in targets:
            sense = f"{lemma}.{numbers[row]}" if numbers and numbers[row].isdigit() else None
            document.sentences[0].frames.append(span_frame(document, row, lemma, sense, spans))
        if len(leading) > 1:
            for word, cells in zip(document.sentences[0].words, zip(*leading[1:], strict=True), strict=True):
                word.columns = {**(word.columns or {}), "conll2005": " ".join(cells)}
        yield document


def write(documents: Iterable[Document], *, words: bool = True) -> Iterator[str]:
    """Without `words`, this is the props file that `srl-eval.pl` reads."""
    for document in documents:
        for sentence in document.sentences:
            sentence = as_brackets(sentence, document.text)
            n_words = len(sentence.words)
            targets = ["-"] * n_words
            for frame in sentence.frames:
                lemma = cell_of(frame.lemma or sentence.words[frame.predicate].text)
                targets[frame.predicate] = "_" if lemma == "-" or "*" in lemma else lemma
            leading: list[Sequence[str]] = []
            if words:
                kept = ((word.columns or {}).get("conll2005", "").split() for word in sentence.words)
                leading = [penn_tokens(sentence), *zip(*kept, strict=False)]
            yield table([*leading, targets, *(span_cells(frame, n_words) for frame in sentence.frames)])
