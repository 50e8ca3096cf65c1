"""The data of the `nakamura2021` recipes: a treebank, and instances of one predicate each, in long units."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from rolecall.corpora.fetch import obtain
from rolecall.corpora.ja import thesaurus, wac
from rolecall.corpora.ja.long_units import Chunker
from rolecall.corpora.ja.prepare import prepare_gsd, thesaurus_entries
from rolecall.corpora.ja.splits import Group, sizes_of, split
from rolecall.corpora.leaks import HeldOut
from rolecall.corpora.summary import SPLITS, reasons, sizes
from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats.registry import read, write

#: As many as BCCWJ-PT has.
N_INSTANCES = 5069
#: Each folder, with its setting and its shares of train, dev and test.
_SETS = {"morpheme": ("morpheme", (80, 10, 10)), "spans": ("spans", (80, 10, 10)), "spans-65": ("spans", (65, 5, 30))}


def prepare_open(data: Path, local: Path | None) -> Iterator[str]:
    """GSD for parsing, the thesaurus for the span-given setting, and Wikipedia's cases for the morpheme setting."""
    yield from prepare_gsd(data, local)
    treebank = {side: list(read(data / "gsd" / f"{side}.conllu")) for side in SPLITS}
    chunker = Chunker(treebank["train"])
    yield f"long units: F1 {chunker.score(treebank['test']).f1:.2f} on the treebank's test text"
    groups = {"morpheme": list(_wikipedia(data, local, chunker)), "spans": list(_thesaurus(data, local, chunker))}
    yield from _write(data, treebank, groups, N_INSTANCES)


def prepare_bccwj(data: Path, local: Path | None) -> Iterator[str]:
    """From a licence holder's own copies."""
    if local is None or not local.is_dir():
        raise InputError("BCCWJ-PT is not open: give --from FOLDER, with its files and UD Japanese BCCWJ's")
    treebank, others = {}, sorted(path for path in local.iterdir() if path.is_file() and path.name[0] != ".")
    for side in SPLITS:
        if not (found := [path for path in others if f"{side}.conllu" in path.name]):
            raise InputError(f"has no *{side}.conllu, which is UD Japanese BCCWJ's {side} set with its words", local)
        treebank[side] = list(read(found[0]))
    instances = [document for path in others if ".conllu" not in path.name for document in read(path, "bccwj-pt")]
    by_text = defaultdict(list)
    for instance in instances:
        if instance.sentences[0].frames:
            by_text[instance.text].append(instance)
    total = sum(map(len, by_text.values()))
    if not total:
        raise InputError("has no file of BCCWJ-PT with a predicate", local)
    yield from reasons(Counter({"instances without a predicate": len(instances) - total}))
    groups = list(map(Group, by_text.values()))
    yield from _write(data, treebank, {"morpheme": groups, "spans": groups}, total)


def _write(
    data: Path, treebank: Mapping[str, Sequence[Document]], groups: Mapping[str, Sequence[Group]], total: int
) -> Iterator[str]:
    folder, known = data / "nakamura2021", {side: HeldOut(documents) for side, documents in treebank.items()}
    sets = {name: split(groups[setting], sizes_of(total, shares), known) for name, (setting, shares) in _SETS.items()}
    for name, sides in {"treebank": treebank, **sets}.items():
        for side, documents in sides.items():
            write(documents, folder / name / f"{side}.jsonl")
            yield f"{name}, {side}: {sizes(documents)}"
    yield f"Written to {folder}"


def _wikipedia(data: Path, local: Path | None, chunker: Chunker) -> Iterator[Group]:
    """One verb or adjective of each sentence, by article. The corpus's own dev and test articles keep their sides."""
    files, rng = obtain(wac.RESOURCE, data / "downloads", local), random.Random(0)
    for side in SPLITS:
        for article in wac.read_articles(files, side):
            instances = []
            for phrases in article:
                document = wac.labelled(phrases, None, Counter())
                words = document.sentences[0].words
                inflected = [range(p.start, p.end) for p in phrases if wac.predicate_kind(p) in ("verb", "adjective")]
                frames = [
                    frame
                    for frame in document.sentences[0].frames
                    if frame.arguments and any(words[frame.predicate].start_char in place for place in inflected)
                ]
                if frames:
                    instances.append(chunker.instance(document, rng.choice(frames)))
            yield _group(instances, side)


def _thesaurus(data: Path, local: Path | None, chunker: Chunker) -> Iterator[Group]:
    """By reading. Those that the bundled model is chosen and tested on keep their sides."""
    families = thesaurus.by_reading(thesaurus_entries(data, local, Counter()))
    for key, entries in families.items():
        instances = [chunker.instance(entry.example, entry.example.sentences[0].frames[0]) for entry in entries]
        yield _group(instances, thesaurus.side_of(key))


def _group(instances: Sequence[Document], side: str) -> Group:
    return Group(
        [found for found in instances if found.sentences[0].frames[0].arguments], None if side == "train" else side
    )
