"""From predicates and arguments that are marked by character, to a document of words."""

from collections.abc import Sequence
from typing import NamedTuple

from rolecall.corpora.ja.morphemes import Morpheme, predicate_words
from rolecall.document import Document, Frame, Sentence


class Mark(NamedTuple):
    start: int
    end: int
    role: str
    case: str


class MarkedFrame(NamedTuple):
    start: int
    end: int
    sense: str | None
    marks: list[Mark]


def document_of(text: str, morphemes: Sequence[Morpheme], marked: Sequence[MarkedFrame]) -> Document | None:
    """None where a mark cuts a word. The sentence is partial if an unmarked word could be a predicate."""
    starts = {morpheme.start: index for index, morpheme in enumerate(morphemes)}
    ends = {morpheme.end: index + 1 for index, morpheme in enumerate(morphemes)}
    sentence = Sentence([morpheme.word() for morpheme in morphemes])
    unmarked = set(range(len(morphemes)))
    for start, end, sense, marks in sorted(marked):
        if any(place[0] not in starts or place[1] not in ends for place in [(start, end), *marks]):
            return None
        within = range(starts[start], ends[end])
        if not (words := predicate_words(morphemes, within)):
            return None
        unmarked.difference_update(within)
        frame = Frame(words[0], words, morphemes[words[0]].lemma, sense)
        for mark in sorted(marks):
            frame.arguments.append(argument := sentence.argument(text, mark.role, starts[mark.start], ends[mark.end]))
            argument.case = mark.case
        sentence.frames.append(frame)
    sentence.partial = any(morphemes[i].is_a("動詞", "形容詞", "形状詞", "名詞-普通名詞-サ変") for i in unmarked)
    return Document(text, [sentence])
