"""AnCora's XML as a tree over the words of ordinary text: no underscores, no empty subjects."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from rolecall.document import Document, Sentence, Word
from rolecall.text.spanish import split_token, split_tokens

_OPENING, _CLOSING = set("¿¡([«"), set(",.;:!?)]»%")


@dataclass(eq=False)
class Node:
    """A constituent or a token, over the words `start:end`."""

    tag: str
    attributes: dict[str, str]
    start: int
    end: int = 0
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

    @property
    def is_token(self) -> bool:
        return "wd" in self.attributes

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


def read_sentence(element: Element) -> tuple[Document, Node] | None:
    """None for a sentence without words. The corpus has no spacing, so the text has the usual one."""
    pieces: list[tuple[str, bool]] = []
    if not (root := _node(element, pieces)):
        return None
    text, words, is_glued, open_marks = "", [], True, set[str]()
    for piece, is_bound in pieces:
        opens = piece in _OPENING
        closes = piece[0] in _CLOSING and not piece[-1].isalnum()
        if piece in ('"', "'", "-"):
            open_marks ^= {piece}
            opens, closes = piece in open_marks, piece not in open_marks
        text += "" if is_glued or is_bound or closes else " "
        words.append(Word(piece, len(text), len(text) + len(piece)))
        text, is_glued = text + piece, opens
    return Document(text, [Sentence(words)]), root


def _node(element: Element, pieces: list[tuple[str, bool]]) -> Node | None:
    node = Node(element.tag, element.attrib, len(pieces))
    if node.is_token:
        for place, chunk in enumerate(node.get("wd").replace("_", " ").split()):
            is_verb = None if element.tag == "v" and not place else False
            found = [piece for token in split_tokens(chunk) for piece in split_token(token, is_verb=is_verb)]
            pieces += ((piece, bool(index)) for index, piece in enumerate(found))
    else:
        node.children = list(filter(None, (_node(child, pieces) for child in element)))
    for child in node.children:
        child.parent = node
    node.end = len(pieces)
    return node if node.end > node.start else None
