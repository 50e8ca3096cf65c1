"""The paper's recipes, on the toy grammar and a tiny encoder."""

import json

import pytest
import torch
from samples import spans, toy_corpus

import rolecall
from rolecall import InputError, ModelError
from rolecall.labeler.folder import ModelFolder
from rolecall.networks.head_selection import HeadSelector
from rolecall.networks.model import TorchModel
from rolecall.training import run as runs
from rolecall.training.recipe import Training, load_recipe
from rolecall.training.schedule import Pool, epochs_of
from rolecall.training.tune import default_ranges, tune

pytest.importorskip("fugashi")


@pytest.fixture(scope="module")
def train_recipe(toy, tmp_path_factory):
    def train(name, changes=None):
        data = load_recipe(f"nakamura2021/{name}").data
        settings = {key: toy[key] for key in toy if key not in ("data.train", "training.batch_subwords")}
        settings |= {f"data.{key}": toy["data.train"] for key in ("train", "treebank") if getattr(data, key)}
        settings |= {"output": str(tmp_path_factory.mktemp(name)), "training.batch_sentences": 8}
        return runs.train(load_recipe(f"nakamura2021/{name}", settings | (changes or {})))

    return train


@pytest.fixture(scope="module")
def parser(train_recipe):
    return train_recipe("dp-root-unknown")


def scores(folder):
    return ModelFolder(folder).manifest.scores["test.jsonl"]["given"]


def test_the_scorer_is_the_papers_equation():
    selector, words, root = HeadSelector(4, 3, 0).eval(), torch.randn(1, 3, 4), torch.randn(1, 4)
    arcs, hidden = selector(words, root, torch.tensor([3]))
    for dependent, head, vector in [(0, 2, words[0, 2]), (1, 1, root[0])]:
        wanted = torch.tanh(selector.head.weight @ vector + selector.dependent.weight @ words[0, dependent])
        assert torch.allclose(hidden[0, dependent, head], wanted, atol=1e-6)
        assert torch.allclose(arcs[0, dependent, head], selector.arc.weight[0] @ wanted, atol=1e-6)


def test_parsing_alone(parser):
    assert scores(parser)["las"] > 95


def test_the_multitask_model_takes_its_root_from_the_parser_that_it_keeps(train_recipe, parser, monkeypatch):
    folder = train_recipe("dp-srl-morpheme", {"network.root_finder": str(parser), "training.lambda_dp": 3})
    assert scores(folder)["f1"] > 95 < scores(folder)["las"]
    labeler = rolecall.load(folder)
    finder, seen = labeler.annotator.helpers["root_finder"].backend, []
    run = labeler.annotator.backend.run
    monkeypatch.setattr(
        labeler.annotator.backend, "run", lambda stage, arrays: seen.append(arrays) or run(stage, arrays)
    )
    monkeypatch.setattr(finder, "run", lambda *_: {"arcs": torch.eye(5)[None].numpy() * [1, 2, 1, 3, 1]})
    labeler(words=["Ana", "painted", "the", "door", "today"], predicates=[])
    assert seen[0]["roots"].tolist() == [3]


def test_given_spans_are_only_named(train_recipe):
    labeler = rolecall.load(train_recipe("srl-span-given"))
    gold = toy_corpus(10, 9)
    assert list(map(spans, labeler.pipe(gold, keep_predicates=True))) == list(map(spans, gold))
    with pytest.raises(ModelError, match="only names given spans"):
        labeler(words=["Ana", "painted"], predicates=[1])


def encoder_input(folder, stage):
    """The length of what the encoder reads for three words of one subword each."""
    model, lengths = TorchModel.from_folder(ModelFolder(folder)), []
    model.network.transformer.register_forward_hook(lambda _, __, output: lengths.append(output[0].shape[1]))
    labeler = rolecall.load(folder)
    labeler.annotator = model.annotator()
    labeler(words=["Ana", "paint", "today"], predicates=[1])
    return lengths[["words", "roles"].index(stage)]


@pytest.mark.parametrize(
    ("name", "check"),
    [
        ("no-srl-predicate", lambda folder: (encoder_input(folder, "words"), encoder_input(folder, "roles")) == (8, 5)),
        ("no-dp-predicate", lambda folder: (encoder_input(folder, "words"), encoder_input(folder, "roles")) == (6, 7)),
        ("no-bpe", lambda folder: len(ModelFolder(folder).subworder().encode("painted").subwords) == 1),
        ("no-bilstm", lambda folder: not TorchModel.from_folder(ModelFolder(folder)).network.lstms),
        ("juman", lambda folder: len(ModelFolder(folder).subworder().encode("たべた").subwords) == 1),
    ],
)
def test_each_ablation_changes_what_it_says(train_recipe, parser, name, check):
    settings = {"network.root_finder": str(parser), "training.epochs": 1, "training.batch_sentences": 100}
    assert check(train_recipe(name, settings))


def test_each_step_is_of_one_task_drawn_with_beta():
    class Example:
        def __init__(self, frames):
            self.frames, self.n_subwords = frames, 5

    pools = [Pool([Example([1]) for _ in range(2000)], 1), Pool([Example([]) for _ in range(30)], 1)]
    (steps,) = epochs_of(pools, Training(epochs=1, batch_sentences=2, beta_srl=0.25), 1)
    assert all(len({bool(example.frames) for example in batch}) == 1 for batch in steps)
    assert sum(bool(batch[0].frames) for batch in steps) == 1000 == pytest.approx(len(steps) / 4, rel=0.1)
    with pytest.raises(InputError, match="needs both"):
        epochs_of(pools[:1], Training(beta_srl=0.5), 1)


@pytest.mark.parametrize(
    "name",
    ["dp-root-unknown", "dp-root-known", "srl-span-given-65", "srl-morpheme", "dp-srl-morpheme", "dp-srl-span-given"],
)
def test_the_search_ranges_hold_the_papers_values(name):
    recipe = load_recipe(f"nakamura2021/{name}")
    for span in default_ranges(recipe):
        for section, _, key in (key.partition(".") for key in span.keys):
            assert span.low <= getattr(getattr(recipe, section), key) <= span.high


def test_a_study_prunes_and_goes_on_after_it_was_killed(toy, tmp_path, monkeypatch, capsys):
    rolecall.write(toy_corpus(24, 1), tmp_path / "a.jsonl")
    settings = toy | {"output": str(tmp_path / "m"), "data.train": str(tmp_path / "a.jsonl"), "tune.epochs": 2}
    search = {"keys": ["training.head_rate", "training.encoder_rate"], "low": 1e-7, "high": 1e-2, "log": True}
    settings |= {"tune.trials": 5, "tune.prune_after": 1, "tune.search": search}
    check, n_checks = runs.Trainer._check, iter(range(99))

    def killed(self):
        if next(n_checks) == 1:
            raise KeyboardInterrupt
        return check(self)

    monkeypatch.setattr(runs.Trainer, "_check", killed)
    with pytest.raises(KeyboardInterrupt):
        tune(None, settings)
    best = tune(None, settings)
    err = capsys.readouterr().err
    trials = [line for line in err.splitlines() if line.startswith("Trial")]
    assert (len(trials), len(set(trials)), "Resuming" in err, "Pruned." in err) == (6, 5, True, True)
    assert best["training.head_rate"] == best["training.encoder_rate"] > 1e-5
    assert json.loads((tmp_path / "m-tune/best.json").read_text())["settings"] == best == tune(None, settings)
    with pytest.raises(InputError, match="study of another recipe"):
        tune(None, settings | {"seed": 2})
