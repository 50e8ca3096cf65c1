"""A model folder: a manifest, a vocabulary, a tokenizer, and ONNX or safetensors weights."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from rolecall.errors import ModelError
from rolecall.formats.files import Source, replacing, write_text
from rolecall.labeler.vocabulary import Vocabulary
from rolecall.text.subwords import Subworder

#: Each format adds keys to the one before it, so that an older folder opens as it is.
FORMAT = 4
MANIFEST = "manifest.json"
VOCABULARY = "vocabulary.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "weights.safetensors"
BUNDLED = Path(__file__).parent.parent / "models"


@dataclass
class Manifest:
    language: str
    #: The arguments that rebuild the PyTorch network, and its encoder's Transformers configuration.
    network: dict[str, Any]
    encoder: dict[str, Any]
    unknown_subword: int
    mask_subword: int
    #: The corpora and encoders behind the model, with their licences.
    credits: list[str] = field(default_factory=list)
    recipe: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, Any] = field(default_factory=dict)
    #: Slope and bias that turn the log-odds of a span's confidence into those of its being right.
    calibration: list[float] = field(default_factory=lambda: [1.0, 0.0])
    #: Arguments that score less are left out.
    cutoff: float = 0.0
    #: Whether each word takes its likeliest head and tag, though they may not make a tree or a well-formed frame.
    argmax: bool = False
    #: The MeCab dictionary that cuts the model's words into shorter ones, before their subwords.
    presplit: str | None = None
    #: The models that this one takes inputs from. Each is a folder of that name within this one.
    helpers: list[str] = field(default_factory=list)
    #: The SHA-256 of each of the folder's other files.
    files: dict[str, str] = field(default_factory=dict)
    format: int = FORMAT


def bundled_models() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{MANIFEST}"))


class ModelFolder:
    """Opens a bundled model by its name, or any model by its path."""

    def __init__(self, model: Source) -> None:
        names = bundled_models()
        self.path = BUNDLED / model if model in names else Path(model)
        #: What finds it again, from any working folder.
        self.name = str(model if model in names else self.path.absolute())
        if not (self.path / MANIFEST).is_file():
            raise ModelError(f"unknown model {str(model)!r}: use {', '.join(names)}, or a folder that has a {MANIFEST}")
        try:
            fields = json.loads((self.path / MANIFEST).read_bytes())
            if (found := fields["format"]) in range(1, FORMAT + 1):
                self.manifest = Manifest(**fields)
                # A model of format 1 was trained to expect the general rules for words, in every language but English.
                if found == 1 and self.manifest.language in ("es", "ja"):
                    self.manifest.language = "und"
                if not all(re.fullmatch(r"\w[\w.-]*", name) for name in [*self.manifest.files, *self.manifest.helpers]):
                    raise ValueError("it names a file outside its folder")
                return
        except (ValueError, TypeError, KeyError) as error:
            raise ModelError(f"{self.path / MANIFEST} is damaged: {error}") from None
        raise ModelError(f"{self.path} has format {found}, and this rolecall reads up to {FORMAT}; upgrade rolecall")

    def read(self, name: str) -> bytes:
        try:
            content = (self.path / name).read_bytes()
        except OSError as error:
            raise ModelError(f"{self.path / name}: {error.strerror}") from None
        if hashlib.sha256(content).hexdigest() != self.manifest.files.get(name):
            raise ModelError(f"{self.path / name} is cut short or altered: it does not match the manifest")
        return content

    def copy_to(self, path: Path) -> None:
        """The model alone, without a checkpoint or whatever else lies beside it."""
        for name, helper in self.helpers().items():
            helper.copy_to(path / name)
        write_folder(path, replace(self.manifest, files={}), {name: self.read(name) for name in self.manifest.files})

    def helpers(self) -> dict[str, "ModelFolder"]:
        return {name: ModelFolder(self.path / name) for name in self.manifest.helpers}

    def vocabulary(self) -> Vocabulary:
        vocabulary = Vocabulary(**json.loads(self.read(VOCABULARY)))
        vocabulary.lemma_rules = [(casing, strip, add) for casing, strip, add in vocabulary.lemma_rules]
        return vocabulary

    def subworder(self) -> Subworder:
        return Subworder(
            Tokenizer.from_buffer(self.read(TOKENIZER)), self.manifest.unknown_subword, self.manifest.presplit
        )


def write_folder(path: Path, manifest: Manifest, files: Mapping[str, bytes]) -> None:
    """Add files to a folder. The manifest comes last, so a folder that has one is whole."""
    manifest.format = FORMAT
    for name, content in files.items():
        with replacing(path / name) as temporary:
            temporary.write_bytes(content)
        manifest.files[name] = hashlib.sha256(content).hexdigest()
    write_text(path / MANIFEST, json.dumps(asdict(manifest), ensure_ascii=False, indent=1) + "\n")


def text_files(vocabulary: Vocabulary, subworder: Subworder) -> dict[str, bytes]:
    return {
        VOCABULARY: json.dumps(vars(vocabulary), ensure_ascii=False, separators=(",", ":")).encode(),
        TOKENIZER: subworder.tokenizer.to_str().encode(),
    }
