"""The words within one of AnCora's tokens: their tags and lemmas, and how they hang together."""

from collections.abc import Sequence

from rolecall.corpora.es.constituents import Node
from rolecall.document import Word

_UPOS = {"a": "ADJ", "c": "CCONJ", "d": "DET", "f": "PUNCT", "i": "INTJ", "n": "NOUN", "p": "PRON", "r": "ADV"}
_UPOS |= {"s": "ADP", "v": "VERB", "w": "NUM", "z": "NUM"}
_BY_TYPE = {"proper": "PROPN", "subordinating": "SCONJ", "numeral": "NUM", "currency": "NOUN", "percentage": "NUM"}
_BY_TYPE |= {"auxiliary": "AUX", "semiauxiliary": "AUX"}
#: The closed classes, for the words of a multiword token, which have no tags of their own.
_CLOSED = {
    **dict.fromkeys("a ante con contra de desde en entre hacia hasta para por sin sobre tras".split(), "ADP"),
    **dict.fromkeys("el l la los las un una su sus".split(), "DET"),
    **dict.fromkeys("y e o ni".split(), "CCONJ"),
    **dict.fromkeys("que si como".split(), "SCONJ"),
    **dict.fromkeys("no más menos ya así sólo bien tan".split(), "ADV"),
    "lo": "PRON",
}
_FUNCTION_WORDS = {"ADP": "case", "DET": "det", "CCONJ": "cc"}
_CLITIC_LEMMAS = {"me": "yo", "nos": "yo", "te": "tú", "os": "tú"}


def link_token(token: Node, words: Sequence[Word]) -> int:
    """Tags the token's words and attaches all but one of them, which it returns."""
    own = range(token.start, token.end)
    first, upos = words[token.start], _BY_TYPE.get(token.get("postype")) or _UPOS.get(token.tag, "X")
    if len(own) == 1:
        first.upos = "NOUN" if token.tag == "w" and first.text.isalpha() else upos
        first.lemma = first.text if token.tag in "wzf" or not token.get("lem") else token.get("lem")
        return token.start
    for index in own:
        word, form = words[index], words[index].text.lower()
        other = "NUM" if form[0].isdigit() else "PROPN" if upos == "PROPN" else "NOUN"
        word.upos = _CLOSED.get(form, other) if form[0].isalnum() else "PUNCT"
        word.lemma = "el" if form in ("l", "la", "los", "las") else word.text if word.upos == "PROPN" else form
    if token.tag == "v":
        return _link_verb(token, words, upos)
    if token.tag in "scrip":
        first.upos = first.upos if first.text.lower() in _CLOSED else upos
        for index in own[1:]:
            # The article of "del" belongs to the noun that follows, which attaches it.
            if not (index == own[-1] and words[index].text.lower() == "l"):
                words[index].head, words[index].relation = token.start, "fixed"
        return token.start
    return _link_phrase(own, words, "flat" if upos == "PROPN" else "compound")


def _link_verb(token: Node, words: Sequence[Word], upos: str) -> int:
    verb = words[token.start]
    verb.upos, verb.lemma = upos, token.get("lem").partition("_")[0] or verb.text
    end = token.start + 1
    while end < token.end and words[end].start_char == words[end - 1].end_char:
        clitic, form = words[end], words[end].text.lower()
        clitic.upos, clitic.lemma, clitic.head = "PRON", _CLITIC_LEMMAS.get(form, "él"), token.start
        clitic.relation = "expl:pv" if form == "se" else "obj"
        end += 1
    if end < token.end:
        rest = words[_link_phrase(range(end, token.end), words, "compound")]
        rest.head, rest.relation = token.start, "compound"
    return token.start


def _link_phrase(own: range, words: Sequence[Word], relation: str) -> int:
    """Content words hang from the first, and function words from the next."""
    content = [index for index in own if words[index].upos not in (*_FUNCTION_WORDS, "PUNCT")] or [own[0]]
    for index in own:
        word = words[index]
        if index not in content:
            word.head = next((other for other in content if other > index), content[0])
            word.relation = _FUNCTION_WORDS.get(word.upos or "", "punct")
        elif index != content[0]:
            word.head, word.relation = content[0], relation
    return content[0]
