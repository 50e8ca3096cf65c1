"""Fits an exported model's argument scores to dev, and writes its figures into its manifest."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rolecall.document import Document
from rolecall.labeler.folder import write_folder
from rolecall.labeler.labeler import Labeler
from rolecall.progress import say
from rolecall.scoring.calibration import fit_calibration
from rolecall.scoring.report import aligned
from rolecall.scoring.tally import Tally


def calibrate_and_score(
    path: Path, dev: Sequence[Document], tests: Mapping[str, Sequence[Document]], threads: int | None
) -> None:
    labeler = Labeler(path, threads=threads)
    manifest = labeler.manifest

    def tally_of(gold: Sequence[Document], predicates: str) -> Tally:
        return Tally.of(aligned(gold, labeler.pipe(gold, keep_predicates=predicates == "given")))

    raw = tally_of(dev, "given")
    manifest.calibration = fit_calibration(raw.scored)
    # An argument raises the expected F1 only if its chance of being right is over half the F1.
    manifest.cutoff = round((raw.cases if raw.cases.correct else raw.arguments).f1 / 200, 2)
    if manifest.argmax:
        manifest.cutoff = 0
    for name, documents in {"dev": dev, **tests}.items():
        for predicates in ("given", "found") if labeler.annotator.vocabulary.finds_predicates else ("given",):
            tally = tally_of(documents, predicates)
            manifest.scores.setdefault(name, {})[predicates] = tally.headlines()
            say(f"{name}, predicates {predicates}: {tally}")
    write_folder(path, manifest, {})
