"""The one data model, for gold and predicted annotation alike.

Word indices count from 0 within the sentence, and every `end` is exclusive. Character offsets index
`Document.text`. A field that the annotation does not have is None.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from rolecall.errors import InputError


@dataclass(slots=True)
class Word:
    """A syntactic word. The root has a `relation` but no `head`; an unparsed word has neither."""

    text: str
    start_char: int
    end_char: int
    lemma: str | None = None
    upos: str | None = None
    head: int | None = None
    relation: str | None = None
    supertag: str | None = None
    #: Columns of a corpus file that rolecall does not use, kept so that they can be written back.
    columns: dict[str, str] | None = None

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "text": self.text,
            "start_char": self.start_char,
            "end_char": self.end_char,
            "lemma": self.lemma,
            "upos": self.upos,
            "head": self.head,
            "relation": self.relation,
            "supertag": self.supertag,
        }
        if self.columns:
            fields["columns"] = self.columns
        return fields


@dataclass(slots=True)
class Argument:
    """The words `start:end` in one role. A later piece of a split argument has a `C-` role of its own."""

    role: str
    start: int
    end: int
    head: int | None
    start_char: int
    end_char: int
    text: str
    score: float | None = None
    thematic: str | None = None
    #: What the role means for this sense, where the frame files have been fetched.
    gloss: str | None = None
    #: In Japanese, the surface case, such as ガ: that of the predicate as it is written.
    case: str | None = None

    def to_dict(self) -> dict[str, Any]:
        fields = {
            "role": self.role,
            "thematic": self.thematic,
            "start": self.start,
            "end": self.end,
            "head": self.head,
            "start_char": self.start_char,
            "end_char": self.end_char,
            "text": self.text,
            "score": self.score,
        }
        if self.case:
            fields["case"] = self.case
        if self.gloss:
            fields["gloss"] = self.gloss
        return fields


@dataclass(slots=True)
class Frame:
    """A predicate and its arguments, in word order. `words` has the predicate's particles too."""

    predicate: int
    words: list[int]
    lemma: str | None = None
    sense: str | None = None
    score: float | None = None
    arguments: list[Argument] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return {
            "predicate": self.predicate,
            "words": self.words,
            "lemma": self.lemma,
            "sense": self.sense,
            "score": self.score,
            "arguments": [argument.to_dict() for argument in self.arguments],
        }


@dataclass(slots=True)
class Sentence:
    """Words, and the frames over them in the order of their predicates."""

    words: list[Word]
    frames: list[Frame] = field(default_factory=list)
    #: A word without a frame may still be a predicate, as in a treebank or a dictionary example.
    partial: bool = False
    #: Each argument is one word, its head, as in CoNLL-2009.
    heads_only: bool = False
    #: What a corpus file says beside the words (comments, multiword tokens, empty nodes), as JSON values.
    meta: dict[str, Any] | None = None

    @property
    def has_tree(self) -> bool:
        return any(word.head is not None or word.relation is not None for word in self.words)

    def head_of(self, start: int, end: int) -> int | None:
        """The word of `start:end` that is nearest the root, punctuation last. None without a tree."""
        words = self.words
        tops = [i for i in range(start, end) if (head := words[i].head) is None or not start <= head < end]
        if len(tops) == 1:
            return tops[0] if end - start > 1 or self.has_tree else None
        if not tops or not self.has_tree:
            return None
        return min(tops, key=lambda i: (words[i].upos == "PUNCT", self._depth(i)))

    def _depth(self, index: int) -> int:
        depth = 0
        # Bounded, because a corpus's tree may have a cycle.
        while (head := self.words[index].head) is not None and depth < len(self.words):
            index, depth = head, depth + 1
        return depth

    def argument(self, text: str, role: str, start: int, end: int, head: int | None = None) -> Argument:
        """An argument over `start:end`. `text` is the document's; `head` defaults to the tree's."""
        first, last = self.words[start].start_char, self.words[end - 1].end_char
        if head is None:
            head = self.head_of(start, end)
        return Argument(role, start, end, head, first, last, text[first:last])

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "words": [word.to_dict() for word in self.words],
            "frames": [frame.to_dict() for frame in self.frames],
        }
        return fields | {name: value for name in ("partial", "heads_only", "meta") if (value := getattr(self, name))}


