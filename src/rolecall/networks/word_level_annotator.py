"""Runs the networks of Kasai et al. (2019) after the models that they take their inputs from."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from rolecall.document import Sentence, Word
from rolecall.labeler.annotator import Annotator, Arrays, Part, Predicate, Task
from rolecall.networks.word_features import WordFeatures, stacked


def tagged(sentences: Sequence[Sequence[Word]], helpers: Mapping[str, Annotator]) -> list[list[Word]]:
    """Copies of the words with their lemmas, and with the tags that the helpers predict in place of any they had."""
    copies = [[Word(w.text, w.start_char, w.end_char, w.lemma) for w in words] for words in sentences]
    for name, layer in (("pos_tagger", "upos"), ("supertagger", "supertag")):
        if name in helpers:
            tasks = [Task("", Sentence([Word(w.text, 0, 0) for w in words]), {}) for words in sentences]
            helpers[name].annotate(tasks)
            for words, task in zip(copies, tasks, strict=True):
                for word, predicted in zip(words, task.sentence.words, strict=True):
                    setattr(word, layer, getattr(predicted, layer))
    return copies


class WordLevelAnnotator(Annotator):
    """The `predicate_model` finds the predicates and their senses. Its arguments then give way to this model's."""

    @cached_property
    def _features(self) -> WordFeatures:
        return WordFeatures(self.vocabulary.inputs)

    def check(self, tasks: Iterable[Task]) -> None:
        if base := self.helpers.get("predicate_model"):
            base.check(tasks)

    def plan(self, tasks: Iterable[Task]) -> list[list[Part]]:
        tasks = list(tasks)
        if base := self.helpers.get("predicate_model"):
            base.annotate([dataclasses.replace(task) for task in tasks])
        for task, words in zip(tasks, tagged([task.sentence.words for task in tasks], self.helpers), strict=True):
            task.features = self._features(words)
            for word, own in zip(task.sentence.words, words, strict=True):
                word.supertag = own.supertag or word.supertag
            for frame in task.sentence.frames:
                frame.words, frame.arguments = [frame.predicate], []
        return super().plan(tasks)

    def _run_words(self, parts: Sequence[Part], arrays: Arrays) -> Arrays:
        found = {
            "features": stacked([np.asarray(task.features)[window.start : window.end] for task, window, _, _ in parts])
        }
        return found if "predicate_model" in self.helpers else self.backend.run("words", arrays | found)

    def _predicates(self, parts: Sequence[Part], arrays: Arrays) -> Iterator[Predicate]:
        for row, (task, window, _, _) in enumerate(parts):
            for frame in task.sentence.frames:
                if window.own_start <= frame.predicate < window.own_end:
                    yield Predicate(row, frame.predicate - window.start, frame, frame.lemma or "", [0])
