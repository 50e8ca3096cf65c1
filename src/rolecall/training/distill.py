"""Distillation: a teacher labels text once, and the student trains on that beside gold."""

import hashlib
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from rolecall.corpora.leaks import HeldOut
from rolecall.document import Document, Sentence, sentences_of
from rolecall.errors import InputError
from rolecall.formats.registry import read, read_inputs, write
from rolecall.labeler.labeler import Labeler
from rolecall.labeler.records import prepare
from rolecall.progress import Progress, say
from rolecall.training.data import Share, without_leaks
from rolecall.training.recipe import Corpus, Recipe
from rolecall.training.soft import Recorder, Soft, load_soft

#: Labels are saved in parts of this many records, so that a killed run loses little.
_PART_SIZE = 5000


def distilled(recipe: Recipe, roles: Sequence[str], held_out: HeldOut, cache: Path) -> Iterator[Share]:
    """The teacher's labels for each text of the recipe, from `cache` if it has them. `roles` are the student's."""
    if not recipe.distill.text:
        return
    if not recipe.distill.teacher:
        raise InputError("distill.text needs distill.teacher, the model that labels it")
    teacher = Labeler(recipe.distill.teacher, threads=recipe.training.threads)
    if teacher.manifest.network.get("kind", "fast") != "fast":
        raise InputError("distill.teacher must be a model of the fast network", recipe.distill.teacher)
    # Leaving doubtful arguments out would teach that their words have no role.
    teacher.manifest.cutoff = 0
    teacher.annotator = recorder = Recorder(teacher.annotator)
    identity = repr(teacher.manifest.files)
    for corpus in recipe.distill.text:
        documents = _documents(corpus, recipe, teacher.manifest.language)
        # The teacher is slow, so it labels only as much as training will get to.
        needed = min(corpus.rate * recipe.training.epochs, 1)
        random.Random(recipe.seed).shuffle(documents)
        del documents[max(round(len(documents) * needed), 1) :]
        labelled: list[tuple[Sentence, Soft]] = []
        with Progress(f"Labelling {corpus.path.name}", "records", total=len(documents)) as progress:
            for start in range(0, len(documents), _PART_SIZE):
                part = documents[start : start + _PART_SIZE]
                key = hashlib.sha256((identity + repr(part)).encode()).hexdigest()[:20]
                if not (path := cache / f"{key}.jsonl").exists():
                    part = list(_label(part, teacher, progress))
                    recorder.save(sentences_of(part), path)
                    write(part, path)
                sentences = sentences_of(read(path))
                labelled += zip(sentences, load_soft(sentences, path, recorder.vocabulary.roles, roles), strict=True)
        sentences = without_leaks([sentence for sentence, _ in labelled], held_out, corpus)
        kept = set(map(id, sentences))
        say(f"{corpus.path}: {sum(len(sentence.words) for sentence in sentences):,} words labelled by the teacher.")
        yield Share(sentences, corpus.rate / needed, [soft for sentence, soft in labelled if id(sentence) in kept])


def _documents(corpus: Corpus, recipe: Recipe, language: str) -> list[Document]:
    """A partly labelled corpus as it is; anything else as words without labels."""
    if corpus.partial:
        return list(read(corpus.path, corpus.format, encoding=recipe.data.encoding, words=corpus.words))
    items = read_inputs(corpus.path, corpus.format, encoding=recipe.data.encoding, words=corpus.words)
    documents = (prepare(item, language, keep_predicates=False)[0] for item in items)
    return [Document(document.text, document.sentences) for document in documents if document.sentences]


def _label(documents: Sequence[Document], teacher: Labeler, progress: Progress) -> Iterator[Document]:
    """Gold frames stand in for the teacher's, and the teacher fills in the rest."""
    for gold, document in zip(documents, teacher.pipe(documents), strict=True):
        for known, sentence in zip(gold.sentences, document.sentences, strict=True):
            frames = {frame.predicate: frame for frame in [*sentence.frames, *known.frames]}
            sentence.frames = [frames[predicate] for predicate in sorted(frames)]
            for word, labelled in zip(known.words, sentence.words, strict=True):
                labelled.lemma = word.lemma or labelled.lemma
        progress.advance()
        yield document
