"""A queue of requests, which threads take several at a time, so that they share the labeler's batches."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from itertools import chain, islice
from typing import Any, NamedTuple

from rolecall.document import Document
from rolecall.labeler.labeler import Labeler

#: A thread takes requests up to this many bytes, so that a short one never waits for a long one beside it.
_ROUND_BYTES = 8192


class Job(NamedTuple):
    labeler: Labeler
    records: Sequence[Any]
    n_bytes: int
    #: Makes the reply, which for a long text is also too slow for the event loop.
    render: Callable[[list[Document]], str]
    reply: Future[str]


class Batcher:
    def __init__(self, n_threads: int, max_waiting: int) -> None:
        self._max_waiting = max_waiting
        self._waiting: deque[Job] = deque()
        self._changed = threading.Condition()
        self._is_open = True
        self._threads = [threading.Thread(target=self._work, name="rolecall", daemon=True) for _ in range(n_threads)]
        for thread in self._threads:
            thread.start()

    def submit(self, job: Job) -> bool:
        """False if the queue is full."""
        with self._changed:
            if has_room := len(self._waiting) < self._max_waiting:
                self._waiting.append(job)
                self._changed.notify()
            return has_room

    def close(self) -> None:
        """Returns once every job that was taken is done."""
        with self._changed:
            self._is_open = False
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _work(self) -> None:
        while jobs := self._take():
            jobs = deque(job for job in jobs if job.reply.set_running_or_notify_cancel())
            while jobs:
                _run(jobs)

    def _take(self) -> deque[Job]:
        """The oldest job, and those after it for the same model. Empty once the batcher is closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or not self._is_open)
            jobs: deque[Job] = deque()
            room = _ROUND_BYTES
            for job in [self._waiting.popleft() for _ in range(len(self._waiting))]:
                if not jobs or (job.labeler is jobs[0].labeler and job.n_bytes <= room):
                    jobs.append(job)
                    room -= job.n_bytes
                else:
                    self._waiting.append(job)
            return jobs


def _run(jobs: deque[Job]) -> None:
    """Answers jobs, and removes them, up to and including the first that fails."""
    documents = jobs[0].labeler.pipe(chain.from_iterable(job.records for job in list(jobs)))
    while jobs:
        job = jobs.popleft()
        try:
            job.reply.set_result(job.render(list(islice(documents, len(job.records)))))
        except Exception as error:
            job.reply.set_exception(error)
            return
