"""Recipes: TOML files that say what to train, on what, and how."""

import dataclasses
import difflib
import tomllib
import types
import typing
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rolecall.corpora.supertags import SupertagModel
from rolecall.errors import InputError
from rolecall.formats.files import read_lines
from rolecall.labeler.glosses import data_folder

SHIPPED = Path(__file__).parent.parent / "recipes"
_HELPERS = ("root_finder", "pos_tagger", "supertagger", "predicate_model")
_WORD_LEVEL = "vectors word_width word_dropout recurrent_dropout highway pos_tagger"
#: The keys of `network` that only some kinds have.
_OWN_KEYS = {
    "fast": "sense_input encoder_layers max_subwords whole_words start_from",
    "per-predicate": "encoder_dropout parser_dropout predicate_input root_input given_spans "
    "encoder_layers max_subwords whole_words start_from",
    "supertagger": _WORD_LEVEL,
    "supertag-labeler": f"{_WORD_LEVEL} contextual supertagger predicate_model",
}


def _between(default: Any, low: float, high: float = float("inf")) -> Any:
    return field(default=default, metadata={"range": (low, high)})


@dataclass
class Corpus:
    """A file or folder. A recipe may give just its path."""

    path: Path
    format: str | None = None
    #: The file of words that goes with CoNLL-2005 props, or the treebank that goes with a UP 2.0 file.
    words: Path | None = None
    #: How much of it an epoch sees: 0.25 is another quarter each time, and 2 is all of it twice.
    rate: float = _between(1.0, 1e-6)
    #: Has only some of its predicates labelled.
    partial: bool = False


@dataclass
class Data:
    train: list[Corpus] = field(default_factory=list)
    #: Trees without roles.
    treebank: list[Corpus] = field(default_factory=list)
    dev: list[Corpus] = field(default_factory=list)
    test: list[Corpus] = field(default_factory=list)
    lexicon: Path | None = None
    #: "heads" or "spans" converts the arguments; by default they stay as the corpus has them.
    arguments: typing.Literal["heads", "spans"] | None = None
    encoding: str = "utf-8"
    #: The model of Kasai et al. (2019) by which supertags are read off the trees.
    supertags: SupertagModel = "1"
    #: The part of speech to learn is the treebank's own, such as the Penn tag, in place of UPOS.
    xpos: bool = False


@dataclass
class Network:
    kind: typing.Literal["fast", "per-predicate", "supertagger", "supertag-labeler"] = "fast"
    encoder: str = "intfloat/e5-small-v2"
    #: A model to fine-tune. Its encoder and sizes then stand in for those given here.
    start_from: str | None = None
    #: Keeps this many of the encoder's layers, evenly spread. By default all.
    encoder_layers: int | None = _between(None, 1)
    #: Cuts a SentencePiece encoder's subwords down to this many, for the language of the training data.
    max_subwords: int | None = _between(None, 1000)
    role_width: int = _between(192, 4)
    role_layers: int = _between(1, 0)
    dropout: float = _between(0.15, 0, 0.9)
    #: Whether the role head reads the predicate's sense.
    sense_input: bool = True
    #: Each word takes its likeliest head and tag, in place of the best tree and the best well-formed tags.
    argmax: bool = False
    #: Cuts each word into short units with this MeCab dictionary, before its subwords.
    presplit: typing.Literal["unidic", "juman"] | None = None
    #: No word is split: a common one is embedded as the mean of its subwords, and a rare one is unknown.
    whole_words: bool = False

    # For the per-predicate network.
    encoder_dropout: float = _between(0.0, 0, 0.9)
    parser_dropout: float = _between(0.0, 0, 0.9)
    #: Whether the encoder reads the predicate again after its sentence.
    predicate_input: bool = True
    #: Whether the parser reads the root again after its sentence; and the model that finds the root for it.
    root_input: bool = False
    root_finder: str | None = None
    #: Names given spans, from their mean vectors, in place of tagging words.
    given_spans: bool = False

    # For the supertagger and the supertag labeler, whose LSTMs have `role_width` a direction and `role_layers`.
    #: A text file of GloVe or fastText vectors. They decide `word_width`.
    vectors: Path | None = None
    word_width: int = _between(100, 1)
    #: A word of frequency f is dropped with the chance `word_dropout / (word_dropout + f)`.
    word_dropout: float = _between(0.25, 0)
    recurrent_dropout: float = _between(0.0, 0, 0.9)
    highway: bool = False
    #: Whether the labeler also reads a mix of the layers of `encoder`, which stays frozen.
    contextual: bool = False
    #: The models that predict its inputs.
    pos_tagger: str | None = None
    supertagger: str | None = None
    predicate_model: str | None = None

    def helpers(self) -> dict[str, str]:
        """Each model that this one takes inputs from."""
        return {
            key: model
            for key in _HELPERS
            if (model := getattr(self, key)) and (key != "root_finder" or self.root_input)
        }


