"""From a recipe to a model folder: read, train, export, calibrate, score."""

import dataclasses
import hashlib
import random
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, starmap, zip_longest
from pathlib import Path
from typing import NamedTuple

import torch

from rolecall.corpora.leaks import HeldOut
from rolecall.corpora.lexicon import Lexicon, read_lexicon
from rolecall.document import Document, Sentence
from rolecall.errors import InputError
from rolecall.formats.files import write_text
from rolecall.labeler.folder import MANIFEST, ModelFolder
from rolecall.labeler.labeler import Labeler
from rolecall.labeler.parsing import with_trees
from rolecall.networks.fast import FastNetwork
from rolecall.networks.model import NETWORKS, TorchModel
from rolecall.networks.tokenizer import cut_tokenizer, whole_word_tokenizer
from rolecall.progress import say
from rolecall.text.subwords import short_units
from rolecall.training.data import Share, read_corpus, read_training, split_off_dev
from rolecall.training.distill import distilled
from rolecall.training.examples import ExampleMaker
from rolecall.training.export import export
from rolecall.training.labels import build_vocabulary, sense_features
from rolecall.training.recipe import Network, Recipe
from rolecall.training.schedule import Pool
from rolecall.training.scores import calibrate_and_score
from rolecall.training.trainer import STATE, Trainer

CHECKPOINT = "checkpoint"
_FINGERPRINT = "fingerprint"
_N_CALIBRATION_SENTENCES = 600


class Fitted(NamedTuple):
    """A run whose best weights are in its checkpoint folder."""

    output: Path
    model: TorchModel
    score: float
    sentences: list[Sentence]
    dev: list[Document]
    tests: dict[str, list[Document]]


def train(recipe: Recipe) -> Path:
    """Run again, it goes on from its last checkpoint."""
    output, model, _, sentences, dev, tests = fit(recipe)
    say("Exporting.")
    best = TorchModel.from_folder(ModelFolder(output / CHECKPOINT), model.vocabulary)
    best.manifest = model.manifest
    if best.network.EXPORTS:
        export(best, output, _sample(sentences, recipe.seed), int8=recipe.quantize)
    else:
        best.save(output)
    calibrate_and_score(output, dev, tests, recipe.training.threads)
    return output


def fit(recipe: Recipe, on_epoch: Callable[[int, float], None] | None = None) -> Fitted:
    output, data = _checked_output(recipe), recipe.data
    if recipe.training.threads:
        torch.set_num_threads(recipe.training.threads)
    torch.set_flush_denormal(True)
    dev = [document for corpus in data.dev for document in read_corpus(corpus, data)]
    if not dev:
        dev = split_off_dev(read_corpus((data.train or data.treebank)[0], data))
        say(f"No dev set was given, so {len(dev):,} training sentences are set aside as one.")
    tests: dict[str, list[Document]] = {}
    for corpus in data.test:
        name = corpus.path.name
        if sum(other.path.name == name for other in data.test) > 1:
            name = f"{corpus.path.parent.name}/{name}"
        tests[f"{name} ({len(tests) + 1})" if name in (*tests, "dev") else name] = read_corpus(corpus, data)
    held_out = HeldOut(chain(dev, *tests.values()))
    gold = read_training(data, held_out)
    sentences = [sentence for share in gold for sentence in share.sentences]
    if recipe.network.start_from:
        _keep_parsing(sentences, recipe.network.start_from)
    model = _new_model(recipe, sentences, read_lexicon(data.lexicon) if data.lexicon else {})

    checkpoint = output / CHECKPOINT
    checkpoint.mkdir(parents=True, exist_ok=True)
    maker = ExampleMaker(model.vocabulary, model.subworder)
    taught = distilled(recipe, model.vocabulary.roles, held_out, checkpoint / "distilled")
    pools = [_pool(share, maker, model) for share in chain(gold, taught)]
    _claim(checkpoint, recipe, pools)
    trainer = Trainer(model, recipe, pools, dev, checkpoint)
    trainer.run(on_epoch)
    return Fitted(output, model, trainer.best, sentences, dev, tests)


def _checked_output(recipe: Recipe) -> Path:
    if not (recipe.data.train or recipe.data.treebank):
        raise InputError("nothing to train on: give --train FILE, or data.train in a recipe")
    if (output := recipe.output) is None:
        raise InputError("nowhere to put the model: give --output FOLDER, or output in a recipe")
    if output.is_file() or (output.exists() and any(output.iterdir()) and not (output / CHECKPOINT).is_dir()):
        raise InputError("already has other things in it; choose another --output", output)
    return output


