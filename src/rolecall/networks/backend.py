"""A PyTorch network behind the annotator's interface."""

import inspect
from contextlib import AbstractContextManager

import torch
from torch import nn

from rolecall.labeler.annotator import Arrays


def mixed_precision(device: torch.device) -> AbstractContextManager[object]:
    """bfloat16 where the hardware has it. Emulating it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


def stage_inputs(network: nn.Module, stage: str) -> list[str]:
    return list(inspect.signature(getattr(network, stage)).parameters)


class TorchBackend:
    def __init__(self, network: nn.Module) -> None:
        self.network = network

    def run(self, stage: str, arrays: Arrays) -> Arrays:
        device = next(self.network.parameters()).device
        inputs = [torch.from_numpy(arrays[name]).to(device) for name in stage_inputs(self.network, stage)]
        with torch.no_grad():
            outputs = getattr(self.network, stage)(*inputs)
        return {name: (t.float() if t.is_floating_point() else t).cpu().numpy() for name, t in outputs.items()}
