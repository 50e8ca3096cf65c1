"""A PyTorch network with what it needs to label: made from a pretrained encoder, saved and opened."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
import transformers
from tokenizers import Tokenizer, models
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel

from rolecall.errors import ModelError
from rolecall.labeler.annotator import Annotator
from rolecall.labeler.folder import WEIGHTS, Manifest, ModelFolder, text_files, write_folder
from rolecall.labeler.labeler import annotator_of
from rolecall.labeler.vocabulary import Vocabulary
from rolecall.labeler.windows import WINDOW
from rolecall.networks.backend import TorchBackend
from rolecall.networks.fast import FastNetwork
from rolecall.networks.per_predicate import PerPredicateNetwork
from rolecall.networks.per_predicate_annotator import PerPredicateAnnotator
from rolecall.networks.tokenizer import without_word_marks
from rolecall.networks.word_level import Supertagger, SupertagLabeler
from rolecall.networks.word_level_annotator import WordLevelAnnotator
from rolecall.text.subwords import Subworder

AnyNetwork = FastNetwork | PerPredicateNetwork | Supertagger | SupertagLabeler
#: Each kind of network, with the annotator that drives it.
NETWORKS: dict[str, tuple[type[AnyNetwork], type[Annotator]]] = {
    "fast": (FastNetwork, Annotator),
    "per-predicate": (PerPredicateNetwork, PerPredicateAnnotator),
    "supertagger": (Supertagger, WordLevelAnnotator),
    "supertag-labeler": (SupertagLabeler, WordLevelAnnotator),
}

# On a CPU, the backward pass of fused attention is slower than that of the plain one.
_ENCODER_OPTIONS: dict[str, Any] = {"attn_implementation": "eager", "dtype": torch.float32, "trust_remote_code": False}


@dataclass
class TorchModel:
    network: AnyNetwork
    vocabulary: Vocabulary
    subworder: Subworder
    manifest: Manifest
    helpers: dict[str, ModelFolder] = field(default_factory=dict)

    @classmethod
    def from_encoder(
        cls, encoder: str | None, vocabulary: Vocabulary, language: str, options: dict[str, Any]
    ) -> "TorchModel":
        """New heads on a Hugging Face encoder, given by name or folder; or a network that has no encoder."""
        accepted = ["kind", *inspect.signature(NETWORKS[options["kind"]][0]).parameters]
        manifest = Manifest(language, {name: options[name] for name in options if name in accepted}, {}, 0, 0)
        manifest.argmax, manifest.presplit = options["argmax"], options["presplit"]
        # Without an encoder each word is one subword, which only batches and windows count.
        transformer, splitter = None, Tokenizer(models.WordLevel({"": 0}, ""))
        if encoder:
            transformer, tokenizer = _pretrained(encoder)
            manifest.encoder = _configuration(transformer)
            manifest.unknown_subword = tokenizer.unk_token_id or tokenizer.pad_token_id or 0
            manifest.mask_subword = tokenizer.mask_token_id or manifest.unknown_subword
            splitter = (
                without_word_marks(tokenizer.backend_tokenizer) if language == "ja" else tokenizer.backend_tokenizer
            )
        network = _network(transformer, vocabulary, **manifest.network)
        return cls(network, vocabulary, Subworder(splitter, manifest.unknown_subword, manifest.presplit), manifest)

    @classmethod
    def from_folder(cls, folder: ModelFolder, vocabulary: Vocabulary | None = None) -> "TorchModel":
        """The folder's network. `vocabulary` may add labels to the folder's own, which then start untrained."""
        vocabulary, encoder = vocabulary or folder.vocabulary(), folder.manifest.encoder
        transformer = AutoModel.from_config(AutoConfig.for_model(**encoder), **_ENCODER_OPTIONS) if encoder else None
        network = _network(transformer, vocabulary, **folder.manifest.network)
        stored = _weights(folder)
        for name, tensor in network.state_dict().items():
            if name not in stored:
                raise ModelError(f"{folder.path} has no weights for {name}")
            tensor[: len(stored[name])] = stored[name]
        return cls(network.eval(), vocabulary, folder.subworder(), folder.manifest, folder.helpers())

    def keep_layers(self, n_layers: int) -> None:
        """Drop encoder layers, evenly, but never the last."""
        transformer = self._transformer
        n_present = transformer.config.num_hidden_layers
        stacks = [
            (name, m)
            for name, m in transformer.named_modules()
            if isinstance(m, torch.nn.ModuleList) and len(m) == n_present
        ]
        if n_layers > n_present or not stacks or "layer_types" in self.manifest.encoder:
            raise ModelError(f"cannot keep {n_layers} of this encoder's {n_present} layers")
        name, stack = stacks[0]
        kept = [
            stack[round((n_present - 1) * (1 - place / max(n_layers - 1, 1)))] for place in reversed(range(n_layers))
        ]
        transformer.set_submodule(name, torch.nn.ModuleList(kept))
        transformer.config.num_hidden_layers = n_layers
        self.manifest.encoder = _configuration(transformer)

    def replace_subwords(self, tokenizer: Tokenizer, sources: Sequence[Sequence[int]]) -> None:
        """Take another tokenizer. Each of its subwords is embedded as the mean of the old ones in `sources`."""
        transformer, manifest = self._transformer, self.manifest
        old = next(transformer.get_input_embeddings().parameters())
        offsets = torch.tensor([0, *accumulate(map(len, sources))][:-1])
        rows = torch.nn.functional.embedding_bag(torch.tensor(list(chain.from_iterable(sources))), old, offsets)
        transformer.set_input_embeddings(torch.nn.Embedding.from_pretrained(rows))
        transformer.config.vocab_size = len(sources)
        manifest.encoder = _configuration(transformer)
        manifest.unknown_subword = sources.index([manifest.unknown_subword])
        manifest.mask_subword = sources.index([manifest.mask_subword])
        self.subworder = Subworder(tokenizer, manifest.unknown_subword, manifest.presplit)

    @property
    def _transformer(self) -> PreTrainedModel:
        return next(module for module in self.network.modules() if isinstance(module, PreTrainedModel))

    def save(self, path: Path) -> None:
        for name, helper in self.helpers.items():
            helper.copy_to(path / name)
        self.manifest.helpers = list(self.helpers)
        self.manifest.files = {}
        weights = safetensors.torch.save({name: t.cpu().contiguous() for name, t in self.network.state_dict().items()})
        write_folder(path, self.manifest, text_files(self.vocabulary, self.subworder) | {WEIGHTS: weights})

    def on(self, device: str) -> "TorchModel":
        if device == "cuda" and not torch.cuda.is_available():
            raise ModelError("cannot run on cuda: PyTorch finds no CUDA device")
        self.network.to(device)
        return self

    def annotator(self) -> Annotator:
        _, driver = NETWORKS[self.manifest.network.get("kind", "fast")]
        helpers = {name: annotator_of(folder) for name, folder in self.helpers.items()}
        return driver(TorchBackend(self.network.eval()), self.subworder, self.vocabulary, self.manifest, helpers)


def _pretrained(encoder: str) -> tuple[PreTrainedModel, Any]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = AutoTokenizer.from_pretrained(encoder, trust_remote_code=False)
        transformer = AutoModel.from_pretrained(encoder, **_ENCODER_OPTIONS)
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot load the encoder {encoder!r}: {str(error).splitlines()[0]}") from None
    if (reach := getattr(transformer.config, "max_position_embeddings", None)) and reach < WINDOW + 16:
        raise ModelError(f"the encoder {encoder!r} reads {reach} subwords at most, and a window has {WINDOW + 16}")
    return transformer, tokenizer


def _network(
    transformer: PreTrainedModel | None, vocabulary: Vocabulary, kind: str = "fast", **options: Any
) -> AnyNetwork:
    make: Callable[..., AnyNetwork] = NETWORKS[kind][0]
    return make(transformer and _trimmed(transformer), vocabulary, **options)


def _configuration(transformer: PreTrainedModel) -> dict[str, Any]:
    return {key: value for key, value in transformer.config.to_dict().items() if not key.startswith("_")}


def _trimmed(transformer: PreTrainedModel) -> PreTrainedModel:
    """Without the sentence pooler, which is unused, and dropout, which is slow: masked subwords stand in."""
    if hasattr(transformer, "pooler"):
        transformer.pooler = None  # type: ignore[assignment]
    for module in transformer.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
    # Weights mapped from a file need not be aligned, which slows every operation on them.
    for parameter in transformer.parameters():
        parameter.data = parameter.data.clone()
    return transformer


def _weights(folder: ModelFolder) -> dict[str, torch.Tensor]:
    if WEIGHTS in folder.manifest.files:
        return safetensors.torch.load(folder.read(WEIGHTS))
    from rolecall.networks.quantize import dequantized_weights

    return {name: torch.tensor(array) for name, array in dequantized_weights(folder).items()}
