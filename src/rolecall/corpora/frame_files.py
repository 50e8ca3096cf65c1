"""PropBank's frame files: the lexicon, the glosses of its roles, and its labelled examples."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from os.path import commonprefix
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from rolecall.corpora.lexicon import Lexicon, Roleset
from rolecall.document import Document, Frame
from rolecall.formats.penn import unescape

_ROLE = re.compile(r"([CR]-)?ARG([0-5A]|M-(?!TOP|DSP)[A-Z]{3})")
_RECIPIENT = re.compile("recipient|addressee|benef|hearer|listener|receiver|given|buyer")

_BY_VERBNET = {
    name: thematic
    for thematic, names in {
        "agent": "agent actor causer",
        "experiencer": "experiencer",
        "patient": "patient theme topic stimulus",
        "recipient": "recipient beneficiary",
        "instrument": "instrument",
        "source": "source initial_location initial_state material",
        "goal": "destination goal product",
        "attribute": "attribute predicate",
        "extent": "extent value",
        "place": "location",
        "time": "time duration",
        "manner": "manner",
    }.items()
    for name in names.split()
}
_BY_TAG = {
    "PAG": "agent",
    "PPT": "patient",
    "GOL": "goal",
    "PRD": "attribute",
    "MNR": "manner",
    "DIR": "source",
    "SRC": "source",
    "LOC": "place",
    "EXT": "extent",
    "CAU": "cause",
    "PRP": "purpose",
    "TMP": "time",
}


@dataclass
class FrameFiles:
    lexicon: Lexicon = field(default_factory=dict)
    #: Sense to role to gloss. These are the frame files' prose, which no model ships.
    glosses: dict[str, dict[str, str]] = field(default_factory=dict)
    examples: list[Document] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)


def read_frame_files(files: Iterable[tuple[str, bytes]]) -> FrameFiles:
    found = FrameFiles()
    for name, content in sorted(files):
        try:
            root = ElementTree.fromstring(content)
        except ElementTree.ParseError:
            found.left_out[f"file that is not well-formed XML, {name}"] += 1
            continue
        for element in root.iter("roleset"):
            sense = element.attrib["id"]
            found.lexicon[sense], found.glosses[sense] = _roleset(element)
            for example in element.iter("example"):
                if document := _example(example, element):
                    found.examples.append(document)
                else:
                    found.left_out["examples whose labels do not fit their text"] += 1
    return found


def _aliases(roleset: Element, kinds: str) -> list[str]:
    names = (alias.text or "" for alias in roleset.iter("alias") if alias.get("pos", "?") in kinds)
    return list(dict.fromkeys("_".join(name.lower().split()) for name in names if name.strip()))


def _roleset(element: Element) -> tuple[Roleset, dict[str, str]]:
    # Light-verb aliases (take_turn) are left out: their predicate is the noun.
    roleset, glosses = Roleset(aliases=_aliases(element, "vnjm")), {}
    classes: Counter[str] = Counter()
    for role in element.iter("role"):
        if not role.get("n", "").isdigit():
            continue
        label, tag = f"ARG{role.get('n')}", role.get("f", "").strip().upper()
        links = [link for link in role.iter("rolelink") if link.get("resource") == "VerbNet"]
        classes.update("-".join(link.get("class", "").split("-")[:2]) for link in links)
        glosses[label] = " ".join(role.get("descr", "").split())
        roleset.facts.append(f"{label}={tag}")
        roleset.thematic[label] = _thematic(label, tag, role)
    kinds = sorted({alias.get("pos", "") for alias in element.iter("alias")} & set("vnj"))
    roleset.facts[:0] = ["".join(kinds), *(name for name, _ in classes.most_common(1))]
    return roleset, glosses


def _thematic(label: str, tag: str, role: Element) -> str:
    """The commonest of its VerbNet roles, or else its function tag's. Both have errors that its number shows up."""
    gloss, links = role.get("descr", "").lower(), list(role.iter("rolelink"))
    names = Counter(_verbnet_role(label, link) for link in links if link.get("resource") == "VerbNet")
    name = next((name for name, _ in names.most_common() if name in _BY_VERBNET), "")
    thematic = _BY_VERBNET.get(name)
    if label == "ARG0":
        if name == "stimulus" or (tag == "CAU" and not thematic):
            return "cause"
        return "experiencer" if thematic == "experiencer" else "agent"
    if label == "ARG1" and (name == "product" or (thematic or _BY_TAG.get(tag)) == "agent"):
        return "patient"
    # Where VerbNet has a bare destination, FrameNet or the gloss tells a person from a place.
    hints = " ".join([gloss, *(link.text or "" for link in links)]).lower()
    if thematic in ("goal", None) and tag == "GOL" and _RECIPIENT.search(hints):
        return "recipient"
    if thematic is None and gloss.startswith("instrument"):
        return "instrument"
    return thematic or _BY_TAG.get(tag, "other")


def _verbnet_role(label: str, link: Element) -> str:
    """Only verbs like "amuse" have their stimulus first; elsewhere such a link has the two the wrong way round."""
    name = (link.text or "").strip().lower()
    if link.get("class", "").startswith(("amuse", "appeal", "stimulus_subject")):
        return name
    return {("ARG0", "stimulus"): "experiencer", ("ARG1", "experiencer"): "stimulus"}.get((label, name), name)


def _example(example: Element, roleset: Element) -> Document | None:
    tokens = (example.findtext("text") or "").split()
    relations = example.findall("propbank/rel")
    try:
        own = sorted({int(index) for rel in relations for index in rel.get("relloc", "").split()})
        spans = sorted(
            (int(arg.attrib["start"]), int(arg.attrib["end"]) + 1, arg.attrib["type"], (arg.text or "").split())
            for arg in example.findall("propbank/arg")
        )
    except (ValueError, KeyError):
        return None
    taken = sorted([(start, end) for start, end, _, _ in spans] + [(index, index + 1) for index in own])
    if (
        not own
        or taken[0][0] < 0
        or taken[-1][1] > len(tokens)
        or any(end > start for (_, end), (start, _) in pairwise(taken))
        or tokens[own[0]].lower() not in " ".join(rel.text or "" for rel in relations).lower()
        or any(not text or tokens[start:end] != text or not _ROLE.fullmatch(role) for start, end, role, text in spans)
    ):
        return None

    document = Document.from_words([unescape(token) for token in tokens])
    sentence = document.sentences[0]
    sentence.partial = True
    lemma = sentence.words[own[0]].lemma = _lemma(tokens[own[0]].lower(), roleset)
    # PNC is the old name of PRP.
    arguments = [
        sentence.argument(document.text, role.replace("PNC", "PRP"), start, end) for start, end, role, _ in spans
    ]
    sentence.frames.append(Frame(own[0], own, lemma, roleset.attrib["id"], arguments=arguments))
    return document


def _lemma(form: str, roleset: Element) -> str | None:
    """The lemma of an example's predicate, derived from the aliases where they leave no doubt."""
    verbs = {alias.split("_")[0] for alias in _aliases(roleset, "v")}
    others = set(_aliases(roleset, "nj"))
    if form in verbs:
        return form
    if form in others:
        return None if verbs and form.endswith(("ing", "ed", "en", "t")) else form
    if form.endswith("s") and form[:-1] in others:
        return form[:-1]
    near = [verb for verb in verbs if commonprefix([verb, form]) and -1 <= len(form) - len(verb) <= 4]
    return near[0] if len(near) == 1 and form.isalpha() else None
