"""A corpus's role labels as thematic roles, which mean the same in every language."""

from collections.abc import Mapping
from functools import cache

_BY_LABEL = {
    "ARG0": "agent",
    "ARGA": "agent",
    "ARG1": "patient",
    "ARGM-TMP": "time",
    "ARGM-LOC": "place",
    "ARGM-MNR": "manner",
    "ARGM-CAU": "cause",
    "ARGM-PRP": "purpose",
    "ARGM-PNC": "purpose",
    "ARGM-NEG": "negation",
    "ARGM-EXT": "extent",
    "ARGM-GOL": "goal",
    "ARGM-PRD": "attribute",
}


@cache
def base_role(role: str) -> str:
    """PropBank's label without its prefixes, in its long spelling: R-A0 is ARG0."""
    while role.startswith(("C-", "R-")):
        role = role[2:]
    if role[:1] == "A" and (role[1:2].isdigit() or role[1:3] in ("A", "M-")):
        role = "ARG" + role[1:]
    return role.removesuffix("-DSP")


def thematic_role(role: str, roleset: Mapping[str, str] | None) -> str:
    """The roleset's own entry for the role, or else what the label usually means."""
    role = base_role(role)
    return (roleset and roleset.get(role)) or _BY_LABEL.get(role, "other")
