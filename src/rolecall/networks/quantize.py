"""ONNX graphs to int8 with fixed scales, and their weights back to floats.

Dynamic quantization takes one scale per batch, so a sentence's labels would depend on its neighbours.
Here every scale is a constant, measured once. Weights keep their PyTorch names: `NAME` holds the integers,
`NAME/scale` each output's or row's step, and `NAME/smooth` the factors applied to a linear layer's input.
"""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import onnx
from onnx import GraphProto, NodeProto, TensorProto, numpy_helper
from onnx.helper import make_node

from rolecall.labeler.folder import ModelFolder

#: A linear layer's weight name, to the lowest and highest value of each of its input channels.
Ranges = Mapping[str, tuple[np.ndarray, np.ndarray]]

#: Smaller weights stay floats: they save no time, and lose the most.
_MIN_SIZE = 16_384
#: x86 without VNNI adds pairs of products in 16 bits, and 2 * 255 * 64 is the most that fits.
_WEIGHT_LIMIT = 64


def quantize(graph: GraphProto, ranges: Ranges) -> None:
    """In place, on a graph that PyTorch exported without folding constants."""
    weights = _weights(graph)
    layers = _linear_layers(graph, {name for name in ranges if name in weights and weights[name].size >= _MIN_SIZE})
    replacements: dict[str, list[NodeProto]] = {}
    for source, users in layers.items():
        lows, highs = ranges[first := users[0][0]]
        smooth = _smoothing(np.maximum(-lows, highs), [weights[name] for name, _, _ in users])
        low, high = min((lows * smooth).min(), 0), max((highs * smooth).max(), 1e-6)
        step = (high - low) / 255
        weights[f"{first}/step"], weights[f"{first}/zero"] = (
            np.array(step, np.float32),
            np.array(round(-low / step), np.uint8),
        )
        nodes = [
            make_node("Mul", [source, f"{first}/smooth"], [f"{first}/smoothed"]),
            make_node("QuantizeLinear", [f"{first}/smoothed", f"{first}/step", f"{first}/zero"], [f"{first}/input"]),
        ]
        for name, bias, output in users:
            integers, weights[f"{name}/scale"] = _to_int8(weights[name] / smooth, _WEIGHT_LIMIT)
            weights[name], weights[f"{name}/smooth"] = integers.T, smooth
            inputs = [f"{first}/input", name, f"{first}/step", f"{name}/scale", f"{first}/zero", "", bias]
            replacements[output] = [*nodes, make_node("MatMulIntegerToFloat", inputs, [output], domain="com.microsoft")]
            nodes = []
    for node in graph.node:
        if node.op_type == "Gather" and (table := weights.get(node.input[0])) is not None and _is_embedding(table):
            replacements[node.output[0]] = _quantized_gather(node, weights)
    _rebuild(graph, replacements, weights)
    _halve_floats(graph)


def _is_embedding(table: np.ndarray) -> bool:
    return table.ndim == 2 and table.size >= _MIN_SIZE and table.dtype in (np.float32, np.int8)


def _quantized_gather(node: NodeProto, weights: dict[str, np.ndarray]) -> list[NodeProto]:
    (name, indices), output = node.input, node.output[0]
    if weights[name].dtype == np.float32:
        weights[name], scale = _to_int8(weights[name], 127)
        weights[f"{name}/scale"] = scale[:, None]
    return [
        make_node("Gather", [name, indices], [f"{output}/integers"]),
        make_node("Cast", [f"{output}/integers"], [f"{output}/floats"], to=TensorProto.FLOAT),
        make_node("Gather", [f"{name}/scale", indices], [f"{output}/scale"]),
        make_node("Mul", [f"{output}/floats", f"{output}/scale"], [output]),
    ]


def _linear_layers(graph: GraphProto, names: set[str]) -> dict[str, list[tuple[str, str, str]]]:
    """Each input, with the weight, bias and output of the layers that read it."""
    transposed = {n.output[0]: n.input[0] for n in graph.node if n.op_type == "Transpose" and n.input[0] in names}
    additions = {frozenset(node.input): node.output[0] for node in graph.node if node.op_type == "Add"}
    layers = defaultdict(list)
    for node in graph.node:
        if node.op_type == "MatMul" and (name := transposed.get(node.input[1])):
            bias = name.removesuffix("weight") + "bias"
            biased = additions.get(frozenset([bias, node.output[0]]))
            layers[node.input[0]].append((name, bias, biased) if biased else (name, "", node.output[0]))
        elif node.op_type == "Gemm" and node.input[1] in names:
            layers[node.input[0]].append((node.input[1], node.input[2], node.output[0]))
    return layers


def _smoothing(reach: np.ndarray, matrices: list[np.ndarray]) -> np.ndarray:
    """Factors that move part of the outlying channels' range into the weights (SmoothQuant, Xiao et al. 2023)."""
    weight_reach = np.abs(np.concatenate(matrices)).max(0) + 1e-6
    # A channel that was quiet during calibration may yet fire.
    reach = np.maximum(reach, np.median(reach) + 1e-6)
    return (weight_reach**0.2 / reach**0.8).astype(np.float32)


def _to_int8(matrix: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    scale = (np.abs(matrix).max(1) / limit).clip(min=1e-12).astype(np.float32)
    return (matrix / scale[:, None]).round().astype(np.int8), scale


def _weights(graph: GraphProto) -> dict[str, np.ndarray]:
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    # The exporter stores equal weights once.
    return weights | {
        n.output[0]: weights[n.input[0]] for n in graph.node if n.op_type == "Identity" and n.input[0] in weights
    }


def _rebuild(graph: GraphProto, replacements: Mapping[str, list[NodeProto]], weights: Mapping[str, np.ndarray]) -> None:
    """Swap nodes by their output, and drop those that nothing needs any more."""
    nodes = [
        new for node in graph.node if node.output[0] not in weights for new in replacements.get(node.output[0], [node])
    ]
    needed, kept = {output.name for output in graph.output}, []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(node)
    del graph.node[:], graph.initializer[:], graph.value_info[:]
    graph.node.extend(reversed(kept))
    graph.initializer.extend(numpy_helper.from_array(array, name) for name, array in weights.items())


def _halve_floats(graph: GraphProto) -> None:
    """Store the other large weights in 16 bits. ONNX Runtime widens them once, when it loads the graph."""
    for tensor in graph.initializer:
        name, array = tensor.name, numpy_helper.to_array(tensor)
        if array.dtype == np.float32 and array.size >= _MIN_SIZE and "/" not in name:
            tensor.CopyFrom(numpy_helper.from_array(array.astype(np.float16), name))
            for node in graph.node:
                node.input[:] = [f"{name}/wide" if source == name else source for source in node.input]
            graph.node.insert(0, make_node("Cast", [name], [f"{name}/wide"], to=TensorProto.FLOAT))


def dequantized_weights(folder: ModelFolder) -> dict[str, np.ndarray]:
    """The PyTorch weights behind an exported model."""
    stored: dict[str, np.ndarray] = {}
    for file in folder.manifest.files:
        if file.endswith(".onnx"):
            stored |= _weights(onnx.load_from_string(folder.read(file)).graph)
    weights = {name: array for name, array in stored.items() if "/" not in name}
    for name, array in weights.items():
        if (scale := stored.get(f"{name}/scale")) is not None:
            smooth = stored.get(f"{name}/smooth")
            weights[name] = array * scale if smooth is None else (array * scale).T * smooth
    return weights
