"""The networks of Kasai et al. (2019), which read whole words: a supertagger, and a labeler that uses its tags.

B is sentences, T words, P predicates and R roles.
"""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad, relu
from transformers import PreTrainedModel

from rolecall.labeler.vocabulary import Vocabulary
from rolecall.networks.highway import DeepBiLSTM
from rolecall.networks.layers import MASKED, word_means
from rolecall.networks.word_features import LEMMA, LETTERS, POS, SUPERTAG, WORD

#: The sizes of the paper's Tables 9 and 10 that no experiment changes.
_TAGGER_POS, _LETTER, _N_FILTERS = 100, 30, 30
_POS, _LEMMA, _SUPERTAG, _FLAG, _OUTPUT = 16, 100, 50, 16, 128


def _embedding(vocabulary: Vocabulary, name: str, width: int) -> nn.Embedding:
    """No width where the model goes without that input."""
    table = nn.Embedding(len(vocabulary.inputs[name]) + 1, width * bool(vocabulary.inputs[name]))
    nn.init.normal_(table.weight, std=0.1)
    return table


class WordTables(nn.Module):
    """A word's trained vector and its pretrained one. The training words come first, and only they have the former."""

    pretrained: Tensor
    counts: Tensor

    def __init__(self, vocabulary: Vocabulary, width: int, n_trained: int, has_vectors: bool, alpha: float) -> None:
        super().__init__()
        self.alpha = alpha
        self.trained = nn.Embedding(n_trained + 1, width)
        nn.init.normal_(self.trained.weight, std=0.01)
        self.register_buffer("pretrained", torch.zeros(len(vocabulary.inputs["words"]) + 1, width * has_vectors))
        self.register_buffer("counts", torch.ones(n_trained + 1))

    def forward(self, words: Tensor) -> tuple[Tensor, Tensor]:
        known = words * (words < len(self.counts))
        if self.training:
            # Word dropout: the rarer a word, the likelier it stands in for an unknown one.
            known = known * (
                torch.rand(words.shape, device=words.device) >= self.alpha / (self.alpha + self.counts[known])
            )
        return self.trained(known), self.pretrained[words]


class LayerMix(nn.Module):
    """A learned mix of a frozen encoder's layers, in place of ELMo's."""

    def __init__(self, transformer: PreTrainedModel) -> None:
        super().__init__()
        self.transformer = transformer.requires_grad_(False)
        self.weights = nn.Parameter(torch.zeros(transformer.config.num_hidden_layers + 1))
        self.scale = nn.Parameter(torch.ones(1))

    def forward(self, subwords: Tensor, owners: Tensor, n_words: int) -> Tensor:
        layers = self.transformer(
            subwords, attention_mask=(owners != -2).long(), output_hidden_states=True
        ).hidden_states
        means = word_means(torch.stack(layers), owners, n_words).float()
        return self.scale * (self.weights.softmax(0)[:, None, None, None] * means).sum(0)


