import json
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest
import torch
from samples import assert_well_formed, build, spans, toy_corpus
from tokenizers import Tokenizer, models

import rolecall
from rolecall import InputError
from rolecall.labeler.folder import ModelFolder
from rolecall.labeler.runtime import OnnxBackend
from rolecall.networks.backend import TorchBackend
from rolecall.networks.model import TorchModel
from rolecall.networks.per_predicate import with_predicate
from rolecall.networks.tokenizer import cut_tokenizer, without_word_marks
from rolecall.training.labels import build_vocabulary
from rolecall.training.trainer import Trainer

WORDS = ["Ana", "painted", "the", "door", "today"]


def scores(folder):
    return ModelFolder(folder).manifest.scores["test.jsonl"]


def weights(folder):
    return (folder / "checkpoint/weights.safetensors").read_bytes()


@pytest.mark.parametrize(("n_crossing", "projective"), [(1, True), (3, False)])
def test_arcs_may_cross_only_if_the_treebanks_do(n_crossing, projective):
    crossing = build("a/X/2/dep b/X/3/dep c/X/-/root d/X/2/dep")
    sentences = [document.sentences[0] for document in [*toy_corpus(200, 1), *[crossing] * n_crossing]]
    assert build_vocabulary(sentences, {}, {"arcs", "relations"}).projective == projective


def test_a_toy_grammar_is_learned_in_every_layer(trained):
    assert scores(trained)["found"] == {"f1": 100, "senses": 100, "uas": 100, "las": 100}
    document = rolecall.load(trained)(" ".join(WORDS))
    assert_well_formed(document)
    assert document.sentences[0].words[1] == rolecall.Word("painted", 4, 11, "paint", "VERB", None, "root", "ROOT+L_R")
    assert spans(rolecall.load(trained / "checkpoint")(words=WORDS)) == spans(document)


def test_a_model_names_no_path_of_its_makers(trained, toy):
    for file in filter(Path.is_file, trained.iterdir()):
        for path in (Path(toy["data.train"]).parent.parent, Path(rolecall.__file__).parent):
            assert str(path).encode() not in file.read_bytes()


def outputs(backend, subworder):
    """Of sizes other than those that the export traced."""
    sentences = [WORDS * 2, WORDS[:1], WORDS]
    arrays = subworder.batch([list(map(subworder.encode, words)) for words in sentences])
    arrays |= {
        name: np.array(value)
        for name, value in {
            "lengths": [10, 1, 5],
            "rows": [0, 2],
            "predicates": [6, 1],
            "candidates": [[1, 2], [3, -1]],
        }.items()
    }
    arrays |= backend.run("words", arrays)
    return arrays["states"][2, :5], backend.run("roles", arrays)["tags"][1, :5]


def export_error(folder):
    model = TorchModel.from_folder(ModelFolder(folder / "checkpoint"))
    wanted, found = (
        outputs(b, model.subworder) for b in (TorchBackend(model.network), OnnxBackend(ModelFolder(folder)))
    )
    return max(np.linalg.norm(a - b) / np.linalg.norm(a) for a, b in zip(wanted, found, strict=True))


def test_the_int8_export_is_close_to_pytorch(trained):
    assert 0 < export_error(trained) < 0.05
    assert b"DynamicQuantizeLinear" not in (trained / "words.onnx").read_bytes()


@pytest.mark.parametrize(
    ("architecture", "options"),
    [
        ("roberta", {}),
        ("distilbert", {"hidden_dim": 128}),
        ("electra", {"embedding_size": 32}),
        ("deberta-v2", {"relative_attention": True}),
        ("modernbert", {"local_attention": 4}),
    ],
)
def test_other_encoders_export_exactly_and_in_int8(train, make_encoder, architecture, options, tmp_path):
    settings = {"network.encoder": make_encoder(architecture, **options), "training.epochs": 1, "output": str(tmp_path)}
    assert export_error(train(settings | {"quantize": False})) < 1e-4
    assert export_error(train(settings)) < 0.1


def test_an_exported_model_gives_its_weights_back(trained):
    before, after = (
        TorchModel.from_folder(ModelFolder(f)).network.state_dict() for f in (trained / "checkpoint", trained)
    )
    for name, tensor in before.items():
        assert (after[name] - tensor).float().norm() <= 0.03 * tensor.float().norm(), name


def test_a_killed_run_resumes_to_the_very_weights_of_an_unbroken_one(train, trained, tmp_path, monkeypatch, capsys):
    step = Trainer._train_step

    def killed(self, *arguments):
        if self.step == 21:
            raise KeyboardInterrupt
        return step(self, *arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Trainer, "_train_step", killed)
        train({"output": str(tmp_path), "training.checkpoint_minutes": 0})
    assert weights(train({"output": str(tmp_path)})) == weights(trained)
    assert "Resuming at step 21" in capsys.readouterr().err
    with pytest.raises(InputError, match="another recipe or other data"):
        train({"output": str(tmp_path), "seed": 2})
    assert weights(train({"seed": 2})) != weights(trained)


