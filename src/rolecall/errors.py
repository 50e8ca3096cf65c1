"""Errors that a user can act on. The command prints each as one line, without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class RolecallError(Exception):
    """The base of every error that rolecall raises on purpose."""


class InputError(RolecallError, ValueError):
    """A file, record, recipe or option that cannot be used."""

    def __init__(self, message: str, source: object = None, line: int | None = None) -> None:
        place = ":".join(str(part) for part in (source, line) if part is not None)
        super().__init__(f"{place}: {message}" if place else message)


class ModelError(RolecallError, ValueError):
    """A model that is unknown, damaged or unfit for the job."""


class MissingExtraError(RolecallError, ImportError):
    """A feature whose optional dependencies are not installed."""


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Wraps the imports of an optional feature."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{feature} needs {error.name}: install rolecall with its `{extra}` extra, as in pip install '.[{extra}]'"
        ) from None
