"""The folder where `rolecall data` puts corpora, and the glosses of roles that it leaves there."""

import json
import os
from pathlib import Path

from rolecall.errors import InputError

GLOSSES = "glosses-{language}.json"


def data_folder() -> Path:
    """`$ROLECALL_DATA`, or else `rolecall` in the user's cache."""
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("ROLECALL_DATA") or Path(cache) / "rolecall")


def load_glosses(language: str) -> dict[str, dict[str, str]]:
    """Sense to role to gloss; empty until the frame files have been fetched."""
    path = data_folder() / GLOSSES.format(language=language)
    try:
        return json.loads(path.read_bytes()) if path.is_file() else {}
    except ValueError:
        raise InputError("damaged; delete it, or run `rolecall data` again", path) from None
