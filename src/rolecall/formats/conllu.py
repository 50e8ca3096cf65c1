"""CoNLL-U, plain or with the roles of Universal Propositions.

UP 1.0 adds a column of senses and a column of heads per predicate; outside English, it puts `Y` and the
sense in the ninth and tenth. UP 2.0 names its columns in `# global.columns`, and may leave out the words.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest

from rolecall.document import Document, Frame, Sentence, Word
from rolecall.formats.arguments import as_heads
from rolecall.formats.columns import Block, blocks, cell_of, check_numbering, read_heads
from rolecall.formats.conll2009 import head_cells, head_frames, sense_cells
from rolecall.formats.files import Lines
from rolecall.formats.surface import NO_SPACE, Multiword, place_words, surface_of

_UD = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_UP2 = ["UP:PRED", "UP:ARGHEADS", "UP:ARGSPANS"]
_HEADER = re.compile(r"#\s*global\.columns\s*=(.*)", re.IGNORECASE)
_TEXT = re.compile(r"#\s*text\s*= ?(.*)")
_NOT_A_WORD = re.compile(r"(\d+)([-.])(\d+)")
_PLACE = re.compile(r"(.+):(\d+)(?:-(\d+))?")
#: UP 1.0's mark on a sentence whose predicates were not labelled.
_UNLABELLED = "# propbank = no-up"
_SUPERTAG = "Supertag="

Columns = Mapping[str, Sequence[str]]


def read_blocks(lines: Lines, source: str) -> Iterator[Block]:
    return blocks(lines, source, tabs=4)


def read(lines: Lines, source: str, words: Iterator[Block] | None = None) -> Iterator[Document]:
    """`words` is the treebank that goes with a UP 2.0 file that has no words."""
    names = None
    for block, word_block in zip_longest(read_blocks(lines, source), words or ()):
        if block is None:
            raise word_block.error(f"these words come after the last sentence of {source}")
        if header := next(filter(None, map(_HEADER.match, block.comments)), None):
            names = header[1].upper().split()
            block.comments.remove(header.string)
            if "ID" not in names[:1]:
                raise block.error(f"global.columns must start with ID: {header.string!r}")
        block, others = _word_rows(block)
        table = block.columns(len(names or _UD), "CoNLL-U")
        check_numbering(block, table[0], 1)
        columns = dict(zip(names or _UD, table, strict=False))
        roles = table[len(names or _UD) :]
        if not names and set(table[8]) <= {"Y", "_"} and "Y" in table[8]:
            roles = [columns.pop("MISC"), *roles]
            del columns["DEPS"]
        tree_block = block
        if words:
            if word_block is None:
                raise block.error("the file of words ends before this sentence")
            tree_block, others = _word_rows(word_block)
            if len(tree_block.rows) != len(block.rows):
                raise tree_block.error(f"{len(tree_block.rows)} words, but {block.place} has {len(block.rows)}")
            columns |= dict(zip(_UD, tree_block.columns(len(_UD), "CoNLL-U"), strict=False))
        document = _document(tree_block, columns, others)
        if "UP:PRED" in columns:
            _add_up2(block, document, columns)
        elif roles:
            head_frames(block, document, [i for i, cell in enumerate(roles[0]) if cell != "_"], roles[0], roles[1:])
        document.sentences[0].partial = _UNLABELLED in block.comments
        yield document


def _word_rows(block: Block) -> tuple[Block, list[list[str]]]:
    """The block's words, apart from its multiword tokens and empty nodes."""
    words, others = Block([], [], block.comments, block.source), []
    for row, cells in enumerate(block.rows):
        if cells[0].isdigit() or not (match := _NOT_A_WORD.fullmatch(cells[0])):
            words.rows.append(cells)
            words.numbers.append(block.numbers[row])
        elif int(match[1]) != len(words.rows) + (match[2] == "-") or len(cells) < 2:
            raise block.error(f"the row {cells[0]!r} is cut short or out of its place", row)
        else:
            others.append(cells[: len(_UD)])
    for cells in others:
        first, _, last = cells[0].partition("-")
        if last and not int(first) <= int(last) <= len(words.rows):
            raise block.error(f"the token {cells[0]!r} is not within the sentence's {len(words.rows)} words")
    if not words.rows:
        raise block.error("a sentence has no words")
    return words, others


def _document(block: Block, columns: Columns, others: list[list[str]]) -> Document:
    blank = ["_"] * len(block.rows)
    forms, *rest = (columns.get(name, blank) for name in _UD[1:])
    if "" in forms:
        raise block.error("a word is empty", forms.index(""))
    multiwords = [
        Multiword(int(first) - 1, int(last), cells[1], cells[-1])
        for cells in others
        for first, _, last in [cells[0].partition("-")]
        if last
    ]
    written = next((match[1] for match in map(_TEXT.match, block.comments) if match), None)
    text, words = place_words(forms, rest[7], multiwords, written)
    for word, form, head, lemma, upos, xpos, feats, number, relation, deps, misc in zip(
        words, forms, read_heads(block, rest[4]), *rest, strict=True
    ):
        word.head, word.columns = head, (kept := {})
        if lemma != "_":
            word.lemma = lemma
        if upos != "_":
            word.upos = upos
        if relation != "_" or number == "0":
            word.relation = relation
        if form != word.text:
            kept["form"] = form
        if xpos != "_":
            kept["xpos"] = xpos
        if feats != "_":
            kept["feats"] = feats
        if deps != "_":
            kept["deps"] = deps
        if _SUPERTAG in misc:
            misc, _, word.supertag = misc.rpartition(_SUPERTAG)
            misc = misc.removesuffix("|") or "_"
        if misc != "_":
            kept["misc"] = misc
    meta = {"comments": block.comments, "rows": others} if others else {"comments": block.comments}
    return Document(text, [Sentence(words, meta=meta)], source=block.place)


