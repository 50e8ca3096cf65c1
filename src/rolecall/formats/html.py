"""Frames as a picture: a self-contained page, or a fragment for a notebook. It has no script."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape
from itertools import groupby
from pathlib import Path

from rolecall.document import Argument, Document, Frame, Sentence
from rolecall.formats.arguments import as_spans
from rolecall.formats.events import participant
from rolecall.formats.surface import predicate_text, printable
from rolecall.formats.tree_svg import tree_svg

#: Columns of `events` that have a colour of their own. The participants have a solid edge, and the rest a dashed one.
_CORE = ("agent", "patient", "recipient")
_TINTED = (*_CORE, "time", "place", "negation")
_JAPANESE = re.compile("[ぁ-ヿ一-鿿ｦ-ﾟ]")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_PAGE_STYLE = ":root { color-scheme: light dark; } body { max-width: 60em; margin: 0 auto; padding: .5em 1em; }"


@cache
def style() -> str:
    return Path(__file__).with_suffix(".css").read_text("utf-8")


def head(policy: str = "") -> str:
    """The start of a page. `policy` adds to what the browser lets it load, which is otherwise nothing."""
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}{policy}">\n'
        f"<title>rolecall</title>\n<style>\n{_PAGE_STYLE}\n{style()}</style>\n"
    )


def write(documents: Iterable[Document]) -> Iterator[str]:
    yield head() + '<main class="rolecall">\n'
    yield from map(sections, documents)
    yield "</main>\n</html>\n"


def fragment(document: Document) -> str:
    return f'<style>{style()}</style><div class="rolecall">{sections(document)}</div>'


def sections(document: Document) -> str:
    return "".join(_section(sentence, document.text) for sentence in document.sentences)


def _section(sentence: Sentence, text: str) -> str:
    written = text[sentence.words[0].start_char : sentence.words[-1].end_char]
    frames = [_frame(f, sentence, text) for f in (sentence if sentence.heads_only else as_spans(sentence, text)).frames]
    tree = (
        f'<details><summary>Tree</summary><div class="tree">{tree_svg(sentence.words)}</div></details>'
        if sentence.has_tree
        else ""
    )
    # Without the language, a browser may draw kanji in their Chinese shapes.
    language = ' lang="ja"' if _JAPANESE.search(written) else ""
    body = "".join(frames) or '<p class="quiet">No predicate</p>'
    return f'<section{language}><p class="text" dir="auto">{_text(written)}</p>{body}{tree}</section>\n'


def _frame(frame: Frame, sentence: Sentence, text: str) -> str:
    """From the frame's first word to its last, so that a long sentence is not repeated whole for each predicate."""
    words = sentence.words
    parts = [(a.start_char, a.end_char, _argument(a)) for a in frame.arguments]
    own = [index for index in frame.words if not any(a.start <= index < a.end for a in frame.arguments)]
    for _, run in groupby(enumerate(own), lambda pair: pair[1] - pair[0]):
        indices = [index for _, index in run]
        start, end = words[indices[0]].start_char, words[indices[-1]].end_char
        parts.append((start, end, f'<span class="part predicate">{_text(text[start:end])}<small>V</small></span>'))
    parts.sort()
    pieces, reached = [], parts[0][0]
    for start, end, markup in parts:
        if between := text[reached:start].strip():
            pieces.append(f'<span class="gap quiet">{_text(between)}</span>')
        pieces.append(markup)
        reached = end
    name = f"<b>{_text(predicate_text(sentence, frame))}</b> {_notes(frame.sense, frame.score)}"
    return f'<div class="frame"><p class="name">{name}</p><p dir="auto">{" ".join(pieces)}</p></div>'


def _argument(argument: Argument) -> str:
    column = participant(argument)
    classes = " ".join(["part", *["core"] * (column in _CORE), *[column] * (column in _TINTED)])
    thematic = None if argument.thematic == "other" else argument.thematic
    notes = _notes(argument.case, thematic, argument.gloss, argument.score)
    return f'<span class="{classes}">{_text(argument.text)}<small><b>{_text(argument.role)}</b> {notes}</small></span>'


def _notes(*notes: str | float | None) -> str:
    texts = (_text(note) if isinstance(note, str) else f"{note:.2f}" for note in notes if note is not None)
    return f'<span class="quiet">{" · ".join(texts)}</span>'


def _text(text: str) -> str:
    return escape(printable(text))
