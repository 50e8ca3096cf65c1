"""Lemmas as edit rules, so that a classifier can choose one and apply it to unseen words."""

from collections.abc import Callable
from os.path import commonprefix

from rolecall.text.subwords import plain

#: How to recase the word, the ending to strip, and the ending to add.
Rule = tuple[str, str, str]

_CASINGS: dict[str, Callable[[str], str]] = {"lower": str.lower, "keep": str, "title": str.capitalize}


def rule_of(word: str, lemma: str) -> Rule:
    """The shortest rule from `word` to `lemma`: `rule_of("Tried", "try") == ("lower", "ied", "y")`."""
    rules = []
    for casing, recase in _CASINGS.items():
        form = recase(plain(word))
        shared = len(commonprefix([form, lemma]))
        rules.append((casing, form[shared:], lemma[shared:]))
    return min(rules, key=lambda rule: len(rule[2]))


def apply_rule(word: str, rule: Rule) -> str | None:
    """The lemma, or None if the word does not have the rule's ending."""
    casing, strip, add = rule
    form = _CASINGS[casing](plain(word))
    return (form.removesuffix(strip) + add or None) if form.endswith(strip) else None
