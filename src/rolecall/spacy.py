"""The spaCy component: `nlp.add_pipe("rolecall")`, and then `doc._.frames`."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, tee
from pathlib import Path
from typing import Any, Self

from rolecall.document import Argument, Document, Frame, Sentence, Word
from rolecall.errors import ModelError, needs_extra
from rolecall.labeler.folder import MANIFEST, ModelFolder, bundled_models
from rolecall.labeler.labeler import Labeler
from rolecall.text.segment import sentences
from rolecall.text.spanish import split_token

with needs_extra("spacy", "the spaCy component"):
    from spacy.language import Language
    from spacy.tokens import Doc, Span, SpanGroup, Token

#: The span group that has the arguments, and in its `attrs` the frames. A default DocBin keeps span groups.
KEY = "rolecall"


@dataclass(slots=True)
class SpanArgument(Argument):
    """An argument whose indices count the Doc's tokens."""

    span: Span = field(kw_only=True)


@dataclass(slots=True)
class SpanFrame(Frame):
    """A frame whose indices count the Doc's tokens. `span` is its predicate's."""

    span: Span = field(kw_only=True)


class Component:
    def __init__(self, model: str, threads: int | None) -> None:
        self.model, self.threads = model, threads

    @cached_property
    def labeler(self) -> Labeler:
        """Loaded on first use, since a saved pipeline says where its model is only after it has been made."""
        return Labeler(self.model, threads=self.threads)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """The labeler batches by words, so `batch_size` is not used."""
        own, inputs = tee(docs)
        language = self.labeler.manifest.language
        for document, doc in zip(self.labeler.pipe(_document(doc, language) for doc in inputs), own, strict=True):
            _store(document, doc)
            yield doc

    def to_disk(self, path: Path, exclude: Sequence[str] = ()) -> None:
        """A model of the user's own goes with the pipeline."""
        if self.model not in bundled_models() and (folder := ModelFolder(self.model)).path.resolve() != path.resolve():
            folder.copy_to(path)

    def from_disk(self, path: Path, exclude: Sequence[str] = ()) -> Self:
        if self.model not in bundled_models() and (path / MANIFEST).exists():
            self.model = str(path.resolve())
            self.__dict__.pop("labeler", None)
        return self


@Language.factory("rolecall", default_config={"model": None, "threads": None}, assigns=["doc._.frames", "doc.spans"])
def make_component(nlp: Language, name: str, model: str | None, threads: int | None) -> Component:
    if model is None and nlp.lang not in bundled_models():
        raise ModelError(
            f'no model for {nlp.lang!r} is bundled: give config={{"model": ...}}, with a model folder '
            f"or one of {', '.join(bundled_models())}"
        )
    return Component(model or str(nlp.lang), threads)


def _document(doc: Doc, language: str) -> Document:
    """The Doc's tokens, less its white space, in its own sentences if it has them."""
    text = doc.text
    words = [word for token in doc if not token.is_space for word in _words(token, language)]
    if doc.has_annotation("SENT_START"):
        starts = [sentence.start_char for sentence in doc.sents]
    else:
        starts = [found[0].start_char for found in sentences(text, language)]
    offsets = [word.start_char for word in words]
    cuts = sorted({0, *(bisect_left(offsets, start) for start in starts), len(words)})
    return Document(text, [Sentence(words[start:end]) for start, end in pairwise(cuts)])


def _words(token: Token, language: str) -> Iterator[Word]:
    """spaCy leaves `del` and `venderlo` whole, and the model has only seen their parts."""
    start = token.idx
    for piece in split_token(token.text) if language == "es" else [token.text]:
        yield Word(piece, start, start := start + len(piece))


def _store(document: Document, doc: Doc) -> None:
    """Places are kept in characters, which still hold after the Doc's tokens are merged or split."""
    frames, spans = [], []
    for sentence in document.sentences:
        starts = [word.start_char for word in sentence.words]
        for frame in sentence.frames:
            arguments = []
            for a in frame.arguments:
                head = None if a.head is None else starts[a.head]
                arguments.append([a.role, a.start_char, a.end_char, head, a.score, a.thematic, a.gloss, a.case])
                spans.append(_span(doc, a.start_char, a.end_char, a.role))
            frames.append([[starts[index] for index in frame.words], frame.lemma, frame.sense, frame.score, arguments])
    doc.spans[KEY] = SpanGroup(doc, name=KEY, attrs={"frames": frames}, spans=spans)


def frames_of(doc: Doc) -> list[SpanFrame]:
    """Empty for a Doc that the component has not seen."""

    def token_at(place: int) -> Token:
        return _span(doc, place, place + 1)[0]

    frames = []
    for places, lemma, sense, score, rows in doc.spans[KEY].attrs.get("frames", ()) if KEY in doc.spans else ():
        words = list(dict.fromkeys(token_at(place).i for place in places))
        frames.append(frame := SpanFrame(words[0], words, lemma, sense, score, span=doc[words[0] : words[0] + 1]))
        for role, first, last, place, *labels in rows:
            span, head = _span(doc, first, last, role), None if place is None else token_at(place).i
            places = span.start_char, span.end_char, span.text
            frame.arguments.append(SpanArgument(role, span.start, span.end, head, *places, *labels, span=span))
    return frames


def _span(doc: Doc, start_char: int, end_char: int, label: str = "") -> Span:
    span: Any = doc.char_span(start_char, end_char, label, alignment_mode="expand")
    return span


Doc.set_extension("frames", getter=frames_of, force=True)
