"""The figures of a paper's runs, kept in a file so that the runs can be spread over days and machines."""

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import rolecall
from rolecall.corpora.supertags import with_supertags
from rolecall.formats.files import write_text
from rolecall.formats.kinds import filtered, kind_of
from rolecall.labeler.folder import MANIFEST, ModelFolder, bundled_models
from rolecall.roles import base_role
from rolecall.scoring.counts import Counts
from rolecall.scoring.report import aligned, report
from rolecall.scoring.tally import Tally
from rolecall.training.recipe import load_recipe

_OF_WORDS = ("uas", "las", "supertags")
_OF_ROLES = ("micro", "macro", "identification", "classification", "with_senses", "by_length")
ROLE_GROUPS = ("ARG0", "ARG1", "ARG2", "ARGM")


class Ledger:
    """A line of JSON for each recipe and seed. Without `trains`, it only adds the models that are done."""

    def __init__(self, path: Path, settings: Sequence[str], *, trains: bool) -> None:
        self.path, self.trains = path, trains
        self.settings = sorted({setting.partition("=")[0]: setting for setting in settings}.values())
        self.runs = [json.loads(line) for line in path.read_text("utf-8").splitlines()] if path.exists() else []

    def fill(self, name: str, n_seeds: int, corpora: Mapping[str, Path], own_settings: Sequence[str] = ()) -> None:
        settings = [*own_settings, *self.settings]
        if any(run["settings"] != settings for run in self._runs_of(name)):
            sys.exit(f"{self.path} has {name} with other settings; give the same options, or another --ledger")
        for seed in sorted({*range(1, n_seeds + 1)} - {run["seed"] for run in self._runs_of(name)}):
            if folder := self._trained(name, seed, settings):
                self.runs.append({"recipe": name, "seed": seed, "settings": settings} | _scores(folder, corpora))
                write_text(self.path, "".join(json.dumps(run) + "\n" for run in self.runs))

    def values(self, name: str, keys: str) -> list[Any]:
        """For each seed that has the figure. `keys` lead to it, as in `test micro f1`."""
        found = self._runs_of(name)
        for key in keys.split():
            found = [part[key] for part in found if part.get(key) is not None]
        return found

    def _runs_of(self, name: str) -> list[Any]:
        return [run for run in self.runs if run["recipe"] == name]

    def _trained(self, name: str, seed: int, settings: Sequence[str]) -> Path | None:
        """The first seed's model is where the recipe puts it, since other recipes look for it there."""
        recipe = load_recipe(name)
        folder = Path(f"{recipe.output}{f'-seed{seed}' * (seed > 1)}")
        if (folder / MANIFEST).exists() and ModelFolder(folder).manifest.scores:
            return folder
        if not self.trains:
            return None
        for helper in recipe.network.helpers().values():
            if helper not in bundled_models():
                self._trained(helper.removeprefix("runs/"), 1, self.settings)
        options = ["--seed", str(seed), "--output", str(folder), *(f"--set={setting}" for setting in settings)]
        subprocess.run([sys.executable, "-m", "rolecall", "train", name, *options], check=True)
        return folder


def _scores(folder: Path, corpora: Mapping[str, Path]) -> dict[str, Any]:
    labeler = rolecall.load(folder)
    vocabulary = labeler.annotator.vocabulary
    scores: dict[str, Any] = {"n_supertags": len(vocabulary.supertags) or None}
    for title, path in corpora.items():
        gold = list(with_supertags(rolecall.read(path), vocabulary.supertag_model))
        system = list(labeler.pipe(gold, keep_predicates=True))
        whole = report(Tally.of(aligned(gold, system)))
        scores[title] = {key: whole[key] for key in _OF_WORDS + _OF_ROLES * bool(whole["micro"]["predicted"])}
        if title == "test" and vocabulary.heads_only and labeler.manifest.language == "en":
            scores[title] |= {kind: _by_role_group(kind, *deepcopy((gold, system))) for kind in ("verb", "noun")}
    return json.loads(json.dumps(scores), parse_float=lambda text: round(float(text), 3))


def _by_role_group(kind: str, gold: list[rolecall.Document], system: list[rolecall.Document]) -> dict[str, float]:
    """F1, for the predicates of one kind."""
    for wanted, given in aligned(gold, system):
        given.frames = [frame for frame in given.frames if kind_of(wanted, frame.predicate) == kind]
    totals = dict.fromkeys(ROLE_GROUPS, Counts())
    for role, counts in report(Tally.of(aligned(filtered(gold, kinds=[kind]), system)))["by_role"].items():
        if (group := base_role(role)[:4]) in totals:
            totals[group] = totals[group] + Counts(counts["correct"], counts["predicted"], counts["gold"])
    return {group: counts.f1 for group, counts in totals.items()}
