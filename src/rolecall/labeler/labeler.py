"""The labeler: texts in, documents out."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from rolecall.document import Document
from rolecall.errors import InputError, ModelError, needs_extra
from rolecall.formats.files import Source
from rolecall.labeler.annotator import Annotator, Part, Task
from rolecall.labeler.folder import WEIGHTS, ModelFolder
from rolecall.labeler.glosses import load_glosses
from rolecall.labeler.records import Input, prepare
from rolecall.labeler.runtime import PROVIDERS, OnnxBackend
from rolecall.limits import n_cores
from rolecall.roles import base_role
from rolecall.text import japanese

#: Sentences are sorted by length within this many words. More would pad less, but hold more in memory.
BUFFER_WORDS = 8000
#: Beyond this, threads mostly wait for the interpreter.
_MAX_DEFAULT_THREADS = 8


@dataclass
class _Buffer:
    documents: list[Document] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)
    size: int = 0
    #: What returns once each batch is done, with its number of words.
    batches: list[tuple[Callable[[], None], int]] = field(default_factory=list)
    is_last: bool = False
    #: What stopped the input, to be raised once the records before it are out.
    error: Exception | None = None


class Labeler:
    """Made by `rolecall.load`. Call it for one text, or `pipe` for many.

    >>> labeler = Labeler("en")
    >>> labeler("Ines mailed the form.").sentences[0].frames[0].sense
    'mail.01'
    """

    def __init__(self, model: Source = "en", *, threads: int | None = None, device: str = "cpu") -> None:
        if threads is not None and threads < 1:
            raise InputError(f"threads must be 1 or more, not {threads}")
        if device not in PROVIDERS:
            raise InputError(f"device must be {' or '.join(PROVIDERS)}, not {device!r}")
        self.device = device
        folder = ModelFolder(model)
        self.name, self.manifest = folder.name, folder.manifest
        self.threads = threads or min(n_cores(), _MAX_DEFAULT_THREADS)
        if self.manifest.language == "ja":
            # Now, so that a missing extra is reported before any input is read.
            japanese.tagger()
        self.annotator = annotator_of(folder, device)
        self._glosses = load_glosses(self.manifest.language)
        #: Held while a batch runs. `threads` bounds each call, so whoever makes several at once can bound them here.
        self.core: AbstractContextManager[object] = nullcontext()

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the model's name, not its weights. Its checksums let a cache tell two models apart."""
        return _reload, (self.name, self.threads, self.device, self.manifest.files)

    def __call__(
        self, text: Input | None = None, *, words: Sequence[str] | None = None, predicates: Sequence[int] | None = None
    ) -> Document:
        """Label a text or a record; or one sentence of your own `words`, with your own `predicates` if any."""
        if text is None and words is None:
            raise InputError("give a text, or words=")
        if text is None or words is not None or predicates is not None:
            text = {"text": text, "words": words, "predicates": predicates}
        (document,) = self.pipe([text])
        return document

    def pipe(
        self,
        inputs: Iterable[Input],
        *,
        keep_predicates: bool = False,
        keep_spans: bool = False,
        buffer_words: int = BUFFER_WORDS,
        on_progress: Callable[[int], None] | None = None,
    ) -> Iterator[Document]:
        """One document per string, record or document: lazily, in order, and batched across them.

        A document is labelled anew on its own words, and with `keep_predicates` on its own predicates;
        with `keep_spans`, its arguments keep their spans too, and only get their roles.
        Up to twice `buffer_words` are read ahead; 0 reads nothing ahead. `on_progress` gets the number of
        words in each finished batch. A bad record raises InputError after those before it have come out.
        """
        if isinstance(inputs, str | Mapping):
            raise InputError("pipe() takes many texts; for one, call the labeler itself")
        keep_spans |= keep_predicates and self.annotator.needs_spans
        blank = partial(
            prepare, language=self.manifest.language, keep_predicates=keep_predicates, keep_spans=keep_spans
        )
        pool = ThreadPoolExecutor(self.threads, "rolecall")
        try:
            running = _Buffer()
            for buffer in self._buffers(map(blank, inputs), buffer_words):
                # Started before the last one is handed out, so that the cores work while the caller does.
                batches = self.annotator.plan(buffer.tasks)
                # For a short text, starting a thread would add a tenth to the wait.
                is_alone = len(batches) == 1 and not running.batches and buffer.is_last
                for batch in reversed(batches):
                    n_words = sum(part.window.own_end - part.window.own_start for part in batch)
                    work = partial(self._run, batch)
                    buffer.batches.append((work if is_alone else pool.submit(work).result, n_words))
                yield from self._finish(running, on_progress)
                running = buffer
                if not buffer_words:
                    yield from self._finish(running, on_progress)
                    running = _Buffer()
            yield from self._finish(running, on_progress)
        finally:
            pool.shutdown(cancel_futures=True)

    def _run(self, batch: Sequence[Part]) -> None:
        with self.core:
            self.annotator.run(batch)

    def _buffers(self, blanks: Iterable[tuple[Document, list[Task]]], buffer_words: int) -> Iterator[_Buffer]:
        buffer = _Buffer()
        # The first buffers are small, so that the first results come soon.
        limit = buffer_words // 16
        try:
            for document, tasks in blanks:
                self.annotator.check(tasks)
                buffer.documents.append(document)
                buffer.tasks += tasks
                buffer.size += 1 + sum(len(sentence.words) for sentence in document.sentences)
                if buffer.size >= limit:
                    yield buffer
                    buffer, limit = _Buffer(), min(4 * limit + 1, buffer_words)
        except Exception as error:
            buffer.error = error
        buffer.is_last = True
        yield buffer

    def _finish(self, buffer: _Buffer, on_progress: Callable[[int], None] | None) -> Iterator[Document]:
        for wait, n_words in buffer.batches:
            wait()
            if on_progress:
                on_progress(n_words)
        self.annotator.finish(buffer.tasks)
        for task in buffer.tasks if self._glosses else ():
            for frame in task.sentence.frames:
                if glosses := self._glosses.get(frame.sense or ""):
                    for argument in frame.arguments:
                        argument.gloss = glosses.get(base_role(argument.role))
        yield from buffer.documents
        if buffer.error:
            raise buffer.error


def _reload(name: str, threads: int, device: str, files: dict[str, str]) -> Labeler:
    labeler = Labeler(name, threads=threads, device=device)
    if labeler.manifest.files != files:
        raise ModelError(f"{name} is not the model that this labeler was pickled with")
    return labeler


def annotator_of(folder: ModelFolder, device: str = "cpu") -> Annotator:
    if WEIGHTS in folder.manifest.files:
        with needs_extra("train", "a checkpoint"):
            from rolecall.networks.model import TorchModel
        return TorchModel.from_folder(folder).on(device).annotator()
    return Annotator(OnnxBackend(folder, device), folder.subworder(), folder.vocabulary(), folder.manifest)
