"""Runs a network over sentences of known words, and writes its decisions into them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from rolecall.document import Argument, Document, Frame, Sentence, Word
from rolecall.labeler.spans import best_tags, constrain, spans_of
from rolecall.labeler.trees import best_trees, join_trees
from rolecall.labeler.vocabulary import UNKNOWN_SENSE, Vocabulary
from rolecall.labeler.windows import Window, batches, windows
from rolecall.roles import thematic_role
from rolecall.scoring.calibration import calibrated
from rolecall.text.lemmas import apply_rule
from rolecall.text.subwords import Encoded, Subworder

Arrays = dict[str, np.ndarray]

_BATCH_SUBWORDS = 768


class Backend(Protocol):
    """A network, in ONNX Runtime or PyTorch. Each stage picks the arrays it needs by name."""

    def run(self, stage: str, arrays: Arrays) -> Arrays: ...


@dataclass(slots=True)
class Task:
    """A sentence to fill in."""

    text: str
    sentence: Sentence
    #: The given predicates, each with its lemma if a corpus has one. None where the network is to find them.
    predicates: Mapping[int, str | None] | None = None
    n_windows: int = 0


class Part(NamedTuple):
    """One window of a task."""

    task: Task
    window: Window
    texts: list[str]
    encoded: list[Encoded]


def blank_copy(document: Document, *, keep_predicates: bool) -> tuple[Document, list[Task]]:
    """The document's own words without their labels, and the tasks that label them."""
    tasks = []
    for sentence in document.sentences:
        words = [Word(w.text, w.start_char, w.end_char, columns=_spelling(w.columns)) for w in sentence.words]
        predicates = {frame.predicate: frame.lemma for frame in sentence.frames} if keep_predicates else None
        tasks.append(Task(document.text, Sentence(words, meta=sentence.meta), predicates))
    return Document(document.text, [task.sentence for task in tasks], document.meta, document.source), tasks


def _spelling(columns: dict[str, str] | None) -> dict[str, str] | None:
    """The columns that say how a word was written, rather than how it was labelled."""
    return columns and {name: cell for name, cell in columns.items() if name in ("penn", "form", "misc")}


