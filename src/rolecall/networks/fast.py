"""The fast network: one pass of the encoder per sentence, then a small head per predicate.

It takes parsing as a second task from Nakamura et al. (2021), and supertags from Kasai et al. (2019).
B is sentences, T words, P predicates and C a predicate's candidate senses.
"""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, gelu
from transformers import PreTrainedModel

from rolecall.labeler.vocabulary import Vocabulary
from rolecall.networks.dropout import RowDropout
from rolecall.networks.layers import (
    IGNORE,
    MASKED,
    AttentionLayer,
    BiLSTM,
    DistanceEmbedding,
    WordEncoder,
    padding_of,
)
from rolecall.text.subwords import N_SUFFIXES

N_SENSE_FEATURES = 4096
FEATURES_PER_SENSE = 10
_N_LEMMA_GUESSES = 3


class Tagger(nn.Module):
    """Per word: UPOS, supertag, lemma rule, and whether it is a predicate."""

    def __init__(self, input_width: int, vocabulary: Vocabulary, width: int = 256, suffix_width: int = 48) -> None:
        super().__init__()
        self.suffixes = nn.Embedding(N_SUFFIXES, suffix_width)
        nn.init.normal_(self.suffixes.weight, std=0.1)
        self.hidden = nn.Linear(input_width + suffix_width, width)
        self.upos = nn.Linear(width, max(len(vocabulary.upos), 1))
        self.supertags = nn.Linear(width, max(len(vocabulary.supertags), 1))
        self.lemma_rules = nn.Linear(width, max(len(vocabulary.lemma_rules), _N_LEMMA_GUESSES))
        self.is_predicate = nn.Linear(width, 1)

    def forward(self, states: Tensor, suffixes: Tensor) -> dict[str, Tensor]:
        hidden = gelu(self.hidden(torch.cat([states, 4 * self.suffixes(suffixes)], 2)))
        return {name: getattr(self, name)(hidden) for name in ("upos", "supertags", "lemma_rules", "is_predicate")}


