"""A UD tree, derived from AnCora's constituents and functions by head rules."""

from collections.abc import Sequence

from rolecall.corpora.es.constituents import Node
from rolecall.corpora.es.tokens import link_token
from rolecall.document import Word

VERB_GROUPS = ("grup.verb", "infinitiu", "gerundi", "participi")
_CLAUSES = ("S", "sentence")
_NOMINAL = ("sn", "grup.nom", "n", "p", "w", "z", "relatiu")
_ADJECTIVAL = ("s.a", "sa", "grup.a", "a")
#: For each kind of phrase, the kinds of child that may head it, best first. The leftmost of a kind wins.
_HEADS = {
    "sn": ["grup.nom", "sn", "n p w z", "S"],
    "grup.nom": ["n p w z", "grup.nom", "a s.a", "S", "sn", "relatiu"],
    "sp": ["sn S sp", "sa s.a sadv relatiu"],
    "sa": ["grup.a", "sa s.a"],
    "s.a": ["grup.a", "sa s.a"],
    "grup.a": ["a", "grup.a", "s.a"],
    "sadv": ["grup.adv", "sadv"],
    "grup.adv": ["r", "grup.adv"],
    "S": ["S", "sn", "sa s.a", "sp", "sadv"],
}
#: Verbs that are auxiliaries before another. The rest, such as `volver a`, govern it.
_AUXILIARIES = ("haber", "ser", "estar", "poder", "deber", "saber", "querer")
_COPULAS = ("ser", "estar")
_BY_FUNCTION = {"pass": "expl:pass", "impers": "expl:impers", "voc": "vocative", "mod": "advmod"}
_BY_TAG = {
    "f": "punct",
    "morfema.pronominal": "expl:pv",
    "neg": "advmod",
    "inc": "parataxis",
    "interjeccio": "discourse",
}


def add_tree(root: Node, words: Sequence[Word]) -> None:
    """Gives each word its tag, lemma, head and relation."""
    top = _Converter(words).link(root)
    for index, word in enumerate(words):
        if word.relation is None and index != top:
            # The article of a contraction goes where its preposition does.
            preposition = words[index - 1]
            if preposition.relation == "fixed" and preposition.head is not None:
                preposition = words[preposition.head]
            word.head, word.relation = index - 1 if preposition.head is None else preposition.head, "det"
    words[top].relation = "root"


