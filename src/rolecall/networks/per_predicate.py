"""The usual BERT labeler (Shi and Lin 2019), which reads the sentence again for each predicate.

With a parser on the same encoder, it is the hierarchical multitask model of Nakamura et al. (2021).
B is sentences, S subwords, T words and P predicates.
"""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad
from transformers import PreTrainedModel

from rolecall.labeler.vocabulary import Vocabulary
from rolecall.networks.dropout import QuickDropout, RowDropout
from rolecall.networks.head_selection import HeadSelector
from rolecall.networks.layers import IGNORE, MASKED, BiLSTM, word_means

_INDICATOR_WIDTH = 10
_MLP_WIDTH = 300


class PerPredicateNetwork(nn.Module):
    """Labels the arguments of given predicates, and parses if it had a treebank. It runs in PyTorch only."""

    TASKS = frozenset({"roles", "arcs", "relations"})
    EXPORTS = False

    def __init__(
        self,
        transformer: PreTrainedModel,
        vocabulary: Vocabulary,
        *,
        role_width: int,
        role_layers: int,
        dropout: float,
        encoder_dropout: float = 0.0,
        parser_dropout: float = 0.0,
        predicate_input: bool = True,
        root_input: bool = False,
        given_spans: bool = False,
    ) -> None:
        super().__init__()
        self.predicate_input, self.root_input, self.given_spans = predicate_input, root_input, given_spans
        self.transformer = transformer
        embeddings = transformer.get_input_embeddings().requires_grad_(False)
        for module in transformer.modules():
            if isinstance(module, nn.Dropout):
                module.p = encoder_dropout
        self.has_segments = getattr(transformer.config, "type_vocab_size", 0) > 1
        self.indicator = nn.Embedding(2, _INDICATOR_WIDTH)
        widths = [transformer.config.hidden_size + _INDICATOR_WIDTH, *[role_width] * role_layers]
        self.lstms = nn.ModuleList(BiLSTM(width, role_width) for width in widths[:-1])
        self.dropout = RowDropout(dropout)
        self.tags = nn.Sequential(
            nn.Linear(2 * widths[-1], _MLP_WIDTH), nn.ReLU(), nn.Linear(_MLP_WIDTH, vocabulary.n_tags)
        )
        self.has_parser = bool(vocabulary.relations)
        if self.has_parser:
            self.root = nn.Parameter(0.02 * torch.randn(next(embeddings.parameters()).shape[1]))
            self.parser = HeadSelector(transformer.config.hidden_size, len(vocabulary.relations), parser_dropout)

    def words(self, subwords: Tensor, owners: Tensor, lengths: Tensor, roots: Tensor) -> dict[str, Tensor]:
        arcs, hidden = self._parse(subwords, owners, lengths, roots)
        return {"arcs": arcs.softmax(2), "relations": self.parser.relation(hidden).argmax(3)}

    def roles(
        self, subwords: Tensor, owners: Tensor, rows: Tensor, predicates: Tensor, is_inside: Tensor
    ) -> dict[str, Tensor]:
        return {"tags": self._tag_scores(subwords, owners, rows, predicates, is_inside).softmax(2)}

    def losses(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """Each task's loss, summed over the batch. A sentence with a frame teaches roles, and any other its tree."""
        losses = {}
        is_tree = (batch["arcs"] != IGNORE).any(1)
        if "rows" in batch:
            is_tree[batch["rows"]] = False
            chances = batch["roles"]
            is_inside = chances[:, :, 2::2].sum(2) > 0.5
            scores = self._tag_scores(batch["subwords"], batch["owners"], batch["rows"], batch["predicates"], is_inside)
            if self.given_spans:
                chances = chances * _begins_argument(chances)
            chances = chances[:, : scores.shape[1]]
            losses["roles"] = cross_entropy(scores.flatten(0, 1), chances.flatten(0, 1), reduction="sum")
        if self.has_parser and is_tree.any():
            losses |= self._parser_losses(*(batch[name][is_tree] for name in _PARSER_ARRAYS))
        return losses

    def _parser_losses(
        self, subwords: Tensor, owners: Tensor, lengths: Tensor, heads: Tensor, relations: Tensor
    ) -> dict[str, Tensor]:
        heads, relations = heads[:, : int(lengths.max())], relations[:, : int(lengths.max())]
        roots = (heads == torch.arange(heads.shape[1], device=heads.device)).long().argmax(1)
        arcs, hidden = self._parse(subwords, owners, lengths, roots)
        chosen = hidden.take_along_dim(heads.clamp(min=0)[:, :, None, None], 2)[:, :, 0]
        pairs = {"arcs": (arcs, heads), "relations": (self.parser.relation(chosen).float(), relations)}
        return {
            name: cross_entropy(s.flatten(0, 1), gold.flatten(), reduction="sum") for name, (s, gold) in pairs.items()
        }

    def _parse(self, subwords: Tensor, owners: Tensor, lengths: Tensor, roots: Tensor) -> tuple[Tensor, Tensor]:
        """From `[CLS] sentence [SEP] [ROOT]`, or `[CLS] sentence [SEP] root [SEP] [ROOT]` where the root is known."""
        inputs, segments, mask = (pad(t, (0, 1)) for t in _inputs(subwords, owners, roots if self.root_input else None))
        is_root = torch.arange(inputs.shape[1], device=inputs.device) == mask.sum(1, keepdim=True)
        embedded = torch.where(is_root[:, :, None], self.root, self.transformer.get_input_embeddings()(inputs))
        states = self._encode(embedded, segments | is_root, mask | is_root)
        words = word_means(states[:, : owners.shape[1]], owners, int(lengths.max()))
        return self.parser(words, states[is_root], lengths)

    def _tag_scores(
        self, subwords: Tensor, owners: Tensor, rows: Tensor, predicates: Tensor, is_inside: Tensor
    ) -> Tensor:
        """[P, T, tags]. Where spans are given, `is_inside` [P, T] marks the words that go on with one."""
        n_words, owners = int(owners.max()) + 1, owners[rows]
        inputs, segments, mask = _inputs(subwords[rows], owners, predicates if self.predicate_input else None)
        states = self._encode(self.transformer.get_input_embeddings()(inputs), segments, mask)[:, : owners.shape[1]]
        states = torch.cat([states, self.indicator((owners == predicates[:, None]).long())], 2)
        for lstm in self.lstms:
            states = lstm(self.dropout(states), (owners != -2).sum(1))
        # A unit is a word or a given span, and is known by its first word.
        units = (torch.arange(n_words, device=rows.device) * ~(is_inside[:, :n_words] & self.given_spans)).cummax(1)[0]
        means = word_means(states, torch.where(owners < 0, owners, units.gather(1, owners.clamp(min=0))), n_words)
        words = self.dropout(means.take_along_dim(units[:, :, None], 1))
        own = words[torch.arange(len(rows), device=rows.device), predicates]
        scores = self.tags(torch.cat([words, own[:, None].expand_as(words)], 2)).float()
        return scores + MASKED * ~_begins_argument(scores) if self.given_spans else scores

    def _encode(self, embedded: Tensor, segments: Tensor, mask: Tensor) -> Tensor:
        options = {"token_type_ids": segments} if self.has_segments else {}
        with QuickDropout():
            states: Tensor = self.transformer(inputs_embeds=embedded, attention_mask=mask, **options)[0]
        return states


_PARSER_ARRAYS = ("subwords", "owners", "lengths", "arcs", "relations")


def _begins_argument(scores: Tensor) -> Tensor:
    """For each tag. A given span's labels are the B tags of the roles."""
    tags = torch.arange(scores.shape[-1], device=scores.device)
    return (tags > 1) & (tags % 2 == 1)


def _inputs(subwords: Tensor, owners: Tensor, repeated: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
    """Subwords, segment ids and attention mask, with each row's word `repeated` after its sentence."""
    if repeated is None:
        return subwords, torch.zeros_like(subwords), (owners != -2).long()
    return with_predicate(subwords, (owners != -2).sum(1), owners == repeated[:, None])


def with_predicate(subwords: Tensor, lengths: Tensor, is_predicate: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """`[CLS] sentence [SEP]` to `[CLS] sentence [SEP] predicate [SEP]`, with segment ids and attention mask."""
    sizes, first = is_predicate.sum(1, keepdim=True), is_predicate.long().argmax(1, keepdim=True)
    lengths = lengths[:, None]
    positions = torch.arange(subwords.shape[1] + int(sizes.max()) + 1, device=subwords.device)
    past = positions - lengths
    sources = torch.where(past < 0, positions, torch.where(past < sizes, first + past, lengths - 1))
    return subwords.gather(1, sources), (past >= 0).long(), (past <= sizes).long()
