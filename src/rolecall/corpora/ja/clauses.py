"""Clauses made of the thesaurus's examples, and how they are written out with their labels."""

import random
from dataclasses import dataclass
from typing import NamedTuple

from rolecall.corpora.ja.marks import Mark, MarkedFrame, document_of
from rolecall.corpora.ja.morphemes import lexeme_of, morphemes_of
from rolecall.corpora.ja.thesaurus import Entry
from rolecall.document import Document


class Part(NamedTuple):
    """A phrase of a clause. One without a role is no argument."""

    noun: str
    particle: str = ""
    role: str = ""
    case: str = ""
    #: A clause that comes first within the phrase: a relative clause, a quotation, or one that is joined on.
    inner: "Clause | None" = None
    #: The noun that と or や joins to this one.
    conjunct: str = ""


@dataclass
class Clause:
    entry: Entry
    forms: dict[str, str]
    parts: list[Part]
    #: With "{past}" and the like for the predicate's forms.
    ending: str = "{plain}"
    #: Its arguments that stand outside it: the noun that it modifies, and the subject of the clause around it.
    gap: Part | None = None
    shared: Part | None = None


class Writer:
    """Writes one sentence."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._text = ""
        self._frames: list[MarkedFrame] = []
        self._lexemes: list[str] = []

    def document(self, clause: Clause, closing: str) -> Document | None:
        """None if MeCab reads a word otherwise than it was meant."""
        self._clause(clause, [])
        text = self._text + closing
        morphemes = morphemes_of(text)
        document = document_of(text, morphemes, self._frames)
        frames = document.sentences[0].frames if document else []
        return document if [lexeme_of(morphemes, frame.words) for frame in frames] == self._lexemes else None

    def _add(self, text: str) -> tuple[int, int]:
        self._text += text
        return len(self._text) - len(text), len(self._text)

    def _clause(self, clause: Clause, outer: list[Mark]) -> list[Mark]:
        shared = clause.shared
        marks = [m._replace(role=shared.role) for m in outer if m.case == "ガ"] if shared else []
        for part in clause.parts:
            start = len(self._text)
            if part.conjunct:
                marks.append(Mark(*self._add(part.conjunct + self._rng.choice("ととや")), part.role, part.case))
                start = len(self._text)
            inner = self._clause(part.inner, marks) if part.inner else []
            noun = self._add(part.noun)
            if part.inner and (gap := part.inner.gap):
                inner.append(Mark(*noun, gap.role, gap.case))
            end = self._add(part.particle)[1]
            if part.role:
                marks.append(Mark(start, end, part.role, part.case))
            is_paused = part.particle.endswith("は") or part.case == "時間"
            if part.noun and self._rng.random() < (0.3 if is_paused else 0.02):
                self._add("、")
        predicate = clause.ending.format(**clause.forms)
        self._frames.append(MarkedFrame(*self._add(predicate), clause.entry.sense, marks))
        self._lexemes.append(clause.entry.lexeme)
        return marks
