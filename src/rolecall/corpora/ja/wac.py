"""The Wikipedia Annotated Corpus: gold surface cases, with derived spans and deep roles."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rolecall.corpora.fetch import Resource
from rolecall.corpora.ja.deep_roles import CASES, RoleDeriver, Use, Voice
from rolecall.corpora.ja.knp import Phrase, read_knp
from rolecall.corpora.ja.morphemes import LIGHT_VERBS, Morpheme, lexeme_of, morphemes_of, predicate_words
from rolecall.corpora.ja.phrase_spans import PhraseTree
from rolecall.document import Document, Frame, Sentence
from rolecall.scoring.phrases import CORE_CASES

RESOURCE = Resource(
    "WikipediaAnnotatedCorpus",
    "https://github.com/ku-nlp/WikipediaAnnotatedCorpus/archive/7d87af5ebb4ddb5aca5b6b99f00d66cfa239c570.tar.gz",
    "695dfc91c4dbf5303339f4df6282e4c9b59fbac89aaeeec79b7b5777cc388dd6",
    r"knp/\w+/\w+\.knp|id/(?:train|dev|test)\.id",
)


def read_articles(files: Mapping[str, bytes], split: str) -> Iterator[list[list[Phrase]]]:
    for name in files[f"id/{split}.id"].decode().split():
        yield list(read_knp(files[f"knp/{name[:8]}/{name}.knp"].decode().replace("\r\n", "\n")))


def labelled(phrases: Sequence[Phrase], deriver: RoleDeriver | None, left_out: Counter[str]) -> Document:
    """One sentence in MeCab's words. Without a deriver, an argument's role is its case."""
    return _Converter(phrases, deriver, left_out).document()


def predicate_kind(phrase: Phrase) -> str | None:
    """None for what is no predicate here: a phrase without cases, and a noun with a copula."""
    if not any(name in CASES or name == "外の関係" for name, _ in phrase.relations):
        return None
    if phrase.has("動詞"):
        return "verb"
    if phrase.has("形容詞", "形容詞性名詞接尾辞"):
        return "adjective"
    return "noun" if phrase.has("サ変名詞") and not phrase.has("判定詞") and phrase.head >= 0 else None


def _voice(phrase: Phrase) -> Voice:
    suffixes = {token.lemma for token in phrase.tokens if token.pos == "接尾辞"}
    is_passive, is_causative = not suffixes.isdisjoint(["れる", "られる"]), not suffixes.isdisjoint(["せる", "させる"])
    # The subject of "be made to do" is the one who does it.
    return "active" if is_passive == is_causative else "passive" if is_passive else "causative"


class _Converter:
    def __init__(self, phrases: Sequence[Phrase], deriver: RoleDeriver | None, left_out: Counter[str]) -> None:
        self.phrases, self.deriver, self.left_out = phrases, deriver, left_out
        self.tree = PhraseTree(phrases)
        self.text = "".join(phrase.text for phrase in phrases)
        self.morphemes = morphemes_of(self.text)
        self._starts = [morpheme.start for morpheme in self.morphemes]
        self.sentence = Sentence([morpheme.word() for morpheme in self.morphemes])

    def document(self) -> Document:
        for index, phrase in enumerate(self.phrases):
            if not predicate_kind(phrase):
                continue
            if words := predicate_words(self.morphemes, self._words(phrase.start, phrase.end)):
                self.sentence.frames.append(self._frame(index, words))
            else:
                self.left_out["predicates that MeCab makes no word of"] += 1
        self.sentence.meta = self._meta()
        return Document(self.text, [self.sentence])

    def _words(self, start: int, end: int) -> range:
        """Those that start within the characters."""
        return range(bisect_left(self._starts, start), bisect_left(self._starts, end))

    def _arguments(self, predicate: int) -> dict[int, str]:
        """Phrase to case. Of two cases on one phrase, ガ, ヲ and ニ come first."""
        relations = sorted(self.phrases[predicate].relations, key=lambda relation: relation[0] in CORE_CASES)
        found = {target: name for name, target in relations if name in CASES and target is not None}
        return {target: found[target] for target in sorted(found) if target != predicate and target < len(self.phrases)}

    def _frame(self, predicate: int, words: list[int]) -> Frame:
        phrase, morphemes = self.phrases[predicate], self.morphemes
        cases = {name for name, _ in phrase.relations}
        # In 製造・販売される, the first noun has the voice of the second.
        is_conjunct = predicate_kind(phrase) == "noun" and phrase.link == "P" and "ヲ" not in cases
        voice = _voice(self.phrases[phrase.head] if is_conjunct else phrase)
        use = Use(lexeme_of(morphemes, words), predicate_kind(phrase) == "adjective", voice, cases)
        frame = Frame(words[0], words, morphemes[words[0]].lemma, self.deriver.sense(use) if self.deriver else None)
        free = 0
        for target, case in self._arguments(predicate).items():
            span = self._words(*self.tree.span(target, predicate))
            start = max(span.start, free, words[-1] + 1 if target > predicate else 0)
            end = min(span.stop, words[0]) if target < predicate else span.stop
            while span.start < start < end and _is_between(morphemes[start]):
                start += 1
            if start >= end:
                self.left_out["arguments that MeCab makes no word of"] += 1
                continue
            noun = self.phrases[target]
            role = self.deriver.role(use, case, noun.text) if self.deriver else case
            head = self._head(noun)
            argument = self.sentence.argument(
                self.text, role, start, end, head if head in range(start, end) else end - 1
            )
            argument.case, free = case, end
            frame.arguments.append(argument)
        return frame

    def _head(self, phrase: Phrase) -> int | None:
        """The phrase's head in UD: its predicate, or the last word of its noun. None where that is unclear."""
        within = self._words(phrase.start, phrase.end)
        if phrase.has("動詞", "形容詞", "形容詞性名詞接尾辞"):
            words = predicate_words(self.morphemes, within)
            return words[0] if words and all(self.morphemes[i].lexeme in LIGHT_VERBS for i in words[1:]) else None
        content = [
            i for i in within if self.morphemes[i].is_a("名詞", "代名詞", "接尾辞-名詞的", "副詞", "連体詞", "接続詞")
        ]
        return content[-1] if content else None

    def _meta(self) -> dict[str, Any]:
        """The gold cases by phrase, which scoring on raw text needs, and the arcs that also teach the parser."""
        arcs = ([self._head(self.phrases[index]) for index in pair] for pair in self.tree.arcs())
        predicates = [
            {
                "phrase": index,
                "kind": kind,
                "cases": [[i, name] for name, i in phrase.relations if i not in (None, index) and name in CASES],
            }
            for index, phrase in enumerate(self.phrases)
            if (kind := predicate_kind(phrase))
        ]
        return {
            "phrases": [phrase.start for phrase in self.phrases],
            "predicates": predicates,
            "arcs": [arc for arc in arcs if None not in arc],
        }


def _is_between(morpheme: Morpheme) -> bool:
    return morpheme.is_a("接続詞", "補助記号", "助詞", "助動詞") and not morpheme.is_a("補助記号-括弧開")
