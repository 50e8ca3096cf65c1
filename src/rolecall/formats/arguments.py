"""Spans to heads and heads to spans, through the tree."""

import dataclasses
from collections.abc import Iterator
from itertools import groupby, pairwise

from rolecall.document import Argument, Frame, Sentence
from rolecall.errors import InputError

#: The dependents of a predicate's own head that belong to the clause, rather than to that word's phrase.
_CLAUSAL = {
    "nsubj",
    "csubj",
    "cop",
    "aux",
    "mark",
    "punct",
    "cc",
    "advcl",
    "parataxis",
    "discourse",
    "vocative",
    "expl",
}
#: Modifiers that are their head word alone: in CoNLL-2009's trees, a modal governs its whole clause.
_ONE_WORD = ("-MOD", "-NEG", "-LVB")


def as_heads(sentence: Sentence, text: str) -> Sentence:
    """The sentence with each argument cut down to its head."""
    if sentence.heads_only:
        return sentence
    frames = []
    for frame in sentence.frames:
        arguments = []
        for argument in frame.arguments:
            head = argument.start if argument.end - argument.start == 1 else argument.head
            if head is None:
                raise _no_tree("heads", sentence, text)
            arguments.append(_moved(argument, sentence, text, argument.role, head, head + 1, head))
        frames.append(dataclasses.replace(frame, arguments=sorted(arguments, key=lambda a: a.start)))
    return dataclasses.replace(sentence, frames=frames, heads_only=True)


def as_spans(sentence: Sentence, text: str) -> Sentence:
    """The sentence with spans that do not overlap within a frame, as BIO tags need."""
    if not sentence.heads_only:
        return dataclasses.replace(sentence, frames=[_apart(frame, sentence, text) for frame in sentence.frames])
    if not sentence.has_tree and any(frame.arguments for frame in sentence.frames):
        raise _no_tree("spans", sentence, text)
    children: list[list[int]] = [[] for _ in sentence.words]
    for index, word in enumerate(sentence.words):
        if word.head is not None:
            children[word.head].append(index)
    frames = [
        _apart(dataclasses.replace(frame, arguments=list(_grown(frame, sentence, text, children))), sentence, text)
        for frame in sentence.frames
    ]
    return dataclasses.replace(sentence, frames=frames, heads_only=False)


def as_brackets(sentence: Sentence, text: str) -> Sentence:
    """As `as_spans`, but a span may stay within another, which a bracket column can show."""
    crossing = (a.start < b.start < a.end < b.end for f in sentence.frames for a in f.arguments for b in f.arguments)
    return as_spans(sentence, text) if sentence.heads_only or any(crossing) else sentence


def _grown(frame: Frame, sentence: Sentence, text: str, children: list[list[int]]) -> Iterator[Argument]:
    """Each head with the unbroken run of its descendants, less the predicate's and other arguments'."""
    words = sentence.words
    stops = {*frame.words, *(argument.start for argument in frame.arguments)}
    above: dict[int, int] = {}
    below = frame.predicate
    while (parent := words[below].head) is not None and parent not in above:
        above[parent], below = below, parent
    for argument in frame.arguments:
        head = argument.start
        inside, pending = ({head}, [] if head in frame.words or argument.role.endswith(_ONE_WORD) else children[head])
        if head in above:
            link = (words[above[head]].relation or "").partition(":")[0]
            # A copula's complement loses the clause; the noun of a relative clause loses the outer preposition.
            outer = _CLAUSAL if link in ("cop", "aux") else _CLAUSAL | {"case"}
            pending = [
                c for c in pending if c != above[head] and (words[c].relation or "").partition(":")[0] not in outer
            ]
        while pending := [child for child in pending if child not in stops and child not in inside]:
            inside.update(pending)
            pending = [grandchild for child in pending for grandchild in children[child]]
        start, end = head, head + 1
        while start - 1 in inside:
            start -= 1
        while end in inside:
            end += 1
        while start < head and words[start].text in ",;:":
            start += 1
        while end - 1 > head and words[end - 1].text in ",;:.!?":
            end -= 1
        yield _moved(argument, sentence, text, argument.role, start, end, head)


def _apart(frame: Frame, sentence: Sentence, text: str) -> Frame:
    """A word in two arguments goes to the one it heads, or else the shorter; a split one gets C- pieces."""
    arguments = sorted(frame.arguments, key=lambda argument: argument.start)
    if all(a.end <= b.start for a, b in pairwise(arguments)):
        return frame
    owners: dict[int, int] = {}
    for number, argument in sorted(enumerate(arguments), key=lambda pair: pair[1].start - pair[1].end):
        owners |= dict.fromkeys(range(argument.start, argument.end), number)
    owners |= {a.head: number for number, a in reversed(list(enumerate(arguments))) if a.head is not None}
    pieces, seen = [], set()
    for owner, run in groupby(range(min(owners), max(owners) + 1), owners.get):
        if owner is not None:
            argument, indices = arguments[owner], list(run)
            role = f"C-{argument.role.removeprefix('C-')}" if owner in seen else argument.role
            head = argument.head if argument.head in indices else None
            pieces.append(_moved(argument, sentence, text, role, indices[0], indices[-1] + 1, head))
            seen.add(owner)
    return dataclasses.replace(frame, arguments=pieces)


def _moved(
    argument: Argument, sentence: Sentence, text: str, role: str, start: int, end: int, head: int | None
) -> Argument:
    moved = sentence.argument(text, role, start, end, head)
    moved.score, moved.thematic = argument.score, argument.thematic
    moved.gloss, moved.case = argument.gloss, argument.case
    return moved


def _no_tree(wanted: str, sentence: Sentence, text: str) -> InputError:
    opening = text[sentence.words[0].start_char : sentence.words[-1].end_char][:40]
    return InputError(
        f"arguments become {wanted} through a tree, and {opening!r} has none; `rolecall convert --parse en` adds one"
    )
