"""Collects a model's vocabulary from its training sentences and lexicon."""

import copy
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from typing import TypeVar

import numpy as np

from rolecall.corpora.lexicon import Lexicon
from rolecall.corpora.supertags import SupertagModel, supertags
from rolecall.document import Argument, Frame, Sentence
from rolecall.errors import InputError
from rolecall.labeler.projective import has_crossing
from rolecall.labeler.vocabulary import Vocabulary
from rolecall.networks.fast import FEATURES_PER_SENSE, N_SENSE_FEATURES
from rolecall.roles import thematic_role
from rolecall.text.lemmas import Rule, rule_of
from rolecall.text.subwords import plain

Label = TypeVar("Label")

_FEW_FORMS = 8
_FEW_CROSSING = 0.01


def lemmas_of(sentence: Sentence) -> list[str | None]:
    """Some corpora give lemmas only with their frames."""
    lemmas = [word.lemma for word in sentence.words]
    for frame in sentence.frames:
        lemmas[frame.predicate] = lemmas[frame.predicate] or frame.lemma
    return lemmas


def tag_label(argument: Argument, vocabulary: Vocabulary) -> str:
    """What the argument's BIO tags spell."""
    if not vocabulary.deep_roles:
        return argument.role
    if not argument.case:
        raise InputError(
            f"{argument.text!r} has no case, and this model gives every argument one; "
            "add the cases, or train from an encoder with loss.deep_roles = 0"
        )
    return argument.case


def build_vocabulary(
    sentences: Sequence[Sentence],
    lexicon: Lexicon,
    tasks: Set[str],
    base: Vocabulary | None = None,
    supertag_model: SupertagModel = "1",
) -> Vocabulary:
    """The labels of `tasks`. Those of `base` keep their places, so that its weights can be reused."""
    vocabulary = copy.deepcopy(base) if base else Vocabulary(finds_predicates=False, supertag_model=supertag_model)
    words = [word for sentence in sentences for word in sentence.words]
    frames = [frame for sentence in sentences for frame in sentence.frames]
    arguments = [argument for frame in frames for argument in frame.arguments]
    if vocabulary.deep_roles if base else "deep_roles" in tasks and any(argument.case for argument in arguments):
        _extend(vocabulary.deep_roles, (argument.role for argument in arguments))
    _add_roles(vocabulary, frames)
    vocabulary.heads_only = any(sentence.heads_only and sentence.frames for sentence in sentences)
    # Where every sentence is partly labelled, no word is known not to be a predicate.
    vocabulary.finds_predicates |= "is_predicate" in tasks and not all(sentence.partial for sentence in sentences)
    if "upos" in tasks:
        _extend(vocabulary.upos, (word.upos for word in words if word.upos))
    if {"arcs", "relations"} <= tasks:
        _extend(vocabulary.relations, (word.relation or "dep" for word in words if word.head is not None))
        for root, _ in Counter(word.relation for word in words if word.head is None and word.relation).most_common(1):
            vocabulary.root_relation = root
        if trees := [sentence.words for sentence in sentences if sentence.has_tree]:
            crossing = (has_crossing(i if w.head is None else w.head for i, w in enumerate(tree)) for tree in trees)
            vocabulary.projective = sum(crossing) < _FEW_CROSSING * len(trees)
    if "supertags" in tasks:
        _extend(
            vocabulary.supertags,
            (tag for s in sentences if s.has_tree for tag in supertags(s.words, vocabulary.supertag_model)),
        )
    if "lemma_rules" in tasks:
        vocabulary.word_lemmas |= sum(word.lemma is not None for word in words) > len(frames)
        _extend(vocabulary.lemma_rules, _lemma_rules(sentences))
    if "senses" in tasks:
        _add_lexicon(vocabulary, lexicon)
        _add_senses(vocabulary, sentences)
    if "lemma_rules" in tasks:
        vocabulary.irregular |= _irregular_forms(sentences, vocabulary)
    return vocabulary


def _add_roles(vocabulary: Vocabulary, frames: Sequence[Frame]) -> None:
    counts = [Counter(tag_label(argument, vocabulary) for argument in frame.arguments) for frame in frames]
    present = Counter(role for count in counts for role in count)
    repeated = Counter(role for count in counts for role in count if count[role] > 1)
    _extend(vocabulary.roles, present)
    own = (argument for frame in frames for argument in frame.arguments if argument.start == frame.predicate)
    _extend(vocabulary.own_roles, (tag_label(argument, vocabulary) for argument in own))
    # A corpus's own slips aside, and only for roles seen often enough to tell.
    vocabulary.unique_roles = sorted(role for role, count in present.items() if count > 200 * (repeated[role] + 1))


def _extend(labels: list[Label], more: Iterable[Label]) -> None:
    labels += sorted(set(more) - set(labels), key=str)