@dataclass(slots=True)
class Document:
    """One input record: its unchanged text, its sentences, and its other keys in `meta`."""

    text: str
    sentences: list[Sentence] = field(default_factory=list)
    meta: dict[str, Any] = field(default_factory=dict)
    #: The file and line that it was read from, as `notes.txt:12`. Not part of its JSONL.
    source: str | None = field(default=None, compare=False)

    @classmethod
    def from_words(cls, words: Sequence[str]) -> "Document":
        """One sentence of the given words, whose text is the words joined by spaces."""
        placed, start = [], 0
        for word in words:
            placed.append(Word(word, start, start + len(word)))
            start += len(word) + 1
        return cls(" ".join(words), [Sentence(placed)] if placed else [])

    def to_dict(self) -> dict[str, Any]:
        """The document as its line of JSONL has it."""
        return {**self.meta, "text": self.text, "sentences": [sentence.to_dict() for sentence in self.sentences]}

    def to_records(self) -> list[dict[str, Any]]:
        """A dictionary for each argument, with the columns of the `csv` format: ready for pandas or Polars."""
        from rolecall.formats.tables import records_of

        return records_of(self)

    def _repr_html_(self) -> str:
        from rolecall.formats.html import fragment

        return fragment(self)

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> "Document":
        """The inverse of `to_dict`. Raises InputError for what no document could have given."""
        text, sentences = record.get("text"), record.get("sentences")
        if not isinstance(text, str) or not isinstance(sentences, list):
            raise InputError('a labelled document has "text" and "sentences", as `rolecall label` writes them')
        meta = {key: value for key, value in record.items() if key not in ("text", "sentences")}
        try:
            return cls(text, [_sentence(fields, text) for fields in sentences], meta)
        except KeyError as error:
            raise InputError(f"a sentence, frame or argument has no {error}") from None
        except (TypeError, AttributeError) as error:
            raise InputError(f"not a labelled document: {str(error).replace('.__init__()', '')}") from None


def sentences_of(documents: Iterable[Document]) -> list[Sentence]:
    return [sentence for document in documents for sentence in document.sentences]


def _sentence(fields: Mapping[str, Any], text: str) -> Sentence:
    words = [Word(**word) for word in fields["words"]]
    sentence = Sentence(**{**fields, "words": words, "frames": []})
    if not words:
        raise InputError("a sentence has no words")
    labels = [*(sentence.meta or {}).get("comments", ())]
    for word in words:
        is_placed = type(word.start_char) is type(word.end_char) is int and 0 <= word.start_char < word.end_char
        if not (is_placed and word.text and text[word.start_char : word.end_char] == word.text):
            raise InputError(f"the text does not have the word {word.text!r} at {word.start_char}:{word.end_char}")
        if word.head is not None:
            check_index("head", word.head, len(words))
        labels += word.lemma, word.upos, word.relation, word.supertag
        if word.columns:
            labels += word.columns.values()
    for entry in fields.get("frames", ()):
        frame = Frame(**{**entry, "words": entry.get("words") or [entry["predicate"]], "arguments": []})
        for index in (frame.predicate, *frame.words):
            check_index("predicate", index, len(words))
        labels += frame.lemma, frame.sense
        frame.score = _score(frame.score)
        frame.arguments = [_argument(argument, sentence, text) for argument in entry.get("arguments", ())]
        sentence.frames.append(frame)
    _check_labels(labels)
    sentence.frames.sort(key=lambda frame: frame.predicate)
    for frame, following in pairwise(sentence.frames):
        if frame.predicate == following.predicate:
            raise InputError(f"predicate {frame.predicate} has two frames")
    return sentence


def _argument(fields: Mapping[str, Any], sentence: Sentence, text: str) -> Argument:
    role, start, end, head = fields["role"], fields["start"], fields["end"], fields.get("head")
    n_words = len(sentence.words)
    if not (isinstance(role, str) and role and 0 <= start < end <= n_words):
        raise InputError(f"argument {role!r} at {start}:{end} is not a role within a sentence of {n_words} words")
    if head is not None:
        check_index("head", head, n_words)
    argument = sentence.argument(text, role, start, end, head)
    argument.score = _score(fields.get("score"))
    _check_labels(labels := [fields.get("thematic"), fields.get("gloss"), fields.get("case")])
    argument.thematic, argument.gloss, argument.case = labels
    return argument


def _score(value: object) -> float | None:
    if value is None or isinstance(value, (int, float)):
        return value
    raise InputError(f"score {value!r} is not a number")


def _check_labels(labels: Iterable[object]) -> None:
    for label in labels:
        if label is not None and type(label) is not str:
            raise InputError(f"label {label!r} is not a string")


def check_index(name: str, index: object, n_words: int) -> None:
    if type(index) is not int or not 0 <= index < n_words:
        raise InputError(f"{name} {index!r} is not a word index from 0 to {n_words - 1}")
