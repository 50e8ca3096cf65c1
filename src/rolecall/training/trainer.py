"""The one training loop. It asks a network only for `losses(batch)` and an annotator."""

import json
import random
import re
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import safetensors.torch
import torch

from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats.files import replacing
from rolecall.labeler.measure import measure
from rolecall.networks.backend import mixed_precision
from rolecall.networks.fast import FastNetwork
from rolecall.networks.imitation import Imitation
from rolecall.networks.model import TorchModel
from rolecall.progress import Progress, say
from rolecall.training.examples import Example, ExampleMaker
from rolecall.training.recipe import Recipe, Training
from rolecall.training.schedule import Pool, epochs_of, parts_of, rate_factor

STATE = "state.safetensors"


class DivergedError(InputError):
    """A loss that is no longer a number."""


class Trainer:
    """Trains `model`, keeping its best weights on `dev` as a model folder at `path`, beside the state."""

    def __init__(
        self, model: TorchModel, recipe: Recipe, pools: Sequence[Pool], dev: Sequence[Document], path: Path
    ) -> None:
        self.model, self.recipe, self.dev, self.path = model, recipe, dev, path
        self.device = _device(recipe.training.device)
        self.network = model.network.to(self.device)
        self.maker = ExampleMaker(model.vocabulary, model.subworder)
        options = recipe.training
        self.epochs = epochs_of(pools, options, recipe.seed)
        self.imitation = _imitation(model, pools) if recipe.loss.vectors else None
        self.trained = torch.nn.ModuleList(filter(None, [self.network, self.imitation])).to(self.device)
        self.optimizer = torch.optim.AdamW(
            _parameter_groups(self.trained, options), betas=(0.9, options.adam_beta2), fused=True
        )
        self.step, self.best = 0, -1.0

    def run(self, on_epoch: Callable[[int, float], None] | None = None) -> None:
        """`on_epoch` gets each epoch's number and dev score."""
        if (self.path / STATE).exists():
            self._restore()
            say(f"Resuming at step {self.step}.")
        n_steps, first, saved_at = sum(map(len, self.epochs)), 0, time.monotonic()
        for number, epoch in enumerate(self.epochs, 1):
            todo, first = epoch[self.step - first :], first + len(epoch)
            if not todo:
                continue
            title, started, losses = f"Epoch {number}/{len(self.epochs)}", time.monotonic(), []
            with Progress(title, "steps", total=len(todo)) as progress:
                for examples in todo:
                    if time.monotonic() - saved_at > 60 * self.recipe.training.checkpoint_minutes:
                        self._save()
                        saved_at = time.monotonic()
                    losses.append(self._train_step(examples, n_steps))
                    progress.advance()
            score, summary = self._check()
            self._save()
            saved_at = time.monotonic()
            say(f"{title}: loss {sum(losses) / len(losses):.3f}; dev {summary}; {saved_at - started:.0f} s")
            if on_epoch:
                on_epoch(number, score)

    def _train_step(self, examples: Sequence[Example], n_steps: int) -> float:
        options = self.recipe.training
        # Seeded by step, so that a resumed run draws what an unbroken one would have.
        rng = random.Random(f"{self.recipe.seed} step {self.step}")
        torch.manual_seed(rng.getrandbits(63))
        self.network.train()
        self._set_rates(n_steps)
        total = 0.0
        for part in parts_of(examples, options):
            losses = self._losses(part, rng)
            loss = torch.stack([self._weight(name, examples) * own for name, own in losses.items()]).sum()
            if not loss.isfinite():
                raise DivergedError(f"the loss is not finite at step {self.step}; lower the learning rates")
            loss.backward()
            total += loss.item()
        if options.max_gradient_norm:
            torch.nn.utils.clip_grad_norm_(self.trained.parameters(), options.max_gradient_norm, foreach=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.step += 1
        return total

    def _set_rates(self, n_steps: int) -> None:
        """A layer whose share of the run is over is frozen, which saves its backward pass."""
        options = self.recipe.training
        warmup = options.warmup if options.warmup_epochs is None else options.warmup_epochs / options.epochs
        for group in self.optimizer.param_groups:
            end = group["share"] * n_steps
            group["lr"] = group["peak"] * rate_factor(self.step, end, warmup * n_steps, decay=options.rate_decay)
            for parameter in group["params"]:
                parameter.requires_grad_(self.step < end)

    def _losses(self, examples: Sequence[Example], rng: random.Random) -> dict[str, torch.Tensor]:
        options = self.recipe.training
        arrays = self.maker.batch(
            examples,
            rng,
            mask=self.model.manifest.mask_subword,
            mask_rate=options.mask_rate,
            recase_rate=options.recase_rate,
        )
        batch = {name: torch.from_numpy(array).to(self.device) for name, array in arrays.items()}
        with mixed_precision(self.device):
            losses: dict[str, torch.Tensor] = self.network.losses(batch)
            if self.imitation and "vectors" in batch:
                losses["vectors"] = self.imitation(batch["has_vector"], batch["vectors"])
        return losses

    def _weight(self, task: str, examples: Sequence[Example]) -> float:
        options = self.recipe.training
        weight: float = getattr(self.recipe.loss, task) * (options.lambda_dp if task in ("arcs", "relations") else 1)
        if not options.batch_sentences:
            # Not by the batch's own size: a word weighs the same in every batch.
            return weight / options.batch_subwords
        is_per_frame = task in ("roles", "deep_roles", "senses")
        return weight / sum(len(example.frames if is_per_frame else example.texts) for example in examples)

    def _check(self) -> tuple[float, str]:
        """Score the model on dev, and keep it if it is the best so far."""
        with mixed_precision(self.device):
            tally = measure(self.model.annotator(), self.dev, given=True)
        f1, name = tally.arguments.f1, self.recipe.training.choose_by
        mix = f1 + ((tally.accuracy("las") or 0) + (tally.accuracy("senses") or 0)) / 4
        score = {"mix": mix, "f1": f1}.get(name, tally.accuracy(name) or 0)
        if is_best := score >= self.best:
            self.best = score
            self.model.save(self.path)
        return score, f"{tally} (best)" if is_best else str(tally)

    def _save(self) -> None:
        tensors = {f"network/{name}": tensor for name, tensor in self.trained.state_dict().items()}
        for index, state in self.optimizer.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": tensor for name, tensor in state.items()}
        with replacing(self.path / STATE) as temporary:
            contiguous = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
            safetensors.torch.save_file(contiguous, temporary, {"place": json.dumps([self.step, self.best])})

    def _restore(self) -> None:
        parts: dict[str, dict[str, torch.Tensor]] = defaultdict(dict)
        with safetensors.safe_open(self.path / STATE, "pt") as file:
            self.step, self.best = json.loads(file.metadata()["place"])
            for key in file.keys():  # noqa: SIM118
                owner, _, name = key.partition("/")
                parts[owner][name] = file.get_tensor(key).clone()
        self.trained.load_state_dict(parts.pop("network"))
        state = {int(index): tensors for index, tensors in parts.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": state})


def _imitation(model: TorchModel, pools: Sequence[Pool]) -> Imitation | None:
    vectors = next((e.vectors for pool in pools for e in pool.examples if e.vectors is not None), None)
    if vectors is None or not isinstance(model.network, FastNetwork):
        return None
    return Imitation(model.network.encoder, vectors.shape[1])


def _device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("training.device is cuda, but PyTorch finds no CUDA device")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def _parameter_groups(network: torch.nn.Module, options: Training) -> list[dict[str, Any]]:
    """Heads learn at their own rate, and encoder layers more slowly and for less of the run the lower they are."""
    parameters = {name: parameter for name, parameter in network.named_parameters() if parameter.requires_grad}
    depths = {
        name: int(match[1]) + 1 if (match := re.search(r"\.(\d+)\.", name)) else 0
        for name in parameters
        if "transformer." in name
    }
    top = max(depths.values(), default=0)
    groups = defaultdict(list)
    for name, parameter in parameters.items():
        below = top - depths.get(name, top)
        peak = options.encoder_rate * options.layer_decay**below if name in depths else options.head_rate
        share = 1 - (1 - options.freeze_out) * below / max(top, 1)
        groups[peak, share, options.weight_decay if parameter.ndim > 1 else 0.0].append(parameter)
    return [
        {"params": group, "peak": peak, "share": share, "weight_decay": decay}
        for (peak, share, decay), group in groups.items()
    ]
