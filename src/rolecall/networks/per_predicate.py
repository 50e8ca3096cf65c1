"""The usual BERT labeler (Shi and Lin 2019), which reads the sentence again for each predicate.

It is the role network of Nakamura et al. (2021). B is sentences, S subwords, T words and P predicates.
"""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import PreTrainedModel

from rolecall.labeler.vocabulary import Vocabulary
from rolecall.networks.layers import BiLSTM, RowDropout, word_means

_INDICATOR_WIDTH = 10
_MLP_WIDTH = 300


class PerPredicateNetwork(nn.Module):
    """Labels the arguments of given predicates, and nothing else. It runs in PyTorch only."""

    TASKS = frozenset({"roles"})
    EXPORTS = False

    def __init__(
        self, transformer: PreTrainedModel, vocabulary: Vocabulary, *, role_width: int, role_layers: int, dropout: float
    ) -> None:
        super().__init__()
        self.transformer = transformer
        transformer.get_input_embeddings().requires_grad_(False)
        self.has_segments = getattr(transformer.config, "type_vocab_size", 0) > 1
        self.indicator = nn.Embedding(2, _INDICATOR_WIDTH)
        widths = [transformer.config.hidden_size + _INDICATOR_WIDTH, *[role_width] * role_layers]
        self.lstms = nn.ModuleList(BiLSTM(width, role_width) for width in widths[:-1])
        self.dropout = RowDropout(dropout)
        self.tags = nn.Sequential(
            nn.Linear(2 * widths[-1], _MLP_WIDTH), nn.ReLU(), nn.Linear(_MLP_WIDTH, vocabulary.n_tags)
        )

    def words(self) -> dict[str, Tensor]:
        return {}

    def roles(self, subwords: Tensor, owners: Tensor, rows: Tensor, predicates: Tensor) -> dict[str, Tensor]:
        return {"tags": self._scores(subwords, owners, rows, predicates).float().softmax(2)}

    def losses(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        scores = self._scores(batch["subwords"], batch["owners"], batch["rows"], batch["predicates"])
        return {"roles": cross_entropy(scores.flatten(0, 1).float(), batch["roles"].flatten(0, 1), reduction="sum")}

    def _scores(self, subwords: Tensor, owners: Tensor, rows: Tensor, predicates: Tensor) -> Tensor:
        """[P, T, tags]."""
        n_words, owners = int(owners.max()) + 1, owners[rows]
        is_predicate, lengths = owners == predicates[:, None], (owners != -2).sum(1)
        inputs, segments, mask = with_predicate(subwords[rows], lengths, is_predicate)
        options = {"token_type_ids": segments} if self.has_segments else {}
        states = self.transformer(input_ids=inputs, attention_mask=mask, **options)[0][:, : owners.shape[1]]
        states = torch.cat([states, self.indicator(is_predicate.long())], 2)
        for lstm in self.lstms:
            states = lstm(self.dropout(states), lengths)
        words = self.dropout(word_means(states, owners, n_words))
        own = words[torch.arange(len(rows), device=rows.device), predicates]
        return self.tags(torch.cat([words, own[:, None].expand_as(words)], 2))


def with_predicate(subwords: Tensor, lengths: Tensor, is_predicate: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """`[CLS] sentence [SEP]` to `[CLS] sentence [SEP] predicate [SEP]`, with segment ids and attention mask."""
    sizes, first = is_predicate.sum(1, keepdim=True), is_predicate.long().argmax(1, keepdim=True)
    lengths = lengths[:, None]
    positions = torch.arange(subwords.shape[1] + int(sizes.max()) + 1, device=subwords.device)
    past = positions - lengths
    sources = torch.where(past < 0, positions, torch.where(past < sizes, first + past, lengths - 1))
    return subwords.gather(1, sources), (past >= 0).long(), (past <= sizes).long()