def test_freeze_out_stops_the_lower_layers_first_and_resumes(train, tmp_path, monkeypatch):
    settings, step, learning = {"training.freeze_out": 0.2}, Trainer._train_step, []

    def watched(self, examples, n_steps):
        if self.step > 0.8 * n_steps:
            raise KeyboardInterrupt
        layers = [layer.output.dense.weight for layer in self.network.encoder.transformer.encoder.layer]
        before = [weight.clone() for weight in layers]
        loss = step(self, examples, n_steps)
        learning.append(tuple(not weight.equal(old) for weight, old in zip(layers, before, strict=True)))
        return loss

    stopped = settings | {"output": str(tmp_path)}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Trainer, "_train_step", watched)
        train(stopped | {"training.checkpoint_minutes": 0})
    assert [state for state, _ in groupby(learning)] == [(True, True), (False, True)]
    assert weights(train(stopped)) == weights(train(settings))


def test_sentences_of_dev_and_test_are_dropped_from_training(train, tmp_path, capsys):
    leaked = build("Zed zapped it", ([1], "zap.01", ("LEAK", 0, 1)))
    rolecall.write([*toy_corpus(20, 7), leaked], tmp_path / "train.jsonl")
    rolecall.write([build("ZED zapped it !")], tmp_path / "test.jsonl")
    folder = train({f"data.{name}": str(tmp_path / f"{name}.jsonl") for name in ("train", "test")})
    assert "LEAK" not in ModelFolder(folder).vocabulary().roles
    assert "of 21 sentences, which are also in dev or test" in capsys.readouterr().err


def test_spans_without_trees_or_senses(train, toy, tmp_path):
    rolecall.write(toy_corpus(300, 1), tmp_path / "a.conll2005")
    document = rolecall.load(train({"data.train": str(tmp_path / "a.conll2005")}))(words=WORDS)
    assert spans(document) == [(1, [1], [("ARG0", 0, 1), ("ARG1", 2, 4), ("ARGM-TMP", 4, 5)])]
    assert document.sentences[0].words[0] == rolecall.Word("Ana", 0, 3)
    assert (document.sentences[0].frames[0].lemma, document.sentences[0].frames[0].sense) == ("paint", None)

    rolecall.write(toy_corpus(300, 4), tmp_path / "trees.conllu", "ud")
    both = train({"data.train": str(tmp_path / "a.conll2005"), "data.treebank": str(tmp_path / "trees.conllu")})
    assert scores(both)["found"]["las"] > 95 < scores(both)["found"]["f1"]


def test_heads_in_one_command_without_a_dev_set(run, toy):
    rolecall.write(toy_corpus(300, 1), "corpus.txt", "conll2009")
    settings = [f"--set={key}={value}" for key, value in toy.items() if not key.startswith("data")]
    status, _, err = run("train", "--train", "corpus.txt", "--output", "model", *settings)
    assert (status, "set aside" in err) == (0, True)
    document = rolecall.load("model")(words=WORDS)
    assert spans(document) == [(1, [1], [("ARG0", 0, 1), ("ARG1", 3, 4), ("ARGM-TMP", 4, 5)])]
    assert json.loads(run("evaluate", "corpus.txt", "-m", "model", "--json")[1])["systems"]["model"]["unit"] == "heads"


def test_fine_tuning_learns_new_roles_with_fewer_layers(train, trained, tmp_path):
    for name, size in [("train", 200), ("dev", 20)]:
        rolecall.write(toy_corpus(size, size, ("Doer", "ARG1", "When")), tmp_path / f"{name}.jsonl")
    settings = {f"data.{name}": str(tmp_path / f"{name}.jsonl") for name in ("train", "dev")}
    labeler = rolecall.load(train(settings | {"network.start_from": str(trained), "network.encoder_layers": 1}))
    assert [a.role for a in labeler(words=WORDS).sentences[0].frames[0].arguments] == ["Doer", "ARG1", "When"]
    assert labeler.manifest.encoder["num_hidden_layers"] == 1


def test_a_model_that_is_fine_tuned_without_trees_still_parses(train, trained, tmp_path):
    rolecall.write(toy_corpus(200, 6), tmp_path / "a.conll2005")
    folder = train({"data.train": str(tmp_path / "a.conll2005"), "network.start_from": str(trained)})
    assert scores(folder)["given"]["las"] == 100


