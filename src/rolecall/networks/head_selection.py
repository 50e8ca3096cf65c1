"""Dependency parsing as head selection (Nakamura et al. 2021, equations 1 to 4). B is sentences and T words."""

import torch
from torch import Tensor, nn

from rolecall.networks.layers import padding_of


class HeadSelector(nn.Module):
    """One hidden vector for each dependent and head scores both the arc and its labels."""

    def __init__(self, input_width: int, n_relations: int, dropout: float, width: int = 256) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.head, self.dependent = (nn.Linear(input_width, width, bias=False) for _ in range(2))
        self.arc = nn.Linear(width, 1, bias=False)
        self.relation = nn.Linear(width, n_relations, bias=False)

    def forward(self, words: Tensor, root: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Arc scores [B, dependent, head] and their hidden vectors. `root` [B, width] is the vector of [ROOT].

        No word is its own head, so the diagonal stands for [ROOT].
        """
        words = self.dropout(words)
        dependents = self.dependent(words)
        sums = self.head(words)[:, None] + dependents[:, :, None]
        sums.diagonal(dim1=1, dim2=2).copy_((self.head(self.dropout(root))[:, None] + dependents).mT)
        hidden = torch.tanh(sums)
        return self.arc(hidden)[..., 0].float() + padding_of(lengths, words.shape[1])[:, None], hidden
