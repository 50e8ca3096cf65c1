"""A dependency tree as arcs over its words."""

from collections.abc import Sequence
from html import escape

from rolecall.document import Word
from rolecall.formats.surface import display_width, printable

#: In pixels. Text is not measured, so these allow for a wide font.
_LETTER, _LABEL_LETTER, _MARGIN, _LEVEL = 8, 7, 22, 20


def tree_svg(words: Sequence[Word]) -> str:
    texts = [printable(word.text) for word in words]
    centres, width = [], 0
    for word, text in zip(words, texts, strict=True):
        own = _MARGIN + max(_LETTER * display_width(text), _LABEL_LETTER * len(word.relation or ""), 30)
        centres.append(width + own // 2)
        width += own
    levels = _levels(words)
    base = _LEVEL * (max(levels) + 1)
    lines, labels, captions = [], [], []
    for word, text, x, level in zip(words, texts, centres, levels, strict=True):
        captions.append(f'<text x="{x}" y="{base + 17}">{escape(text)}</text>')
        labels.append(f'<text x="{x}" y="{base + 33}">{escape(word.upos or "")}</text>')
        if word.head is None:
            top, middle = 16, x
            lines.append(f"M{x} {top}")
        else:
            start = centres[word.head] + (6 if x > centres[word.head] else -6)
            top, middle = base - _LEVEL * level + 4, (start + x) // 2
            lines.append(f"M{start} {base}V{top}H{x}")
        lines.append(f"V{base}m-3-5l3 5l3-5")
        labels.append(f'<text x="{middle}" y="{top - 3}">{escape(word.relation or "")}</text>')
    return (
        f'<svg width="{width}" height="{base + 40}" role="img" aria-label="Dependency tree">'
        f'<path d="{"".join(lines)}"/>{"".join(captions)}<g class="label">{"".join(labels)}</g></svg>'
    )


def _levels(words: Sequence[Word]) -> list[int]:
    """Each word's arc is one level over the highest that it spans."""
    levels, over_gaps = [0] * len(words), [0] * len(words)
    arcs = (
        (abs(index - word.head), min(index, word.head), index)
        for index, word in enumerate(words)
        if word.head is not None
    )
    for length, start, index in sorted(arcs):
        levels[index] = 1 + max(over_gaps[start : start + length], default=0)
        over_gaps[start : start + length] = [levels[index]] * length
    return levels
