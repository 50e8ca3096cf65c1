"""A PyTorch model to a model folder that ONNX Runtime runs."""

import dataclasses
import io
import warnings
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from rolecall.document import Document
from rolecall.labeler.annotator import Arrays
from rolecall.labeler.folder import text_files, write_folder
from rolecall.labeler.measure import measure
from rolecall.labeler.runtime import STAGES
from rolecall.networks.backend import TorchBackend, stage_inputs
from rolecall.networks.model import TorchModel
from rolecall.networks.quantize import Ranges, quantize

_OPSET = 20


def export(model: TorchModel, path: Path, sample: Sequence[Document], *, int8: bool = True) -> None:
    """`sample` is annotated text like the model's own, on which the int8 scales are measured."""
    network = model.network.cpu().eval()
    ranges = _ranges(model, sample) if int8 else {}
    arrays = _tracing_inputs(model)
    files = text_files(model.vocabulary, model.subworder)
    for stage in STAGES:
        arrays |= (outputs := TorchBackend(network).run(stage, arrays))
        graph = _trace(network, stage, arrays, outputs)
        if int8:
            quantize(graph.graph, ranges)
        _strip(graph.graph)
        graph.opset_import.append(onnx.helper.make_opsetid("com.microsoft", 1))
        files[f"{stage}.onnx"] = graph.SerializeToString()
    write_folder(path, dataclasses.replace(model.manifest, files={}), files)


def _ranges(model: TorchModel, sample: Sequence[Document]) -> Ranges:
    ranges: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    def observe(name: str, _: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        low, high = (bound.numpy() for bound in inputs[0].flatten(0, -2).aminmax(dim=0))
        old_low, old_high = ranges.get(name, (low, high))
        ranges[name] = np.minimum(low, old_low), np.maximum(high, old_high)

    hooks = [
        module.register_forward_pre_hook(partial(observe, f"{name}.weight"))
        for name, module in model.network.named_modules()
        if isinstance(module, nn.Linear)
    ]
    measure(model.annotator(), sample, given=True)
    for hook in hooks:
        hook.remove()
    return ranges


def _tracing_inputs(model: TorchModel) -> Arrays:
    """With padding, and no two sizes alike, so that the trace takes no short cut."""
    word = model.subworder.encode("a")
    made_up = {"lengths": [7, 5], "rows": [0, 0, 1], "predicates": [0, 3, 1], "candidates": [[0, -1, -1, -1]] * 3}
    return model.subworder.batch([[word] * 7, [word] * 5]) | {
        name: np.array(value, np.int64) for name, value in made_up.items()
    }


class _Stage(nn.Module):
    """One of the network's methods as a module, whose weights have the names they have in the network."""

    def __init__(self, network: nn.Module, stage: str) -> None:
        super().__init__()
        for name, child in network.named_children():
            self.add_module(name, child)
        self.method = getattr(network, stage)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.method(*inputs).values())


def _trace(network: nn.Module, stage: str, arrays: Arrays, outputs: Arrays) -> onnx.ModelProto:
    names, file = stage_inputs(network, stage), io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            _Stage(network, stage).eval(),
            tuple(torch.from_numpy(arrays[name]) for name in names),
            file,  # type: ignore[arg-type]
            input_names=names,
            output_names=list(outputs),
            dynamic_axes={
                name: list(range(arrays[name].ndim - (name in ("states", "tags", "deep_roles"))))
                for name in [*names, *outputs]
            },
            opset_version=_OPSET,
            # Folding would rename the weights; ONNX Runtime does it when it loads the graph.
            do_constant_folding=False,
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())


def _strip(graph: onnx.GraphProto) -> None:
    """Drop stack traces, which name the exporting machine's paths, and long names, which only take room."""
    kept = {value.name for value in graph.output}
    short: dict[str, str] = {}
    for node in graph.node:
        node.ClearField("doc_string")
        node.ClearField("name")
        # A subgraph, and a weight that the exporter stored once, are found by name.
        if any(attribute.g.node for attribute in node.attribute):
            kept.update(name for other in graph.node for name in other.output)
        elif node.op_type == "Identity":
            kept.update(node.output)
    for node in graph.node:
        short |= {name: f"/{len(short) + i}" for i, name in enumerate(node.output) if name and name not in kept}
        node.input[:], node.output[:] = (
            [short.get(name, name) for name in names] for names in (node.input, node.output)
        )
