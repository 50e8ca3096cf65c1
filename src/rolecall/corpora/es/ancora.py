"""AnCora-ES: gold roles of verbs, on the words of ordinary text, with derived UD trees."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree import ElementTree

from rolecall.corpora.es.constituents import Node, read_sentence
from rolecall.corpora.es.dependencies import VERB_GROUPS, add_tree
from rolecall.corpora.fetch import Resource, obtain
from rolecall.corpora.lexicon import Lexicon, Roleset, lexicon_to_json
from rolecall.corpora.summary import SPLITS, reasons, sizes
from rolecall.document import Argument, Document, Frame, Word, sentences_of
from rolecall.formats.files import write_text
from rolecall.formats.registry import write

ROLES = Resource(
    "ancora-es-3.0.1",
    "https://github.com/gastonbujia/pln-uba-2019/archive/0a8587cfda04a92b93173400bcf60f020616a3d3.tar.gz",
    "05a819bda377ce378aefcc9829db38b914c78cd6ee0a12f905ffd7bf8839998e",
    r"(?:3LB-CAST|CESS-CAST-[AP]+)/[^/]+\.tbf\.xml",
)
_UD = (
    "https://raw.githubusercontent.com/UniversalDependencies/UD_Spanish-AnCora/642d3bc39e95aa2bec6bd799e53a604f46cc77be"
)
#: They say which documents are dev and test, and are never trained on.
TREES = {
    split: Resource(f"es_ancora-ud-{split}.conllu", f"{_UD}/es_ancora-ud-{split}.conllu", digest)
    for split, digest in [
        ("dev", "67eeba06062ce493543824099273c91e1d7102a83d6de7f9b856b234d8692f19"),
        ("test", "e989fa4e95f25607eadf34f799ea2d43f0c12e3ded3e22eb865cdd471ff5db3b"),
    ]
}
_ARGUMENT = re.compile(r"arg[0-4LM]")
_PAIRS = {"(": ")", "¿": "?", "¡": "!", '"': '"', "'": "'"}
#: A verb of one of these classes can have the other: its passive, or its active.
_OTHER_VOICE = {"a2": "b2", "a3": "b2", "a1": "b2", "b2": "a2"}


def prepare(data: Path, local: Path | None) -> Iterator[str]:
    folder = data / "ancora"
    sides: dict[str, str] = {}
    for split, resource in TREES.items():
        (content,) = obtain(resource, data / "downloads", local).values()
        write_text(folder / resource.name, content.decode())
        sides |= dict.fromkeys(re.findall(r"^# newdoc id = (\S+)", content.decode(), re.MULTILINE), split)
    corpus: dict[str, list[Document]] = {split: [] for split in SPLITS}
    left_out: Counter[str] = Counter()
    for name, content in sorted(obtain(ROLES, data / "downloads", local).items()):
        corpus[sides.get(_document_id(name), "train")] += read_article(content, left_out)
    for split, documents in corpus.items():
        write(documents, folder / f"{split}.jsonl")
        yield f"{split}: {sizes(documents)}"
    yield from reasons(left_out)
    write_text(folder / "lexicon.json", lexicon_to_json(lexicon_of(corpus["train"])))
    write(map(without_accents, corpus["train"]), folder / "train-unaccented.jsonl")
    yield f"Written to {folder}"


def _document_id(name: str) -> str:
    """As UD has it, with the date first."""
    folder, _, stem = name.removesuffix(".tbf.xml").partition("/")
    return f"{folder}-" + re.sub(r"^(\d+)_(\d{8})", r"\2-\1", stem)


def read_article(content: bytes, left_out: Counter[str]) -> Iterator[Document]:
    for element in ElementTree.fromstring(content).iter("sentence"):
        left_out["empty arguments, such as unspoken subjects"] += sum(
            bool(e.get("arg") and e.get("elliptic")) for e in element.iter()
        )
        if found := read_sentence(element):
            document, root = found
            sentence = document.sentences[0]
            add_tree(root, sentence.words)
            sentence.frames = [_frame(node, document) for node in root.walk() if node.is_token and node.get("lss")]
            yield document


def _frame(token: Node, document: Document) -> Frame:
    sentence, lemma = document.sentences[0], token.get("lem")
    words = [i for i in range(token.start, token.end) if i == token.start or not _is_clitic(sentence.words, i)]
    frame = Frame(token.start, words, lemma, f"{lemma}.{token.get('lss')[:2].lower()}")
    inner = token
    while (outer := inner.parent) and (inner is token or inner.tag in VERB_GROUPS):
        for node in outer.children:
            if node is not inner and _ARGUMENT.fullmatch(node.get("arg")):
                role = "-".join(filter(None, [node.get("arg"), node.get("tem")]))
                frame.arguments.append(sentence.argument(document.text, role, *_trimmed(node, sentence.words)))
        inner = outer
    frame.arguments.sort(key=lambda argument: argument.start)
    return frame


def _is_clitic(words: Sequence[Word], index: int) -> bool:
    return words[index].upos == "PRON" and words[index].start_char == words[index - 1].end_char


def _trimmed(node: Node, words: Sequence[Word]) -> tuple[int, int]:
    """Without the punctuation at its ends, unless that pairs with some further in."""
    content = [index for index in range(node.start, node.end) if words[index].upos != "PUNCT"] or [node.start]
    start, end = content[0], content[-1] + 1
    within = Counter(word.text for word in words[start:end])
    for opening, closing in _PAIRS.items():
        if (within[opening] + within[closing] * (opening != closing)) % 2:
            if end < node.end and words[end].text == closing:
                end += 1
            elif start > node.start and words[start - 1].text == opening:
                start -= 1
    return start, end


def lexicon_of(documents: Iterable[Document]) -> Lexicon:
    senses = {frame.sense or "" for sentence in sentences_of(documents) for frame in sentence.frames}
    senses |= {sense[:-2] + _OTHER_VOICE[sense[-2:]] for sense in senses if sense[-2:] in _OTHER_VOICE}
    return {sense: Roleset([sense[:-3].lower()]) for sense in sorted(senses)}


def without_accents(document: Document) -> Document:
    """In place: as one types in a hurry. The lemmas keep their accents."""
    document.text = "".join(c if c in "ñÑ" else unicodedata.normalize("NFD", c)[0] for c in document.text)
    for sentence in document.sentences:
        items: list[Word | Argument] = [*sentence.words, *(a for frame in sentence.frames for a in frame.arguments)]
        for item in items:
            item.text = document.text[item.start_char : item.end_char]
    return document
