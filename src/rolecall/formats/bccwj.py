"""BCCWJ-PT (Takeuchi et al. 2015). The layout is that which its makers' own reader takes; it has not met the corpus.

After a first line that is skipped, each instance is an id line, a tab-separated line per word, and `EOS`.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby

from rolecall.document import Argument, Document, Frame, Sentence, Word
from rolecall.errors import InputError
from rolecall.formats.columns import Block
from rolecall.formats.files import Lines

_FORM, _LEMMA, _LABEL = 1, 2, 5
_DOUBT = re.compile(r"（[?？]）|[?？]")


def read(lines: Lines, source: str) -> Iterator[Document]:
    rows = ((number, line.rstrip("\r\n")) for number, line in lines if line.strip(" \t\r\n"))
    next(rows, None)
    for start, name in rows:
        if name.strip() == "EOS" or name.strip().count("\t") >= _LEMMA:
            raise InputError("an instance must start with its id, and the file with a line before that", source, start)
        block = Block([], [], [name.strip()], source)
        for number, line in rows:
            if line.strip() == "EOS":
                break
            cells = line.split("\t")
            if len(cells) <= _FORM or not cells[_FORM]:
                raise InputError(
                    f"a word needs its form in the second column; is an EOS missing? {line[:40]!r}", source, number
                )
            block.rows.append(cells + [""] * _LABEL)
            block.numbers.append(number)
        else:
            raise InputError("this instance has no EOS; is the file cut short?", source, start)
        if not block.rows:
            raise InputError("this instance has no words", source, start)
        yield _document(block)


def _document(block: Block) -> Document:
    forms = [cells[_FORM] for cells in block.rows]
    text, ends = "".join(forms), accumulate(map(len, forms))
    words = [
        Word(c[_FORM], end - len(c[_FORM]), end, c[_LEMMA] or None) for c, end in zip(block.rows, ends, strict=True)
    ]
    sentence = Sentence(words, partial=True, meta={"id": block.comments[0]})
    labels = [_DOUBT.sub("", cells[_LABEL].strip().replace("(", "（").replace(")", "）")) for cells in block.rows]
    arguments: list[Argument] = []
    for label, run in groupby(range(len(words)), labels.__getitem__):
        indices = list(run)
        if "-" in label and sentence.frames:
            if label != sentence.frames[0].sense:
                raise block.error("an instance has one predicate, and this is a second", indices[0])
            sentence.frames[0].words += indices
        elif "-" in label:
            sentence.frames.append(Frame(indices[0], indices, words[indices[0]].lemma, label, arguments=arguments))
        elif label:
            arguments.append(sentence.argument(text, label, indices[0], indices[-1] + 1))
    if arguments and not sentence.frames:
        # The makers' reader passes over such instances too; the labels are kept, though nothing scores them.
        for word, label in zip(words, labels, strict=True):
            word.columns = {"label": label} if label else None
    return Document(text, [sentence], source=block.place)
