"""The KNP format, in which the Wikipedia Annotated Corpus comes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_OPENING = re.compile(r"([*+]) (-?\d+)([DPIA])")
_RELATION = re.compile(r'<rel type="([^"]+)"(?: mode="[^"]*")? target="([^"]*)"(?: sid="([^"]+)" id="(\d+)")?')


class Token(NamedTuple):
    """A JUMAN morpheme."""

    text: str
    lemma: str
    pos: str
    subpos: str
    form: str


@dataclass
class Phrase:
    """A basic phrase: one content word, with its prefixes, suffixes and particles."""

    start: int
    #: The index of the phrase that it depends on, or -1; and how: D plainly, P or I as a conjunct, A in apposition.
    head: int
    link: str
    bunsetsu: int
    #: Each relation's name, with the index of its other phrase if that is in this sentence.
    relations: list[tuple[str, int | None]]
    tokens: list[Token] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(token.text for token in self.tokens)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def has(self, *tags: str) -> bool:
        return any(token.pos in tags or token.subpos in tags for token in self.tokens)


def read_knp(content: str) -> Iterator[list[Phrase]]:
    """Each sentence's phrases. What the makers cut out of brackets, and keep as a block of its own, is no sentence."""
    for block in content.split("EOS\n")[:-1]:
        header, *lines = block.rstrip("\n").split("\n")
        if "括弧始:" in header:
            continue
        own_id = header.split()[1].removeprefix("S-ID:")
        phrases: list[Phrase] = []
        bunsetsu = -1
        for line in lines:
            if not (opening := _OPENING.match(line)):
                cells = line.split(" ")
                phrases[-1].tokens.append(Token(cells[0], cells[2], cells[3], cells[5], cells[9]))
            elif opening[1] == "*":
                bunsetsu += 1
            else:
                relations = [
                    (name, int(index) if sentence_id == own_id else None)
                    for name, target, sentence_id, index in _RELATION.findall(line)
                    if target != "なし"
                ]
                phrases.append(
                    Phrase(phrases[-1].end if phrases else 0, int(opening[2]), opening[3], bunsetsu, relations)
                )
        yield phrases
