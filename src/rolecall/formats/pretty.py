"""Frames for people to read: each sentence, then a small table per predicate."""

import textwrap
from collections.abc import Iterable, Iterator

from rolecall.document import Argument, Document, Frame, Sentence
from rolecall.formats.surface import display_width, predicate_text, printable
from rolecall.roles import base_role, without_attribute

_BOLD, _DIM, _PREDICATE = "1", "2", "1;35"
_COLOURS = {"ARG0": "32", "ARG1": "34", "ARG2": "33", "ARG3": "33", "ARG4": "33", "ARGM-NEG": "31"}
_COLOURS |= {"動作主": "32", "経験者": "32", "対象": "34", "着点": "33", "起点": "33"}
_COLOURS |= {"arg0": "32", "arg1": "34", "arg2": "33", "arg3": "33", "arg4": "33"}
_MODIFIER = "36"
_ALIGNED_WIDTH = 44


def write(documents: Iterable[Document], *, colour: bool = False, width: int = 100) -> Iterator[str]:
    painter = _Painter(colour, width)
    gap = ""
    for document in documents:
        for sentence in document.sentences:
            yield gap + "\n".join(painter.lines(sentence, document.text)) + "\n"
            gap = "\n"


class _Painter:
    def __init__(self, colour: bool, width: int) -> None:
        self.colour, self.width = colour, width

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour and text else text

    def lines(self, sentence: Sentence, text: str) -> Iterator[str]:
        written = text[sentence.words[0].start_char : sentence.words[-1].end_char]
        yield from (self.paint(line, _BOLD) for line in _wrap(written, self.width))
        if not sentence.frames:
            yield self.paint("  (no predicate)", _DIM)
        arguments = [argument for frame in sentence.frames for argument in frame.arguments]
        role_width = max((display_width(_role(argument)) for argument in arguments), default=0)
        name_width = max((len(_name(argument)) for argument in arguments), default=0)
        for frame in sentence.frames:
            yield from self._frame(frame, sentence, role_width, name_width)

    def _frame(self, frame: Frame, sentence: Sentence, role_width: int, name_width: int) -> Iterator[str]:
        predicate = printable(predicate_text(sentence, frame))
        yield f"  {self.paint(predicate, _PREDICATE)}  {self.paint(printable(frame.sense or ''), _DIM)}".rstrip()
        indent = role_width + name_width + 9
        aligned = max((len(a.text) for a in frame.arguments if len(a.text) <= _ALIGNED_WIDTH), default=0)
        for argument in frame.arguments:
            is_last = argument is frame.arguments[-1]
            style = _COLOURS.get(role := without_attribute(base_role(argument.role))) or _COLOURS.get(
                role[:4], _MODIFIER
            )
            label = self.paint(f"{_padded(_role(argument), role_width)}  {_name(argument):{name_width}}", style)
            *lines, last = _wrap(argument.text, max(self.width - indent, 20))
            room = self.width - indent - max(aligned, len(last)) - 2
            if argument.gloss and room >= 12:
                gloss = printable(argument.gloss)
                last = f"{last:{aligned}}  " + self.paint(
                    gloss if len(gloss) <= room else gloss[: room - 1] + "…", _DIM
                )
            first, *rest = *lines, last
            yield f"  {self.paint('└─' if is_last else '├─', _DIM)} {label}  {first}"
            yield from (f"  {self.paint(' ' if is_last else '│', _DIM)}{' ' * (indent - 3)}{line}" for line in rest)


def _role(argument: Argument) -> str:
    return printable(
        f"{argument.role} {argument.case}" if argument.case not in (None, argument.role) else argument.role
    )


def _name(argument: Argument) -> str:
    """Its thematic role, or else a word for the commonest modifiers that have none."""
    if argument.thematic in (None, "other"):
        names = {
            "ARGM-MOD": "modal",
            "ARGM-DIR": "direction",
            "ARGM-ADV": "adverbial",
            "ARGM-DIS": "discourse",
            "ARGM-ADJ": "modifier",
            "ARGM-COM": "companion",
            "ARGM-LVB": "light verb",
            "ARGM-PRR": "event",
        }
        return names.get(base_role(argument.role), "")
    return printable(argument.thematic or "")


def _padded(text: str, width: int) -> str:
    return text + " " * (width - display_width(text))


def _wrap(text: str, width: int) -> list[str]:
    text = printable(text)
    if (needed := display_width(text)) <= width:
        return [text]
    if needed > 1.25 * len(text):
        # Japanese may break anywhere.
        return [text[start : start + width // 2] for start in range(0, len(text), width // 2)]
    return textwrap.wrap(text, width, break_on_hyphens=False, break_long_words=False)
