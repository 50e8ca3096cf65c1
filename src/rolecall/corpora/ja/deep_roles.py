"""Deep roles derived from surface cases: by the thesaurus's entries, and by a model of them where they are silent."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from typing import Literal, NamedTuple

from rolecall.corpora.classifier import Classifier
from rolecall.corpora.ja.morphemes import is_actor, noun_class
from rolecall.corpora.ja.thesaurus import NO_CASE, Entry, frame_levels
from rolecall.roles import without_attribute

Voice = Literal["active", "passive", "causative"]

#: Cases that say their role themselves.
_BY_CASE = {
    "時間": "時間",
    "ニオイテ": "場所",
    "ニカンシテ": "対象",
    "ニツイテ": "対象",
    "ヲメグッテ": "対象",
    "トシテ": "補語相当（を）",
    "ニモトヅイテ": "基準",
    "ニクラベテ": "基準",
    "ニソッテ": "基準",
    "ヨリ": "基準",
    "ニヨッテ": "手段",
    "ヲツウジテ": "手段",
    "ニトッテ": "領域（人）",
    "マデ": "限界",
}
_SAME_AS = {"ヘ": "ニ", "ニタイシテ": "ニ"}
CASES = frozenset([*_BY_CASE, *_SAME_AS, "ガ", "ガ２", "ヲ", "ニ", "ト", "デ", "カラ"])
#: Any predicate can take a デ, whatever its entries list.
_ROLES_OF_DE = {"場所", "手段", "原因", "領域", "状態", "限界"}
#: Roles of set phrases, which do not carry over to another noun.
_IDIOMATIC = ("連語", "副詞", "慣用", "その他", "修飾")


class Use(NamedTuple):
    """A predicate in a sentence."""

    lexeme: str
    is_adjective: bool
    voice: Voice
    #: All its cases, those of arguments outside the sentence too.
    cases: Set[str]


class RoleDeriver:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            self._entries[entry.lexeme].append(entry)
        examples, labels = [], []
        for entry in entries:
            cases = {slot.cases[0] for slot in entry.slots}
            use = Use(entry.lexeme, entry.conjugation.startswith(("形容詞", "助動詞")), "active", cases)
            for slot in entry.slots:
                if slot.noun and slot.cases[0] != NO_CASE and not slot.role.startswith(_IDIOMATIC):
                    # Once as an unknown predicate too, or the model would lean on the lexeme alone.
                    for seen in (use, use._replace(lexeme="")):
                        examples.append(self._features(seen, slot.cases[0], slot.noun))
                        labels.append(slot.role)
        self._model = Classifier(examples, labels)

    def role(self, use: Use, case: str, phrase: str) -> str:
        """The role of `phrase`, which has `case` with the predicate as it is written."""
        if use.voice == "causative" and case == "ガ":
            return "使役者"
        active = self._active_case(use, case, phrase)
        if use.voice == "causative" and active == "ガ" and is_actor(phrase):
            return "被使役者"
        if role := _BY_CASE.get(active) or _adjunct_role(active, phrase):
            return role
        active = _SAME_AS.get(active, active)
        if use.voice == "passive":
            use = use._replace(cases={*use.cases, "ヲ"})
        chances = dict(
            zip(self._model.labels, self._model.chances([self._features(use, active, phrase)])[0], strict=True)
        )
        families: Counter[str] = Counter()
        for label, chance in chances.items():
            families[without_attribute(label)] += chance
        listed = sorted((_ROLES_OF_DE if active == "デ" else self._listed(use, active)) & families.keys())
        family = max(listed or families, key=families.__getitem__)
        members = [label for label in chances if without_attribute(label) == family]
        return max(members, key=lambda label: (is_actor(phrase) or not label.endswith("（人）"), chances[label]))

    def sense(self, use: Use) -> str | None:
        """The predicate's frame, if only one of its frames has the cases that it is used with."""
        entries = self._entries.get(use.lexeme, [])
        wanted = {"ヲ"} if use.voice == "passive" else use.cases & {"ヲ", "ト"} if use.voice == "active" else set()
        fitting = [entry for entry in entries if wanted <= {case for slot in entry.slots for case in slot.cases}]
        senses = {entry.sense for entry in fitting or entries}
        return senses.pop() if len(senses) == 1 else None

    def _active_case(self, use: Use, case: str, phrase: str) -> str:
        if use.voice == "passive":
            if case == "ガ":
                return "ニ" if "ヲ" in use.cases and self._listed(use, "ニ") else "ヲ"
            if is_actor(phrase) and (case == "ニヨッテ" or (case == "ニ" and "ニヨッテ" not in use.cases)):
                return "ガ"
        if use.voice == "causative":
            is_transitive = bool(self._listed(use, "ヲ")) and "ニ" in use.cases
            if case == ("ニ" if is_transitive else "ヲ"):
                return "ガ"
        return case

    def _listed(self, use: Use, case: str) -> set[str]:
        """The roles that the predicate's entries give the case."""
        entries = self._entries.get(use.lexeme, [])
        if case == "ガ":
            alike = [e for e in entries if any("ヲ" in slot.cases for slot in e.slots) == ("ヲ" in use.cases)]
            entries = alike or entries
        slots = (slot for entry in entries for slot in entry.slots if case in slot.cases)
        return {without_attribute(slot.role) for slot in slots if not slot.role.startswith(_IDIOMATIC)}

    def _features(self, use: Use, case: str, phrase: str) -> list[str]:
        noun, categories = noun_class(phrase)
        shape = "adjective" if use.is_adjective else str("ヲ" in use.cases)
        features = ["", shape, f"noun {noun}"]
        for category in categories[:2]:
            features += [category, f"family {category.partition('-')[0]}", f"{category} {shape}"]
        if entries := self._entries.get(use.lexeme):
            ((sense, _),) = Counter(entry.sense for entry in entries).most_common(1)
            features += [f"lexeme {use.lexeme}", *list(frame_levels(sense))[1:4]]
        return [f"{case} {feature}" for feature in features]


def _adjunct_role(case: str, phrase: str) -> str | None:
    """Times, places and settings, of which the thesaurus has too few to learn from."""
    categories = noun_class(phrase)[1]
    if case in ("カラ", "デ") and categories == ("時間",):
        return "時間"
    if case == "デ" and any(category.startswith("場所") for category in categories):
        return "場所"
    return "領域" if case == "デ" and phrase.rstrip("、").endswith("では") else None
