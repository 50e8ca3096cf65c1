"""The Predicate Thesaurus: short made-up examples with gold deep roles and frames."""

import io
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from rolecall.corpora.fetch import Resource
from rolecall.corpora.ja.marks import Mark, MarkedFrame, document_of
from rolecall.corpora.ja.morphemes import lexeme_of, morphemes_of
from rolecall.corpora.lexicon import Lexicon, Roleset
from rolecall.document import Document
from rolecall.errors import needs_extra

RESOURCE = Resource(
    "pth20210305.xlsx",
    "https://raw.githubusercontent.com/Takeuchi-Lab-LM/python_asa/0949e4e9c7be0cdfe5b109e134f3b21fb2a2be89"
    "/asapy/data/pth20210305.xlsx",
    "8e2571ef27f45c2d5dc2389f8b408633d613f83222ac2d0f1d848a74f063fd76",
)
_SIDES = ["train"] * 90 + ["dev"] * 5 + ["test"] * 5
#: The case of an adverb, or of a phrase without a particle, as the Wikipedia corpus names it.
NO_CASE = "修飾"
_CASES = {
    **dict(zip("が を に と で から へ より まで".split(), "ガ ヲ ニ ト デ カラ ヘ ヨリ マデ".split(), strict=True)),
    **{"は": "ガ", "には": "ニ", "とは": "ト", "では": "デ"},
    **{"として": "トシテ", "について": "ニツイテ", "にとって": "ニトッテ", "に対して": "ニタイシテ"},
}
_LONGEST_FIRST = sorted(_CASES, key=len, reverse=True)


class Slot(NamedTuple):
    role: str
    #: The case as the example has it, and then the others that the slot allows.
    cases: tuple[str, ...]
    #: The filler without its particle. Empty where the example leaves the slot out.
    noun: str
    particle: str


class Entry(NamedTuple):
    """One sense of one predicate."""

    lemma: str
    reading: str
    sense: str
    #: In the order of the example.
    slots: list[Slot]
    example: Document
    lexeme: str
    conjugation: str


def read_entries(content: bytes, left_out: Counter[str]) -> list[Entry]:
    with needs_extra("train", "reading the thesaurus"):
        import openpyxl
    rows = openpyxl.load_workbook(io.BytesIO(content), read_only=True).worksheets[0].iter_rows(2, values_only=True)
    entries = []
    for row in rows:
        if isinstance(entry := _entry([str(cell or "").strip() for cell in row]), str):
            left_out[entry] += 1
        else:
            entries.append(entry)
    return entries


def _entry(row: Sequence[str]) -> Entry | str:
    """Or else the reason why the row is left out."""
    lemma, reading, text, sense = row[2], row[3], row[39], "-".join(filter(None, row[40:45]))
    if row[48] == "×":
        return "rows that the makers marked as wrong"
    if not (lemma and sense and text.endswith(lemma)):
        return "rows without a frame, or whose example does not end in the lemma"
    slots = [_slot(*row[column : column + 4]) for column in range(4, 39, 7) if row[column]]
    if any(slot.particle == "が" for slot in slots):
        slots = [slot._replace(cases=("ガ２",)) if slot.particle == "は" else slot for slot in slots]
    before = text.removesuffix(lemma)
    slots.sort(key=lambda slot: before.find(slot.noun + slot.particle))
    fillers = [(slot.noun + slot.particle, slot) for slot in slots if slot.noun]
    marks = [Mark(at := before.find(words), at + len(words), slot.role, slot.cases[0]) for words, slot in fillers]
    if any(before.count(words) != 1 for words, _ in fillers) or any(a.end > b.start for a, b in pairwise(marks)):
        return "rows with a filler that is not in the example once"
    morphemes = morphemes_of(text)
    if not (example := document_of(text, morphemes, [MarkedFrame(len(before), len(text), sense, marks)])):
        return "rows whose fillers or lemma MeCab cuts elsewhere"
    lexeme = lexeme_of(morphemes, example.sentences[0].frames[0].words)
    return Entry(lemma, reading or lemma, sense, slots, example, lexeme, morphemes[-1].conjugation)


def _slot(label: str, _propbank: str, particles: str, filler: str) -> Slot:
    role = re.sub("_x0008_|[？?\x08]", "", label)
    particle = next((found for found in _LONGEST_FIRST if filler.removesuffix(found) not in (filler, "")), "")
    cases = [_CASES[found] for found in [particle, *particles.split("・")] if found in _CASES]
    if role == "時間" or not particles:
        cases = ["時間" if role == "時間" else NO_CASE]
    return Slot(role, tuple(dict.fromkeys(cases)) or (NO_CASE,), filler.removesuffix(particle), particle)


def split_by_reading(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    sides = {id(entry): side_of(key) for key, family in by_reading(entries).items() for entry in family}
    return {side: [entry for entry in entries if sides[id(entry)] == side] for side in dict.fromkeys(_SIDES)}


def side_of(key: str) -> str:
    return _SIDES[zlib.crc32(key.encode()) % len(_SIDES)]


def by_reading(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    """The spellings of a word are one family, and so are words that share a spelling or an example."""
    parents: dict[str, str] = {}

    def top(key: str) -> str:
        while parents.setdefault(key, key) != key:
            key = parents[key]
        return key

    for entry in entries:
        for other in (entry.lemma, entry.example.text):
            first, last = sorted([top(entry.reading), top(other)])
            parents[last] = first
    families = defaultdict(list)
    for entry in entries:
        families[top(entry.reading)].append(entry)
    return families


def lexicon_of(entries: Sequence[Entry]) -> Lexicon:
    """Each frame, with the lemmas that evoke it. Its facts are the frames above it."""
    aliases: dict[str, dict[Any, None]] = defaultdict(dict)
    for entry in entries:
        aliases[entry.sense][entry.example.sentences[0].frames[0].lemma] = None
    return {sense: Roleset(list(lemmas), list(frame_levels(sense))) for sense, lemmas in aliases.items()}


def frame_levels(sense: str) -> Iterator[str]:
    levels = sense.split("-")
    return ("-".join(levels[: depth + 1]) for depth in range(len(levels)))
