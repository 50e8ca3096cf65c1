"""Annotated sentences as the arrays that a network trains on."""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from rolecall.corpora.supertags import supertags
from rolecall.document import Frame, Sentence
from rolecall.labeler.annotator import Arrays, pad
from rolecall.labeler.vocabulary import UNKNOWN_SENSE, Vocabulary
from rolecall.labeler.windows import windows
from rolecall.networks.layers import IGNORE
from rolecall.networks.word_features import stacked
from rolecall.text.lemmas import rule_of
from rolecall.text.subwords import Subworder
from rolecall.training.labels import lemmas_of, tag_label
from rolecall.training.soft import Soft

_WORD_TARGETS = ("upos", "supertags", "lemma_rules", "is_predicate", "arcs", "relations")
_RECASINGS = (str.lower, str.upper, str.capitalize)


class FrameTarget(NamedTuple):
    predicate: int
    candidates: list[int]
    sense: int
    tags: np.ndarray
    #: For each word, its argument's deep role.
    deep_roles: np.ndarray
    #: A teacher's likeliest tags for each word, which then stand in for `tags`.
    choices: np.ndarray | None = None


class Example(NamedTuple):
    texts: list[str]
    n_subwords: int
    #: One row per name in _WORD_TARGETS.
    targets: np.ndarray
    frames: list[FrameTarget]
    #: A teacher's word vectors.
    vectors: np.ndarray | None = None
    #: For a network that reads whole words.
    features: np.ndarray | None = None

    @property
    def has_tree(self) -> bool:
        return bool((self.targets[_WORD_TARGETS.index("arcs")] != IGNORE).any())


