"""Long-unit words, from a chunker that learns where they start from a treebank's `LUWBILabel` marks."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from rolecall.corpora.classifier import Classifier
from rolecall.corpora.ja.morphemes import Morpheme, morphemes_of
from rolecall.document import Document, Frame, Sentence, Word
from rolecall.scoring.counts import Counts

_EDGE = Morpheme("", 0, 0, "", "", "", "")


class Chunker:
    """Its documents have one sentence each."""

    def __init__(self, treebank: Iterable[Document]) -> None:
        examples: list[list[str]] = []
        labels: list[str] = []
        for document in treebank:
            morphemes, starts = morphemes_of(document.text), {start for start, _ in _gold_units(document)}
            examples += _features(morphemes)
            labels += ("B" if morpheme.start in starts else "I" for morpheme in morphemes)
        self._model = Classifier(examples, labels)

    def units(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each, in characters."""
        morphemes = morphemes_of(text)
        is_first = self._model.chances(_features(morphemes))[:, 0] > 0.5
        return _runs([(m.start, m.end) for m in morphemes], is_first.tolist())

    def score(self, treebank: Iterable[Document]) -> Counts:
        return sum((Counts.of(set(_gold_units(d)), set(self.units(d.text))) for d in treebank), Counts())

    def instance(self, document: Document, frame: Frame) -> Document:
        """The sentence in long units, with this one frame. An argument grows to whole units, or goes if it has none."""
        text, units = document.text, self.units(document.text)
        sentence = Sentence([Word(text[start:end], start, end) for start, end in units], partial=True)
        unit_at = {place: index for index, unit in enumerate(units) for place in range(*unit)}
        predicate = unit_at[document.sentences[0].words[frame.predicate].start_char]
        arguments, taken = [], {predicate}
        for argument in frame.arguments:
            own = [i for i in range(unit_at[argument.start_char], unit_at[argument.end_char - 1] + 1) if i not in taken]
            if own:
                arguments.append(sentence.argument(text, argument.role, own[0], own[-1] + 1))
                taken.update(own)
        sentence.frames.append(Frame(predicate, [predicate], frame.lemma, arguments=arguments))
        return Document(text, [sentence])


def _gold_units(document: Document) -> list[tuple[int, int]]:
    words = document.sentences[0].words
    is_first = ["LUWBILabel=I" not in (word.columns or {}).get("misc", "") for word in words]
    return _runs([(word.start_char, word.end_char) for word in words], is_first)


def _runs(places: Sequence[tuple[int, int]], is_first: Sequence[bool]) -> list[tuple[int, int]]:
    firsts = [index for index, opens in enumerate(is_first) if opens or not index]
    return [(places[first][0], places[following - 1][1]) for first, following in pairwise([*firsts, len(places)])]


def _features(morphemes: Sequence[Morpheme]) -> list[list[str]]:
    """For each word, of itself, the two before it and the two after it."""
    padded = [_EDGE, _EDGE, *morphemes, _EDGE, _EDGE]
    rows = []
    for index in range(len(morphemes)):
        near = padded[index : index + 5]
        tags, words = [morpheme.pos for morpheme in near], [morpheme.text for morpheme in near]
        features = [*tags, *words, *map("|".join, [*pairwise(tags), *pairwise(words), tags[:3], tags[1:4]])]
        features += [tags[1] + words[2], words[1] + tags[2], *list(accumulate(words[1:]))[2:], "".join(words[:3])]
        rows.append([f"{number} {feature}" for number, feature in enumerate(features)])
    return rows