def _keep_parsing(sentences: Sequence[Sentence], start_from: str) -> None:
    """Fine-tuned on roles alone, a model would forget how to parse; so it also trains on its own trees."""
    if (
        not any(sentence.has_tree for sentence in sentences)
        and (base := Labeler(start_from)).annotator.vocabulary.relations
    ):
        n_parsed = sum(1 for _ in with_trees((Document("", [sentence]) for sentence in sentences), base))
        say(f"The corpus has no trees, so {start_from} parsed its {n_parsed:,} sentences.")


def _new_model(recipe: Recipe, sentences: Sequence[Sentence], lexicon: Lexicon) -> TorchModel:
    torch.manual_seed(recipe.seed)
    options = recipe.network
    folder = ModelFolder(options.start_from) if options.start_from else None
    base = folder.vocabulary() if folder else None
    kind = folder.manifest.network["kind"] if folder else recipe.network.kind
    tasks = {task for task in NETWORKS[kind].TASKS if getattr(recipe.loss, task)}
    if kind != "fast" and not recipe.data.treebank:
        tasks -= {"arcs", "relations"}
    vocabulary = build_vocabulary(sentences, lexicon, tasks, base)
    if folder:
        folder.manifest.network["dropout"] = recipe.network.dropout
        model = TorchModel.from_folder(folder, vocabulary)
    else:
        model = TorchModel.from_encoder(
            options.encoder, vocabulary, recipe.language or "und", dataclasses.asdict(options)
        )
        _fit_subwords(model, options, sentences)
        model.root_finder = _root_finder(str(options.root_finder)) if options.root_input else None
    if options.encoder_layers:
        model.keep_layers(options.encoder_layers)
    if isinstance(model.network, FastNetwork):
        n_known = len(base.senses) if base else 0
        model.network.senses.features[n_known:] = torch.from_numpy(sense_features(vocabulary.senses[n_known:], lexicon))
    model.manifest = dataclasses.replace(
        model.manifest,
        language=recipe.language or model.manifest.language,
        credits=list(dict.fromkeys(model.manifest.credits + recipe.credits)),
        recipe=recipe.to_dict(),
        scores={},
        calibration=[1.0, 0.0],
        cutoff=0.0,
    )
    return model


def _fit_subwords(model: TorchModel, options: Network, sentences: Sequence[Sentence]) -> None:
    texts = Counter(word.text for sentence in sentences for word in sentence.words)
    words = [unit for text, count in texts.items() for unit in short_units(text, options.presplit) * count]
    if options.max_subwords:
        known = chain(words, model.vocabulary.lemma_senses)
        model.replace_subwords(*cut_tokenizer(model.subworder.tokenizer, known, options.max_subwords))
    if options.whole_words:
        model.replace_subwords(*whole_word_tokenizer(model.subworder.tokenizer, words, model.manifest.unknown_subword))


def _root_finder(path: str) -> TorchModel:
    if not Path(path).exists():
        raise InputError("network.root_finder is not there; train that root-unknown parser first", path)
    finder = TorchModel.from_folder(ModelFolder(path))
    if isinstance(finder.network, FastNetwork) or not finder.network.has_parser or finder.root_finder:
        raise InputError("network.root_finder must be a per-predicate model with a root-unknown parser", path)
    return finder


def _pool(share: Share, maker: ExampleMaker, model: TorchModel) -> Pool:
    examples = chain.from_iterable(starmap(maker.examples, zip_longest(share.sentences, share.soft)))
    if not isinstance(model.network, FastNetwork):
        return Pool([e for e in examples if e.frames or (model.network.has_parser and e.has_tree)], share.rate)
    return Pool(list(examples), share.rate)


def _claim(checkpoint: Path, recipe: Recipe, pools: Sequence[Pool]) -> None:
    """Refuse to resume from a checkpoint that another recipe or other data made."""
    digest = hashlib.sha256(repr(recipe.changes()).encode())
    for pool in pools:
        digest.update(repr(pool.rate).encode())
        for example in pool.examples:
            digest.update(" ".join(example.texts).encode() + example.targets.tobytes())
            digest.update(b"".join(frame.tags.tobytes() + str(frame.sense).encode() for frame in example.frames))
    path = checkpoint / _FINGERPRINT
    is_used = (checkpoint / STATE).exists() or (checkpoint / MANIFEST).exists()
    if is_used and path.exists() and path.read_text() != digest.hexdigest():
        raise InputError(
            "holds a run of another recipe or other data; delete it, or choose another --output", checkpoint.parent
        )
    write_text(path, digest.hexdigest())


def _sample(sentences: Sequence[Sentence], seed: int) -> list[Document]:
    """For the int8 scales. Only words and predicates matter, so no text is needed."""
    rng = random.Random(seed)
    groups = ([s for s in sentences if s.frames and not s.partial], [s for s in sentences if s.partial or not s.frames])
    chosen = [s for group in groups for s in rng.sample(group, min(len(group), _N_CALIBRATION_SENTENCES // 2))]
    return [Document("", chosen)]
