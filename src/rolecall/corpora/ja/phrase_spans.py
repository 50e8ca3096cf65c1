"""Argument spans, and the arcs that UD agrees with, read off a tree of basic phrases."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from rolecall.corpora.ja.knp import Phrase, Token

_CONJUNCTIONS = frozenset(
    "および 及び または 又は あるいは 或いは もしくは 若しくは ならびに 並びに ないし かつ".split()
)
#: The verbs of によって, として and their like.
_PARTICLE_VERBS = frozenset("よる おく つく する 対する 関する 基づく とる 通じる 比べる 沿う めぐる いう".split())
_ADNOMINAL_FORMS = ("基本形", "タ形", "連体形")


class PhraseTree:
    def __init__(self, phrases: Sequence[Phrase]) -> None:
        self.phrases = phrases
        self.children: list[list[int]] = [[] for _ in phrases]
        self.leftmost = list(range(len(phrases)))
        for index, phrase in enumerate(phrases):
            if phrase.head > index:
                self.children[phrase.head].append(index)
                self.leftmost[phrase.head] = min(self.leftmost[phrase.head], self.leftmost[index])

    def span(self, argument: int, predicate: int) -> tuple[int, int]:
        """In characters. A noun above its predicate goes without the predicate's clause and its own particle."""
        is_above = self.leftmost[argument] <= predicate < argument
        last = argument + 1 if not is_above and self.is_particle(argument + 1) else argument
        tokens = self.phrases[last].tokens
        if is_above or (self.phrases[last].has("判定詞") and not self.phrases[last].text.rstrip("、").endswith("と")):
            tokens = [tokens[0], *takewhile(lambda token: token.pos not in ("助詞", "判定詞", "助動詞"), tokens[1:])]
        n_letters = sum(len(token.text) for token in dropwhile(is_filler, reversed(tokens)))
        return self.phrases[self._first(argument, predicate)].start, self.phrases[last].start + n_letters

    def is_particle(self, index: int) -> bool:
        """Whether the phrase is the verb of a compound particle, after the phrase with its noun."""
        if not 0 < index < len(self.phrases):
            return False
        noun, verb = self.phrases[index - 1], self.phrases[index]
        is_bare = not any(name != "修飾" for name, _ in verb.relations)
        return noun.head == index and is_bare and verb.tokens[0].lemma in _PARTICLE_VERBS

    def _first(self, argument: int, predicate: int) -> int:
        first = owner = argument
        while True:
            phrase = self.phrases[owner]
            # A noun that ends a clause heads the clause's subject too, which is no part of the noun phrase.
            is_clausal = not phrase.has("動詞", "形容詞") and (phrase.has("判定詞") or phrase.head < 0)
            for child in reversed([child for child in self.children[owner] if child < first]):
                is_other = owner != argument and self.phrases[child].link != "D"
                if is_other or self.leftmost[child] <= predicate <= child or (is_clausal and not self._modifies(child)):
                    return first
                first = self.leftmost[child]
            # What modifies a whole coordination hangs from its last conjunct, and joins the span of the first.
            if phrase.link != "P" or phrase.head <= owner or phrase.has("判定詞", "動詞"):
                return first
            owner = phrase.head

    def _modifies(self, index: int) -> bool:
        """Whether the phrase can modify a noun."""
        phrase = self.phrases[index]
        last = next(dropwhile(is_filler, reversed(phrase.tokens)), phrase.tokens[0])
        return (
            phrase.bunsetsu == self.phrases[phrase.head].bunsetsu
            or (phrase.link != "D" and not phrase.has("判定詞", "動詞", "形容詞"))
            or last.text == "の"
            or last.form.endswith(_ADNOMINAL_FORMS)
            or "連体詞" in last.pos + last.subpos
        )

    def arcs(self) -> Iterator[tuple[int, int]]:
        """From one bunsetsu's last phrase to another's. UD has the same arc, unless one is a function word there."""
        last_of = {phrase.bunsetsu: index for index, phrase in enumerate(self.phrases)}
        for index in last_of.values():
            head = self.phrases[index].head
            if head > index and self.is_particle(head):
                head = self.phrases[head].head
            if head > index and all(map(self._is_content, pair := (index, last_of[self.phrases[head].bunsetsu]))):
                yield pair

    def _is_content(self, index: int) -> bool:
        phrase = self.phrases[index]
        is_light = phrase.tokens[0].lemma in ("する", "なる", "できる", "ある", "いう", "ない", "ともに")
        return not (is_light or self.is_particle(index) or phrase.has("形式名詞", "副詞的名詞"))


def is_filler(token: Token) -> bool:
    """What stands between phrases, rather than at the edge of one."""
    return (
        token.subpos in ("句点", "読点", "空白")
        or token.pos == "接続詞"
        or token.text in _CONJUNCTIONS
        or token.text == "・"
    )
