"""The English Web Treebank: UD's words and trees, joined with PropBank's roles."""

import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from rolecall.corpora.fetch import Resource, obtain
from rolecall.corpora.frame_files import read_frame_files
from rolecall.corpora.leaks import HeldOut
from rolecall.corpora.lexicon import lexicon_to_json
from rolecall.corpora.summary import SPLITS, reasons, sizes
from rolecall.document import Document
from rolecall.formats import conll2012, conllu
from rolecall.formats.files import Lines, write_text
from rolecall.formats.registry import write
from rolecall.labeler.glosses import GLOSSES

_UD = "https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/r2.16"
RESOURCES = {
    "train": Resource(
        "en_ewt-ud-train.conllu",
        f"{_UD}/en_ewt-ud-train.conllu",
        "5887d64e11d2dd53e58d09926c01dfd57b2b1a35e9ce83553195d8e01d9b14d5",
    ),
    "dev": Resource(
        "en_ewt-ud-dev.conllu",
        f"{_UD}/en_ewt-ud-dev.conllu",
        "5f32bb2a3771dcee6a1332946fc03f9d3440b151226be6f1f525106817371218",
    ),
    "test": Resource(
        "en_ewt-ud-test.conllu",
        f"{_UD}/en_ewt-ud-test.conllu",
        "1dfbd585fda616f7bcbcf06dd0dbd82ff8d0e3285ef9634e596a63d7194aa7d6",
    ),
    "roles": Resource(
        "propbank-release",
        "https://github.com/propbank/propbank-release/archive/4abade0b53ce4a181e1d98b3518101c1a44d395a.tar.gz",
        "8202507f37f254b851bfadf6a9d4399e5569366704f23308cb620caab464801a",
        r"google/ewt/\w+/00/[^/]+\.gold_skel",
    ),
    "frames": Resource(
        "propbank-frames",
        "https://github.com/propbank/propbank-frames/archive/c66e0ccf28b53f00051b187db83e937b5bee2e32.tar.gz",
        "f50d9ab9af0e642548c4f116837807cb16333277f1dd400af636177154fb1015",
        r"frames/[^/]+\.xml",
    ),
}


def prepare(data: Path, local: Path | None = None, resources: Mapping[str, Resource] = RESOURCES) -> Iterator[str]:
    """Write the corpus under `data`, and yield the lines of a report."""
    files = {key: obtain(resource, data / "downloads", local) for key, resource in resources.items()}
    folder = data / "ewt"
    dev_and_test: list[Document] = []
    for split in SPLITS:
        ((name, content),) = files[split].items()
        write_text(folder / name, content.decode())
        trees = list(conllu.read(_lines(content), name))
        if split != "train":
            dev_and_test += trees
        left_out: Counter[str] = Counter()
        joined = list(join(trees, files["roles"], left_out))
        write(joined, folder / f"{split}.jsonl")
        yield f"{split}: {sizes(joined)}, from {len(trees):,} sentences"
        yield from reasons(left_out)

    frames = read_frame_files(files["frames"].items())
    held_out = HeldOut(dev_and_test)
    examples = [example for example in frames.examples if example.sentences[0] not in held_out]
    frames.left_out["examples that are dev or test sentences"] = len(frames.examples) - len(examples)
    write(examples, folder / "examples.jsonl")
    write_text(folder / "lexicon.json", lexicon_to_json(frames.lexicon))
    write_text(data / GLOSSES.format(language="en"), json.dumps(frames.glosses, ensure_ascii=False))
    yield f"frame files: {len(frames.lexicon):,} rolesets; examples of {sizes(examples)}"
    yield from reasons(frames.left_out)
    yield f"Written to {folder}"


def join(trees: Iterable[Document], skeletons: Mapping[str, bytes], left_out: Counter[str]) -> Iterator[Document]:
    """The treebank's sentences, each with the frames of its skeleton, where the two line up."""
    for name, documents in _by_document(trees):
        genre, _, rest = name.partition("-")
        path = f"google/ewt/{genre}/00/{rest}.xml.gold_skel"
        if path not in skeletons:
            left_out["sentences of documents that PropBank does not have"] += len(documents)
            continue
        labelled = list(conll2012.read(_lines(skeletons[path]), path))
        if len(labelled) != len(documents):
            left_out["sentences of documents that PropBank splits differently"] += len(documents)
            continue
        for document, skeleton in zip(documents, labelled, strict=True):
            sentence, roles = document.sentences[0], skeleton.sentences[0]
            if len(sentence.words) != len(roles.words):
                left_out["sentences whose words PropBank splits differently"] += 1
                continue
            sentence.frames = roles.frames
            for frame in sentence.frames:
                frame.lemma = sentence.words[frame.predicate].lemma
                frame.arguments = [sentence.argument(document.text, a.role, a.start, a.end) for a in frame.arguments]
            yield document


def _by_document(trees: Iterable[Document]) -> list[tuple[str, list[Document]]]:
    groups: list[tuple[str, list[Document]]] = []
    for tree in trees:
        for comment in (tree.sentences[0].meta or {})["comments"]:
            if comment.startswith("# newdoc id = "):
                groups.append((comment.partition("= ")[2], []))
        groups[-1][1].append(tree)
    return groups


def _lines(content: bytes) -> Lines:
    return enumerate(io.StringIO(content.decode(), newline=None), 1)
