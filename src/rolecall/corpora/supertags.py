"""Supertags read off a dependency tree (Kasai et al. 2019)."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from rolecall.document import Document, Word

SupertagModel = Literal["0", "1", "2", "tag"]

#: English CoNLL-2009's are the authors'. Spanish CoNLL-2009's, which they do not give, and UD's are our choice.
OBLIGATORY = frozenset("SBJ OBJ PRD VC  suj cd ci atr creg cpred  nsubj csubj obj iobj ccomp xcomp".split())


def supertags(words: Sequence[Word], model: SupertagModel = "1") -> list[str]:
    """The "was" of "it was Monday" is ROOT in Model 0, ROOT+L_R in Model 1, and ROOT+SBJ/L_PRD/R in 2 and TAG."""
    children: list[list[int]] = [[] for _ in words]
    for index, word in enumerate(words):
        if word.head is not None:
            children[word.head].append(index)
    tags = []
    for index, word in enumerate(words):
        own = "ROOT" if word.head is None else f"{word.relation}/{'L' if word.head < index else 'R'}"
        if model == "tag" and _is_obligatory(word):
            own = ""
        dependents = [] if model == "0" else _dependents(words, index, children[index], model)
        tags.append("+".join(filter(None, [own, "_".join(dependents)])) or "-")
    return tags


def with_supertags(documents: Iterable[Document], model: SupertagModel) -> Iterator[Document]:
    """In place, for the sentences that have a tree."""
    for document in documents:
        for sentence in document.sentences:
            for word, tag in zip(
                sentence.words, supertags(sentence.words, model) if sentence.has_tree else (), strict=False
            ):
                word.supertag = tag
        yield document


def _dependents(words: Sequence[Word], index: int, children: Sequence[int], model: SupertagModel) -> list[str]:
    parts = []
    are_named = model != "1" and _is_verb(words[index])
    for side in "LR":
        own = [words[child] for child in children if (child < index) == (side == "L")]
        named = [f"{word.relation}/{side}" for word in own if are_named and _is_obligatory(word)]
        parts += named or [side] * (bool(own) and model != "tag")
    return parts


def _is_obligatory(word: Word) -> bool:
    return word.head is not None and (word.relation or "").partition(":")[0] in OBLIGATORY


def _is_verb(word: Word) -> bool:
    """By a UD, Penn or AnCora tag. With a recipe's `data.xpos`, `upos` too holds the treebank's own."""
    tag = word.upos or (word.columns or {}).get("xpos", "")
    return tag.upper().startswith(("V", "AUX", "MD"))
