"""Parts that the networks share. B is sentences, T words, S subwords and P predicates."""

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from rolecall.networks.dropout import RowDropout
from rolecall.text.subwords import N_SHAPES

#: Added to the score of what must not be chosen. Finite, so that a padded row gives no NaN.
MASKED = -1e4
#: The target of a word whose label is not known.
IGNORE = -100


class WordEncoder(nn.Module):
    """A pretrained encoder, with each word's vector the mean of its subwords'."""

    def __init__(self, transformer: PreTrainedModel) -> None:
        super().__init__()
        self.transformer = transformer
        self.width: int = transformer.config.hidden_size
        embeddings = transformer.get_input_embeddings()
        # Most rows never occur in a corpus; tuning the others would only set them apart.
        embeddings.requires_grad_(False)
        self.shapes = nn.Embedding(N_SHAPES, next(embeddings.parameters()).shape[1])
        nn.init.zeros_(self.shapes.weight)
        self.norm = nn.LayerNorm(self.width)

    def forward(self, subwords: Tensor, owners: Tensor, shapes: Tensor) -> Tensor:
        """[B, T, width] from the arrays of `Subworder.batch`."""
        subword_shapes = shapes.gather(1, owners.clamp(min=0)) * (owners >= 0)
        # Scaled down, since the heads' learning rate is large beside pretrained embeddings.
        embedded = self.transformer.get_input_embeddings()(subwords) + 0.1 * self.shapes(subword_shapes)
        states = self.transformer(inputs_embeds=embedded, attention_mask=(owners != -2).long())[0]
        return self.norm(word_means(states, owners, shapes.shape[1]))


def word_means(states: Tensor, owners: Tensor, n_words: int) -> Tensor:
    """From a vector per subword to one per word."""
    pooling = (owners[:, None, :] == torch.arange(n_words, device=owners.device)[:, None]).float()
    return (pooling / pooling.sum(2, keepdim=True).clamp(min=1)) @ states


class BiLSTM(nn.Module):
    """Two plain LSTMs, one over reversed rows: padding never reaches a word, and it is faster than packing."""

    def __init__(self, input_width: int, output_width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(input_width, output_width // 2, batch_first=True)
        self.leftward = nn.LSTM(input_width, output_width // 2, batch_first=True)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        with torch.autocast(states.device.type, enabled=False):
            states = states.float()
            leftward = reversed_rows(self.leftward(reversed_rows(states, lengths))[0], lengths)
            return torch.cat([self.rightward(states)[0], leftward], 2)


def reversed_rows(states: Tensor, lengths: Tensor) -> Tensor:
    """[rows, T, width] with each row's words in reverse order, and its padding still last."""
    n_rows, n_positions = states.shape[0], states.shape[1]
    ids = mirrored(lengths, n_positions) + n_positions * torch.arange(n_rows, device=states.device)[:, None]
    return nn.functional.embedding(ids, states.flatten(0, 1))


def mirrored(lengths: Tensor, n_positions: int) -> Tensor:
    """[rows, T]: each row's positions from its last word back."""
    return (lengths[:, None] - 1 - torch.arange(n_positions, device=lengths.device)).clamp(min=0)


class AttentionLayer(nn.Module):
    """A pre-norm transformer layer."""

    def __init__(self, width: int, dropout: float, n_heads: int = 4) -> None:
        super().__init__()
        self.n_heads, self.head_width = n_heads, width // n_heads
        self.attention_norm = nn.LayerNorm(width)
        self.query, self.key, self.value, self.output = (nn.Linear(width, width) for _ in range(4))
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.dropout = RowDropout(dropout)

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        """`padding` [rows, T] is 0 at words and MASKED beyond them."""
        normed = self.attention_norm(states)
        query, key, value = (
            project(normed).view(states.shape[0], -1, self.n_heads, self.head_width).transpose(1, 2)
            for project in (self.query, self.key, self.value)
        )
        weights = (query @ key.transpose(2, 3) * self.head_width**-0.5 + padding[:, None, None]).softmax(3)
        states = states + self.dropout(self.output((weights @ value).transpose(1, 2).flatten(2)))
        return states + self.dropout(self.feed_forward(states))


class DistanceEmbedding(nn.Module):
    """An embedding of a signed distance in words, the same for all beyond `reach`."""

    def __init__(self, width: int, reach: int = 32) -> None:
        super().__init__()
        self.reach = reach
        self.table = nn.Embedding(2 * reach + 1, width)
        nn.init.normal_(self.table.weight, std=0.1)

    def forward(self, distances: Tensor) -> Tensor:
        return self.table(distances.clamp(-self.reach, self.reach) + self.reach)


def padding_of(lengths: Tensor, n_positions: int) -> Tensor:
    return (torch.arange(n_positions, device=lengths.device) >= lengths[:, None]).float() * MASKED
