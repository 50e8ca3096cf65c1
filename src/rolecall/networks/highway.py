"""A deep BiLSTM with highway connections and dropout (He et al. 2017; Kasai et al. 2019)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding, linear

from rolecall.networks.layers import BiLSTM, mirrored, reversed_rows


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

    def forward(self, inputs: Tensor, lengths: Tensor, ids: Tensor | None = None) -> Tensor:
        """`inputs` is [B, T, width], or a table of vectors that the rows of `ids` [B, T] share."""
        for layer in self.layers:
            if ids is None:
                ids = torch.arange(inputs[:, :, 0].numel(), device=inputs.device).view(inputs.shape[:2])
            table = inputs.flatten(0, -2)
            states = layer(embedding(ids, table), lengths) if isinstance(layer, BiLSTM) else layer(table, ids, lengths)
            inputs, ids = self.dropout(states), None
        return inputs


class SteppedBiLSTM(nn.Module):
    """With `highway`, a step's output is `t * o * tanh(c) + (1 - t) * W x`, where t is a fifth gate."""

    def __init__(self, input_width: int, width: int, highway: bool, recurrent_dropout: float) -> None:
        super().__init__()
        self.width, self.highway, self.recurrent_dropout = width, highway, recurrent_dropout
        self.n_gates = 4 + highway
        self.inputs = nn.ModuleList(nn.Linear(input_width, self.n_gates * width) for _ in range(2))
        self.carries = nn.ModuleList(nn.Linear(input_width, width, bias=False) for _ in range(2 * highway))
        self.recurrent = nn.Parameter(torch.empty(2, width, self.n_gates * width).uniform_(-(width**-0.5), width**-0.5))

    def forward(self, table: Tensor, ids: Tensor, lengths: Tensor) -> Tensor:
        """[B, T, 2 * width]. The two directions step together, and a vector that rows share is projected once."""
        order = torch.stack([2 * ids.T, 2 * ids.gather(1, mirrored(lengths, ids.shape[1])).T + 1], 1)
        steps = _projected(self.inputs, table, order)
        carried = _projected(self.carries, table, order) if self.highway else ()
        hidden = cell = torch.zeros(2, len(ids), self.width, device=ids.device)
        # One mask for all the steps (Gal and Ghahramani 2016).
        mask = dropout(torch.ones_like(hidden), self.recurrent_dropout, self.training)
        outputs = []
        for position, step in enumerate(steps):
            new, gates = torch.baddbmm(step, hidden * mask, self.recurrent).float().tensor_split([self.width], 2)
            let_in, forget, let_out, *transform = gates.sigmoid().split(self.width, 2)
            cell = forget * cell + let_in * new.tanh()
            hidden = let_out * cell.tanh()
            if transform:
                hidden = torch.lerp(carried[position], hidden, transform[0])
            outputs.append(hidden)
        rightward, leftward = torch.stack(outputs, 2)
        return torch.cat([rightward, reversed_rows(leftward, lengths)], 2)


def _projected(directions: nn.ModuleList, table: Tensor, order: Tensor) -> tuple[Tensor, ...]:
    """[2, B, width] for each step."""
    parameters = map(torch.cat, zip(*(layer.parameters() for layer in directions), strict=True))
    return embedding(order, linear(table, *parameters).float().view(2 * len(table), -1)).unbind()
