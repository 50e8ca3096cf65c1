"""CoNLL-2012 (OntoNotes), and the shorter `gold_conll` of the PropBank release.

CoNLL-2012: document, part, number, word, tag, parse, lemma, frameset, word sense, speaker, entities, a
bracket column per predicate, coreference. PropBank: document, sentence, number, word, tag, parse, frame
file, roleset, a bracket column per predicate.
"""

from collections.abc import Iterable, Iterator, Sequence

from rolecall.document import Document, Frame, Sentence
from rolecall.formats.arguments import as_brackets
from rolecall.formats.columns import (
    Block,
    blocks,
    cell_of,
    check_numbering,
    penn_document,
    penn_tokens,
    read_spans,
    span_cells,
    span_frame,
    table,
)
from rolecall.formats.files import Lines

#: The columns that are only carried along, with what stands for an empty cell.
_CARRIED = {
    "xpos": "XX",
    "parse": "*",
    "frame_file": "-",
    "word_sense": "-",
    "speaker": "-",
    "entities": "*",
    "coreference": "-",
}


def read(lines: Lines, source: str) -> Iterator[Document]:
    for block in blocks(lines, source):
        yield _document(block)


def _document(block: Block) -> Document:
    columns = block.columns(8, "CoNLL-2012")
    check_numbering(block, columns[2], 0)
    carried = {"xpos": columns[4], "parse": columns[5], "frame_file": columns[6]}
    # The ninth column is a word sense in CoNLL-2012, and brackets in PropBank.
    if len(columns) >= 12 and not any("*" in cell for cell in columns[8]):
        carried |= {
            "word_sense": columns[8],
            "speaker": columns[9],
            "entities": columns[10],
            "coreference": columns[-1],
        }
        brackets = columns[11:-1]
    else:
        brackets = columns[8:]
    spans = [read_spans(block, cells) for cells in brackets]
    positions = [row for row, cell in enumerate(columns[7]) if cell != "-"]
    if len(positions) < len(spans):
        # Arabic and some English predicates have no frameset.
        positions = [next((start for role, start, _ in found if role == "V"), -1) for found in spans]
    if len(positions) != len(spans) or -1 in positions:
        n_predicates = len(block.rows) - columns[7].count("-")
        raise block.error(f"the sentence has {n_predicates} predicates but {len(spans)} bracket columns")

    document = penn_document(columns[3], block.place)
    sentence = document.sentences[0]
    sentence.meta = {"document": columns[0][0], "part": columns[1][0]}
    for name, cells in carried.items():
        empty = _CARRIED[name]
        for word, cell in zip(sentence.words, cells, strict=True):
            if cell != empty:
                word.columns[name] = cell  # type: ignore[index]
    for row, found in zip(positions, spans, strict=True):
        lemma, roleset = columns[6][row], columns[7][row]
        sense = None if roleset == "-" else roleset if "." in roleset else f"{lemma}.{roleset}"
        sentence.frames.append(span_frame(document, row, None if lemma == "-" else lemma, sense, found))
    sentence.frames.sort(key=lambda frame: frame.predicate)
    return document


def write(documents: Iterable[Document]) -> Iterator[str]:
    opened = None
    for number, document in enumerate(documents):
        for sentence in document.sentences:
            name, part = _place(sentence, number, 0)
            if opened != (name, part):
                yield "#end document\n" * bool(opened) + f"#begin document ({name}); part {part.zfill(3)}\n"
                opened = name, part
            yield table(_columns(as_brackets(sentence, document.text), name, part, short=False))
    if opened:
        yield "#end document\n"


def write_propbank(documents: Iterable[Document]) -> Iterator[str]:
    for number, document in enumerate(documents):
        for index, sentence in enumerate(document.sentences):
            yield table(_columns(as_brackets(sentence, document.text), *_place(sentence, number, index), short=True))


def _place(sentence: Sentence, document: int, part: int) -> tuple[str, str]:
    meta = sentence.meta or {}
    return cell_of(meta.get("document", f"document{document + 1}")), cell_of(meta.get("part", str(part)))


def _columns(sentence: Sentence, name: str, part: str, *, short: bool) -> list[Sequence[str]]:
    n_words = len(sentence.words)
    cells = {key: [(word.columns or {}).get(key, empty) for word in sentence.words] for key, empty in _CARRIED.items()}
    lemmas, rolesets = cells["frame_file"], ["-"] * n_words
    for frame in sentence.frames:
        lemmas[frame.predicate], rolesets[frame.predicate] = _lemma_and_roleset(frame, short=short)
    numbers = list(map(str, range(n_words)))
    first = [
        [name] * n_words,
        [part] * n_words,
        numbers,
        penn_tokens(sentence),
        cells["xpos"],
        cells["parse"],
        lemmas,
        rolesets,
    ]
    brackets = [span_cells(frame, n_words) for frame in sentence.frames]
    if short:
        return [*first, *brackets]
    return [*first, cells["word_sense"], cells["speaker"], cells["entities"], *brackets, cells["coreference"]]


def _lemma_and_roleset(frame: Frame, *, short: bool) -> tuple[str, str]:
    """CoNLL-2012 spells a sense over both cells: `turn_down 05`."""
    stem, _, number = cell_of(frame.sense, "-").rpartition(".")
    if stem and number and not short:
        return stem, number
    return cell_of(frame.lemma, "-"), cell_of(frame.sense, "-")