class ExampleMaker:
    def __init__(self, vocabulary: Vocabulary, subworder: Subworder) -> None:
        self.vocabulary = vocabulary
        self.subworder = subworder
        self._ids = {
            name: {label: index for index, label in enumerate(getattr(vocabulary, name))}
            for name in ("upos", "supertags", "lemma_rules", "relations", "roles", "deep_roles", "senses")
        }
        self._rule_of = cache(rule_of)

    def examples(
        self, sentence: Sentence, soft: Soft | None = None, features: np.ndarray | None = None
    ) -> Iterator[Example]:
        """One example, or one per window of a very long sentence."""
        texts, lemmas = [word.text for word in sentence.words], lemmas_of(sentence)
        targets = self._word_targets(sentence, lemmas)
        for start, end, own_start, own_end, n_subwords in windows(list(map(self.subworder.encode, texts))):
            cut = targets[:, start:end].copy()
            arcs = cut[_WORD_TARGETS.index("arcs")]
            outside = (arcs < start) | (arcs >= end)
            arcs -= start
            cut[_WORD_TARGETS.index("arcs") :, outside] = IGNORE
            frames = []
            for index, frame in enumerate(sentence.frames):
                if own_start <= frame.predicate < own_end:
                    target = self._frame_target(frame, texts, lemmas[frame.predicate], start, end)
                    if soft and soft.choices["chance"][index, 0].any():
                        target = target._replace(choices=soft.choices[index, start:end])
                    frames.append(target)
            vectors, own = soft.vectors[start:end] if soft else None, None if features is None else features[start:end]
            yield Example(texts[start:end], n_subwords, cut, frames, vectors, own)

    def _word_targets(self, sentence: Sentence, lemmas: Sequence[str | None]) -> np.ndarray:
        words, parsed = sentence.words, sentence.has_tree
        labels: dict[str, Sequence[object]] = {
            "upos": [word.upos for word in words],
            "supertags": supertags(words, self.vocabulary.supertag_model) if parsed else [None] * len(words),
            "lemma_rules": [
                lemma and self._rule_of(word.text, lemma) for word, lemma in zip(words, lemmas, strict=True)
            ],
            "relations": [None if word.head is None else word.relation or "dep" for word in words],
        }
        rows = {name: [self._ids[name].get(label, IGNORE) for label in row] for name, row in labels.items()}
        rows["arcs"] = [(i if word.head is None else word.head) if parsed else IGNORE for i, word in enumerate(words)]
        # A corpus of another scheme may tell where some of the words attach.
        for index, head in () if parsed else (sentence.meta or {}).get("arcs", ()):
            rows["arcs"][index] = head
        rows["is_predicate"] = [IGNORE if sentence.partial else 0] * len(words)
        for frame in sentence.frames:
            rows["is_predicate"][frame.predicate] = 1
        return np.array([rows[name] for name in _WORD_TARGETS], np.int32)

    def _frame_target(self, frame: Frame, texts: list[str], lemma: str | None, start: int, end: int) -> FrameTarget:
        tags, deep_roles = np.zeros(end - start, np.int16), np.full(end - start, IGNORE, np.int16)
        own = {frame.predicate, *(index for index in frame.words if frame.predicate < index < end)}
        tags[[index - start for index in own]] = 1
        for argument in frame.arguments:
            first, last = max(argument.start, start) - start, min(argument.end, end) - start
            if first < last and (role := self._ids["roles"].get(tag_label(argument, self.vocabulary))):
                deep_roles[first:last] = self._ids["deep_roles"].get(argument.role, IGNORE)
                tags[first:last] = 2 * role + 2
                tags[first] -= 1
        candidates = self.vocabulary.candidates(texts, frame.predicate, lemma or texts[frame.predicate])
        sense = self._ids["senses"].get(frame.sense)
        choice = candidates.index(sense) if sense in candidates else IGNORE
        return FrameTarget(frame.predicate - start, candidates or [UNKNOWN_SENSE], choice, tags, deep_roles)

    def batch(
        self, examples: Sequence[Example], rng: random.Random, *, mask: int, mask_rate: float, recase_rate: float
    ) -> Arrays:
        """Inputs and targets. Some subwords become `mask`, and some sentences change their letter case."""
        sentences = []
        for example in examples:
            recase = rng.choice(_RECASINGS) if rng.random() < recase_rate else str
            encode = self.subworder.encode if example.frames else self.subworder.encode_whole
            encoded = [encode(recase(text)) for text in example.texts]
            # Capitals take a cased tokenizer more subwords, which must still fit one window.
            if recase is not str and next(windows(encoded)).end < len(encoded):
                encoded = list(map(encode, example.texts))
            sentences.append(encoded)
        arrays = self.subworder.batch(sentences)
        noise = np.random.default_rng(rng.getrandbits(64)).random(arrays["subwords"].shape)
        arrays["subwords"][(noise < mask_rate) & (arrays["owners"] >= 0)] = mask
        arrays["lengths"] = np.array([len(example.texts) for example in examples], np.int64)
        for row, name in enumerate(_WORD_TARGETS):
            arrays[name] = pad([example.targets[row] for example in examples], IGNORE)

        if features := [example.features for example in examples if example.features is not None]:
            arrays["features"] = stacked(features)
        if frames := [frame for example in examples for frame in example.frames]:
            arrays["rows"] = np.repeat(np.arange(len(examples)), [len(example.frames) for example in examples])
            arrays["predicates"] = np.array([frame.predicate for frame in frames], np.int64)
            arrays["candidates"] = pad([frame.candidates for frame in frames], -1)
            arrays["senses"] = np.array([frame.sense for frame in frames], np.int64)
            arrays["roles"] = self._tag_chances(frames, arrays["shapes"].shape[1])
            if self.vocabulary.deep_roles:
                arrays["deep_roles"] = pad([frame.deep_roles for frame in frames], IGNORE, arrays["shapes"].shape[1])
        if vectors := [example.vectors for example in examples if example.vectors is not None]:
            arrays["vectors"] = np.concatenate(vectors, dtype=np.float32)
            is_taught = np.array([[example.vectors is not None] for example in examples])
            arrays["has_vector"] = is_taught & (np.arange(arrays["shapes"].shape[1]) < arrays["lengths"][:, None])
        return arrays

    def _tag_chances(self, frames: Sequence[FrameTarget], n_words: int) -> np.ndarray:
        """[frames, words, tags]. Padding has no chances, and so no loss."""
        chances = np.zeros((len(frames), n_words, self.vocabulary.n_tags), np.float32)
        for row, (_, _, _, tags, _, choices) in zip(chances, frames, strict=True):
            words = np.arange(len(tags))
            if choices is None:
                row[words, tags] = 1
            else:
                np.add.at(row, (words[:, None], choices["tag"]), choices["chance"].astype(np.float32))
        return chances