@dataclass
class Training:
    epochs: int = _between(10, 1)
    batch_subwords: int = _between(700, 1)
    #: Stands in for `batch_subwords`; a loss is then the mean over the batch's predicates, or its words.
    batch_sentences: int | None = _between(None, 1)
    #: The chance that a step is of roles alone; the others are of trees alone. By default a step mixes the two.
    beta_srl: float | None = _between(None, 0.01, 1)
    #: Scales the parser's losses.
    lambda_dp: float = _between(1.0, 0)
    encoder_rate: float = _between(2e-4, 0)
    #: Each encoder layer learns at this share of the rate of the one above it.
    layer_decay: float = _between(0.92, 0, 1)
    #: The share of the run that the bottom of the encoder learns for. Higher layers go on longer, the top to the end.
    freeze_out: float = _between(1.0, 0.01, 1)
    head_rate: float = _between(1.5e-3, 0)
    warmup: float = _between(0.06, 0, 1)
    #: Stands in for `warmup`.
    warmup_epochs: float | None = _between(None, 0)
    #: Whether the rates fall to nothing after the warm-up.
    rate_decay: bool = True
    adam_beta2: float = _between(0.98, 0, 0.99999)
    #: At 0, gradients are not clipped.
    max_gradient_norm: float = _between(1.0, 0)
    #: The dev score that picks the best epoch. "mix" is F1, plus a quarter of LAS and of sense accuracy.
    choose_by: typing.Literal["mix", "f1", "uas", "upos", "supertags"] = "mix"
    weight_decay: float = _between(0.02, 0)
    mask_rate: float = _between(0.05, 0, 1)
    recase_rate: float = _between(0.06, 0, 1)
    checkpoint_minutes: float = _between(5.0, 0)
    threads: int | None = _between(None, 1)
    device: typing.Literal["auto", "cpu", "cuda"] = "auto"


@dataclass
class Loss:
    """The weight of each task. At 0, the model goes without that layer."""

    roles: float = _between(1.0, 1e-6)
    #: Where arguments have cases. At 0, the tags spell the roles themselves, and the model gives no cases.
    deep_roles: float = _between(0.5, 0)
    senses: float = _between(1.0, 0)
    is_predicate: float = _between(1.0, 0)
    arcs: float = _between(1.0, 0)
    relations: float = _between(0.7, 0)
    supertags: float = _between(0.3, 0)
    upos: float = _between(0.3, 0)
    lemma_rules: float = _between(0.3, 0)
    #: In distillation: how far the word vectors are from the teacher's.
    vectors: float = _between(5.0, 0)


@dataclass
class Distill:
    teacher: str | None = None
    #: Unlabelled text; or a `partial` corpus, whose missing labels the teacher fills in.
    text: list[Corpus] = field(default_factory=list)


@dataclass
class Range:
    """One hyperparameter to search. Several keys all get the same value."""

    keys: list[str] = field(default_factory=list)
    low: float = 0.0
    high: float = 1.0
    log: bool = False
    whole: bool = False


@dataclass
class Tune:
    trials: int = _between(50, 1)
    #: Of a trial. By default those of training.
    epochs: int | None = _between(None, 1)
    #: After this many whole trials, one stops at an epoch where it is under the median of the others.
    prune_after: int = _between(5, 1)
    search: list[Range] = field(default_factory=list)


@dataclass
class Recipe:
    output: Path | None = None
    #: "en", "es" and "ja" split raw text by their own rules. By default that of `start_from`, or else none.
    language: str | None = None
    seed: int = _between(1, 0)
    quantize: bool = True
    credits: list[str] = field(default_factory=list)
    data: Data = field(default_factory=Data)
    network: Network = field(default_factory=Network)
    training: Training = field(default_factory=Training)
    loss: Loss = field(default_factory=Loss)
    distill: Distill = field(default_factory=Distill)
    tune: Tune = field(default_factory=Tune)

    def changes(self) -> list[object]:
        """What decides the weights, data aside. Defaults are left out, so that a new release's new key is no change."""
        training = dataclasses.replace(self.training, threads=None, device="auto", checkpoint_minutes=0)
        settings, defaults = dataclasses.replace(self, training=training).to_dict(), Recipe().to_dict()
        sections = ("network", "training", "loss")
        return [
            self.seed,
            [item for key in sections for item in settings[key].items() if item not in defaults[key].items()],
        ]

    def to_dict(self) -> dict[str, Any]:
        """With files by name alone: a model that is shared must not tell where its maker keeps things."""
        return dataclasses.asdict(self, dict_factory=lambda items: {key: _public(key, value) for key, value in items})


def _public(key: str, value: object) -> object:
    is_path = isinstance(value, Path) or (
        key in ("encoder", "start_from", "teacher", *_HELPERS) and Path(str(value)).is_absolute()
    )
    return Path(str(value)).name if is_path else value


