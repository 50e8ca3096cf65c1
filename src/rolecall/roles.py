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
    "動作主": "agent",
    "被使役者": "agent",
    "経験者": "experiencer",
    "対象": "patient",
    "着点（人）": "recipient",
    "着点": "goal",
    "方向": "goal",
    "起点": "source",
    "手段": "instrument",
    "補語相当": "attribute",
    "状態": "attribute",
    "程度": "extent",
    "限界": "extent",
    "時間": "time",
    "起点（時）": "time",
    "着点（時）": "time",
    "限界（時）": "time",
    "経路（時）": "time",
    "領域（時）": "time",
    "場所": "place",
    "経路": "place",
    "通過点": "place",
    "様態": "manner",
    "副詞相当": "manner",
    "原因": "cause",
    "使役": "cause",
    "使役者": "cause",
    "目的": "purpose",
}
#: AnCora's labels end in one of these, as arg0-agt does.
_BY_ENDING = {
    "agt": "agent",
    "src": "agent",
    "cau": "cause",
    "exp": "experiencer",
    "pat": "patient",
    "tem": "patient",
    "atr": "attribute",
    "ben": "recipient",
    "ext": "extent",
    "ins": "instrument",
    "loc": "place",
    "tmp": "time",
    "mnr": "manner",
    "ori": "source",
    "ein": "source",
    "des": "goal",
    "efi": "goal",
    "fin": "purpose",
}


@cache
def base_role(role: str) -> str:
    """PropBank's label without its prefixes, in its long spelling: R-A0 is ARG0."""
    while role.startswith(("C-", "R-")):
        role = role[2:]
    if role[:1] == "A" and (role[1:2].isdigit() or role[1:3] in ("A", "M-")):
        role = "ARG" + role[1:]
    return role.removesuffix("-DSP")


def without_attribute(role: str) -> str:
    """The Predicate Thesaurus's label without its bracket: 着点（人） is 着点."""
    return role.partition("（")[0]


def thematic_role(role: str, roleset: Mapping[str, str] | None) -> str:
    """The roleset's own entry for the role, or else what the label usually means."""
    role = base_role(role)
    if role.startswith("arg"):
        return _BY_ENDING.get(role[5:], "other")
    return (roleset and roleset.get(role)) or _BY_LABEL.get(role) or _BY_LABEL.get(without_attribute(role), "other")
