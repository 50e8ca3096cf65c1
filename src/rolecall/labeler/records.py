"""What a user hands in, as a blank document and the tasks that fill it."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

from rolecall.document import Document, Sentence, check_index
from rolecall.errors import InputError
from rolecall.formats.files import Record
from rolecall.formats.surface import find_words
from rolecall.labeler.annotator import Task, blank_copy
from rolecall.limits import MAX_RECORD, MAX_WORD
from rolecall.text.segment import sentences

Input = str | Mapping[str, Any] | Document | Record


def prepare(
    item: Input, language: str, *, keep_predicates: bool, keep_spans: bool = False
) -> tuple[Document, list[Task]]:
    if isinstance(item, Record):
        try:
            document, tasks = prepare(item.fields, language, keep_predicates=keep_predicates, keep_spans=keep_spans)
        except InputError as error:
            raise InputError(str(error), item.source) from None
        document.source = item.source
        return document, tasks
    if isinstance(item, str):
        item = {"text": item}
    elif isinstance(item, Mapping) and _is_labelled(item):
        item = Document.from_dict(item)
    if isinstance(item, Document):
        return blank_copy(item, keep_predicates=keep_predicates or keep_spans, keep_spans=keep_spans)
    if keep_spans:
        raise InputError("given spans come from an annotated corpus, and this is none")
    if not isinstance(item, Mapping):
        hint = "; use pipe() for many texts, or words= for the words of one" if isinstance(item, list | tuple) else ""
        raise InputError(f"expected a string or a record, not {type(item).__name__}{hint}")
    return _from_record(item, language)


def _is_labelled(record: Mapping[str, Any]) -> bool:
    found = record.get("sentences")
    return (
        isinstance(found, list) and "words" not in record and any(isinstance(s, dict) and "words" in s for s in found)
    )


def _from_record(record: Mapping[str, Any], language: str) -> tuple[Document, list[Task]]:
    meta = dict(record)
    text, words, predicates = (meta.pop(key, None) for key in ("text", "words", "predicates"))
    if (clash := meta.pop("sentences", [])) != []:
        meta["input_sentences"] = clash
    if text is not None or (words is None and "text" in record):
        _check_text("text", text, MAX_RECORD)
    if words is None:
        if text is None:
            raise InputError(
                f'a record needs "text" or "words"; this one has {", ".join(map(repr, record)) or "no keys"}'
            )
        if predicates is not None:
            raise InputError('"predicates" are indices into "words", which this record does not have')
        document = Document(text, [Sentence(found) for found in sentences(text, language)], meta)
        for word in (
            (word for sentence in document.sentences for word in sentence.words) if len(text) > MAX_WORD else ()
        ):
            _check_text(f"the word at character {word.start_char}", word.text, MAX_WORD)
        return document, [Task(text, sentence) for sentence in document.sentences]

    words = _as_list("words", words)
    size = 0
    for index, word in enumerate(words):
        _check_text(f"word {index}", word, MAX_WORD)
        if (size := size + len(word) + 1) > MAX_RECORD + 1:
            raise InputError(f"the words are over the limit of {MAX_RECORD:,} characters")
        if not word:
            raise InputError(f"word {index} is empty")
    document = Document.from_words(words)
    if text is not None and (placed := find_words(words, text)):
        document = Document(text, [Sentence(placed)])
    elif text is not None and text != document.text:
        meta["input_text"] = text
    document.meta = meta
    if predicates is not None:
        predicates = [
            int(p) if isinstance(p, Integral) and not isinstance(p, bool) else p
            for p in _as_list("predicates", predicates)
        ]
        for index in predicates:
            check_index("predicate", index, len(words))
    given = None if predicates is None else dict.fromkeys(predicates)
    return document, [Task(document.text, sentence, given) for sentence in document.sentences]


def _as_list(name: str, value: Any) -> list[Any]:
    if isinstance(value, str | bytes | Mapping) or not hasattr(value, "__iter__"):
        raise InputError(f'"{name}" must be a list, not {str(value)[:40]!r}')
    return list(value)


def _check_text(name: str, value: object, limit: int) -> None:
    if not isinstance(value, str):
        raise InputError(f"{name} must be a string, not {repr(value)[:40]}")
    if len(value) > limit:
        raise InputError(f"{name} has {len(value):,} characters, and the limit is {limit:,}")
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{name} has bytes that are not UTF-8, at character {error.start}") from None
