"""From a recipe to a model folder: read, train, export, calibrate, score."""

import hashlib
import random
from collections.abc import Callable, Sequence
from itertools import chain, starmap, zip_longest
from pathlib import Path
from typing import NamedTuple

import torch

from rolecall.corpora.leaks import HeldOut
from rolecall.corpora.lexicon import read_lexicon
from rolecall.document import Document, Sentence
from rolecall.errors import InputError
from rolecall.formats.files import write_text
from rolecall.labeler.folder import MANIFEST, ModelFolder
from rolecall.labeler.labeler import Labeler
from rolecall.labeler.parsing import with_trees
from rolecall.limits import n_cores
from rolecall.networks.model import TorchModel
from rolecall.progress import say
from rolecall.training.data import Share, read_corpus, read_training, split_off_dev
from rolecall.training.distill import distilled
from rolecall.training.examples import ExampleMaker
from rolecall.training.export import export
from rolecall.training.new_model import new_model
from rolecall.training.recipe import Recipe
from rolecall.training.schedule import Pool
from rolecall.training.scores import calibrate_and_score
from rolecall.training.trainer import STATE, Trainer
from rolecall.training.word_level import features_of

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
    torch.set_num_threads(recipe.training.threads or min(torch.get_num_threads(), n_cores()))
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
    model = new_model(recipe, sentences, read_lexicon(data.lexicon) if data.lexicon else {})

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


def _pool(share: Share, maker: ExampleMaker, model: TorchModel) -> Pool:
    """Without the examples that would teach the network nothing."""
    features = features_of(share.sentences, model) if model.vocabulary.inputs else []
    examples = chain.from_iterable(starmap(maker.examples, zip_longest(share.sentences, share.soft, features)))
    learns_words, learns_trees = "upos" in model.network.TASKS, bool(model.vocabulary.relations)
    return Pool([e for e in examples if e.frames or learns_words or (learns_trees and e.has_tree)], share.rate)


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
