"""The labels that a model can give, in the order of its outputs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from rolecall.text.lemmas import Rule
from rolecall.text.subwords import plain

#: Role 0 marks the predicate's own words. Tag 0 is O; role r has tags 2r + 1 (B) and 2r + 2 (I).
PREDICATE_ROLE = "V"
UNKNOWN_SENSE = 0


@dataclass
class Vocabulary:
    """An empty list means that the training data did not have that layer."""

    roles: list[str] = field(default_factory=lambda: [PREDICATE_ROLE])
    #: Where a corpus has cases, those are the `roles` that tags spell, and a second head gives spans one of these.
    deep_roles: list[str] = field(default_factory=list)
    #: Roles that a predicate can have in its own frame, as nouns do in CoNLL-2009.
    own_roles: list[str] = field(default_factory=list)
    #: Roles that a frame has once at most.
    unique_roles: list[str] = field(default_factory=list)
    heads_only: bool = False
    finds_predicates: bool = True
    upos: list[str] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)
    root_relation: str | None = None
    #: Whether arcs may not cross, as they hardly ever did in the treebank.
    projective: bool = False
    supertags: list[str] = field(default_factory=list)
    #: Which of the four models of Kasai et al. (2019) the supertags follow.
    supertag_model: Literal["0", "1", "2", "tag"] = "1"
    lemma_rules: list[Rule] = field(default_factory=list)
    #: False where only predicates had lemmas.
    word_lemmas: bool = False
    #: Predicate forms that a rare rule fits, such as "won", with the lemmas they had, commonest first.
    irregular: dict[str, list[str]] = field(default_factory=dict)
    senses: list[str] = field(default_factory=lambda: [""])
    #: What follows an unknown lemma to make its sense, such as ".01"; and by UPOS, where that is another.
    default_sense: str | None = None
    default_senses: dict[str, str] = field(default_factory=dict)
    #: Lemma or word form, in lower case, to its senses.
    lemma_senses: dict[str, list[int]] = field(default_factory=dict)
    form_senses: dict[str, list[int]] = field(default_factory=dict)
    #: Lemma to the senses that need other words, such as turn_down.05, with those words.
    phrasal_senses: dict[str, list[tuple[int, list[str]]]] = field(default_factory=dict)
    #: For a network that reads whole words: the words, letters, tags and lemmas that it has vectors of.
    inputs: dict[str, list[str]] = field(default_factory=dict)
    #: Sense to role to thematic role, where a lexicon has it.
    thematic: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def n_tags(self) -> int:
        return 2 * len(self.roles) + 1

    def candidates(self, words: Sequence[str], predicate: int, lemma: str) -> list[int]:
        """The senses that `words[predicate]` may have. Empty for an unknown word."""
        lemma = lemma.lower()
        senses = self.lemma_senses.get(lemma, []) + self.form_senses.get(plain(words[predicate]).lower(), [])
        if phrasal := self.phrasal_senses.get(lemma):
            near = {word.lower() for word in words[max(predicate - 3, 0) : predicate + 12]}
            senses += [sense for sense, others in phrasal if near.issuperset(others)]
        return list(dict.fromkeys(senses))

    def unknown_sense(self, lemma: str, upos: str | None) -> str | None:
        ending = self.default_senses.get(upos or "", self.default_sense)
        return ending and lemma.lower() + ending