def test_a_student_learns_from_its_teacher_what_gold_does_not_show(train, trained, tmp_path):
    corpus = toy_corpus(400, 5)
    rolecall.write([d for d in corpus[:40] if "was" not in d.text], tmp_path / "active.jsonl")
    (tmp_path / "text.txt").write_text("\n".join(document.text for document in corpus[40:]))
    gold = {"data.train": str(tmp_path / "active.jsonl")}
    text = {"distill.teacher": str(trained), "distill.text": {"path": str(tmp_path / "text.txt"), "format": "lines"}}
    assert scores(train(gold))["given"]["f1"] < 80 < 95 < scores(train(gold | text))["given"]["f1"]


def test_the_per_predicate_network_labels_given_predicates(train):
    folder = train({"network.kind": "per-predicate"})
    assert scores(folder) == {"given": {"f1": 100}}
    with pytest.raises(InputError, match="teacher must be a model of the fast network"):
        train({"distill.teacher": str(folder), "distill.text": "unread.txt"})
    labeler = rolecall.load(folder)
    assert spans(labeler(words=WORDS, predicates=[1])) == [
        (1, [1], [("ARG0", 0, 1), ("ARG1", 2, 4), ("ARGM-TMP", 4, 5)])
    ]
    with pytest.raises(rolecall.ModelError, match="does not find predicates"):
        labeler(words=WORDS)


def test_the_predicate_is_repeated_after_its_sentence():
    subwords = torch.tensor([[2, 7, 8, 9, 3], [2, 7, 3, 0, 0]])
    is_predicate = torch.tensor([[0, 0, 1, 1, 0], [0, 1, 0, 0, 0]]).bool()
    inputs, segments, mask = with_predicate(subwords, torch.tensor([5, 3]), is_predicate)
    assert (inputs * mask).tolist() == [[2, 7, 8, 9, 3, 8, 9, 3], [2, 7, 3, 7, 3, 0, 0, 0]]
    assert (segments * mask).tolist() == [[0, 0, 0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 0, 0, 0]]


def test_an_unknown_lemma_gets_the_usual_sense_of_its_part_of_speech():
    senses = {"ADJ": ["a.b2", "b.b2", "c.b2"], "VERB": ["d.a2", "d.a2", "e.a2", "d.b2"]}
    documents = [build(f"w/{upos}/-/root", ([0], sense)) for upos, own in senses.items() for sense in own]
    vocabulary = build_vocabulary([document.sentences[0] for document in documents], {}, {"senses"})
    assert [vocabulary.unknown_sense("X", upos) for upos in ("VERB", "ADJ", None)] == ["x.a2", "x.b2", "x.b2"]


def test_a_task_without_weight_is_left_out_of_the_model(train):
    (word, *_) = rolecall.load(train({"loss.arcs": 0, "loss.supertags": 0}))(words=WORDS).sentences[0].words
    assert (word.upos, word.head, word.relation, word.supertag) == ("PROPN", None, None, None)


def test_a_folder_with_other_files_is_not_written_into(train, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(InputError, match="already has other things"):
        train({"output": str(tmp_path)})


def test_cases_are_tagged_and_deep_roles_named(train, tmp_path):
    for name, size in [("train", 300), ("dev", 30)]:
        documents = toy_corpus(size, size, ("動作主", "対象（人）", "時間"))
        for argument in (a for document in documents for a in document.sentences[0].frames[0].arguments):
            argument.case = "ガ" if argument.start == 0 else "時間" if argument.role == "時間" else "ヲ"
        rolecall.write(documents, tmp_path / f"{name}.jsonl")
    labeler = rolecall.load(train({f"data.{name}": str(tmp_path / f"{name}.jsonl") for name in ("train", "dev")}))
    (frame,) = labeler("the door was painted by Ana today").sentences[0].frames
    assert [(a.case, a.role, a.thematic) for a in frame.arguments] == [
        ("ガ", "対象（人）", "patient"),
        ("ヲ", "動作主", "agent"),
        ("時間", "時間", "time"),
    ]
    assert labeler.manifest.scores["dev"]["found"]["cases"] == 100
    with pytest.raises(InputError, match="has no case"):
        train({"network.start_from": labeler.name})


def test_a_sentencepiece_vocabulary_is_cut_to_its_language():
    pieces = ["<unk>", "a", "b", "猫", "犬", "▁", "猫猫", "ab", "▁猫犬", "犬猫", "犬犬"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0 - index / 99) for index, piece in enumerate(pieces)], 0))
    tokenizer.add_special_tokens(["<unk>"])
    cut, sources = cut_tokenizer(without_word_marks(tokenizer), ["犬犬", "猫"], 8)
    assert [pieces[old] for (old,) in sources] == ["<unk>", "a", "b", "猫", "犬", "▁", "猫猫", "犬犬"]
    assert cut.encode(" ab犬犬").tokens == ["a", "b", "犬犬"]
    _, sources = cut_tokenizer(tokenizer, ["犬犬", "猫"], 4)
    assert [pieces[old] for (old,) in sources] == ["<unk>", "a", "猫", "犬犬"]