class Supertagger(nn.Module):
    """Gives supertags or parts of speech, from words, their letters, and any predicted parts of speech."""

    TASKS = frozenset({"supertags", "upos"})
    EXPORTS = False

    def __init__(
        self,
        transformer: None,
        vocabulary: Vocabulary,
        *,
        word_width: int,
        n_trained_words: int,
        has_vectors: bool,
        role_width: int,
        role_layers: int,
        dropout: float,
        recurrent_dropout: float,
        highway: bool,
        word_dropout: float,
    ) -> None:
        super().__init__()
        self.tables = WordTables(vocabulary, word_width, n_trained_words, has_vectors, word_dropout)
        self.pos, self.letters = _embedding(vocabulary, "pos", _TAGGER_POS), _embedding(vocabulary, "letters", _LETTER)
        self.filters = nn.Conv1d(_LETTER, _N_FILTERS, 3, padding=1)
        self.dropout = nn.Dropout(dropout)
        width = word_width + self.pos.embedding_dim + _N_FILTERS
        self.lstm = DeepBiLSTM(
            width, role_width, role_layers, highway=highway, dropout=dropout, recurrent_dropout=recurrent_dropout
        )
        sizes = {name: len(getattr(vocabulary, name)) for name in sorted(self.TASKS)}
        self.outputs = nn.ModuleDict({name: nn.Linear(self.lstm.width, size) for name, size in sizes.items() if size})

    def words(self, features: Tensor, lengths: Tensor) -> dict[str, Tensor]:
        return {name: scores.argmax(2) for name, scores in self._scores(features, lengths).items()}

    def losses(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        scores = self._scores(batch["features"], batch["lengths"])
        return {
            name: cross_entropy(s.flatten(0, 1), batch[name].flatten(), reduction="sum") for name, s in scores.items()
        }

    def _scores(self, features: Tensor, lengths: Tensor) -> dict[str, Tensor]:
        trained, pretrained = self.tables(features[:, :, WORD])
        # Their sum is a table that starts as the pretrained one, and keeps it for the words that training lacks.
        words = trained + pretrained if pretrained.shape[2] else trained
        letters = self.filters(self.letters(features[:, :, LETTERS:].flatten(0, 1)).transpose(1, 2)).amax(2)
        inputs = torch.cat([words, self.pos(features[:, :, POS]), letters.float().unflatten(0, words.shape[:2])], 2)
        states = self.lstm(self.dropout(inputs), lengths)
        return {name: layer(states).float() for name, layer in self.outputs.items()}


class SupertagLabeler(nn.Module):
    """Gives roles to heads (Marcheggiani et al. 2017), reading the sentence again for each predicate."""

    TASKS = frozenset({"roles"})
    EXPORTS = False

    def __init__(
        self,
        transformer: PreTrainedModel | None,
        vocabulary: Vocabulary,
        *,
        word_width: int,
        n_trained_words: int,
        has_vectors: bool,
        role_width: int,
        role_layers: int,
        dropout: float,
        recurrent_dropout: float,
        highway: bool,
        word_dropout: float,
    ) -> None:
        super().__init__()
        self.tables = WordTables(vocabulary, word_width, n_trained_words, has_vectors, word_dropout)
        self.pos, self.supertags = _embedding(vocabulary, "pos", _POS), _embedding(vocabulary, "supertags", _SUPERTAG)
        self.lemmas, self.flag = _embedding(vocabulary, "lemmas", _LEMMA), nn.Embedding(2, _FLAG)
        self.context = LayerMix(transformer) if transformer else None
        width = word_width * (1 + has_vectors) + (transformer.config.hidden_size if transformer else 0)
        width += sum(table.embedding_dim for table in (self.pos, self.supertags, self.lemmas, self.flag))
        self.lstm = DeepBiLSTM(
            width, role_width, role_layers, highway=highway, dropout=dropout, recurrent_dropout=recurrent_dropout
        )
        self.output_lemmas = nn.Embedding(self.lemmas.num_embeddings, _OUTPUT)
        self.output_roles = nn.Parameter(torch.randn(1 + len(vocabulary.roles), _OUTPUT))
        nn.init.normal_(self.output_lemmas.weight, std=0.01)
        self.by_lemma = nn.Linear(_OUTPUT, 2 * self.lstm.width)
        self.by_role = nn.Linear(_OUTPUT, 2 * self.lstm.width, bias=False)

    def roles(
        self, features: Tensor, lengths: Tensor, rows: Tensor, predicates: Tensor, subwords: Tensor, owners: Tensor
    ) -> dict[str, Tensor]:
        return {"tags": self._scores(features, lengths, rows, predicates, subwords, owners).softmax(2)}

    def losses(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        scores = self._scores(
            *(batch[name] for name in ("features", "lengths", "rows", "predicates", "subwords", "owners"))
        )
        return {"roles": cross_entropy(scores.flatten(0, 1), batch["roles"].flatten(0, 1), reduction="sum")}

    def _scores(
        self, features: Tensor, lengths: Tensor, rows: Tensor, predicates: Tensor, subwords: Tensor, owners: Tensor
    ) -> Tensor:
        """[P, T, tags], where every role is a B tag."""
        n_words, each = features.shape[1], torch.arange(len(rows), device=rows.device)
        ids = torch.arange(features[:, :, 0].numel(), device=rows.device)
        # A sentence's readings differ only at the predicate, so the inputs are each word once, and each predicate.
        sources = torch.cat([ids, rows * n_words + predicates])
        is_predicate = torch.arange(len(sources), device=rows.device) >= len(ids)
        readings = ids.view(-1, n_words)[rows].index_put((each, predicates), len(ids) + each)
        words, lemmas = features.flatten(0, 1)[sources], features[rows, predicates, LEMMA]
        inputs = [
            *self.tables(words[:, WORD]),
            self.pos(words[:, POS]),
            self.lemmas(words[:, LEMMA]) * is_predicate[:, None],
            self.supertags(words[:, SUPERTAG]),
            self.flag(is_predicate.long()),
            *([self.context(subwords, owners, n_words).flatten(0, 1)[sources]] if self.context else []),
        ]
        states = self.lstm(torch.cat(inputs, 1), lengths[rows], readings)
        pairs = torch.cat([states, states[each, predicates][:, None].expand_as(states)], 2)
        weights = relu(self.by_lemma(self.output_lemmas(lemmas))[:, None] + self.by_role(self.output_roles))
        scores = (weights @ pairs.transpose(1, 2)).transpose(1, 2).float()
        return torch.cat([scores[:, :, :1], pad(scores[:, :, 1:, None], (0, 1), value=MASKED).flatten(2)], 2)