class Annotator:
    def __init__(
        self, backend: Backend, subworder: Subworder, vocabulary: Vocabulary, calibration: Sequence[float] = (1.0, 0.0)
    ) -> None:
        self.backend = backend
        self.subworder = subworder
        self.vocabulary = vocabulary
        #: Slope and bias that turn the log-odds of a span's confidence into those of being right.
        self.calibration = calibration
        own_roles = [0, *map(vocabulary.roles.index, vocabulary.own_roles)]
        self._own_tags = 2 * np.array(own_roles) + 1
        self._lemma: Callable[[str, int], str | None] = lru_cache(maxsize=50_000)(
            lambda text, rule: apply_rule(text, vocabulary.lemma_rules[rule])
        )

    def annotate(self, tasks: Sequence[Task]) -> None:
        for batch in self.plan(tasks):
            self.run(batch)
        self.finish(tasks)

    def plan(self, tasks: Iterable[Task]) -> list[list[Part]]:
        """Batches that `run` can take in any order, and from several threads."""
        parts = []
        for task in tasks:
            texts = [word.text for word in task.sentence.words]
            encoded = list(map(self.subworder.encode, texts))
            for window in windows(encoded):
                task.n_windows += 1
                cut = slice(window.start, window.end)
                parts.append(Part(task, window, texts[cut], encoded[cut]))
        groups = batches([part.window.n_subwords for part in parts], _BATCH_SUBWORDS)
        return [[parts[index] for index in group] for group in groups]

    def run(self, parts: Sequence[Part]) -> None:
        arrays = self.subworder.batch([part.encoded for part in parts])
        arrays["lengths"] = np.array([len(part.texts) for part in parts], np.int64)
        arrays |= self.backend.run("words", arrays)
        self._write_words(parts, arrays)
        if found := self._find_predicates(parts, arrays):
            self._write_frames(parts, arrays, found)

    def finish(self, tasks: Iterable[Task]) -> None:
        """What needs the whole sentence, once all its windows have run."""
        vocabulary = self.vocabulary
        link = "parataxis" if "parataxis" in vocabulary.relations else "dep"
        for task in tasks:
            sentence = task.sentence
            sentence.heads_only = vocabulary.heads_only
            if task.n_windows > 1:
                sentence.frames.sort(key=lambda frame: frame.predicate)
                if vocabulary.relations:
                    join_trees(sentence.words, vocabulary.root_relation, link)
            for frame in sentence.frames:
                for argument in frame.arguments:
                    start = argument.start
                    argument.head = start if vocabulary.heads_only else sentence.head_of(start, argument.end)

    def _write_words(self, parts: Sequence[Part], arrays: Arrays) -> None:
        vocabulary, lemma_of = self.vocabulary, self._lemma
        heads = best_trees(arrays["arcs"], arrays["lengths"]) if vocabulary.relations else arrays["upos"] * 0
        relations = np.take_along_axis(arrays["relations"], heads[:, :, None], axis=2)[:, :, 0]
        columns = (heads, relations, arrays["upos"], arrays["supertags"], arrays["lemma_rules"])
        for (task, window, _, _), *rows in zip(parts, *(column.tolist() for column in columns), strict=True):
            words = task.sentence.words[window.own_start : window.own_end]
            if window.own_start:
                rows = [row[window.own_start - window.start :] for row in rows]
            for index, (word, head, relation, upos, supertag, rules) in enumerate(
                zip(words, *rows, strict=False), window.own_start - window.start
            ):
                if vocabulary.word_lemmas:
                    word.lemma = lemma_of(word.text, rules[0]) or self._lemmas(word.text, rules)[0]
                if vocabulary.upos:
                    word.upos = vocabulary.upos[upos]
                if vocabulary.supertags:
                    word.supertag = vocabulary.supertags[supertag]
                if vocabulary.relations and head == index:
                    word.relation = vocabulary.root_relation
                elif vocabulary.relations:
                    word.head, word.relation = head + window.start, vocabulary.relations[relation]

    def _lemmas(self, text: str, rules: Sequence[int]) -> list[str]:
        """What the likeliest rules make of a word, best first."""
        usable = [rule for rule in rules if rule < len(self.vocabulary.lemma_rules)]
        return [lemma for rule in usable if (lemma := self._lemma(text, rule))] or [text.lower()]

    def _find_predicates(self, parts: Sequence[Part], arrays: Arrays) -> list[tuple[int, int, float]]:
        """Row, position and score."""
        found = []
        for row, (part, scores) in enumerate(zip(parts, arrays["is_predicate"].tolist(), strict=True)):
            given, window = part.task.predicates, part.window
            own = range(window.own_start - window.start, window.own_end - window.start)
            if given is None:
                found += [(row, i, scores[i]) for i in own if scores[i] > 0.5]
            else:
                found += [(row, i, 1.0) for i in own if i + window.start in given]
        return found

    def _candidates(self, texts: list[str], position: int, rules: list[int]) -> tuple[str, list[int]]:
        """The likeliest lemma that has senses, and those senses."""
        lemmas = self._lemmas(texts[position], rules)
        for lemma in lemmas:
            if senses := self.vocabulary.candidates(texts, position, lemma):
                return lemma, senses
        return lemmas[0], [UNKNOWN_SENSE]

    def _write_frames(self, parts: Sequence[Part], arrays: Arrays, found: list[tuple[int, int, float]]) -> None:
        vocabulary = self.vocabulary
        rows, positions, scores = (np.array(column) for column in zip(*found, strict=True))
        options = [
            self._candidates(parts[row].texts, position, rules)
            for (row, position, _), rules in zip(found, arrays["lemma_rules"][rows, positions].tolist(), strict=True)
        ]
        candidates = pad([senses for _, senses in options], -1)
        output = self.backend.run("roles", arrays | {"rows": rows, "predicates": positions, "candidates": candidates})

        frames = []
        for (row, position, score), (lemma, senses), choice in zip(
            found, options, output["senses"].tolist(), strict=True
        ):
            task, predicate = parts[row].task, parts[row].window.start + position
            sense = vocabulary.senses[senses[choice]] or (
                vocabulary.default_sense and lemma.lower() + vocabulary.default_sense
            )
            if vocabulary.word_lemmas:
                task.sentence.words[predicate].lemma = lemma
            # The official CoNLL-2005 scorer matches frames by the corpus's own lemma.
            lemma = (task.predicates and task.predicates[predicate]) or lemma
            frames.append(Frame(predicate, [predicate], lemma, sense, round(score, 4)))
            task.sentence.frames.append(frames[-1])

        probabilities = output["tags"]
        constrain(probabilities, arrays["lengths"][rows], positions, self._own_tags)
        if vocabulary.heads_only:
            probabilities[:, :, 2::2] = 0
        spans = spans_of(best_tags(probabilities), probabilities)
        spans = spans._replace(
            confidences=(calibrated(spans.confidences, *self.calibration) * scores[spans.rows]).round(4)
        )
        for index, role_id, start, end, score in zip(*(column.tolist() for column in spans), strict=True):
            frame, (task, window, _, _) = frames[index], parts[found[index][0]]
            start, end = start + window.start, end + window.start
            if role_id == 0:
                frame.words += range(max(start, frame.predicate + 1), end)
                continue
            role, words = vocabulary.roles[role_id], task.sentence.words
            first, last = words[start].start_char, words[end - 1].end_char
            thematic = thematic_role(role, vocabulary.thematic.get(frame.sense or ""))
            frame.arguments.append(
                Argument(role, start, end, None, first, last, task.text[first:last], score, thematic)
            )


def pad(rows: Sequence[Sequence[int] | np.ndarray], value: int, width: int = 0) -> np.ndarray:
    padded = np.full((len(rows), width or max(map(len, rows))), value, np.int64)
    for index, row in enumerate(rows):
        padded[index, : len(row)] = row
    return padded
