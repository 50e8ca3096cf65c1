"""What MeCab's dictionaries know about a text's words, for deriving labels."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import regex

from rolecall.document import Word
from rolecall.text.japanese import normalized, tagger
from rolecall.text.segment import words_of

LIGHT_VERBS = ("為る", "出来る")
_CATEGORY = regex.compile(r"カテゴリ:(\S+)")
_NAMES = {"人名": "人", "地名": "場所-地名", "組織名": "組織・団体", "数詞": "数量"}


class Morpheme(NamedTuple):
    """A word as the labeler splits it, with UniDic's analysis."""

    text: str
    start: int
    end: int
    #: Its part of speech, from the general to the particular, such as 名詞-普通名詞-サ変可能.
    pos: str
    conjugation: str
    #: Its dictionary form as it is spelt here; and the one spelling that all its variants share.
    lemma: str
    lexeme: str

    def is_a(self, *kinds: str) -> bool:
        return self.pos.startswith(kinds)

    def word(self) -> Word:
        return Word(self.text, self.start, self.end, self.lemma)


def morphemes_of(text: str) -> list[Morpheme]:
    usual, offsets = normalized(text)
    nodes = [(len(node.white_space + node.surface), tuple(node.feature)) for node in tagger()(usual)]
    ends = [offsets[end] for end in accumulate(length for length, _ in nodes)]
    morphemes = []
    for word in words_of(text, "ja"):
        feature = nodes[min(bisect_right(ends, word.start_char), len(nodes) - 1)][1]
        pos, is_known = "-".join(part for part in feature[:4] if part != "*"), len(feature) > 10
        lemma = feature[10] if is_known and feature[4] != "*" else word.text
        lexeme = feature[7] if is_known else word.text
        morphemes.append(Morpheme(word.text, word.start_char, word.end_char, pos, feature[4], lemma, lexeme))
    return morphemes


def predicate_words(morphemes: Sequence[Morpheme], within: range) -> list[int]:
    """The words of a phrase that make its predicate: 自由 化 する, but no prefix, auxiliary or particle."""
    content = [i for i in within if not morphemes[i].is_a("接頭辞", "補助記号", "助詞", "助動詞")]
    if not content:
        return []
    first = content[0]
    while morphemes[first].is_a("名詞") and first + 1 in within and morphemes[first + 1].is_a("名詞"):
        first += 1
    words = [first]
    while words[-1] + 1 in within and _continues(morphemes[words[-1]], morphemes[words[-1] + 1]):
        words.append(words[-1] + 1)
    return words


def _continues(last: Morpheme, following: Morpheme) -> bool:
    if following.is_a("動詞"):
        return not last.is_a("形容詞")
    if following.is_a("形容詞"):
        return last.is_a("名詞")
    return following.is_a("接尾辞") and (not following.is_a("接尾辞-名詞的") or "サ変" in following.pos)


def lexeme_of(morphemes: Sequence[Morpheme], words: Sequence[int]) -> str:
    """A predicate's name in look-ups: 逮捕 for 逮捕する and 逮捕できる alike."""
    first, *rest = (morphemes[index].lexeme for index in words)
    return first + "".join(lexeme for lexeme in rest if lexeme not in LIGHT_VERBS)


@cache
def noun_class(phrase: str) -> tuple[str, tuple[str, ...]]:
    """The head noun of a phrase, and JUMAN's categories for it, such as 人 or 場所-施設. A clause has 節."""
    nodes = [(node.surface, tuple(node.feature)) for node in tagger("juman")(phrase)]
    for surface, feature in reversed(nodes):
        if feature[0] in ("動詞", "形容詞", "判定詞", "助動詞", "副詞") or feature[1] in (
            "動詞性接尾辞",
            "形容詞性述語接尾辞",
        ):
            return surface, ("節",)
        if surface in ("さん", "君", "氏", "ちゃん"):
            return surface, ("人",)
        if found := _CATEGORY.search(feature[-1]):
            return surface, tuple(found[1].split(";"))
        if feature[0] in ("名詞", "指示詞"):
            return surface, (_NAMES.get(feature[1], feature[1]),)
    return "", ()


def is_actor(phrase: str) -> bool:
    """Whether its noun is a person, an organisation or an animal."""
    return not {"人", "組織・団体", "動物"}.isdisjoint(noun_class(phrase)[1])