def _add_up2(block: Block, document: Document, columns: Columns) -> None:
    sentence = document.sentences[0]
    blank = ["_"] * len(block.rows)
    senses, head_column, span_column = (columns.get(name, blank) for name in _UP2)
    sentence.heads_only = set(span_column) == {"_"} and set(head_column) != {"_"}
    for row, sense in enumerate(senses):
        if sense == "_":
            if head_column[row] != "_" or span_column[row] != "_":
                raise block.error("arguments on a word that has no UP:PRED", row)
            continue
        heads, spans = _places(block, row, head_column[row]), _places(block, row, span_column[row])
        if heads and spans and [role for role, _, _ in heads] != [role for role, _, _ in spans]:
            raise block.error(
                f"the heads {head_column[row]!r} and spans {span_column[row]!r} have different roles", row
            )
        frame, own = Frame(row, [], sentence.words[row].lemma, sense), {row}
        for number, (role, start, end) in enumerate(spans or heads):
            if role in ("V", "C-V"):
                own.update(range(start, end))
            else:
                frame.arguments.append(
                    sentence.argument(document.text, role, start, end, heads[number][1] if heads else None)
                )
        frame.words = sorted(own)
        frame.arguments.sort(key=lambda argument: argument.start)
        sentence.frames.append(frame)


def _places(block: Block, row: int, cell: str) -> list[tuple[str, int, int]]:
    places = []
    for item in cell.split("|") if cell != "_" else ():
        place = _place(item)
        if not place or not 0 <= place[1] < place[2] <= len(block.rows):
            raise block.error(f"{item!r} is not a role with words from 1 to {len(block.rows)}, such as A0:1-2", row)
        places.append(place)
    return places


@lru_cache(maxsize=8192)
def _place(item: str) -> tuple[str, int, int] | None:
    match = _PLACE.fullmatch(item)
    return (match[1], int(match[2]) - 1, int(match[3] or match[2])) if match else None


def write(documents: Iterable[Document], *, version: int | None = 2) -> Iterator[str]:
    """With the columns of UP 2.0, which hold spans and heads both; of UP 1.0, which hold heads; or none."""
    header = f"# global.columns = {' '.join(_UD + _UP2)}\n" if version == 2 else ""
    count = 0
    for document in documents:
        for index, sentence in enumerate(document.sentences):
            count += 1
            roles = (
                _up2_cells(sentence)
                if version == 2
                else _up1_cells(as_heads(sentence, document.text))
                if version
                else []
            )
            yield header + "\n".join(_lines(sentence, roles, count, opens=not index)) + "\n\n"
            header = ""


def _lines(sentence: Sentence, roles: Sequence[Sequence[str]], count: int, *, opens: bool) -> Iterator[str]:
    meta, words = sentence.meta or {}, sentence.words
    is_own = "comments" in meta
    if is_own:
        yield from (line for line in meta["comments"] if sentence.partial or line != _UNLABELLED)
    else:
        yield from ["# newpar"] * opens
        yield f"# sent_id = {count}\n# text = {surface_of(words)}"
    if sentence.partial and _UNLABELLED not in meta.get("comments", ()):
        yield _UNLABELLED
    before: dict[int, list[str]] = {}
    for cells in meta.get("rows", ()):
        first, kind, _ = re.split(r"([-.])", cells[0])
        before.setdefault(int(first) - (kind == "-"), []).append(
            "\t".join(cells + ["_"] * (len(_UD) + len(roles) - len(cells)))
        )
    parsed = sentence.has_tree
    for index, (word, *cells) in enumerate(zip(words, *roles, strict=True)):
        yield from before.get(index, ())
        joined = not is_own and index + 1 < len(words) and words[index + 1].start_char == word.end_char
        yield "\t".join([str(index + 1), *_word_cells(word, parsed=parsed, joined=joined), *cells])
    yield from before.get(len(words), ())


def _word_cells(word: Word, *, parsed: bool, joined: bool) -> list[str]:
    kept = word.columns or {}
    misc = [kept.get("misc"), joined and NO_SPACE, word.supertag and _SUPERTAG + word.supertag]
    head = "_" if not parsed else "0" if word.head is None else str(word.head + 1)
    cells = [
        kept.get("form", word.text),
        word.lemma,
        word.upos,
        kept.get("xpos"),
        kept.get("feats"),
        head,
        word.relation,
        kept.get("deps"),
        "|".join(item for item in misc if item),
    ]
    return [(cell if cell.isprintable() else re.sub(r"[\t\r\n]+", " ", cell)) if cell else "_" for cell in cells]


def _up1_cells(sentence: Sentence) -> list[list[str]]:
    columns = [sense_cells(sentence)]
    for frame in sentence.frames:
        columns.append(cells := head_cells(frame, len(sentence.words)))
        for index in frame.words:
            if cells[index] == "_":
                cells[index] = "V" if index == frame.predicate else "C-V"
    return columns


def _up2_cells(sentence: Sentence) -> list[list[str]]:
    heads, spans = ["_"] * len(sentence.words), ["_"] * len(sentence.words)
    for frame in sentence.frames:
        places = [(cell_of(a.role), a.head, a.start, a.end) for a in frame.arguments]
        places += [("C-V", index, index, index + 1) for index in frame.words if index != frame.predicate]
        if all(head is not None for _, head, _, _ in places):
            heads[frame.predicate] = "|".join(f"{role}:{(head or 0) + 1}" for role, head, _, _ in places) or "_"
        if not sentence.heads_only:
            spans[frame.predicate] = "|".join(f"{role}:{start + 1}-{end}" for role, _, start, end in places) or "_"
    return [sense_cells(sentence), heads, spans]
