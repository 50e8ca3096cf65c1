"""Runs a network over sentences of known words, and writes its decisions into them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, Protocol

import numpy as np

from rolecall.document import Argument, Document, Frame, Sentence, Word
from rolecall.errors import ModelError
from rolecall.labeler.folder import Manifest
from rolecall.labeler.spans import Spans, best_tags, constrain, deep_roles_of, given_spans, prune, spans_of
from rolecall.labeler.trees import best_trees, join_trees
from rolecall.labeler.vocabulary import UNKNOWN_SENSE, Vocabulary
from rolecall.labeler.windows import Window, batches, windows
from rolecall.limits import CACHED_WORDS
from rolecall.roles import thematic_role, without_attribute
from rolecall.scoring.calibration import calibrated
from rolecall.text.irregular import IRREGULAR_VERBS
from rolecall.text.lemmas import apply_rule
from rolecall.text.spanish_verbs import infinitives
from rolecall.text.subwords import Encoded, Subworder

Arrays = dict[str, np.ndarray]

#: Each thread's memory grows with this, and twice as many are no faster with AVX2.
_BATCH_SUBWORDS = 384
#: In subwords. More padding than this takes longer than starting another batch.
_MAX_PADDING = 48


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
    #: Each given predicate's argument spans, where the network is only to name them.
    spans: Mapping[int, Sequence[tuple[int, int]]] | None = None
    #: [words, features], for a network that reads whole words.
    features: np.ndarray | None = None
    n_windows: int = 0


class Part(NamedTuple):
    """One window of a task."""

    task: Task
    window: Window
    texts: list[str]
    encoded: list[Encoded]


def blank_copy(document: Document, *, keep_predicates: bool, keep_spans: bool = False) -> tuple[Document, list[Task]]:
    """The document's own words without their labels, and the tasks that label them."""
    tasks = []
    for sentence in document.sentences:
        words = [Word(w.text, w.start_char, w.end_char, columns=_spelling(w.columns)) for w in sentence.words]
        predicates = {frame.predicate: frame.lemma for frame in sentence.frames} if keep_predicates else None
        spans = {f.predicate: [(a.start, a.end) for a in f.arguments] for f in sentence.frames} if keep_spans else None
        tasks.append(Task(document.text, Sentence(words, meta=sentence.meta), predicates, spans))
    return Document(document.text, [task.sentence for task in tasks], document.meta, document.source), tasks


def _spelling(columns: dict[str, str] | None) -> dict[str, str] | None:
    """The columns that say how a word was written, rather than how it was labelled."""
    return columns and {name: cell for name, cell in columns.items() if name in ("penn", "form", "misc")}


class Predicate(NamedTuple):
    """A predicate within a batch, with its frame, its predicted lemma, and the senses that it may have."""

    row: int
    position: int
    frame: Frame
    lemma: str
    candidates: list[int]


