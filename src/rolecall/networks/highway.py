"""A deep BiLSTM with highway connections and dropout (He et al. 2017; Kasai et al. 2019)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from rolecall.networks.layers import BiLSTM, reversed_rows


class DeepBiLSTM(nn.Module):
    """Each direction is `width` wide, and each layer reads both directions of the one below."""

    def __init__(
        self, input_width: int, width: int, n_layers: int, *, highway: bool, dropout: float, recurrent_dropout: float
    ) -> None:
        super().__init__()
        widths = [input_width, *[2 * width] * n_layers]
        self.width = widths[-1]
        # PyTorch's own LSTM is faster, but has no way into its steps.
        self.layers = nn.ModuleList(
            SteppedBiLSTM(below, width, highway, recurrent_dropout)
            if highway or recurrent_dropout
            else BiLSTM(below, 2 * width)
            for below in widths[:-1]
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        for layer in self.layers:
            states = self.dropout(layer(states, lengths))
        return states


class SteppedBiLSTM(nn.Module):
    """With `highway`, a step's output is `t * o * tanh(c) + (1 - t) * W x`, where t is a fifth gate."""

    def __init__(self, input_width: int, width: int, highway: bool, recurrent_dropout: float) -> None:
        super().__init__()
        self.width, self.highway, self.recurrent_dropout = width, highway, recurrent_dropout
        self.n_gates = 4 + highway
        self.inputs = nn.ModuleList(nn.Linear(input_width, self.n_gates * width) for _ in range(2))
        self.carries = nn.ModuleList(nn.Linear(input_width, width, bias=False) for _ in range(2 * highway))
        self.recurrent = nn.Parameter(torch.empty(2, width, self.n_gates * width).uniform_(-(width**-0.5), width**-0.5))

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """[B, T, 2 * width]. The two directions step together."""
        both = states, reversed_rows(states, lengths)
        steps = torch.stack([layer(side) for layer, side in zip(self.inputs, both, strict=True)]).float().unbind(2)
        carried = (
            torch.stack([layer(side) for layer, side in zip(self.carries, both, strict=True)]).unbind(2)
            if self.highway
            else ()
        )
        hidden = cell = torch.zeros(2, len(states), self.width, device=states.device)
        # One mask for all the steps (Gal and Ghahramani 2016).
        mask = dropout(torch.ones_like(hidden), self.recurrent_dropout, self.training)
        outputs = []
        for position, step in enumerate(steps):
            new, gates = torch.baddbmm(step, hidden * mask, self.recurrent).float().tensor_split([self.width], 2)
            let_in, forget, let_out, *transform = gates.sigmoid().split(self.width, 2)
            cell = forget * cell + let_in * new.tanh()
            hidden = let_out * cell.tanh()
            if transform:
                hidden = torch.lerp(carried[position].float(), hidden, transform[0])
            outputs.append(hidden)
        rightward, leftward = torch.stack(outputs, 2)
        return torch.cat([rightward, reversed_rows(leftward, lengths)], 2)
