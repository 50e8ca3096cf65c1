"""What the networks of Kasai et al. (2019) know of each word, as ids; and pretrained word vectors."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import numpy as np

from rolecall.document import Word
from rolecall.errors import InputError
from rolecall.formats.files import read_lines
from rolecall.text.subwords import plain

#: The columns of a word's features. Its letters follow them.
WORD, POS, SUPERTAG, LEMMA, LETTERS = range(5)
#: A longer word keeps its start and its ending.
N_LETTERS = 20
#: Beside those of the training words. A file of vectors lists the commonest words first.
_MAX_OTHER_VECTORS = 100_000


def form_of(text: str) -> str:
    return plain(text).lower()


class WordFeatures:
    """Id 0 is for padding, and for whatever `inputs` does not list."""

    def __init__(self, inputs: Mapping[str, Sequence[str]]) -> None:
        self._ids = {name: {label: index for index, label in enumerate(labels, 1)} for name, labels in inputs.items()}

    def __call__(self, words: Sequence[Word]) -> np.ndarray:
        """[words, features]. The words carry the tags that other models gave them."""
        ids = self._ids
        rows = np.zeros((len(words), LETTERS + N_LETTERS), np.int32)
        for row, word in zip(rows, words, strict=True):
            text = word.text
            text = text if len(text) <= N_LETTERS else text[: N_LETTERS // 2] + text[-N_LETTERS // 2 :]
            labels = {"words": form_of(word.text), "pos": word.upos, "supertags": word.supertag, "lemmas": word.lemma}
            row[:LETTERS] = [ids[name].get(label or "", 0) for name, label in labels.items()]
            row[LETTERS : LETTERS + len(text)] = [ids["letters"].get(letter, 0) for letter in text]
        return rows


def stacked(features: Sequence[np.ndarray]) -> np.ndarray:
    """[sentences, words, features]."""
    batch = np.zeros((len(features), max(map(len, features)), features[0].shape[1]), np.int64)
    for row, own in zip(batch, features, strict=True):
        row[: len(own)] = own
    return batch


def read_vectors(path: Path, wanted: Collection[str]) -> dict[str, np.ndarray]:
    """From GloVe's or fastText's text format: those of `wanted`, and of the commonest other words."""
    vectors: dict[str, np.ndarray] = {}
    width = n_others = 0
    for number, line in read_lines(path):
        cells = line.rstrip("\r\n ").split(" ")
        if not line.strip() or (not width and len(cells) == 2 and "".join(cells).isdecimal()):
            continue
        width = width or len(cells) - 1
        # Some of GloVe's words have spaces in them.
        word = form_of(" ".join(cells[:-width]))
        if not width or len(cells) <= width:
            raise InputError(
                f"expected a word and {width or 'its'} numbers, parted by spaces: {line[:40]!r}", path, number
            )
        if word not in vectors and (word in wanted or n_others < _MAX_OTHER_VECTORS):
            try:
                vectors[word] = np.array(cells[-width:], np.float32)
            except ValueError as error:
                raise InputError(str(error), path, number) from None
            n_others += word not in wanted
    if not vectors:
        raise InputError("has no word vectors", path)
    return vectors
