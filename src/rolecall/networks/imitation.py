"""A loss that draws a student's word vectors towards its teacher's (Romero et al. 2015)."""

from torch import Tensor, nn

from rolecall.networks.layers import WordEncoder


class Imitation(nn.Module):
    """Listens to `encoder`, and is no part of the model: only the trainer keeps its projection."""

    def __init__(self, encoder: WordEncoder, teacher_width: int) -> None:
        super().__init__()
        self.projection = nn.Linear(encoder.width, teacher_width)
        nn.init.zeros_(self.projection.weight)
        encoder.register_forward_hook(self._listen)

    def _listen(self, _encoder: nn.Module, _inputs: object, states: Tensor) -> None:
        self._states = states

    def forward(self, has_vector: Tensor, vectors: Tensor) -> Tensor:
        """For the batch that the encoder read last, summed over the words [B, T] that have one of `vectors`."""
        return (self.projection(self._states[has_vector]).float() - vectors).square().mean(1).sum()
