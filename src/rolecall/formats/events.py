"""A frame as an event: who did what to whom, when and where."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from rolecall.document import Argument, Frame, Sentence, Word
from rolecall.formats.arguments import as_spans
from rolecall.formats.kinds import kind_of
from rolecall.formats.surface import predicate_text
from rolecall.roles import base_role, thematic_role

EVENT_COLUMNS = ("agent", "predicate", "patient", "recipient", "time", "place", "negated", "modal", "sense", "score")

_RELATIVE_PRONOUNS = {"who", "whom", "which", "that", "where", "when"}
_SPANISH_RELATIVE_PRONOUNS = {"que", "quien", "quienes", "cual", "cuales", "donde", "cuando"}
_NEGATIONS = ("ない", "無い", "ぬ", "ず", "まい")
_SPANISH_NEGATIONS = ("no", "nunca", "jamás", "tampoco")
#: "Maybe" has the form of a negation.
_MAYBE = re.compile("かも[し知]れ(?:な|ませ)")
_MAX_ENDING_WORDS = 12


def event_rows(sentence: Sentence, text: str) -> Iterator[dict[str, Any]]:
    if sentence.heads_only and sentence.has_tree:
        sentence = as_spans(sentence, text)
    for frame in sentence.frames:
        if kind_of(sentence, frame.predicate) != "auxiliary":
            cells = _cells(frame, sentence, text)
            cells["predicate"] = predicate_text(sentence, frame)
            cells["negated"] = (
                "true"
                if "negation" in cells or _has_negative_ending(frame, sentence) or _follows_no(frame, sentence)
                else "false"
            )
            yield {column: cells.get(column) for column in EVENT_COLUMNS} | {"sense": frame.sense, "score": frame.score}


def _cells(frame: Frame, sentence: Sentence, text: str) -> dict[str, str]:
    cells: dict[str, str] = {}
    pronouns = {}
    for argument in frame.arguments:
        column = participant(argument)
        noun = _antecedent(argument, sentence)
        if argument.role.startswith("R-") or noun is not None:
            pronouns[column] = noun
        else:
            before = cells[column] + (" " if argument.role.startswith("C-") else "; ") if column in cells else ""
            cells[column] = before + " ".join(argument.text.split())
    for column, noun in pronouns.items():
        if column not in cells and noun is not None:
            cells[column] = _phrase(noun, frame, sentence, text)
    return cells


def _follows_no(frame: Frame, sentence: Sentence) -> bool:
    """AnCora gives `no` no role. It hangs from the verb, or from the complement of a copula."""
    own = sentence.words[frame.predicate]
    heads = (frame.predicate, own.head) if own.relation == "cop" else (frame.predicate,)
    before = sentence.words[max(frame.predicate - _MAX_ENDING_WORDS, 0) : frame.predicate]
    return any(w.head in heads and w.relation == "advmod" and w.text.lower() in _SPANISH_NEGATIONS for w in before)


def _has_negative_ending(frame: Frame, sentence: Sentence) -> bool:
    """Japanese negates by an ending, which is no argument. Two cancel, as in なければならない."""
    end = frame.words[-1] + 1
    endings = list(takewhile(_is_ending, sentence.words[end : end + _MAX_ENDING_WORDS]))
    n_negations = sum(word.lemma in _NEGATIONS for word in endings)
    return (n_negations - len(_MAYBE.findall("".join(word.text for word in endings)))) % 2 == 1


def _is_ending(word: Word) -> bool:
    return word.relation in ("aux", "cop", "mark", "fixed") or word.lemma in _NEGATIONS or word.text in ("は", "も")


def participant(argument: Argument) -> str:
    """Its column, or else its thematic role."""
    role = base_role(argument.role)
    thematic = argument.thematic or thematic_role(role, None)
    if role == "ARGM-MOD":
        return "modal"
    # Whoever fears is the subject of the event, and whoever is frightened its object.
    if role == "ARG0" or role.startswith(("arg0", "経験者")):
        return "agent"
    if role == "ARG1" and thematic not in ("recipient", "place", "time"):
        return "patient"
    return thematic


def _antecedent(argument: Argument, sentence: Sentence) -> int | None:
    """The noun that the argument stands for, if it is the pronoun of a relative clause."""
    words = sentence.words
    index = argument.end - 1
    links: tuple[str, ...]
    if (pronoun := words[index].text.lower()) in _RELATIVE_PRONOUNS:
        links, max_words = ("relcl",), 2
    elif pronoun in _SPANISH_RELATIVE_PRONOUNS:
        # As in "en la que". UD AnCora has no relation for relative clauses alone.
        links, max_words = ("acl", "relcl"), 3
    else:
        return None
    if argument.end - argument.start > max_words:
        return None
    for _ in words:
        if (head := words[index].head) is None:
            break
        if (words[index].relation or "").endswith(links):
            # The "that" of "a man who likes that" comes after its verb.
            return head if head < argument.start < index else None
        index = head
    return None


def _phrase(noun: int, frame: Frame, sentence: Sentence, text: str) -> str:
    bare = Frame(frame.predicate, frame.words, arguments=[sentence.argument(text, "noun", noun, noun + 1)])
    (grown,) = as_spans(Sentence(sentence.words, [bare], heads_only=True), text).frames
    return " ".join(grown.arguments[0].text.split())
