"""A lexicon of senses: what `rolecall data` writes from PropBank's frame files, and training reads."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from rolecall.errors import InputError


@dataclass
class Roleset:
    #: Lemmas that can have this sense; the words of a phrasal one are joined by "_".
    aliases: list[str] = field(default_factory=list)
    #: What it shares with other senses, such as "ARG2=GOL" or a VerbNet class.
    facts: list[str] = field(default_factory=list)
    #: Role to thematic role.
    thematic: dict[str, str] = field(default_factory=dict)


Lexicon = dict[str, Roleset]


def lexicon_to_json(lexicon: Lexicon) -> str:
    return json.dumps({sense: asdict(roleset) for sense, roleset in lexicon.items()}, ensure_ascii=False)


def read_lexicon(path: Path) -> Lexicon:
    try:
        return {sense: Roleset(**entry) for sense, entry in json.loads(path.read_bytes()).items()}
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"not a lexicon: {error}", path) from None
