"""`rolecall data` for the Japanese corpora. Each function writes under `data`, and yields the lines of a report."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from rolecall.corpora.fetch import Resource, obtain
from rolecall.corpora.ja import thesaurus, wac
from rolecall.corpora.ja.deep_roles import RoleDeriver
from rolecall.corpora.ja.variations import variations
from rolecall.corpora.lexicon import lexicon_to_json
from rolecall.corpora.summary import SPLITS, reasons, sizes
from rolecall.formats.files import write_text
from rolecall.formats.registry import read, write

_GSD = (
    "https://raw.githubusercontent.com/UniversalDependencies/UD_Japanese-GSD/898e96c8c97e6a1345733c955727631064e3ac25"
)
GSD = {
    split: Resource(f"ja_gsd-ud-{split}.conllu", f"{_GSD}/ja_gsd-ud-{split}.conllu", digest, blob=blob)
    for split, digest, blob in [
        (
            "train",
            "b1dfba7a3517c0b5e659ca4acb5eb639d8a7852b55c571cb65ba0c12348b1af8",
            "0eb7dda422b3b70b095cba8eff77592ecd933107",
        ),
        ("dev", "f2b23858233ece72e584184003afa4764789d59759b9f0a2b2fbf91971ac1997", None),
        ("test", "457ef277e1f7cd23f737939beb15f7881ee6a725c655d12d9459112f734682ea", None),
    ]
}
_N_VARIATIONS = 45_000


def prepare_gsd(data: Path, local: Path | None) -> Iterator[str]:
    for split, resource in GSD.items():
        (content,) = obtain(resource, data / "downloads", local).values()
        write_text(path := data / "gsd" / f"{split}.conllu", content.decode())
        yield f"{split}: {sizes(list(read(path)))}"
    yield f"Written to {data / 'gsd'}"


def prepare_thesaurus(data: Path, local: Path | None) -> Iterator[str]:
    left_out: Counter[str] = Counter()
    entries, folder = thesaurus_entries(data, local, left_out), data / "thesaurus"
    splits = thesaurus.split_by_reading(entries)
    files = {
        name: [e.example for e in own if e.example.sentences[0].frames[0].arguments] for name, own in splits.items()
    }
    left_out["examples without an argument"] = len(entries) - sum(map(len, files.values()))
    files["variations"] = list(variations(splits["train"], _N_VARIATIONS))
    for name, documents in files.items():
        write(documents, folder / f"{name}.jsonl")
        yield f"{name}: {sizes(documents)}"
    yield from reasons(left_out)
    write_text(folder / "lexicon.json", lexicon_to_json(thesaurus.lexicon_of(entries)))
    yield f"Written to {folder}"


def prepare_wac(data: Path, local: Path | None) -> Iterator[str]:
    files = obtain(wac.RESOURCE, data / "downloads", local)
    # The thesaurus's own dev and test entries must not reach a model through the derived roles.
    deriver = RoleDeriver(thesaurus.split_by_reading(thesaurus_entries(data, local, Counter()))["train"])
    for split in SPLITS:
        left_out: Counter[str] = Counter()
        documents = [
            wac.labelled(phrases, deriver, left_out)
            for article in wac.read_articles(files, split)
            for phrases in article
        ]
        write(documents, data / "wac" / f"{split}.jsonl")
        yield f"{split}: {sizes(documents)}"
        yield from reasons(left_out)
    yield f"Written to {data / 'wac'}"


def thesaurus_entries(data: Path, local: Path | None, left_out: Counter[str]) -> list[thesaurus.Entry]:
    (content,) = obtain(thesaurus.RESOURCE, data / "downloads", local).values()
    return thesaurus.read_entries(content, left_out)
