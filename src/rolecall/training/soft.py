"""Soft targets: what a teacher knows beyond the labels that it chose."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rolecall.document import Sentence
from rolecall.formats.files import replacing
from rolecall.labeler.annotator import Annotator, Arrays, Part, Predicate

#: How many of a word's likeliest tags are kept. They hold nearly all of the probability.
_N_TAGS = 4
_CHOICE = np.dtype([("tag", np.int16), ("chance", np.float16)])


class Soft(NamedTuple):
    """The teacher's view of one sentence."""

    #: [words, width].
    vectors: np.ndarray
    #: [frames, words, _N_TAGS] of _CHOICE. A frame that is not the teacher's has no chances.
    choices: np.ndarray


class Recorder(Annotator):
    """An annotator that keeps its word vectors and its likeliest tags, until they are saved."""

    def __init__(self, plain: Annotator) -> None:
        super().__init__(plain.backend, plain.subworder, plain.vocabulary, plain.manifest)
        # By identity: of a word, and of a frame. Each entry holds its owner, so that no other can take the id.
        self._kept: dict[int, tuple[object, np.ndarray]] = {}

    def _write_words(self, parts: Sequence[Part], arrays: Arrays) -> None:
        super()._write_words(parts, arrays)
        for (task, window, _, _), states in zip(parts, arrays["states"].astype(np.float16), strict=True):
            for index in range(window.own_start, window.own_end):
                word = task.sentence.words[index]
                self._kept[id(word)] = word, states[index - window.start]

    def _write_arguments(self, parts: Sequence[Part], predicates: Sequence[Predicate], arrays: Arrays) -> None:
        super()._write_arguments(parts, predicates, arrays)
        tags = np.argpartition(arrays["tags"], -_N_TAGS, 2)[:, :, -_N_TAGS:]
        chances = np.take_along_axis(arrays["tags"], tags, 2)
        chances /= chances.sum(2, keepdims=True)
        for index, predicate in enumerate(predicates):
            task, window, texts, _ = parts[predicate.row]
            choices = np.zeros((len(task.sentence.words), _N_TAGS), _CHOICE)
            choices["chance"] = 1 / _N_TAGS
            choices["tag"][window.start : window.end] = tags[index, : len(texts)]
            choices["chance"][window.start : window.end] = chances[index, : len(texts)]
            self._kept[id(predicate.frame)] = predicate.frame, choices

    def save(self, sentences: Sequence[Sentence], stem: Path) -> None:
        choices = [np.zeros((0, _N_TAGS), _CHOICE)]
        for sentence in sentences:
            unknown = None, np.zeros((len(sentence.words), _N_TAGS), _CHOICE)
            choices += [self._kept.get(id(frame), unknown)[1] for frame in sentence.frames]
        vectors = [self._kept[id(word)][1] for sentence in sentences for word in sentence.words]
        for name, array in {"vectors": np.array(vectors), "choices": np.concatenate(choices)}.items():
            with replacing(stem.with_suffix(f".{name}.npy")) as temporary, temporary.open("wb") as file:
                np.save(file, array)
        self._kept.clear()


def load_soft(
    sentences: Sequence[Sentence], stem: Path, teacher_roles: Sequence[str], roles: Sequence[str]
) -> Iterator[Soft]:
    """What a recorder saved for `sentences`, in the tags of `roles`. The vectors stay on disk until they are used."""
    vectors = np.asarray(np.load(stem.with_suffix(".vectors.npy"), mmap_mode="r"))
    choices = np.load(stem.with_suffix(".choices.npy"))
    own_tags = [2 * roles.index(role) + place if role in roles else 0 for role in teacher_roles for place in (1, 2)]
    choices["tag"] = np.array([0, *own_tags])[choices["tag"]]
    for sentence in sentences:
        n_words, size = len(sentence.words), len(sentence.words) * len(sentence.frames)
        yield Soft(vectors[:n_words], choices[:size].reshape(-1, n_words, _N_TAGS))
        vectors, choices = vectors[n_words:], choices[size:]
