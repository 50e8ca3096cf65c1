"""Dropout that draws few random numbers, which on a CPU are its costly part."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode


class RowDropout(nn.Module):
    """One mask for all the positions of a row."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        return states * nn.functional.dropout(torch.ones_like(states[:, :1]), self.rate)


class QuickDropout(TorchFunctionMode):
    """Within it, PyTorch's dropout spends 16 random bits on a value and not 64, in a pretrained encoder's code too."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        return (_dropout if func is nn.functional.dropout else func)(*args, **kwargs or {})


def _dropout(states: Tensor, *, p: float, training: bool, **_: bool) -> Tensor:
    if not (training and p):
        return states
    bits = states.new_empty(states.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
    draws = bits.view(torch.int16)[: states.numel()].view(states.shape)
    # In place, as comparing into booleans is not vectorized.
    is_kept = draws.ge_(round(p * 2**16) - 2**15)
    return states * is_kept.to(states.dtype).mul_(1 / (1 - p))
