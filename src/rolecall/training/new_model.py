"""The untrained model that a recipe describes."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import torch

from rolecall.corpora.lexicon import Lexicon
from rolecall.document import Sentence
from rolecall.errors import InputError
from rolecall.labeler.folder import ModelFolder, bundled_models
from rolecall.networks.fast import FastNetwork
from rolecall.networks.model import NETWORKS, TorchModel
from rolecall.networks.tokenizer import cut_tokenizer, whole_word_tokenizer
from rolecall.text.subwords import short_units
from rolecall.training.labels import build_vocabulary, sense_features
from rolecall.training.recipe import Network, Recipe
from rolecall.training.word_level import new_word_level_model

#: What each kind of helper must have learned.
_NEEDS = {"root_finder": "relations", "pos_tagger": "upos", "supertagger": "supertags", "predicate_model": "senses"}


def new_model(recipe: Recipe, sentences: Sequence[Sentence], lexicon: Lexicon) -> TorchModel:
    torch.manual_seed(recipe.seed)
    options = recipe.network
    folder = ModelFolder(options.start_from) if options.start_from else None
    base = folder.vocabulary() if folder else None
    if base and base.inputs:
        raise InputError(
            "a supertagger or a supertag labeler cannot be fine-tuned; train a new one", options.start_from
        )
    kind = folder.manifest.network["kind"] if folder else recipe.network.kind
    tasks = {task for task in NETWORKS[kind][0].TASKS if getattr(recipe.loss, task)}
    if kind == "per-predicate" and not recipe.data.treebank:
        tasks -= {"arcs", "relations"}
    vocabulary = build_vocabulary(sentences, lexicon, tasks, base, recipe.data.supertags)
    helpers = {key: _helper(key, name) for key, name in options.helpers().items()}
    if folder:
        folder.manifest.network["dropout"] = recipe.network.dropout
        model = TorchModel.from_folder(folder, vocabulary)
    elif kind.startswith("supertag"):
        model = new_word_level_model(recipe, vocabulary, sentences, helpers)
    else:
        model = TorchModel.from_encoder(
            options.encoder, vocabulary, recipe.language or "und", dataclasses.asdict(options)
        )
        _fit_subwords(model, options, sentences)
    model.helpers |= helpers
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


def _helper(key: str, model: str) -> ModelFolder:
    if model not in bundled_models() and not Path(model).exists():
        raise InputError(f"network.{key} is not there; train that model first", model)
    folder = ModelFolder(model)
    network = folder.manifest.network
    if not getattr(folder.vocabulary(), _NEEDS[key]):
        raise InputError(f"network.{key} must be a model that gives {_NEEDS[key]}", model)
    if key == "root_finder" and (network.get("kind") != "per-predicate" or network.get("root_input")):
        raise InputError("network.root_finder must be a per-predicate model with a root-unknown parser", model)
    return folder
