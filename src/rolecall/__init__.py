"""Semantic role labeling: who did what to whom, where and when.

>>> import rolecall
>>> frame = rolecall.load("en")("Ines mailed the form on Friday.").sentences[0].frames[0]
>>> [(argument.role, argument.text) for argument in frame.arguments]
[('ARG0', 'Ines'), ('ARG1', 'the form'), ('ARGM-TMP', 'on Friday')]
"""

from typing import TYPE_CHECKING

from rolecall.document import Argument, Document, Frame, Sentence, Word
from rolecall.errors import InputError, MissingExtraError, ModelError, RolecallError
from rolecall.formats.files import Source
from rolecall.formats.registry import read, write

if TYPE_CHECKING:
    from rolecall.labeler.labeler import Labeler

__version__ = "0.4.0"
__all__ = [
    "Argument",
    "Document",
    "Frame",
    "InputError",
    "MissingExtraError",
    "ModelError",
    "RolecallError",
    "Sentence",
    "Word",
    "load",
    "read",
    "write",
]


def load(model: Source = "en", *, threads: int | None = None, device: str = "cpu") -> "Labeler":
    """A bundled model by its name, or a model folder. By default it uses every core, up to 8."""
    # Imported here, so that reading and scoring files never wait for ONNX Runtime.
    from rolecall.labeler.labeler import Labeler

    return Labeler(model, threads=threads, device=device)
