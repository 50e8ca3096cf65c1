"""A search for a recipe's hyperparameters, with Optuna (Akiba et al. 2019)."""

import hashlib
import json
import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import optuna
from optuna.storages import JournalStorage
from optuna.storages.journal import JournalFileBackend
from optuna.trial import TrialState

from rolecall.errors import InputError
from rolecall.formats.files import write_text
from rolecall.progress import say
from rolecall.training.recipe import Range, Recipe, load_recipe
from rolecall.training.run import fit
from rolecall.training.trainer import DivergedError

STUDY = "study.log"
BEST = "best.json"
_FINISHED = (TrialState.COMPLETE, TrialState.PRUNED)


def tune(name: str | None, overrides: Mapping[str, object]) -> dict[str, float]:
    """The best values, by recipe key. The study is kept in `OUTPUT-tune`; run again, it goes on where it stopped."""
    recipe = load_recipe(name, overrides)
    if recipe.output is None:
        raise InputError("nowhere to put the study: give --output FOLDER, or output in a recipe")
    folder = Path(f"{recipe.output}-tune")
    ranges = {" ".join(span.keys): span for span in recipe.tune.search or default_ranges(recipe)}
    fixed = {**overrides, "training.epochs": recipe.tune.epochs or recipe.training.epochs}
    for span in ranges.values():
        if not span.keys or span.low >= span.high or (span.log and span.low <= 0):
            raise InputError("tune.search needs keys, and low under high; and low above 0 where log is set", name)
        for bound in map(int if span.whole else float, (span.low, span.high)):
            load_recipe(name, fixed | dict.fromkeys(span.keys, bound))

    def objective(trial: optuna.Trial) -> float:
        suggested = {keys: _suggest(trial, keys, span) for keys, span in ranges.items()}
        # Named by its values, so that a trial that was cut short finds its checkpoint again.
        output = folder / hashlib.sha256(repr(suggested).encode()).hexdigest()[:12]
        say(f"Trial {_n_finished(trial.study) + 1}/{recipe.tune.trials}: {_by_key(suggested)}")
        try:
            score = fit(
                load_recipe(name, fixed | _by_key(suggested) | {"output": str(output)}), partial(_report, trial)
            ).score
        except (optuna.TrialPruned, DivergedError):
            shutil.rmtree(output)
            say("Pruned.")
            raise optuna.TrialPruned from None
        shutil.rmtree(output)
        return score

    study = _open_study(folder, load_recipe(name, fixed), list(ranges.values()))
    study.optimize(objective, max(recipe.tune.trials - _n_finished(study), 0))
    if not study.get_trials(states=[TrialState.COMPLETE]):
        raise InputError("every trial diverged; narrow tune.search", name)
    best = _by_key(study.best_params)
    write_text(folder / BEST, json.dumps({"score": study.best_value, "settings": best}, indent=1) + "\n")
    return best


def default_ranges(recipe: Recipe) -> list[Range]:
    """Those of the hyperparameters of Nakamura et al. (2021) that the recipe uses, wide enough for their Table 7."""
    has_roles, has_trees = bool(recipe.data.train), bool(recipe.data.treebank)
    if recipe.network.kind.startswith("supertag"):
        return [Range(["training.head_rate"], 1e-4, 1e-2, True), Range(["network.dropout"], 0, 0.7)]
    if recipe.network.kind == "fast":
        ranges = [Range(["training.encoder_rate"], 1e-5, 1e-3, True), Range(["training.head_rate"], 1e-4, 1e-2, True)]
    else:
        ranges = [Range(["training.encoder_rate", "training.head_rate"], 1e-5, 1e-3, True)]
        ranges += [Range(["network.encoder_dropout"], 0, 0.5), *[Range(["network.parser_dropout"], 0, 0.7)] * has_trees]
    ranges += [Range(["network.dropout"], 0, 0.7)] * has_roles
    ranges += [Range(["training.lambda_dp"], 1e-3, 10, True)] * has_trees
    return ranges + [Range(["training.beta_srl"], 0.1, 0.9)] * (recipe.training.beta_srl is not None)


def _open_study(folder: Path, recipe: Recipe, ranges: list[Range]) -> optuna.Study:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    folder.mkdir(parents=True, exist_ok=True)
    study = optuna.create_study(
        storage=JournalStorage(JournalFileBackend(str(folder / STUDY))),
        pruner=optuna.pruners.MedianPruner(n_startup_trials=recipe.tune.prune_after),
        study_name="rolecall",
        direction="maximize",
        load_if_exists=True,
    )
    identity = repr([recipe.changes(), recipe.to_dict()["data"], ranges])
    if study.trials and study.user_attrs["identity"] != identity:
        raise InputError("holds a study of another recipe; delete it, or choose another --output", folder)
    study.set_user_attr("identity", identity)
    # With the first seed again, a resumed study would repeat its first trials.
    study.sampler = optuna.samplers.TPESampler(seed=recipe.seed + len(study.trials))
    for last in study.trials[-1:]:
        if last.state == TrialState.RUNNING:
            study.tell(last.number, state=TrialState.FAIL)
        if last.state in (TrialState.RUNNING, TrialState.FAIL):
            study.enqueue_trial(last.params)
    return study


def _suggest(trial: optuna.Trial, name: str, span: Range) -> float:
    if span.whole:
        return trial.suggest_int(name, int(span.low), int(span.high), log=span.log)
    return trial.suggest_float(name, span.low, span.high, log=span.log)


def _report(trial: optuna.Trial, epoch: int, score: float) -> None:
    trial.report(score, epoch)
    if trial.should_prune():
        raise optuna.TrialPruned


def _n_finished(study: optuna.Study) -> int:
    return len(study.get_trials(deepcopy=False, states=_FINISHED))


def _by_key(values: Mapping[str, float]) -> dict[str, float]:
    return {key: value for keys, value in values.items() for key in keys.split()}
