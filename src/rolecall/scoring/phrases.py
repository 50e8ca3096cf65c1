"""Japanese cases on raw text, matched by head phrase, so that a system's words and spans need not be the corpus's."""

from bisect import bisect_right
from collections.abc import Iterable

from rolecall.document import Document
from rolecall.formats.kinds import kind_of
from rolecall.scoring.counts import Counts

CORE_CASES = ("ガ", "ヲ", "ニ")


def has_phrases(document: Document) -> bool:
    """Whether it is a sentence with its gold phrases and cases, as `rolecall data wac` writes them."""
    return len(document.sentences) == 1 and "phrases" in (document.sentences[0].meta or {})


def score_phrases(pairs: Iterable[tuple[Document, Document]]) -> Counts:
    """The ガ, ヲ and ニ arguments of verbs. Each system document is labelled from its gold one's text."""
    return sum((_counts(gold, system) for gold, system in pairs), Counts())


def _counts(gold: Document, system: Document) -> Counts:
    meta = gold.sentences[0].meta or {}
    kinds = {predicate["phrase"]: predicate["kind"] for predicate in meta["predicates"]}
    wanted = {
        (predicate["phrase"], phrase, case)
        for predicate in meta["predicates"]
        for phrase, case in predicate["cases"]
        if predicate["kind"] == "verb" and case in CORE_CASES
    }
    given = set()
    for sentence in system.sentences:
        phrases = [bisect_right(meta["phrases"], word.start_char) - 1 for word in sentence.words]
        for frame in sentence.frames:
            # A phrase that is no predicate in gold counts against the system if the system takes it for a verb.
            if kinds.get(own := phrases[frame.predicate], kind_of(sentence, frame.predicate)) == "verb":
                arguments = (argument for argument in frame.arguments if argument.case in CORE_CASES)
                given |= {(own, phrases[a.start if a.head is None else a.head], a.case) for a in arguments}
    return Counts.of(wanted, given)