class Annotator:
    def __init__(
        self,
        backend: Backend,
        subworder: Subworder,
        vocabulary: Vocabulary,
        manifest: Manifest,
        helpers: Mapping[str, "Annotator"] | None = None,
    ) -> None:
        self.helpers = helpers or {}
        self.backend, self.subworder, self.vocabulary, self.manifest = backend, subworder, vocabulary, manifest
        self.needs_spans = bool(manifest.network.get("given_spans"))
        self._own_tags = 2 * np.array([0, *map(vocabulary.roles.index, vocabulary.own_roles)]) + 1
        self._is_unique = np.isin(vocabulary.roles, vocabulary.unique_roles)
        families = np.array(list(map(without_attribute, vocabulary.deep_roles)))
        self._kinship = (families[:, None] == families).astype(np.float32)
        self._irregular_verbs = IRREGULAR_VERBS.get(manifest.language, {})
        rules = vocabulary.lemma_rules
        self._lemma: Callable[[str, int], str | None] = lru_cache(CACHED_WORDS)(
            lambda text, rule: apply_rule(text, rules[rule]) if rule < len(rules) else None
        )

    def annotate(self, tasks: Sequence[Task]) -> None:
        self.check(tasks)
        for batch in self.plan(tasks):
            self.run(batch)
        self.finish(tasks)

    def check(self, tasks: Iterable[Task]) -> None:
        """Raises ModelError for a task that leaves more to the model than it can do."""
        for task in tasks:
            if task.predicates is None and not self.vocabulary.finds_predicates:
                raise ModelError(
                    "this model does not find predicates; give them with the words, or use --predicates given"
                )
            if self.needs_spans and task.spans is None:
                raise ModelError("this model only names given spans: give it an annotated corpus, with its predicates")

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
        groups = batches([part.window.n_subwords for part in parts], _BATCH_SUBWORDS, _MAX_PADDING)
        return [[parts[index] for index in group] for group in groups]

    def run(self, parts: Sequence[Part]) -> None:
        arrays = self.subworder.batch([part.encoded for part in parts])
        arrays["lengths"] = np.array([len(part.texts) for part in parts], np.int64)
        arrays |= self._run_words(parts, arrays)
        self._write_words(parts, arrays)
        if predicates := list(self._predicates(parts, arrays)):
            arrays["rows"], arrays["predicates"] = np.array(
                [(p.row, p.position) for p in predicates], np.int64
            ).T.copy()
            arrays["candidates"] = pad([predicate.candidates for predicate in predicates], -1)
            arrays |= self._run_roles(parts, predicates, arrays)
            self._write_senses(parts, predicates, arrays)
            self._write_arguments(parts, predicates, arrays)

    def _run_words(self, parts: Sequence[Part], arrays: Arrays) -> Arrays:
        return self.backend.run("words", arrays)

    def _run_roles(self, parts: Sequence[Part], predicates: Sequence[Predicate], arrays: Arrays) -> Arrays:
        return self.backend.run("roles", arrays)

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
        vocabulary = self.vocabulary
        if vocabulary.word_lemmas:
            for word, rules in _by_word(parts, arrays["lemma_rules"]):
                word.lemma = self._lemma(word.text, rules[0]) or self._lemmas(word.text, rules)[0]
        if vocabulary.upos:
            for word, label in _by_word(parts, arrays["upos"]):
                word.upos = vocabulary.upos[label]
        if vocabulary.supertags:
            for word, label in _by_word(parts, arrays["supertags"]):
                word.supertag = vocabulary.supertags[label]
        if vocabulary.relations:
            if self.manifest.argmax:
                heads = arrays["arcs"].argmax(2)
            else:
                heads = best_trees(arrays["arcs"], arrays["lengths"], projective=vocabulary.projective)
            relations = np.take_along_axis(arrays["relations"], heads[:, :, None], axis=2)[:, :, 0]
            relations[heads == np.arange(heads.shape[1])] = -1
            heads += np.array([[part.window.start] for part in parts])
            for word, (head, label) in _by_word(parts, np.stack([heads, relations], 2)):
                word.head, word.relation = (
                    (None, vocabulary.root_relation) if label < 0 else (head, vocabulary.relations[label])
                )

    def _lemmas(self, text: str, rules: Sequence[int]) -> list[str]:
        """What the likeliest rules make of a word, best first."""
        return [lemma for rule in rules if (lemma := self._lemma(text, rule))] or [text.lower()]

    def _predicates(self, parts: Sequence[Part], arrays: Arrays) -> Iterator[Predicate]:
        """Each given or found predicate, with a frame that is added to its sentence."""
        for row, (task, window, texts, _) in enumerate(parts):
            own, given = range(window.own_start - window.start, window.own_end - window.start), task.predicates
            if given is None:
                scores = arrays["is_predicate"][row].tolist()
                found = [(position, scores[position]) for position in own if scores[position] > 0.5]
            else:
                found = [(position, 1.0) for position in own if position + window.start in given]
            for position, score in found:
                index = window.start + position
                rules = arrays["lemma_rules"][row, position].tolist() if self.vocabulary.lemma_rules else []
                lemma, candidates = self._candidates(texts, position, rules, task.sentence.words[index].upos)
                if self.vocabulary.word_lemmas:
                    task.sentence.words[index].lemma = lemma
                # The official CoNLL-2005 scorer matches frames by the corpus's own lemma.
                frame = Frame(index, [index], (given and given[index]) or lemma, None, round(score, 4))
                task.sentence.frames.append(frame)
                yield Predicate(row, position, frame, lemma, candidates)

    def _candidates(self, texts: list[str], position: int, rules: list[int], upos: str | None) -> tuple[str, list[int]]:
        """The likeliest lemma that has senses, and those senses."""
        form, lemmas = texts[position].lower(), self._lemmas(texts[position], rules)
        if upos == "VERB" and form in self._irregular_verbs:
            lemmas = [self._irregular_verbs[form], *lemmas]
        elif seen := self.vocabulary.irregular.get(form):
            lemmas = [lemma for lemma in lemmas if lemma.lower() in seen] + seen
        may_be_spanish_verb = self.manifest.language == "es" and upos != "ADJ"
        for lemma in chain(lemmas, infinitives(form) if may_be_spanish_verb else ()):
            if senses := self.vocabulary.candidates(texts, position, lemma):
                return lemma, senses
        return lemmas[0], [UNKNOWN_SENSE]

    def _write_senses(self, parts: Sequence[Part], predicates: Sequence[Predicate], arrays: Arrays) -> None:
        for (row, _, frame, lemma, candidates), choice in zip(predicates, arrays.get("senses", ()), strict=False):
            upos = parts[row].task.sentence.words[frame.predicate].upos
            frame.sense = self.vocabulary.senses[candidates[choice]] or self.vocabulary.unknown_sense(lemma, upos)

    def _spans(self, parts: Sequence[Part], predicates: Sequence[Predicate], arrays: Arrays) -> Spans:
        probabilities = arrays["tags"]
        if parts[0].task.spans is not None:
            return given_spans(given_places(parts, predicates), probabilities)
        constrain(probabilities, arrays["lengths"][arrays["rows"]], arrays["predicates"], self._own_tags)
        if self.vocabulary.heads_only:
            probabilities[:, :, 2::2] = 0
        spans = spans_of(best_tags(probabilities, argmax=self.manifest.argmax), probabilities)
        spans = spans._replace(confidences=calibrated(spans.confidences, *self.manifest.calibration))
        return spans if self.manifest.argmax else prune(spans, self._is_unique, self.manifest.cutoff)

    def _write_arguments(self, parts: Sequence[Part], predicates: Sequence[Predicate], arrays: Arrays) -> None:
        vocabulary, spans = self.vocabulary, self._spans(parts, predicates, arrays)
        deep = deep_roles_of(spans, arrays["deep_roles"], self._kinship) if vocabulary.deep_roles else spans.roles
        columns = (column.tolist() for column in (*spans, deep))
        for index, role_id, start, end, confidence, deep_id in zip(*columns, strict=True):
            row, frame = predicates[index].row, predicates[index].frame
            task, window, _, _ = parts[row]
            start, end = start + window.start, end + window.start
            if role_id == 0:
                frame.words += range(max(start, frame.predicate + 1), end)
                continue
            label, words = vocabulary.roles[role_id], task.sentence.words
            role, case = (vocabulary.deep_roles[deep_id], label) if vocabulary.deep_roles else (label, None)
            first, last = words[start].start_char, words[end - 1].end_char
            score = round(confidence * (frame.score or 1), 4)
            thematic = thematic_role(role, vocabulary.thematic.get(frame.sense or ""))
            frame.arguments.append(
                Argument(role, start, end, None, first, last, task.text[first:last], score, thematic, None, case)
            )


def given_places(parts: Sequence[Part], predicates: Sequence[Predicate]) -> list[tuple[int, int, int]]:
    """Each given span within its predicate's window: the predicate's number, the start and the end."""
    places = []
    for number, predicate in enumerate(predicates):
        task, window, _, _ = parts[predicate.row]
        for start, end in (task.spans or {})[predicate.frame.predicate]:
            if window.start <= start and end <= window.end:
                places.append((number, start - window.start, end - window.start))
    return places


def _by_word(parts: Sequence[Part], array: np.ndarray) -> Iterator[tuple[Word, Any]]:
    """The words that the parts answer for, each with its entry of an array [B, T, ...]."""
    return chain.from_iterable(
        zip(
            task.sentence.words[window.own_start : window.own_end], row[window.own_start - window.start :], strict=False
        )
        for (task, window, _, _), row in zip(parts, array.tolist(), strict=True)
    )


def pad(rows: Sequence[Sequence[int] | np.ndarray], value: int, width: int = 0) -> np.ndarray:
    padded = np.full((len(rows), width or max(map(len, rows))), value, np.int64)
    for index, row in enumerate(rows):
        padded[index, : len(row)] = row
    return padded
