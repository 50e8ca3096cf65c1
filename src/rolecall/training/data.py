"""A recipe's corpora, read and made fit to train on."""

import dataclasses
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rolecall.corpora.leaks import HeldOut
from rolecall.corpora.supertags import with_supertags
from rolecall.document import Document, Sentence, sentences_of
from rolecall.errors import InputError
from rolecall.formats.arguments import as_heads, as_spans
from rolecall.formats.registry import read
from rolecall.progress import say
from rolecall.training.recipe import Corpus, Data
from rolecall.training.soft import Soft


class Share(NamedTuple):
    """Sentences to train on, and how much of them an epoch sees."""

    sentences: list[Sentence]
    rate: float
    #: One for each sentence, if a teacher labelled them.
    soft: Sequence[Soft] = ()


def read_corpus(corpus: Corpus, data: Data) -> list[Document]:
    documents = list(read(corpus.path, corpus.format, encoding=data.encoding, words=corpus.words))
    sentences = sentences_of(documents)
    if not sentences:
        raise InputError("has no sentences", corpus.path)
    if all(word.text == "_" for sentence in sentences for word in sentence.words):
        raise InputError(
            "has roles but no words; name the file that has them, as {path = ..., words = ...}", corpus.path
        )
    # A corpus without a single frame is a treebank, whose verbs are predicates all the same.
    partial = corpus.partial or not any(sentence.frames for sentence in sentences)
    for word in (word for sentence in sentences for word in sentence.words) if data.xpos else ():
        word.upos = (word.columns or {}).get("xpos", word.upos)
    for document in with_supertags(documents, data.supertags):
        document.sentences = [
            _converted(sentence, document, data.arguments, partial=partial) for sentence in document.sentences
        ]
    return documents


def _converted(sentence: Sentence, document: Document, arguments: str | None, *, partial: bool) -> Sentence:
    sentence.partial |= partial
    if arguments == "heads":
        return as_heads(sentence, document.text)
    return as_spans(sentence, document.text) if arguments == "spans" or not sentence.heads_only else sentence


def read_training(data: Data, held_out: HeldOut) -> list[Share]:
    shares = [
        Share(without_leaks(sentences_of(read_corpus(corpus, data)), held_out, corpus), corpus.rate)
        for corpus in data.train
    ]
    kinds = {s.heads_only for share in shares for s in share.sentences if any(frame.arguments for frame in s.frames)}
    if data.train and not kinds:
        raise InputError("the training data has no arguments to learn from, once dev and test sentences are left out")
    if len(kinds) > 1:
        raise InputError(
            'some training sentences have spans and some only heads; set data.arguments to "heads" or "spans"'
        )
    for corpus in data.treebank:
        trees = [dataclasses.replace(s, frames=[], partial=True) for s in sentences_of(read_corpus(corpus, data))]
        if not any(sentence.has_tree for sentence in trees):
            raise InputError("this treebank has no trees", corpus.path)
        shares.append(Share(without_leaks(trees, held_out, corpus), corpus.rate))
    return shares


def without_leaks(sentences: Sequence[Sentence], held_out: HeldOut, corpus: Corpus) -> list[Sentence]:
    kept = [sentence for sentence in sentences if sentence not in held_out]
    if n_dropped := len(sentences) - len(kept):
        say(f"{corpus.path}: dropped {n_dropped:,} of {len(sentences):,} sentences, which are also in dev or test.")
    return kept


def split_off_dev(documents: Iterable[Document]) -> list[Document]:
    """Every twentieth sentence, for a user who has no dev set; then the leak check keeps them from training."""
    single = [Document(document.text, [sentence]) for document in documents for sentence in document.sentences]
    return single[len(single) // 40 :: 20][:2000]