def _lemma_rules(sentences: Sequence[Sentence]) -> list[Rule]:
    """A rule seen once is mostly a corrected typo, but on a predicate it may be an irregular verb."""
    pairs: Counter[tuple[str, str]] = Counter()
    for sentence in sentences:
        predicates = {frame.predicate for frame in sentence.frames}
        for index, (word, lemma) in enumerate(zip(sentence.words, lemmas_of(sentence), strict=True)):
            if lemma:
                pairs[word.text, lemma] += 2 if index in predicates else 1
    rules: Counter[Rule] = Counter()
    for pair, count in pairs.items():
        rules[rule_of(*pair)] += count
    return [rule for rule, count in rules.items() if count > 1]


def _irregular_forms(sentences: Sequence[Sentence], vocabulary: Vocabulary) -> dict[str, list[str]]:
    """The network learns a rule poorly from one or two words, so those words are listed."""
    pairs: Counter[tuple[str, str]] = Counter()
    for sentence in sentences:
        lemmas = lemmas_of(sentence)
        indices = (frame.predicate for frame in sentence.frames)
        pairs.update((sentence.words[i].text.lower(), lemma.lower()) for i in indices if (lemma := lemmas[i]))
    n_forms = Counter(rule_of(*pair) for pair in pairs)
    # Seen once, and a lemma itself, it is more likely a typo: "loose" for "lose".
    irregular = {
        form
        for (form, lemma), count in pairs.items()
        if n_forms[rule_of(form, lemma)] <= _FEW_FORMS and (count > 1 or form not in vocabulary.lemma_senses)
    }
    found: dict[str, list[str]] = {}
    for (form, lemma), _ in pairs.most_common():
        if form in irregular:
            found.setdefault(form, []).append(lemma)
    return found


def _add_lexicon(vocabulary: Vocabulary, lexicon: Lexicon) -> None:
    known = set(vocabulary.senses)
    for sense, roleset in lexicon.items():
        if sense in known:
            continue
        index = len(vocabulary.senses)
        vocabulary.senses.append(sense)
        for alias in roleset.aliases:
            lemma, *others = alias.split("_")
            if others:
                vocabulary.phrasal_senses.setdefault(lemma, []).append((index, others))
            else:
                vocabulary.lemma_senses.setdefault(lemma, []).append(index)
    for sense, roleset in lexicon.items():
        unusual = {role: name for role, name in roleset.thematic.items() if name != thematic_role(role, None)}
        vocabulary.thematic.pop(sense, None)
        if unusual:
            vocabulary.thematic[sense] = unusual


def _add_senses(vocabulary: Vocabulary, sentences: Sequence[Sentence]) -> None:
    """Make each gold sense a candidate of its predicate."""
    senses = {frame.sense for sentence in sentences for frame in sentence.frames if frame.sense}
    _extend(vocabulary.senses, senses)
    if usual := _usual_ending(senses):
        by_upos = defaultdict(set)
        for sentence in sentences:
            for frame in sentence.frames:
                by_upos[sentence.words[frame.predicate].upos].add(frame.sense or "")
        vocabulary.default_sense = usual
        vocabulary.default_senses = {
            upos: ending for upos, own in by_upos.items() if upos and (ending := _usual_ending(own)) and ending != usual
        }
    indices = {sense: index for index, sense in enumerate(vocabulary.senses)}
    for sentence in sentences:
        texts, lemmas = [word.text for word in sentence.words], lemmas_of(sentence)
        for frame in sentence.frames:
            lemma, form = lemmas[frame.predicate], plain(texts[frame.predicate]).lower()
            if frame.sense and indices[frame.sense] not in vocabulary.candidates(texts, frame.predicate, lemma or form):
                table = vocabulary.lemma_senses if lemma else vocabulary.form_senses
                table.setdefault((lemma or form).lower(), []).append(indices[frame.sense])


def _usual_ending(senses: Set[str]) -> str | None:
    endings = Counter(sense[sense.rindex(".") :] for sense in sorted(senses) if "." in sense)
    return next((ending for ending, _ in endings.most_common(1)), None)


def sense_features(senses: Sequence[str], lexicon: Lexicon) -> np.ndarray:
    """[senses, FEATURES_PER_SENSE] hashed facts, padded with 0: a sense's number, particle and roles."""
    table = np.zeros((len(senses), FEATURES_PER_SENSE), np.int16)
    for row, sense in zip(table, senses, strict=True):
        name, _, number = sense.rpartition(".")
        facts = [f".{number}", *(["phrasal", "_" + name.partition("_")[2]] if "_" in name else [])]
        facts = (facts + (lexicon[sense].facts if sense in lexicon else []))[:FEATURES_PER_SENSE]
        row[: len(facts)] = [1 + zlib.crc32(fact.encode()) % (N_SENSE_FEATURES - 1) for fact in facts]
    return table