class _Converter:
    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.heads: dict[Node, int] = {}

    def link(self, node: Node) -> int:
        """Attaches the words of the node, and returns their head."""
        if node.is_token:
            return self.heads.setdefault(node, link_token(node, self.words))
        for child in node.children:
            self.link(child)
        top = self._head_child(node)
        conjuncts = self._conjuncts(node, top)
        for child in node.children:
            if child is not top:
                governor, relation = self._arc(node, child, top, conjuncts)
                self._attach(child, self.heads[governor], relation)
        if node.tag in _CLAUSES:
            self._raise_objects(top)
        return self.heads.setdefault(node, self.heads[top])

    def _attach(self, node: Node, governor: int, relation: str) -> None:
        """In UD a function word has no dependents, so those of a determiner or an auxiliary go up beside it."""
        head = self.heads[node]
        self.words[head].head, self.words[head].relation = governor, relation
        if relation in ("aux", "cop"):
            self.words[head].upos = "AUX"
        if relation in ("aux", "cop") or node.tag == "spec":
            for word in self.words[node.start : node.end]:
                if word.head == head and word.relation in ("det", "nummod", "aux", "punct"):
                    word.head = governor

    def _lemma(self, node: Node) -> str | None:
        return self.words[self.heads[node]].lemma

    def _head_child(self, node: Node) -> Node:
        children = [child for child in node.children if child.tag != "f"] or node.children
        verbs = [child for child in children if child.tag in (*VERB_GROUPS, "v")]
        if verbs and node.tag in VERB_GROUPS:
            return (
                verbs[0]
                if node.get("coord")
                else next((v for v in verbs if self._lemma(v) not in _AUXILIARIES), verbs[-1])
            )
        if verbs and node.tag in _CLAUSES:
            complements = [child for child in children if child.get("func") == "atr"]
            return complements[0] if complements and self._lemma(verbs[0]) in _COPULAS else verbs[0]
        if node.tag == "spec":
            return children[-1]
        children = [child for child in children if child.tag not in ("conj", "inc", "neg", "prep")] or children
        children = [child for child in children if not child.get("func")] or children
        kinds = _HEADS.get("S" if node.tag in _CLAUSES else node.tag, [])
        return next((child for tags in kinds for child in children if child.tag in tags.split()), children[0])

    def _conjuncts(self, node: Node, top: Node) -> list[Node]:
        alike = [
            c
            for c in node.children
            if c.start > top.start and _kind(c) == _kind(top) and not (c.get("func") or c.get("adjunct"))
        ]
        is_joined = any(_is_coordinator(child) and child.start > top.start for child in node.children)
        return alike if node.get("coord") or is_joined or top.tag == "S" else []

    def _arc(self, node: Node, child: Node, top: Node, conjuncts: list[Node]) -> tuple[Node, str]:
        if child in conjuncts:
            return top, "conj"
        following = [other for other in node.children if other.start > child.start and other.tag != "f"]
        if child.tag == "f":
            return self._punctuation_governor(node, child, top, following), "punct"
        if _is_coordinator(child):
            governor = next((other for other in conjuncts if other.start > child.start), top)
            return governor, "advmod" if governor is top and node.tag == "sentence" else "cc"
        if node.tag in VERB_GROUPS and child.tag in "sc" and following:
            return following[0], "mark" if child.tag == "s" else "cc"
        return top, self._relation(node, child, top)

    def _punctuation_governor(self, node: Node, mark: Node, top: Node, following: list[Node]) -> Node:
        """Between phrases, a mark hangs from the one that is further from their head."""
        before = [other for other in node.children if other.start < mark.start and other.tag != "f"]
        if not before or not following:
            return top
        side = reversed(before) if mark.start < top.start else following
        return next((other for other in side if other.tag != "conj"), top)

    def _relation(self, node: Node, child: Node, top: Node) -> str:
        upos, function = self.words[self.heads[child]].upos, child.get("func")
        if relation := _BY_FUNCTION.get(function) or _BY_TAG.get(child.tag):
            return relation
        if child.tag in ("prep", "s"):
            return "mark" if top.tag == "S" and top.get("clausetype") != "relative" else "case"
        if child.tag in ("conj", "c"):
            return "mark"
        if child.tag in (*VERB_GROUPS, "v"):
            return "cop" if top.get("func") == "atr" else "aux" if child.start < top.start else "xcomp"
        if child.tag in ("spec", "d") or node.tag == "spec":
            return {"NUM": "nummod", "ADV": "advmod", "ADJ": "amod", "NOUN": "nmod", "ADP": "case"}.get(
                upos or "", "det"
            )
        if node.tag in (*_CLAUSES, *VERB_GROUPS):
            return self._in_clause(child, function)
        return self._in_phrase(node, child)

    def _in_clause(self, child: Node, function: str) -> str:
        clause = _clause_of(child)
        if function == "suj":
            return "csubj" if clause else "nsubj"
        if function in ("cd", "creg", "cpred", "atr") and clause and clause.get("clausetype") != "participle":
            is_finite = any(
                other.tag == "grup.verb" for inner in (clause, *clause.children) for other in inner.children
            )
            return "ccomp" if is_finite else "xcomp"
        if function == "ci" and child.tag != "sp":
            return "iobj"
        if function in ("cd", "ci", "creg", "cpred", "atr", "cag"):
            return "obj"
        if clause:
            return "advcl"
        return "advmod" if child.tag in ("sadv", "r") or self.words[self.heads[child]].upos == "ADV" else "obl"

    def _in_phrase(self, node: Node, child: Node) -> str:
        upos = self.words[self.heads[child]].upos
        if child.tag in _ADJECTIVAL or (child.tag == "S" and upos == "ADJ" and child.get("clausetype") == "participle"):
            return "amod"
        if _clause_of(child):
            return "advcl" if node.tag in ("sadv", "grup.adv", "sp") else "acl"
        if child.tag in ("sadv", "r", "grup.adv"):
            return "advmod"
        if child.tag in _NOMINAL and node.tag in _NOMINAL:
            return "appos" if child.tag in ("sn", "grup.nom") else "compound"
        return "obl" if node.tag in ("sadv", "grup.adv") else "nmod"

    def _raise_objects(self, top: Node) -> None:
        """In `vuelve a ganar el premio`, what follows the verbs belongs to the last of them."""
        head = self.heads[top]
        if top.tag not in VERB_GROUPS:
            return
        verbs = [i for i in range(top.start, top.end) if self.words[i].relation == "xcomp"]
        for word in self.words[top.end :] if verbs else ():
            if word.head == head and word.relation in ("obj", "iobj", "obl", "ccomp", "xcomp"):
                word.head = verbs[-1]


def _kind(node: Node) -> str:
    return "adjective" if node.tag in _ADJECTIVAL or node.get("clausetype") == "participle" else node.tag


def _is_coordinator(node: Node) -> bool:
    return node.tag == "conj" and node.get("conjunctiontype") == "coordinating"


def _clause_of(node: Node) -> Node | None:
    """The node if it is a clause, or the clause that its preposition governs."""
    return next((other for other in [node, *(node.children if node.tag == "sp" else ())] if other.tag == "S"), None)
