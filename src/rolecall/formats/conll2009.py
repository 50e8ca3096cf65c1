"""CoNLL-2009: ID FORM LEMMA PLEMMA POS PPOS FEAT PFEAT HEAD PHEAD DEPREL PDEPREL FILLPRED PRED APREDs."""

from collections.abc import Iterable, Iterator, Sequence

from rolecall.document import Document, Frame, Sentence
from rolecall.formats.arguments import as_heads
from rolecall.formats.columns import Block, blocks, cell_of, check_numbering, read_heads, table
from rolecall.formats.files import Lines
from rolecall.formats.penn import unescape

#: The Chinese files have dashes.
EMPTY = ("_", "-")
UPOS = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())
_PREDICTED = {"plemma": 3, "ppos": 5, "pfeats": 7, "phead": 9, "pdeprel": 11}


def read_blocks(lines: Lines, source: str) -> Iterator[Block]:
    return blocks(lines, source, tabs=13)


def head_frames(
    block: Block, document: Document, positions: Sequence[int], senses: Sequence[str], columns: Sequence[Sequence[str]]
) -> None:
    """Add a frame per position, from a column each that has roles at the heads: `A0`, or `A0|A1` for two."""
    sentence = document.sentences[0]
    if len(positions) != len(columns):
        raise block.error(f"the sentence has {len(positions)} predicates but {len(columns)} columns of arguments")
    sentence.heads_only = True
    for predicate, cells in zip(positions, columns, strict=True):
        sense = None if senses[predicate] in EMPTY else senses[predicate]
        frame, own = Frame(predicate, [], sentence.words[predicate].lemma, sense), {predicate}
        for row, cell in enumerate(cells):
            if cell not in EMPTY:
                for role in filter(None, dict.fromkeys(cell.split("|"))):
                    if role in ("V", "C-V"):
                        own.add(row)
                    else:
                        frame.arguments.append(sentence.argument(document.text, role, row, row + 1, row))
        frame.words = sorted(own)
        sentence.frames.append(frame)


def head_cells(frame: Frame, n_words: int) -> list[str]:
    cells = ["_"] * n_words
    for argument in frame.arguments:
        role, before = cell_of(argument.role), cells[argument.start]
        cells[argument.start] = role if before == "_" else f"{before}|{role}"
    return cells


def sense_cells(sentence: Sentence) -> list[str]:
    """A predicate is known by its sense, so one without a sense gets its lemma."""
    cells = ["_"] * len(sentence.words)
    for frame in sentence.frames:
        cell = cell_of(frame.sense or frame.lemma or sentence.words[frame.predicate].text)
        cells[frame.predicate] = "predicate" if cell in EMPTY else cell
    return cells


def read(lines: Lines, source: str) -> Iterator[Document]:
    for block in read_blocks(lines, source):
        columns = block.columns(13, "CoNLL-2009")
        check_numbering(block, columns[0], 1)
        document = Document.from_words([unescape(form) for form in columns[1]])
        document.source = block.place
        for word, cells, head in zip(
            document.sentences[0].words, block.rows, read_heads(block, columns[8]), strict=True
        ):
            word.head, word.columns = head, (kept := {})
            if cells[1] != word.text:
                kept["penn"] = cells[1]
            if cells[2] != "_":
                word.lemma = cells[2]
            if cells[10] != "_" or cells[8] == "0":
                word.relation = cells[10]
            if cells[4] in UPOS:
                word.upos = cells[4]
            elif cells[4] != "_":
                kept["xpos"] = cells[4]
            if cells[6] != "_":
                kept["feats"] = cells[6]
            if cells[2:12:2] != cells[3:12:2]:
                kept |= {name: cells[index] for name, index in _PREDICTED.items() if cells[index] != cells[index - 1]}
        senses = columns[13] if len(columns) > 13 else ["_"] * len(block.rows)
        positions = [row for row, sense in enumerate(senses) if sense not in EMPTY]
        marked = [row for row, cell in enumerate(columns[12]) if cell == "Y"]
        roles: Sequence[Sequence[str]] = columns[14:]
        if not positions and marked:
            # The task's test files mark their predicates and leave the rest to the system.
            positions, roles = marked, roles or [()] * len(marked)
        head_frames(block, document, positions, senses, roles)
        yield document


def write(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        for sentence in document.sentences:
            sentence = as_heads(sentence, document.text)
            senses, parsed = sense_cells(sentence), sentence.has_tree
            rows = []
            for index, word in enumerate(sentence.words):
                kept = word.columns or {}
                head = "_" if not parsed else "0" if word.head is None else str(word.head + 1)
                gold = (
                    cell_of(word.lemma),
                    cell_of(word.upos or kept.get("xpos")),
                    cell_of(kept.get("feats")),
                    head,
                    cell_of(word.relation),
                )
                paired = (f"{cell}\t{kept.get(name, cell)}" for name, cell in zip(_PREDICTED, gold, strict=True))
                form, mark = kept.get("penn") or cell_of(word.text), "_" if senses[index] == "_" else "Y"
                rows.append("\t".join([str(index + 1), form, *paired, mark]))
            yield table([rows, senses, *(head_cells(frame, len(rows)) for frame in sentence.frames)])
