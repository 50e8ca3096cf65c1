"""What counts as one argument. Every scorer and report takes it from here."""

from collections.abc import Iterable

from rolecall.document import Frame, Sentence

#: The start and end of each piece of an argument, in a row; or its head alone.
Extent = tuple[int, ...]


def whole_spans(pieces: Iterable[tuple[str, int, int]]) -> dict[Extent, str]:
    """Extent to role, as `srl-eval.pl` has it: C-X continues the last X, or else is an X itself."""
    arguments: list[tuple[str, list[int]]] = []
    last: dict[str, list[int]] = {}
    for role, start, end in pieces:
        if role.startswith("C-"):
            role = role[2:]
            if role in last:
                last[role] += start, end
                continue
        last[role] = [start, end]
        arguments.append((role, last[role]))
    return {tuple(extent): role for role, extent in arguments if role != "V"}


def arguments_of(frame: Frame, *, heads: bool) -> dict[Extent, str]:
    if heads:
        return {(a.start if a.head is None else a.head,): a.role for a in frame.arguments}
    return whole_spans((argument.role, argument.start, argument.end) for argument in frame.arguments)


def arguments_by_place(sentence: Sentence, *, heads: bool) -> dict[tuple[int, Extent], str]:
    """Predicate and extent to role."""
    return {
        (frame.predicate, extent): role
        for frame in sentence.frames
        for extent, role in arguments_of(frame, heads=heads).items()
    }
