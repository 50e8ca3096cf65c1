"""New networks of Kasai et al. (2019), and the inputs that they train on."""

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import torch

from rolecall.document import Sentence
from rolecall.errors import InputError
from rolecall.labeler.folder import ModelFolder
from rolecall.labeler.vocabulary import Vocabulary
from rolecall.networks.model import TorchModel
from rolecall.networks.word_features import WordFeatures, form_of, read_vectors
from rolecall.networks.word_level import WordTables
from rolecall.networks.word_level_annotator import tagged
from rolecall.training.labels import lemmas_of
from rolecall.training.recipe import Recipe


def new_word_level_model(
    recipe: Recipe, vocabulary: Vocabulary, sentences: Sequence[Sentence], helpers: Mapping[str, ModelFolder]
) -> TorchModel:
    options = recipe.network
    if options.kind == "supertag-labeler" and not vocabulary.heads_only:
        raise InputError('this network gives roles to heads; set data.arguments = "heads"')
    counts = Counter(form_of(word.text) for sentence in sentences for word in sentence.words)
    vectors = read_vectors(options.vectors, counts) if options.vectors else {}
    tags = {name: folder.vocabulary() for name, folder in helpers.items()}
    vocabulary.inputs = {
        "words": list(dict.fromkeys([*counts, *vectors])),
        "letters": sorted({letter for sentence in sentences for word in sentence.words for letter in word.text}),
        "pos": tags["pos_tagger"].upos if "pos_tagger" in tags else [],
        "supertags": tags["supertagger"].supertags if "supertagger" in tags else [],
        "lemmas": sorted({lemmas_of(s)[frame.predicate] or "" for s in sentences for frame in s.frames} - {""}),
    }
    if base := tags.get("predicate_model"):
        vocabulary.finds_predicates, vocabulary.thematic = base.finds_predicates, base.thematic
    if source := tags.get("supertagger"):
        vocabulary.supertag_model = source.supertag_model
    sizes = {"n_trained_words": len(counts), "has_vectors": bool(vectors)}
    sizes["word_width"] = len(next(iter(vectors.values()))) if vectors else options.word_width
    encoder = options.encoder if options.contextual else None
    model = TorchModel.from_encoder(encoder, vocabulary, recipe.language or "und", dataclasses.asdict(options) | sizes)
    tables = next(module for module in model.network.modules() if isinstance(module, WordTables))
    tables.counts[1:] = torch.tensor(list(counts.values()))
    for index, word in enumerate(vocabulary.inputs["words"], 1):
        if word in vectors:
            tables.pretrained[index] = torch.from_numpy(vectors[word])
    return model


def features_of(sentences: Sequence[Sentence], model: TorchModel) -> list[np.ndarray]:
    """With predicted tags, as when the model is used."""
    words = [
        [dataclasses.replace(w, lemma=lemma) for w, lemma in zip(s.words, lemmas_of(s), strict=True)] for s in sentences
    ]
    return list(map(WordFeatures(model.vocabulary.inputs), tagged(words, model.annotator().helpers)))