class Parser(nn.Module):
    """Biaffine arcs and relations (Dozat and Manning 2017). The root is its own head."""

    def __init__(self, input_width: int, n_relations: int, arc_width: int = 256, relation_width: int = 64) -> None:
        super().__init__()
        self.relation_width = relation_width
        self.arc_dependent, self.arc_head = (nn.Linear(input_width, arc_width), nn.Linear(input_width, arc_width))
        self.arc_form = nn.Linear(arc_width, arc_width)
        self.distance = DistanceEmbedding(1)
        self.relation_dependent = nn.Linear(input_width, 2 * relation_width)
        self.relation_head = nn.Linear(input_width, relation_width - 1)
        self.relation_form = nn.Linear(2 * relation_width, max(n_relations, 1) * relation_width)
        nn.init.zeros_(self.arc_form.weight)

    def arcs(self, states: Tensor, lengths: Tensor) -> Tensor:
        """Scores [B, dependent, head]."""
        positions = torch.arange(states.shape[1], device=states.device)
        scores = self.arc_form(gelu(self.arc_dependent(states))) @ gelu(self.arc_head(states)).transpose(1, 2)
        distances = self.distance(positions - positions[:, None])[:, :, 0]
        return 0.25 * scores.float() + 4 * distances + padding_of(lengths, states.shape[1])[:, None]

    def relation_factors(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """[B, T, relations, width] for dependents and [B, T, width] for heads; their product is the score."""
        dependents = self.relation_form(gelu(self.relation_dependent(states)))
        heads = 0.25 * gelu(self.relation_head(states))
        heads = torch.cat([heads, torch.ones_like(heads[:, :, :1])], 2)
        return dependents.view(states.shape[0], states.shape[1], -1, self.relation_width), heads


class SenseChooser(nn.Module):
    """Scores candidate senses. A sense's vector adds those of its lexicon facts, so an unseen one has some."""

    features: Tensor

    def __init__(self, input_width: int, n_senses: int, width: int = 96) -> None:
        super().__init__()
        self.width = width
        self.register_buffer("features", torch.zeros(n_senses, FEATURES_PER_SENSE, dtype=torch.int16))
        self.own = nn.Embedding(n_senses, width)
        self.shared = nn.Embedding(N_SENSE_FEATURES, width, padding_idx=0)
        nn.init.zeros_(self.own.weight)
        nn.init.zeros_(self.shared.weight)
        self.query = nn.Linear(input_width, width)

    def forward(self, predicates: Tensor, candidates: Tensor) -> tuple[Tensor, Tensor]:
        """Scores [P, C], and the expected sense's vector [P, width]. `candidates` is padded with -1."""
        known = candidates.clamp(min=0)
        vectors = 4 * self.own(known) + self.shared(self.features[known].long()).sum(2)
        scores = (vectors * self.query(predicates)[:, None]).sum(2) + (candidates < 0).float() * MASKED
        return scores, (scores.softmax(1).detach()[:, :, None] * vectors).sum(1)


class RoleTagger(nn.Module):
    """BIO tags for each predicate, from the shared word vectors and the parser's soft tree."""

    def __init__(
        self, input_width: int, sense_width: int, vocabulary: Vocabulary, width: int, n_layers: int, dropout: float
    ) -> None:
        super().__init__()
        self.word, self.word_factor, self.phrase = (nn.Linear(input_width, width) for _ in range(3))
        self.predicate = nn.Linear(input_width + sense_width, 2 * width)
        self.distance = DistanceEmbedding(width)
        self.paths = nn.Linear(8, width)
        self.input_norm, self.output_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.lstm = BiLSTM(width, width)
        self.layers = nn.ModuleList(AttentionLayer(width, dropout) for _ in range(n_layers))
        self.dropout = RowDropout(dropout)
        self.tags = nn.Linear(width, vocabulary.n_tags)
        self.deep_roles = nn.Linear(width, len(vocabulary.deep_roles)) if vocabulary.deep_roles else None

    def forward(
        self, states: Tensor, arcs: Tensor, lengths: Tensor, rows: Tensor, predicates: Tensor, senses: Tensor
    ) -> dict[str, Tensor]:
        """Scores [P, T, labels] of tags and any deep roles. Predicate p is word `predicates[p]` of row `rows[p]`."""
        n_positions = states.shape[1]
        flat = rows * n_positions + predicates
        paths, phrase_heads = _tree_paths(arcs, lengths, rows, flat)
        if self.training:
            # The parser is surer of its training sentences than of new ones, so the head must also do without.
            kept = (torch.rand(len(rows), 1, 1, device=rows.device) > 0.2).float()
            paths, phrase_heads = paths * kept, phrase_heads * kept
            senses = senses * (torch.rand(len(rows), 1, device=rows.device) > 0.1)
        own = states.flatten(0, 1).index_select(0, flat)
        predicate, predicate_factor = self.predicate(torch.cat([own, senses], 1))[:, None].chunk(2, 2)
        hidden = self.input_norm(
            self.word(states).index_select(0, rows)
            + predicate
            + self.word_factor(states).index_select(0, rows) * predicate_factor
            + phrase_heads @ self.phrase(states).index_select(0, rows)
            + self.paths(paths)
            + 4 * self.distance(torch.arange(n_positions, device=rows.device) - predicates[:, None])
        )
        lengths = lengths.index_select(0, rows)
        hidden = hidden + self.lstm(self.dropout(hidden), lengths)
        padding = padding_of(lengths, n_positions)
        for layer in self.layers:
            hidden = layer(hidden, padding)
        hidden = self.output_norm(hidden)
        return {"tags": self.tags(hidden)} | ({"deep_roles": self.deep_roles(hidden)} if self.deep_roles else {})


def _tree_paths(arcs: Tensor, lengths: Tensor, rows: Tensor, flat: Tensor) -> tuple[Tensor, Tensor]:
    """How each word stands to each predicate in the soft tree, [P, T, 8]; and [P, word, phrase head].

    A word's phrase head is its ancestor among the predicate's children and siblings. All the words of an
    argument tend to share one, and so get the same evidence for their role.
    """
    with torch.autocast(arcs.device.type, enabled=False):
        positions = torch.arange(arcs.shape[1], device=arcs.device)
        itself = (positions == positions[:, None]).float()
        # Tiny probabilities are cut, since their products are denormal numbers, which are slow.
        up = arcs * (arcs > 0.01) * (1 - itself) * (positions < lengths[:, None])[:, :, None]
        down, twice = up.transpose(1, 2), up @ up
        ancestors, power = itself + up, twice
        for _ in range(2):
            ancestors, power = ancestors + ancestors @ power, power @ power
        ancestors = (ancestors + ancestors @ power).clamp(max=1)
        siblings = (up @ down) * (1 - itself)
        near = [down, siblings, up, twice.transpose(1, 2), ancestors, twice]
        paths = torch.stack(near, 3).flatten(0, 1).index_select(0, flat)
        ancestors = ancestors.index_select(0, rows)
        phrase_heads = ancestors * (paths[:, :, 0] + paths[:, :, 1])[:, None]
        return torch.cat([paths, ancestors @ paths[:, :, :2]], 2), phrase_heads


class FastNetwork(nn.Module):
    """`words` and `roles` are the two stages that the annotator runs, and that are exported."""

    TASKS = frozenset(
        {"roles", "deep_roles", "senses", "is_predicate", "arcs", "relations", "supertags", "upos", "lemma_rules"}
    )
    EXPORTS = True

    def __init__(
        self,
        transformer: PreTrainedModel,
        vocabulary: Vocabulary,
        *,
        role_width: int,
        role_layers: int,
        dropout: float,
        sense_input: bool = True,
    ) -> None:
        super().__init__()
        self.has_parser, self.sense_input = bool(vocabulary.relations), sense_input
        self.encoder = WordEncoder(transformer)
        width = self.encoder.width
        self.dropout = nn.Dropout(dropout)
        self.tagger = Tagger(width, vocabulary)
        self.parser = Parser(width, len(vocabulary.relations))
        self.senses = SenseChooser(width, len(vocabulary.senses))
        self.role_tagger = RoleTagger(width, self.senses.width, vocabulary, role_width, role_layers, dropout)

    def words(
        self, subwords: Tensor, owners: Tensor, shapes: Tensor, suffixes: Tensor, lengths: Tensor
    ) -> dict[str, Tensor]:
        states = self.encoder(subwords, owners, shapes)
        scores = self.tagger(states, suffixes)
        dependents, heads = self.parser.relation_factors(states)
        relations = dependents.flatten(1, 2) @ heads.transpose(1, 2)
        return {
            "states": states,
            "arcs": self.parser.arcs(states, lengths).softmax(2),
            "relations": relations.view(states.shape[0], states.shape[1], -1, states.shape[1]).argmax(2),
            "upos": scores["upos"].argmax(2),
            "supertags": scores["supertags"].argmax(2),
            "lemma_rules": scores["lemma_rules"].topk(_N_LEMMA_GUESSES, 2)[1],
            "is_predicate": scores["is_predicate"][:, :, 0].float().sigmoid(),
        }

    def roles(
        self, states: Tensor, arcs: Tensor, lengths: Tensor, rows: Tensor, predicates: Tensor, candidates: Tensor
    ) -> dict[str, Tensor]:
        senses, scores = self._role_scores(states, arcs, lengths, rows, predicates, candidates)
        return {"senses": senses.argmax(1)} | {name: score.float().softmax(2) for name, score in scores.items()}

    def _role_scores(
        self, states: Tensor, arcs: Tensor, lengths: Tensor, rows: Tensor, predicates: Tensor, candidates: Tensor
    ) -> tuple[Tensor, dict[str, Tensor]]:
        own = states.flatten(0, 1).index_select(0, rows * states.shape[1] + predicates)
        senses, expected = self.senses(own, candidates)
        arcs, expected = arcs * float(self.has_parser), expected * float(self.sense_input)
        return senses, self.role_tagger(states, arcs, lengths, rows, predicates, expected)

    def losses(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """Each task's loss, summed over the batch."""
        states = self.dropout(self.encoder(batch["subwords"], batch["owners"], batch["shapes"]).float())
        scores = self.tagger(states, batch["suffixes"])
        scores["arcs"] = self.parser.arcs(states, batch["lengths"])
        dependents, heads = self.parser.relation_factors(states)
        heads = heads.gather(1, batch["arcs"].clamp(min=0)[:, :, None].expand_as(heads))
        scores["relations"] = (dependents * heads[:, :, None]).sum(3)
        if "rows" in batch:
            arcs = scores["arcs"].detach().softmax(2)
            scores["senses"], tagged = self._role_scores(
                states, arcs, batch["lengths"], batch["rows"], batch["predicates"], batch["candidates"]
            )
            scores |= {"roles": tagged.pop("tags"), **tagged}
        known = batch["is_predicate"] != IGNORE
        found = scores.pop("is_predicate")[:, :, 0].float()
        losses = {
            name: cross_entropy(score.flatten(0, -2).float(), batch[name].flatten(0, score.ndim - 2), reduction="sum")
            for name, score in scores.items()
        }
        losses["is_predicate"] = binary_cross_entropy_with_logits(
            found[known], batch["is_predicate"][known].float(), reduction="sum"
        )
        return losses
