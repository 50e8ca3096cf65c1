"""Messages and progress bars, on stderr."""

import sys
import time
from typing import Any, Self

_DELAY_SECONDS = 1.0


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class Progress:
    """A bar that shows only on a terminal, and only once the work has turned out to be long."""

    def __init__(self, title: str, unit: str, *, total: int | None = None, enabled: bool = True) -> None:
        self._title, self._unit, self._total = title, unit, total
        self._enabled = enabled and sys.stderr.isatty()
        self._started = time.monotonic()
        self._done = 0
        self._bar: Any = None

    def advance(self, amount: int = 1) -> None:
        self._done += amount
        if self._enabled and (elapsed := time.monotonic() - self._started) > _DELAY_SECONDS:
            self._bar = self._bar or self._start()
            note = f"{self._done:,} {self._unit}, {self._done / elapsed:,.{0 if self._done > 99 * elapsed else 1}f}/s"
            self._bar.update(self._bar.task_ids[0], completed=self._done, note=note)

    def _start(self) -> Any:
        from rich import progress
        from rich.console import Console

        clock = progress.TimeRemainingColumn() if self._total else progress.TimeElapsedColumn()
        columns = ("{task.description}", progress.BarColumn(), "{task.fields[note]}", clock)
        bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        bar.add_task(self._title, total=self._total, note="")
        bar.start()
        return bar

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
