"""AllenNLP's predictor interface, for programs that were written for its semantic role labeler.

>>> Predictor.from_path("structured-prediction-srl-bert").predict(sentence="Li left.")["verbs"][0]["description"]
'[ARG0: Li] [V: left] .'
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from rolecall.errors import InputError, ModelError
from rolecall.formats.allennlp import description, prediction
from rolecall.formats.files import Source
from rolecall.labeler.folder import MANIFEST, bundled_models
from rolecall.labeler.labeler import Labeler

#: How the names of AllenNLP's own SRL models, and of their archives, begin.
_SRL_MODELS = ("structured-prediction-srl", "bert-base-srl", "srl-model")
_PREDICTOR_NAMES = (None, "semantic_role_labeling", "semantic-role-labeling")


class Predictor:
    """Options such as `cuda_device` and `overrides` are accepted, and change nothing: the model runs on the CPU."""

    make_srl_string = staticmethod(description)

    def __init__(self, labeler: Labeler) -> None:
        self.labeler = labeler
        self.cuda_device = -1

    @classmethod
    def from_path(cls, archive_path: Source, predictor_name: str | None = None, *_: Any, **_options: Any) -> Self:
        """A bundled model, a model folder, or the English model for any name or URL of AllenNLP's SRL models."""
        return cls.from_archive(load_archive(archive_path), predictor_name)

    @classmethod
    def from_archive(cls, archive: Labeler, predictor_name: str | None = None, *_: Any, **_options: Any) -> Self:
        if predictor_name not in _PREDICTOR_NAMES:
            raise ModelError(f"rolecall stands in for AllenNLP's {_PREDICTOR_NAMES[1]} only, not for {predictor_name}")
        return cls(archive)

    def predict(self, sentence: str) -> dict[str, Any]:
        return self.predict_json({"sentence": sentence})

    def predict_json(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
        return [prediction(found.sentences, found.text) for found in self.labeler.pipe(map(_record, inputs))]

    def predict_tokenized(self, tokenized_sentence: Sequence[str]) -> dict[str, Any]:
        document = self.labeler(words=tokenized_sentence)
        return prediction(document.sentences, document.text)

    def load_line(self, line: str) -> Any:
        return json.loads(line)

    def dump_line(self, outputs: Mapping[str, Any]) -> str:
        return json.dumps(outputs) + "\n"


SemanticRoleLabelerPredictor = Predictor


def load_predictor(model_id: str, *_: Any, **_options: Any) -> Predictor:
    return Predictor.from_path(model_id)


def load_archive(archive_file: Source, *_: Any, **_options: Any) -> Labeler:
    """Nothing is downloaded or unpacked."""
    name = str(archive_file)
    if name in bundled_models() or (Path(name) / MANIFEST).is_file():
        return Labeler(name)
    if Path(name).name.startswith(_SRL_MODELS):
        return Labeler("en")
    raise ModelError(
        f"{name!r} is not one of AllenNLP's own SRL models, and rolecall cannot run its archives: "
        f"use {', '.join(bundled_models())}, or a folder that `rolecall train` made"
    )


def _record(inputs: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(inputs, Mapping) or "sentence" not in inputs:
        raise InputError(f'expected {{"sentence": "..."}}, not {str(inputs)[:40]}')
    return {"text": inputs["sentence"]}
