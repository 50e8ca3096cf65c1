"""A PyTorch network with what it needs to label: made from a pretrained encoder, saved and opened."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
import transformers
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel

from rolecall.errors import ModelError
from rolecall.labeler.annotator import Annotator
from rolecall.labeler.folder import WEIGHTS, Manifest, ModelFolder, text_files, write_folder
from rolecall.labeler.vocabulary import Vocabulary
from rolecall.labeler.windows import WINDOW
from rolecall.networks.backend import TorchBackend
from rolecall.networks.fast import FastNetwork
from rolecall.networks.per_predicate import PerPredicateNetwork
from rolecall.networks.per_predicate_annotator import PerPredicateAnnotator
from rolecall.networks.tokenizer import without_word_marks
from rolecall.text.subwords import Subworder

NETWORKS: dict[str, type[FastNetwork | PerPredicateNetwork]] = {
    "fast": FastNetwork,
    "per-predicate": PerPredicateNetwork,
}

_ROOT_FINDER = "root-finder"
# On a CPU, the backward pass of fused attention is slower than that of the plain one.
_ENCODER_OPTIONS: dict[str, Any] = {"attn_implementation": "eager", "dtype": torch.float32, "trust_remote_code": False}


@dataclass
class TorchModel:
    network: FastNetwork | PerPredicateNetwork
    vocabulary: Vocabulary
    subworder: Subworder
    manifest: Manifest
    #: A root-known parser keeps the root-unknown one that it needs in a folder within its own.
    root_finder: "TorchModel | None" = None

    @classmethod
    def from_encoder(cls, encoder: str, vocabulary: Vocabulary, language: str, options: dict[str, Any]) -> "TorchModel":
        """New heads on a Hugging Face encoder, given by name or folder."""
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            tokenizer = AutoTokenizer.from_pretrained(encoder, trust_remote_code=False)
            transformer = AutoModel.from_pretrained(encoder, **_ENCODER_OPTIONS)
        except (OSError, ValueError) as error:
            raise ModelError(f"cannot load the encoder {encoder!r}: {str(error).splitlines()[0]}") from None
        if (reach := getattr(transformer.config, "max_position_embeddings", None)) and reach < WINDOW + 16:
            raise ModelError(f"the encoder {encoder!r} reads {reach} subwords at most, and a window has {WINDOW + 16}")
        unknown = tokenizer.unk_token_id or tokenizer.pad_token_id or 0
        accepted = inspect.signature(NETWORKS[options["kind"]]).parameters
        argmax, presplit = options["argmax"], options["presplit"]
        options = {name: value for name, value in options.items() if name in ("kind", *accepted)}
        manifest = Manifest(language, options, _configuration(transformer), unknown, tokenizer.mask_token_id or unknown)
        manifest.argmax, manifest.presplit = argmax, presplit
        network = _network(transformer, vocabulary, **options)
        splitter = without_word_marks(tokenizer.backend_tokenizer) if language == "ja" else tokenizer.backend_tokenizer
        return cls(network, vocabulary, Subworder(splitter, unknown, presplit), manifest)

    @classmethod
    def from_folder(cls, folder: ModelFolder, vocabulary: Vocabulary | None = None) -> "TorchModel":
        """The folder's network. `vocabulary` may add labels to the folder's own, which then start untrained."""
        vocabulary = vocabulary or folder.vocabulary()
        transformer = AutoModel.from_config(AutoConfig.for_model(**folder.manifest.encoder), **_ENCODER_OPTIONS)
        network = _network(transformer, vocabulary, **folder.manifest.network)
        stored = _weights(folder)
        for name, tensor in network.state_dict().items():
            if name not in stored:
                raise ModelError(f"{folder.path} has no weights for {name}")
            tensor[: len(stored[name])] = stored[name]
        is_root_known = folder.manifest.network.get("root_input")
        finder = cls.from_folder(ModelFolder(folder.path / _ROOT_FINDER)) if is_root_known else None
        return cls(network.eval(), vocabulary, folder.subworder(), folder.manifest, finder)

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
        if self.root_finder:
            self.root_finder.save(path / _ROOT_FINDER)
        self.manifest.files = {}
        weights = safetensors.torch.save({name: t.cpu().contiguous() for name, t in self.network.state_dict().items()})
        write_folder(path, self.manifest, text_files(self.vocabulary, self.subworder) | {WEIGHTS: weights})

    def annotator(self) -> Annotator:
        if isinstance(self.network, PerPredicateNetwork):
            return self._per_predicate_annotator()
        return Annotator(TorchBackend(self.network.eval()), self.subworder, self.vocabulary, self.manifest)

    def _per_predicate_annotator(self) -> PerPredicateAnnotator:
        backend = TorchBackend(self.network.eval())
        annotator = PerPredicateAnnotator(backend, self.subworder, self.vocabulary, self.manifest)
        annotator.root_finder = self.root_finder._per_predicate_annotator() if self.root_finder else None
        return annotator


def _network(
    transformer: PreTrainedModel, vocabulary: Vocabulary, kind: str = "fast", **options: Any
) -> FastNetwork | PerPredicateNetwork:
    return NETWORKS[kind](_trimmed(transformer), vocabulary, **options)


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
