"""Running text to sentences of words, with exact offsets."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain, pairwise

import regex

from rolecall.document import Word
from rolecall.limits import CACHED_WORDS
from rolecall.text import english, japanese, spanish

_CHUNK = regex.compile(r"[^\s\u200b\u2060\ufeff\x00-\x1f\x7f]+")
_ANY_WORD = regex.compile(r"\d+(?:[.,:]\d+)+|\w+(?:[-'’]\w+)*|[.!?]+|\X")
_SPLITTERS: dict[str, Callable[[str], list[str]]] = {
    "en": english.split_chunk,
    "es": spanish.split_chunk,
    "ja": japanese.split_chunk,
}
_BREAK = regex.compile(r"(?>\r\n|[\n\r])[^\r\n]*[\r\n]|[\f\u2029]")
_STOP = regex.compile(r"[.!?…。！？]+|[:;=][-']?[()DPp]+")
_BULLETS = frozenset("•◦▪●*-–")
_JAPANESE_BULLETS = _BULLETS | set("・■◆○※")
_CLOSERS = frozenset(['"', "'", "''", "’’", "”", "’", ")", "]", "}", "»", "」"])
_TITLES = frozenset(f"{title}." for title in [*english.TITLES.split(), "e.g", "i.e", "eg", "ie"])
_BEFORE_NUMBER = frozenset(english.BEFORE_NUMBER.split())
#: Words whose capital shows that a sentence starts, since they are not names.
_STARTERS = frozenset(
    "The A An This That These Those There It He She We They You I My Our His Her Their Your If But And So However "
    "In On At For When What Why How Who Where Please Thanks Then Now After As Is Are Do Does Did Let Also "
    "Not No".split()
)
_CUES = {"es": (frozenset(f"{title}." for title in spanish.TITLES.split()), frozenset(spanish.STARTERS.split()))}


@lru_cache(CACHED_WORDS)
def _cached(split: Callable[[str], list[str]], chunk: str) -> list[str]:
    return split(chunk)


def words_of(text: str, language: str) -> list[Word]:
    split = _SPLITTERS.get(language, _ANY_WORD.findall)
    words = []
    for match in _CHUNK.finditer(text):
        start, chunk = match.start(), match[0]
        for piece in _cached(split, chunk) if len(chunk) < 40 else split(chunk):
            words.append(Word(piece, start, start := start + len(piece)))
    return words


def sentences(text: str, language: str) -> Iterator[list[Word]]:
    """A blank line always ends a sentence; a single line break does so only before an item of a list."""
    words = words_of(text, language)
    if language == "ja":
        return chain.from_iterable(map(japanese.sentences, _japanese_paragraphs(text, words)))
    return _spaced_sentences(text, words, language)


def _japanese_paragraphs(text: str, words: list[Word]) -> Iterator[list[Word]]:
    start = 0
    for index, (word, following) in enumerate(pairwise(words), 1):
        gap = text[word.end_char : following.start_char]
        if gap and (_BREAK.search(gap) or ("\n" in gap and following.text in _JAPANESE_BULLETS)):
            yield words[start:index]
            start = index
    if words:
        yield words[start:]


def _spaced_sentences(text: str, words: list[Word], language: str) -> Iterator[list[Word]]:
    sentence: list[Word] = []
    stop: Word | None = None
    for word, following in zip(words, [*words[1:], None], strict=False):
        if word.text == "." and sentence and _joins_period(sentence, word, following):
            sentence[-1] = word = Word(sentence[-1].text + ".", sentence[-1].start_char, word.end_char)
        else:
            sentence.append(word)
        if word.text[-1].isalnum() and len(word.text) > 3:
            stop = None
        elif _STOP.fullmatch(word.text) or word.text[-1] == ".":
            stop = word
        elif word.text not in _CLOSERS:
            stop = None
        if following is None or _ends(text, sentence, stop, following, language):
            yield _with_own_period(sentence)
            sentence, stop = [], None


def _joins_period(sentence: list[Word], period: Word, following: Word | None) -> bool:
    """As in "No. 5"."""
    last = sentence[-1]
    return bool(
        following
        and following.text[0].isdigit()
        and last.end_char == period.start_char
        and last.text.lower() in _BEFORE_NUMBER
    )


def _ends(text: str, sentence: list[Word], stop: Word | None, following: Word, language: str) -> bool:
    gap, next_text = text[sentence[-1].end_char : following.start_char], following.text
    if gap and gap != " ":
        if _BREAK.search(gap):
            return True
        # A dash that hard wrapping put first on a line is no bullet, unless a capital follows or a list is open.
        if "\n" in gap and next_text in _BULLETS and text[following.end_char : following.end_char + 1] == " ":
            after = text[following.end_char + 1 : following.end_char + 2]
            if next_text not in "-–" or after.isupper() or sentence[0].text == next_text or sentence[-1].text == ":":
                return True
    if stop is None or _STOP.fullmatch(next_text) or next_text in ",;:)]}”’»" or (not gap and next_text in _CLOSERS):
        return False
    mark, is_capital = stop.text, next_text[0].isupper() or next_text in "¿¡"
    if mark[0].isalnum() or mark[0] == "_":
        is_initial = len(mark) == 2 and len(next_text) == 1
        titles, starters = _CUES.get(language, (_TITLES, _STARTERS))
        return next_text in starters and mark.lower() not in titles and not is_initial and len(sentence) > 1
    if mark == "." and len(sentence) == 2 and sentence[0].text.isdigit():
        return False
    if mark.startswith(("..", "…")):
        return is_capital and bool(gap)
    if stop is not sentence[-1] and next_text[0].islower():
        return False
    return bool(gap) or is_capital or mark in "。！？"


def _with_own_period(sentence: list[Word]) -> list[Word]:
    """An initial such as the last word of "plan B." gives its period to the sentence."""
    last = sentence[-1]
    if len(last.text) == 2 and last.text[0].isalpha() and last.text[1] == ".":
        cut = last.end_char - 1
        sentence[-1:] = Word(last.text[0], last.start_char, cut), Word(".", cut, last.end_char)
    return sentence
