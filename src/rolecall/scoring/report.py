"""A tally as plain data: what `rolecall evaluate` prints, writes as JSON and plots."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from statistics import mean
from typing import Any

from rolecall.document import Document, Sentence
from rolecall.errors import InputError
from rolecall.roles import without_attribute
from rolecall.scoring.calibration import calibration_error
from rolecall.scoring.counts import Counts, percent
from rolecall.scoring.tally import LENGTHS, NO_ROLE, Tally


def report(tally: Tally) -> dict[str, Any]:
    by_role: defaultdict[str, Counts] = defaultdict(Counts)
    confusion: dict[str, dict[str, int]] = {}
    n_identified = n_alike = 0
    for (gold, system), count in sorted(tally.confusions.items()):
        by_role[gold] += Counts(count * (gold == system), 0, count)
        by_role[system] += Counts(0, count, 0)
        confusion.setdefault(gold, {})[system] = count
        n_identified += count * (NO_ROLE not in (gold, system))
        n_alike += count * (without_attribute(gold) == without_attribute(system))
    by_role.pop(NO_ROLE, None)
    total = tally.arguments
    has_attributes = n_identified and any(role != without_attribute(role) for role in by_role)
    return {
        "unit": "heads" if tally.heads else "spans",
        "sentences": len(tally.sentences),
        "micro": total.to_dict(),
        "with_senses": (total + tally.senses).to_dict() if tally.heads and tally.asked["senses"] else None,
        "macro": {
            name: mean(getattr(counts, name) for counts in by_role.values() or [total])
            for name in ("precision", "recall", "f1")
        },
        "identification": Counts(n_identified, total.predicted, total.gold).to_dict(),
        "classification": percent(total.correct, n_identified) if n_identified else None,
        "classification_without_attribute": percent(n_alike, n_identified) if has_attributes else None,
        "cases": tally.cases.to_dict() if tally.cases.gold and tally.cases.predicted else None,
        "predicates": tally.predicates.to_dict(),
        **{name: tally.accuracy(name) for name in ("senses", "uas", "las", "upos", "supertags", "lemmas")},
        "calibration_error": calibration_error(tally.scored),
        "by_role": _by_size(by_role),
        "by_kind": _by_size(tally.by_kind),
        "by_length": {name: tally.by_length[name].to_dict() for name in LENGTHS if name in tally.by_length},
        "confusion": confusion,
    }


def _by_size(groups: dict[str, Counts]) -> dict[str, dict[str, float]]:
    return {name: groups[name].to_dict() for name in sorted(groups, key=lambda name: (-groups[name].gold, name))}


def aligned(gold: Iterable[Document], system: Iterable[Document]) -> Iterator[tuple[Sentence, Sentence]]:
    """Sentences in pairs. Raises InputError at the first place where the two sides' words differ."""
    sides = (
        ((document.source, sentence) for document in side for sentence in document.sentences) for side in (gold, system)
    )
    for number, ((gold_place, wanted), (place, given)) in enumerate(zip_longest(*sides, fillvalue=(None, None)), 1):
        if wanted is None or given is None:
            raise InputError(
                f"sentence {number} has no counterpart: the {'system' if wanted else 'gold'} file ends before it",
                gold_place or place,
            )
        for index, pair in enumerate(zip_longest((w.text for w in wanted.words), (w.text for w in given.words))):
            if pair[0] != pair[1] and (None in pair or "_" not in pair):
                texts = [repr(text) if text else "missing" for text in pair]
                raise InputError(
                    f"word {index + 1} of sentence {number} is {texts[1]} here, but {texts[0]} at {gold_place}", place
                )
        yield wanted, given
