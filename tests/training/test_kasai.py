"""The paper's recipes, on the toy grammar."""

import json
import re

import pytest
import torch
from samples import NAMES, THINGS, spans, toy_corpus

import rolecall
from rolecall import InputError
from rolecall.labeler.folder import ModelFolder
from rolecall.networks.highway import DeepBiLSTM, SteppedBiLSTM
from rolecall.networks.word_features import read_vectors
from rolecall.training import schedule
from rolecall.training.examples import ExampleMaker
from rolecall.training.recipe import load_recipe
from rolecall.training.run import train
from rolecall.training.tune import default_ranges

WORDS = ["Ana", "painted", "the", "door", "today"]


@pytest.fixture(scope="module")
def train_recipe(toy, trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kasai")
    rows = [f"{word} {index / 9} -1 {index % 3} 0.5" for index, word in enumerate([*NAMES, *THINGS, "unseen"])]
    (folder / "vectors.vec").write_text("\n".join([f"{len(rows)} 4", *rows]))

    def run(name, changes=None):
        recipe = load_recipe(f"kasai2019/en/{name}")
        settings = {key: toy[key] for key in ("data.dev", "data.test", "network.encoder", "training.threads")}
        settings["data.train" if recipe.data.train else "data.treebank"] = toy["data.train"]
        for key, path in recipe.network.helpers().items():
            settings[f"network.{key}"] = str(trained if path == "en" else folder / path.rpartition("/")[2])
        settings |= {"network.vectors": str(folder / "vectors.vec"), "output": str(folder / name), "training.epochs": 2}
        settings |= {"network.role_width": 16, "network.role_layers": 2, "training.batch_sentences": 6}
        return train(load_recipe(f"kasai2019/en/{name}", settings | {"training.head_rate": 1e-2} | (changes or {})))

    assert scores(run("pos"))["upos"] > 95
    assert scores(run("supertagger-1"))["supertags"] > 95
    return run


def scores(folder):
    return ModelFolder(folder).manifest.scores["test.jsonl"]["given"]


def test_a_highway_step_is_the_papers():
    layer, states = SteppedBiLSTM(3, 2, highway=True, recurrent_dropout=0), torch.randn(1, 4, 3)
    new, let_in, _, let_out, transform = layer.inputs[1](states[0, 2]).split(2)
    cell = let_in.sigmoid() * new.tanh()
    wanted = transform.sigmoid() * let_out.sigmoid() * cell.tanh() + (1 - transform.sigmoid()) * layer.carries[1](
        states[0, 2]
    )
    # The leftward direction starts at the last word, and not at the padding after it.
    assert torch.allclose(layer(states[0], torch.arange(4)[None], torch.tensor([3]))[0, 2, 2:], wanted, atol=1e-6)


@pytest.mark.parametrize("highway", [False, True])
def test_rows_that_share_their_inputs_get_what_copies_would(highway):
    lstm = DeepBiLSTM(3, 2, 2, highway=highway, dropout=0, recurrent_dropout=0)
    table, ids, lengths = torch.randn(5, 3), torch.tensor([[0, 1, 2], [0, 4, 2], [3, 1, 0]]), torch.tensor([3, 3, 2])
    assert torch.allclose(lstm(table, lengths, ids), lstm(table[ids], lengths), atol=1e-6)


@pytest.mark.parametrize("name", ["bilstm", "bdh-1-contextual"])
def test_a_labeler_runs_on_another_models_predicates(train_recipe, name):
    folder = train_recipe(name)
    assert scores(folder)["f1"] > 95
    document = rolecall.load(folder)(" ".join(WORDS))
    assert spans(document) == [(1, [1], [("ARG0", 0, 1), ("ARG1", 3, 4), ("ARGM-TMP", 4, 5)])]
    assert document.sentences[0].frames[0].sense == "paint.01"


def test_gold_tags_never_reach_the_labeler_and_senses_count(train_recipe, run):
    folder, gold = train_recipe("bdh-1"), toy_corpus(10, 9)
    labeler, seen = rolecall.load(folder), []
    backend = labeler.annotator.backend.run
    labeler.annotator.backend.run = lambda stage, arrays: (
        seen.append(arrays["features"].tolist()) or backend(stage, arrays)
    )
    list(labeler.pipe(gold[:1], keep_predicates=True))
    for word in gold[0].sentences[0].words:
        word.supertag, word.upos = "ROOT+L_R", "VERB"
    list(labeler.pipe(gold[:1], keep_predicates=True))
    assert seen[0] == seen[1]

    gold[1].sentences[0].frames[0].sense = "other.99"
    rolecall.write(gold, "gold.jsonl")
    (report,) = json.loads(run("evaluate", "gold.jsonl", "-m", folder, "--json")[1])["systems"].values()
    assert (report["with_senses"]["gold"], report["with_senses"]["correct"] - report["micro"]["correct"]) == (40, 9)


def test_a_batch_too_large_to_read_at_once_teaches_the_same(train_recipe, monkeypatch, capsys, tmp_path):
    sizes, losses, batch = {}, [], ExampleMaker.batch

    def counted(self, examples, *arguments, **options):
        sizes.setdefault(schedule._MAX_READ, set()).add(len(examples))
        return batch(self, examples, *arguments, **options)

    monkeypatch.setattr(ExampleMaker, "batch", counted)
    for limit in (10_000, 30):
        monkeypatch.setattr(schedule, "_MAX_READ", limit)
        train_recipe("bilstm", {"output": str(tmp_path / str(limit)), "network.word_dropout": 0, "training.epochs": 1})
        losses.append(float(re.findall(r"loss ([\d.]+)", capsys.readouterr().err)[-1]))
    assert max(sizes[30]) < max(sizes[10_000]) == 6
    assert losses[0] == pytest.approx(losses[1], rel=0.02)


def test_the_recipes_have_the_papers_size():
    for language in ("en", "es"):
        network = load_recipe(f"kasai2019/{language}/bdh-1").network
        assert (network.role_width, network.role_layers, network.dropout, network.highway) == (512, 4, 0.5, True)


@pytest.mark.parametrize("name", ["kasai2019/en/pos", "kasai2019/en/bdh"])
def test_the_default_search_has_only_keys_that_the_network_takes(name):
    settings = {key: span.high for span in default_ranges(load_recipe(name)) for key in span.keys}
    assert load_recipe(name, settings).network.dropout == 0.7


def test_a_helper_that_is_missing_is_named(train_recipe, tmp_path):
    with pytest.raises(InputError, match=r"supertagger-2: network\.supertagger is not there"):
        train_recipe("bdh-2")


def test_vectors_are_read_as_glove_and_fasttext_write_them(tmp_path):
    (tmp_path / "a.txt").write_text("The 1 2 \r\nthe 3 4\r\n. . . 5 6\r\n")
    assert {word: list(row) for word, row in read_vectors(tmp_path / "a.txt", ()).items()} == {
        "the": [1, 2],
        ". . .": [5, 6],
    }
    (tmp_path / "a.txt").write_text("2 2\na 1 2\nb 1\n")
    with pytest.raises(InputError, match=r"a\.txt:3: expected a word and 2 numbers"):
        read_vectors(tmp_path / "a.txt", ())