def load_recipe(name: str | None, overrides: Mapping[str, object] | None = None) -> Recipe:
    """A shipped recipe by name, a file, or the defaults; `overrides` has keys such as `training.epochs`."""
    table = {} if name is None else _read_table(name)
    try:
        for key, value in (overrides or {}).items():
            *sections, last = key.split(".")
            inner = table
            for section in sections:
                inner = inner.setdefault(section, {})
                if not isinstance(inner, dict):
                    raise InputError(f"{key}: {section} is not a table")
            inner[last] = value
        recipe: Recipe = _convert(Recipe, table, "")
    except InputError as error:
        raise InputError(str(error), name) from None
    if recipe.network.role_width % 4:
        raise InputError(f"network.role_width must be a multiple of 4, not {recipe.network.role_width}", name)
    network = recipe.network
    for kind, keys in _OWN_KEYS.items():
        for key in sorted(set(keys.split()) - set(_OWN_KEYS[network.kind].split())):
            if getattr(network, key) != getattr(Network, key):
                raise InputError(f'network.{key} needs network.kind = "{kind}"', name)
    if network.kind == "supertag-labeler" and not network.predicate_model:
        raise InputError("this network needs network.predicate_model, which gives its predicates and senses", name)
    if network.root_input and not (network.root_finder and recipe.data.treebank):
        raise InputError(
            "network.root_input needs data.treebank, and a root-unknown parser as network.root_finder", name
        )
    return recipe


def _read_table(name: str, heirs: tuple[Path, ...] = ()) -> dict[str, Any]:
    """With the keys of the recipe that it `extends`, where it has none of its own."""
    shipped = {path.relative_to(SHIPPED).with_suffix("").as_posix(): path for path in SHIPPED.rglob("*.toml")}
    path = Path(name) if Path(name).is_file() else shipped.get(name.removeprefix("recipes/").removesuffix(".toml"))
    if path is None:
        raise InputError(f"no recipe {name!r}: give a TOML file, or one of {', '.join(sorted(shipped))}")
    if path in heirs:
        raise InputError("extends itself", name)
    try:
        table = tomllib.loads("".join(line for _, line in read_lines(path)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(str(error), name) from None
    base = _read_table(str(table.pop("extends")), (*heirs, path)) if "extends" in table else {}
    for key, value in table.items():
        base[key] = base[key] | value if isinstance(value, dict) and isinstance(base.get(key), dict) else value
    return base


def _convert(kind: Any, value: Any, key: str) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        return _convert(arguments[0], value, key)
    if origin is list:
        return [_convert(arguments[0], item, key) for item in (value if isinstance(value, list) else [value])]
    if origin is typing.Literal:
        if (value := str(value)) not in arguments:
            raise InputError(f"{key} must be one of {', '.join(arguments)}, not {value!r}")
        return value
    if kind is Corpus and isinstance(value, str):
        value = {"path": value}
    if dataclasses.is_dataclass(kind) and isinstance(value, dict):
        return _convert_table(kind, value, key)
    if kind is Path and isinstance(value, str):
        return Path(value.replace("$DATA", str(data_folder()))).expanduser()
    if type(value) is kind or (kind is float and type(value) is int):
        return kind(value)
    names = {int: "a whole number", float: "a number", str: "a string", bool: "true or false", Path: "a path"}
    raise InputError(f"{key} must be {names.get(kind, 'a table')}, not {value!r}")


def _convert_table(kind: Any, table: dict[str, Any], prefix: str) -> Any:
    fields = {entry.name: entry for entry in dataclasses.fields(kind)}
    values = {}
    for name, value in table.items():
        key = f"{prefix}.{name}".lstrip(".")
        if name not in fields:
            raise InputError(f"unknown key {key!r}; the nearest valid one is {_nearest(name, prefix, fields)!r}")
        values[name] = _convert(fields[name].type, value, key)
        if bounds := fields[name].metadata.get("range"):
            low, high = bounds
            if not low <= value <= high:
                raise InputError(f"{key} must be from {low} to {high}, not {value}")
    if kind is Corpus and "path" not in values:
        raise InputError(f"each corpus of {prefix} needs a path")
    return kind(**values)


def _nearest(name: str, prefix: str, own: Iterable[str]) -> str:
    """Among all the keys, since a good key is often put in the wrong table."""
    keys = [f"{prefix}.{key}".lstrip(".") for key in own]
    for section in dataclasses.fields(Recipe):
        inner = dataclasses.fields(section.type) if dataclasses.is_dataclass(section.type) else ()
        keys += [section.name, *(f"{section.name}.{entry.name}" for entry in inner)]
    return max(keys, key=lambda key: difflib.SequenceMatcher(None, name.lower(), key.rpartition(".")[2]).ratio())
