"""Everything that is counted when a system's sentences are compared with gold ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from rolecall.document import Sentence
from rolecall.formats.kinds import kind_of
from rolecall.scoring.arguments import arguments_by_place
from rolecall.scoring.counts import Counts, percent
from rolecall.scoring.official import sense_label

#: In the confusion table, the role of an argument that one side does not have.
NO_ROLE = "-"
LENGTHS = ("1-10", "11-20", "21-30", "31-40", "41+")


@dataclass
class Tally:
    """Arguments are matched by span, as in CoNLL-2005, or by head where either side has only heads."""

    heads: bool = False
    #: Per sentence, for the bootstrap.
    sentences: list[Counts] = field(default_factory=list)
    #: Gold role and system role of each argument place.
    confusions: Counter[tuple[str, str]] = field(default_factory=Counter)
    by_kind: defaultdict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))
    by_length: defaultdict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))
    predicates: Counts = field(default_factory=Counts)
    #: Predicates with their senses, as CoNLL-2009 compares them.
    senses: Counts = field(default_factory=Counts)
    #: Spans with their surface cases.
    cases: Counts = field(default_factory=Counts)
    #: For each accuracy, how many were right and how many were asked.
    right: Counter[str] = field(default_factory=Counter)
    asked: Counter[str] = field(default_factory=Counter)
    #: The score of each system argument, and whether it was right: in its case if it has one, or else its role.
    scored: list[tuple[float, bool]] = field(default_factory=list)

    @classmethod
    def of(cls, pairs: Iterable[tuple[Sentence, Sentence]], *, heads: bool = False) -> "Tally":
        pairs = list(pairs)
        tally = cls(heads or any(side.heads_only for pair in pairs for side in pair))
        for gold, system in pairs:
            tally.add(gold, system)
        return tally

    @property
    def arguments(self) -> Counts:
        return sum(self.by_length.values(), Counts())

    def accuracy(self, name: str) -> float | None:
        """`senses`, `uas`, `las`, `upos`, `supertags` or `lemmas`; None where either side lacks that layer."""
        return percent(self.right[name], self.asked[name]) if self.asked[name] else None

    def headlines(self) -> dict[str, float]:
        figures = {"f1": self.arguments.f1, "cases": self.cases.f1 if self.cases.correct else None}
        figures |= {name: self.accuracy(name) for name in ("senses", "uas", "las")}
        if not (self.predicates.predicted or self.asked["uas"]) and (self.asked["upos"] or self.asked["supertags"]):
            figures = {name: self.accuracy(name) for name in ("upos", "supertags")}
        return {name: round(figure, 2) for name, figure in figures.items() if figure is not None}

    def __str__(self) -> str:
        figures = self.headlines()
        if "uas" in figures and not self.predicates.gold:
            del figures["f1"]  # of a treebank, where 0 would look like a failure
        return ", ".join(f"{name if len(name) > 4 else name.upper()} {x:.2f}" for name, x in figures.items())

    def add(self, gold: Sentence, system: Sentence) -> None:
        self._add_words(gold, system)
        gold_frames = {frame.predicate: frame for frame in gold.frames}
        if gold.partial:
            system = Sentence(system.words, [frame for frame in system.frames if frame.predicate in gold_frames])
        self.predicates += Counts.of(gold_frames.keys(), {frame.predicate for frame in system.frames})
        senses = [(gold_frames[f.predicate].sense, f.sense) for f in system.frames if f.predicate in gold_frames]
        self._add_accuracy("senses", senses)
        n_right = sum(sense_label(wanted or "") == sense_label(given or "") for wanted, given in senses)
        self.senses += Counts(n_right, len(system.frames), len(gold.frames))
        self._add_arguments(gold, system)

    def _add_accuracy(self, name: str, pairs: Iterable[tuple[object, object]]) -> None:
        matches = [gold == system for gold, system in pairs if gold is not None and system is not None]
        self.right[name] += sum(matches)
        self.asked[name] += len(matches)

    def _add_words(self, gold: Sentence, system: Sentence) -> None:
        pairs = list(zip(gold.words, system.words, strict=True))
        self._add_accuracy("upos", [(a.upos, b.upos) for a, b in pairs])
        self._add_accuracy("supertags", [(a.supertag, b.supertag) for a, b in pairs])
        self._add_accuracy("lemmas", [(a.lemma, b.lemma) for a, b in pairs])
        if gold.has_tree and system.has_tree:
            attached = [(a.relation or "", b.relation or "") for a, b in pairs if a.head == b.head]
            self.right["uas"] += len(attached)
            # Universal relations, as in the CoNLL 2018 shared task: nmod:poss counts as nmod.
            self.right["las"] += sum(a == b or a.partition(":")[0] == b.partition(":")[0] for a, b in attached)
            self.asked["uas"] += len(pairs)
            self.asked["las"] += len(pairs)

    def _add_arguments(self, gold: Sentence, system: Sentence) -> None:
        wanted, given = (arguments_by_place(side, heads=self.heads) for side in (gold, system))
        by_predicate: defaultdict[int, list[int]] = defaultdict(lambda: [0, 0, 0])
        right: set[tuple[int, int]] = set()
        for place in wanted.keys() | given.keys():
            roles = wanted.get(place, NO_ROLE), given.get(place, NO_ROLE)
            self.confusions[roles] += 1
            counts = by_predicate[place[0]]
            counts[1] += place in given
            counts[2] += place in wanted
            if roles[0] == roles[1]:
                counts[0] += 1
                right.update((place[0], start) for start in place[1][::2])
        for predicate, counts in by_predicate.items():
            # Gold tags where there are some, so that two systems' tables have the same rows.
            side = gold if kind_of(gold, predicate) else system
            self.by_kind[kind_of(side, predicate) or "unknown"] += Counts(*counts)
        total = Counts(sum(counts[0] for counts in by_predicate.values()), len(given), len(wanted))
        self.sentences.append(total)
        self.by_length[LENGTHS[min((len(gold.words) - 1) // 10, len(LENGTHS) - 1)]] += total
        wanted_cases, given_cases = _cases(gold), _cases(system)
        self.cases += Counts.of(wanted_cases, given_cases)
        if wanted_cases and given_cases and not self.heads:
            right = {(predicate, start) for predicate, start, _, _ in wanted_cases & given_cases}
        self.scored += [
            (a.score, (frame.predicate, a.head if self.heads and a.head is not None else a.start) in right)
            for frame in system.frames
            for a in frame.arguments
            if a.score is not None
        ]


def _cases(sentence: Sentence) -> set[tuple[int, int, int, str]]:
    return {(frame.predicate, a.start, a.end, a.case) for frame in sentence.frames for a in frame.arguments if a.case}
