"""Everyday sentences derived by rule from the thesaurus's examples, which are all bare, active and present.

The rules add tense, politeness, topics, adjectives, time, place and cause, change the voice and the order,
and join clauses. Each argument keeps its gold role.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from rolecall.corpora.ja import stock
from rolecall.corpora.ja.clauses import Clause, Part, Writer
from rolecall.corpora.ja.conjugation import forms_of
from rolecall.corpora.ja.morphemes import is_actor, morphemes_of, noun_class
from rolecall.corpora.ja.thesaurus import Entry, Slot
from rolecall.document import Document

_SENTIENT = ("動作主", "経験者")
_ADJECTIVES = ("形容", "助動")
_SET_PHRASES = ("連語", "副詞")


def variations(entries: Sequence[Entry], size: int, seed: int = 0) -> Iterator[Document]:
    rng = random.Random(seed)
    maker = _Maker(entries, rng)
    # Bounded, since with few entries most tries may fail.
    for _ in range(3 * size):
        clause = maker.sentence()
        if size and (document := Writer(rng).document(clause, rng.choice(stock.CLOSINGS))):
            size -= 1
            yield document
        if not size:
            return


def _category(noun: str) -> str:
    return next(iter(noun_class(noun)[1]), "")


def _is_pair(noun: str) -> bool:
    """The thesaurus has 夫と妻 as one argument, and Wikipedia, which the variations follow, as two."""
    return "と" in noun and _category(noun) != "節" and any(word.text == "と" for word in morphemes_of(noun)[1:-1])


def _is_affected(part: Part | Slot) -> bool:
    """Whether it is a person who can be the subject of a passive."""
    return part.particle in ("を", "に") and part.role.startswith(("対象", "着点（人）")) and is_actor(part.noun)


class _Maker:
    def __init__(self, entries: Sequence[Entry], rng: random.Random) -> None:
        self.rng = rng
        self.entries = [
            entry
            for entry in entries
            if forms_of(entry.lemma, entry.conjugation)
            and "".join(slot.noun + slot.particle for slot in entry.slots) + entry.lemma == entry.example.text
            and not any(_is_pair(slot.noun) for slot in entry.slots)
        ]
        self.actions = [e for e in self.entries if any(s.role == "動作主" and s.cases[0] == "ガ" for s in e.slots)]
        self.verbs = [entry for entry in self.actions if entry.conjugation[:2] not in _ADJECTIVES]
        self.on_people = [entry for entry in self.verbs if any(map(_is_affected, entry.slots))]
        slots = [(entry, slot) for entry in self.entries for slot in entry.slots if slot.noun]
        self.nouns: dict[str, list[str]] = defaultdict(list)
        self.takers: dict[str, list[Entry]] = defaultdict(list)
        for entry, slot in slots:
            if not slot.role.startswith(_SET_PHRASES):
                self.nouns[_category(slot.noun)].append(slot.noun)
                self.takers[_category(slot.noun)].append(entry)
        self.adjectives: dict[str, list[Entry]] = defaultdict(list)
        for entry, slot in slots:
            if entry.conjugation[:2] in _ADJECTIVES and entry.example.text == f"{slot.noun}が{entry.lemma}":
                # The short ones are the common ones.
                self.adjectives[_category(slot.noun)] += [entry] * (6 if len(entry.lemma) <= 3 else 1)
        self.places = sorted({noun for kind in ("場所-施設", "場所-地名", "場所-自然") for noun in self.nouns[kind]})
        self.means = [
            Part(s.noun, "で", s.role, "デ") for _, s in slots if s.particle == "で" and s.role in ("手段", "原因")
        ]
        self.quoting = [
            e for e, s in slots if s.particle == "と" and s.role.startswith("補語") and _category(s.noun) == "節"
        ]

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def sentence(self) -> Clause:
        kind = self.rng.choices([self._simple, self._relative, self._joined, self._quotation], [50, 22, 25, 3])[0]
        clause = kind()
        is_verb = "passive" in clause.forms
        clause.ending = self.rng.choice(stock.VERB_ENDINGS if is_verb else stock.ADJECTIVE_ENDINGS)
        if is_verb and not any(part.case == "ガ" for part in clause.parts) and self.chance(0.3):
            clause.ending = self.rng.choice(stock.REQUESTS)
        return clause

    def _simple(self) -> Clause:
        if self.chance(0.08):
            return self._as_main(self._about_person(passive=1))
        clause = self._clause(self.rng.choice(self.verbs if self.chance(0.4) else self.entries))
        self._change_voice(clause)
        self._coordinate(clause)
        return self._as_main(clause)

    def _relative(self) -> Clause:
        inner = self._clause(self.rng.choice(self.verbs if self.chance(0.6) else self.entries), subject=0.85)
        self._change_voice(inner, rate=0.4)
        gaps = [p for p in inner.parts if p.case in ("ガ", "ヲ", "ニ") and not p.role.startswith(_SET_PHRASES)]
        gaps = [p for p in gaps for _ in range({"ガ": 3, "ヲ": 6}.get(p.case, 1)) if self.takers.get(_category(p.noun))]
        if not gaps:
            return self._simple()
        inner.gap = gap = self.rng.choice(gaps)
        inner.parts = [p._replace(particle="が") if p.particle == "は" else p for p in inner.parts if p is not gap]
        inner.ending = self.rng.choice(stock.RELATIVE) if "passive" in inner.forms else "{adnominal}"
        self._add_adjuncts(inner, rate=0.5)
        outer = self._clause(self.rng.choice(self.takers[_category(gap.noun)]))
        places = [index for index, part in enumerate(outer.parts) if _category(part.noun) == _category(gap.noun)]
        if places:
            place = self.rng.choice(places)
            outer.parts[place] = outer.parts[place]._replace(noun=gap.noun, inner=inner)
        subject = next((slot for slot in inner.entry.slots if slot.cases[0] == "ガ" and slot.role in _SENTIENT), None)
        is_unsaid = subject and all(part.role != subject.role and part.case != "ガ" for part in [gap, *inner.parts])
        if subject and is_unsaid and outer.parts and outer.parts[0].case == "ガ" and is_actor(outer.parts[0].noun):
            inner.shared, outer.parts[0] = Part("", role=subject.role), outer.parts[0]._replace(particle="は")
        return self._as_main(outer, rate=0.4)

    def _joined(self) -> Clause:
        is_shared = self.chance(0.75)
        first, second = self._about_person(passive=0.3), self._about_person(passive=0.12)
        if is_shared:
            first.shared = next(part for part in first.parts if part.case == "ガ")
            first.parts.remove(first.shared)
        else:
            first = self._clause(self.rng.choice(self.entries), subject=1)
            self._change_voice(first, rate=0.5)
        first.ending = self.rng.choice(stock.SAME_SUBJECT if is_shared else stock.OTHER_SUBJECT)
        self._add_adjuncts(first, rate=0.5)
        second.parts.sort(key=lambda part: part.case != "ガ")
        if self.chance(0.8 if is_shared else 0.6):
            second.parts[0] = second.parts[0]._replace(particle="は")
        is_inside = is_shared or (second.parts[0].particle == "は" and self.chance(0.3))
        second.parts.insert(int(is_inside), Part("", inner=first))
        if is_shared and self.chance(0.15):
            del second.parts[0]
        return second

    def _about_person(self, passive: float) -> Clause:
        """A clause whose subject acts or, with the chance `passive`, is acted on."""
        is_passive = bool(self.on_people) and self.chance(passive)
        clause = self._clause(self.rng.choice(self.on_people if is_passive else self.verbs), subject=1)
        if is_passive and (affected := [part for part in clause.parts if _is_affected(part)]):
            self._make_passive(clause, self.rng.choice(affected))
            if self.chance(0.5):
                clause.parts[0] = clause.parts[0]._replace(noun=self._person(), inner=None)
        return clause

    def _quotation(self) -> Clause:
        if not self.quoting:
            return self._simple()
        inner, outer = (
            self._clause(self.rng.choice(self.entries), subject=1),
            self._clause(self.rng.choice(self.quoting)),
        )
        inner.ending = self.rng.choice(["{plain}", "{past}"])
        outer.parts = [p._replace(noun="", inner=inner) if p.particle == "と" else p for p in outer.parts]
        return self._as_main(outer, rate=0)

    def _clause(self, entry: Entry, subject: float = 0.7) -> Clause:
        """The example, often with another person as its subject."""
        parts = []
        for slot in entry.slots:
            is_subject = slot.cases[0] == "ガ" and slot.role in _SENTIENT
            if is_subject and (
                self.chance(0.5) and _category(slot.noun) == "人" if slot.noun else self.chance(subject)
            ):
                parts.append(Part(self._person(), slot.particle or "が", slot.role, "ガ"))
            elif slot.noun:
                parts.append(self._varied(slot))
        return Clause(entry, forms_of(entry.lemma, entry.conjugation) or {}, parts)

    def _varied(self, slot: Slot) -> Part:
        """Now and then with へ for に, and with a determiner, an owner or an adjective."""
        part, category = Part(slot.noun, slot.particle, slot.role, slot.cases[0]), _category(slot.noun)
        is_goal = slot.role == "着点" and slot.particle == "に" and ("ヘ" in slot.cases or slot.noun in self.places)
        if is_goal and self.chance(0.4):
            part = part._replace(particle="へ", case="ヘ")
        if slot.noun != noun_class(slot.noun)[0] or slot.role.startswith(_SET_PHRASES):
            return part
        if self.adjectives.get(category) and self.chance(0.12):
            entry = self.rng.choice(self.adjectives[category])
            gap = next(Part("", role=own.role, case="ガ") for own in entry.slots if own.noun)
            forms = forms_of(entry.lemma, entry.conjugation) or {}
            return part._replace(inner=Clause(entry, forms, [], "{adnominal}", gap))
        if slot.role.startswith(("対象", "着点")) and not is_actor(slot.noun) and self.chance(0.15):
            return part._replace(noun=self.rng.choice([*stock.DETERMINERS, self._person() + "の"]) + slot.noun)
        return part

    def _person(self) -> str:
        named = [self.rng.choice(stock.SURNAMES) + "さん"]
        return self.rng.choice(self.rng.choices([stock.PEOPLE, named, self.nouns["人"] or stock.PEOPLE], [5, 1, 4])[0])

    def _change_voice(self, clause: Clause, rate: float = 1) -> None:
        by_case = {part.case: part for part in clause.parts}
        subject, patient = by_case.get("ガ"), by_case.get("ヲ")
        if "passive" not in clause.forms or (subject and subject.role not in _SENTIENT):
            return
        if (
            patient
            and patient.role.startswith("対象")
            and self.chance(rate * (0.6 if is_actor(patient.noun) else 0.25))
        ):
            self._make_passive(clause, patient)
        elif subject and subject.role == "動作主" and is_actor(subject.noun) and self.chance(rate * 0.12):
            if patient and "ニ" in by_case:
                return
            particle, case = ("に", "ニ") if patient else ("を", "ヲ")
            causer, causee = Part(self._person(), "が", "使役者", "ガ"), Part(subject.noun, particle, "被使役者", case)
            clause.parts = [causer, causee, *(part for part in clause.parts if part is not subject)]
            clause.forms = forms_of(clause.forms["causative"], "下一段") or {}

    def _make_passive(self, clause: Clause, affected: Part) -> None:
        subject = next((part for part in clause.parts if part.case == "ガ"), None)
        others = [part for part in clause.parts if part is not subject and part is not affected]
        has_ni = any(part.case == "ニ" for part in others)
        particle, case = self.rng.choices([("に", "ニ"), ("によって", "ニヨッテ")], [0.01 if has_ni else 4, 1])[0]
        agent = [subject._replace(particle=particle, case=case)] if subject and self.chance(0.85) else []
        clause.parts = [affected._replace(particle="が", case="ガ"), *agent, *others]
        clause.forms = forms_of(clause.forms["passive"], "下一段") or {}

    def _coordinate(self, clause: Clause) -> None:
        for index, part in enumerate(clause.parts):
            nouns = self.nouns.get(_category(part.noun))
            if (
                nouns
                and part.case in ("ガ", "ヲ", "ニ")
                and not part.role.startswith(_SET_PHRASES)
                and self.chance(0.08)
            ):
                clause.parts[index] = part._replace(conjunct=self.rng.choice(nouns))

    def _as_main(self, clause: Clause, rate: float = 1) -> Clause:
        """With a topic, adjuncts, and now and then another order."""
        parts = clause.parts
        has_topic = any(part.particle.endswith("は") for part in parts)
        for index, part in enumerate(parts):
            if has_topic or part.role.startswith(_SET_PHRASES):
                continue
            if part.particle == "が" and self.chance(0.55):
                parts[index], has_topic = part._replace(particle="も" if self.chance(0.1) else "は"), True
            elif part.particle == "を" and self.chance(0.15):
                parts.insert(0, parts.pop(index)._replace(particle="も" if self.chance(0.2) else "は"))
                has_topic = True
        if len(parts) > 1 and self.chance(0.3 * rate):
            # The examples put を before に, and most text does the opposite.
            parts[-2:] = parts[-1], parts[-2]
        self._add_adjuncts(clause, rate)
        return clause

    def _add_adjuncts(self, clause: Clause, rate: float) -> None:
        rng, cases = self.rng, {part.case for part in clause.parts}
        roles = {part.role for part in clause.parts}
        is_action = "passive" in clause.forms and any(slot.role == "動作主" for slot in clause.entry.slots)
        added = []
        if "passive" in clause.forms and "デ" not in cases:
            if self.places and "場所" not in roles and self.chance(rate * (0.3 if is_action else 0.1)):
                added.append(Part(rng.choice(self.places), "では" if self.chance(0.08) else "で", "場所", "デ"))
            if self.means and is_action and self.chance(rate * 0.08):
                added.append(rng.choice(self.means))
            if not is_action and not added and self.chance(rate * 0.12):
                added.append(Part(rng.choice(stock.CAUSES), "で", "原因", "デ"))
        if is_action and "ト" not in cases and clause.parts and self.chance(rate * 0.03):
            clause.parts.append(Part(self._person(), "と", "相互（人）", "ト"))
        if self.chance(rate * 0.15):
            added.append(Part(rng.choice(stock.ADVERBS)))
        if "時間" not in cases and self.chance(rate * 0.33):
            added.append(Part(*stock.time_phrase(rng), "時間", "時間"))
        after_subject = int(bool(clause.parts) and clause.parts[0].case == "ガ")
        for part in added:
            is_first = self.chance(0.4 if part.case == "時間" or not part.role else 0.1)
            place = 0 if is_first else after_subject
            # Just before another clause, it would be read as a part of that one; but not before a lone adjective.
            inners = [following.inner for following in clause.parts[place : place + 1] if following.inner]
            place += any(inner.parts or "passive" in inner.forms for inner in inners)
            clause.parts.insert(place, part)
            after_subject += is_first
