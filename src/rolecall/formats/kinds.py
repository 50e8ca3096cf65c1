"""Kinds of predicate, and the filters that every output format shares."""

from collections.abc import Collection, Iterable, Iterator

from rolecall.document import Document, Sentence
from rolecall.errors import InputError

KINDS = ("verb", "noun", "adjective", "auxiliary", "other")

_BY_UPOS = {"VERB": "verb", "AUX": "verb", "NOUN": "noun", "PROPN": "noun", "ADJ": "adjective"}
#: By the first letter of a Penn or AnCora tag.
_BY_XPOS = {"V": "verb", "N": "noun", "J": "adjective", "A": "adjective"}
_AUXILIARY_SENSES = {"be.03", "have.01", "do.01", "get.03", "become.03"}


def kind_of(sentence: Sentence, predicate: int) -> str | None:
    """One of KINDS, or None for an untagged word. A copula has arguments of its own, so it is a verb."""
    word = sentence.words[predicate]
    if word.upos:
        kind = _BY_UPOS.get(word.upos, "other")
    elif xpos := (word.columns or {}).get("xpos"):
        kind = _BY_XPOS.get(xpos[0].upper(), "other")
    else:
        return None
    if kind == "verb" and (word.relation or "").partition(":")[0] == "aux":
        return "auxiliary"
    if kind == "verb" and not word.upos:
        senses = (frame.sense for frame in sentence.frames if frame.predicate == predicate)
        return "auxiliary" if next(senses, None) in _AUXILIARY_SENSES else kind
    return kind


def filtered(documents: Iterable[Document], *, min_score: float = 0, kinds: Collection[str] = ()) -> Iterator[Document]:
    """Drop, in place, frames of other kinds, and frames and arguments that score under `min_score`."""
    for document in documents:
        for sentence in document.sentences:
            if kinds:
                found = [kind_of(sentence, frame.predicate) for frame in sentence.frames]
                if None in found:
                    raise InputError("--kinds needs part-of-speech tags, which these words do not have")
                sentence.frames = [frame for frame, kind in zip(sentence.frames, found, strict=True) if kind in kinds]
            if min_score:
                sentence.frames = [f for f in sentence.frames if f.score is None or f.score >= min_score]
                for frame in sentence.frames:
                    frame.arguments = [a for a in frame.arguments if a.score is None or a.score >= min_score]
        yield document
