"""Bridging, split and near-identity links, from an entity's first mention to earlier ones."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from antecede.document import LinkKind
from antecede.resolvers.neural.config import ModelConfig
from antecede.resolvers.neural.decoding.associations import (
    MIN_ANAPHOR_LOGIT,
    list_candidate_mentions,
)
from antecede.resolvers.neural.inputs.features import FINE_SIZES, compute_fine_features
from antecede.training.batch import Batch, BatchMentions
from antecede.training.distillation import (
    compute_binary_distillation_loss,
    compute_distillation_loss,
)
from antecede.training.heads.base import MASKED_LOGIT, HeadConfig
from antecede.training.heads.ranker import RankingHead, compute_marginal_losses
from antecede.training.layers import (
    Linear,
    build_hidden_layer,
    gather_rows,
)
from antecede.training.links import GoldLink
from antecede.training.pair_features import TORCH_OPS, MentionTensor
from antecede.training.tensors import to_array


class AssociationHead(RankingHead):
    kind: LinkKind
    loss_weight: float

    def __init__(self, config: ModelConfig, head_config: HeadConfig) -> None:
        super().__init__(config, head_config, sum(FINE_SIZES), 128)
        hidden_layer = build_hidden_layer(head_config.hidden_size, 128, head_config.dropout)
        self.alone = nn.Sequential(hidden_layer, Linear(128, 1))

    def score_anaphors(self, mention_vectors: Tensor) -> Tensor:
        """Return [mentions]: the logit of being an anaphor, independent of the candidates."""
        logits: Tensor = self.alone(mention_vectors)[:, 0] - 2
        return logits

    def score_antecedents(
        self, anaphors: Tensor, candidates: Tensor, candidate_indices: Tensor, pairs: Tensor
    ) -> Tensor:
        """Return [anaphors, candidates per anaphor], to add to the logits of `score_anaphors`."""
        return 2 * self.fine(anaphors, candidates, candidate_indices, pairs) - 4

    def group_targets(self, link: GoldLink) -> list[list[int]]:
        """Group the link's entity ids. Each group is one ranking problem, solved by any member."""
        return [link.entity_ids]

    def index_links(self, batch: Batch, mentions: BatchMentions) -> dict[int, GoldLink]:
        """Map the index of each anaphor in `mentions` to its link."""
        links = {}
        for offset, link in batch.iter_links(self.kind):
            first, last, role = link.anaphor_key
            if (key := (offset + first, offset + last, role)) in mentions.index_by_key:
                links[mentions.index_by_key[key]] = link
        return links

    def compute_losses(self, batch: Batch) -> Iterator[tuple[str, Tensor]]:
        if (mentions := batch.mentions) is None:
            return
        table, entity_ids, weight = mentions.table, mentions.entity_ids, self.loss_weight
        example_ids = batch.example_ids[table["head"]]
        entity_keys = np.stack([example_ids, entity_ids], 1)
        first_mentions = np.unique(entity_keys, axis=0, return_index=True)[1]
        supervised = (entity_ids >= 0) & (batch.get_mark_labels(self.kind)[table["head"]] >= 0)
        first_mentions = first_mentions[supervised[first_mentions]]
        if not len(first_mentions):
            return
        links = self.index_links(batch, mentions)
        first_indices = batch.to_tensor(first_mentions)
        anaphor_logits = self.score_anaphors(gather_rows(mentions.vectors, first_indices)).float()
        if teacher := batch.teacher:
            teacher_head = teacher.get_head(self)
            teacher_vectors = gather_rows(teacher.mention_vectors, first_indices)
            teacher_anaphor_logits = teacher_head.score_anaphors(teacher_vectors).float()
            loss = compute_binary_distillation_loss(anaphor_logits, teacher_anaphor_logits)
            yield f"soft {self.kind}", weight / 2 * loss
        is_anaphor = np.isin(first_mentions, list(links))
        yield self.kind, weight / 2 * batch.compute_binary_loss(anaphor_logits, is_anaphor)

        problems = [  # for gold anaphors, and for the false positives that decoding would rank
            (row, targets)
            for row in np.flatnonzero(is_anaphor | (to_array(anaphor_logits) > MIN_ANAPHOR_LOGIT))
            for targets in (
                self.group_targets(links[first_mentions[row]]) if is_anaphor[row] else [[]]
            )
        ]
        if not problems:
            return
        rows = np.array([row for row, _ in problems])
        anaphors = first_mentions[rows]
        candidates, is_valid = list_candidate_mentions(anaphors)
        is_valid &= example_ids[candidates] == example_ids[anaphors, None]
        is_gold = is_valid & [
            np.isin(entity_ids[indices], targets)
            for indices, (_, targets) in zip(candidates, problems, strict=True)
        ]
        row_indices, anaphor_indices, candidate_indices, mask = map(
            batch.to_tensor, (rows, anaphors, candidates, ~is_valid)
        )
        device_table = MentionTensor.from_table(table, mask.device)
        pairs = compute_fine_features(
            device_table[anaphor_indices], device_table[candidate_indices], TORCH_OPS
        )

        def score_links(head: AssociationHead, vectors: Tensor, unary_logits: Tensor) -> Tensor:
            anaphor_vectors = gather_rows(vectors, anaphor_indices)
            logits = head.score_antecedents(anaphor_vectors, vectors, candidate_indices, pairs)
            return (logits + unary_logits[row_indices, None]).masked_fill(mask, MASKED_LOGIT)

        logits = score_links(self, mentions.vectors, anaphor_logits)
        is_solvable = batch.to_tensor(is_gold.any(1) == is_anaphor[rows])
        losses = compute_marginal_losses(logits, batch.to_tensor(is_gold))
        yield self.kind, weight * (losses * is_solvable).sum()
        if teacher:
            targets = score_links(teacher_head, teacher.mention_vectors, teacher_anaphor_logits)
            yield f"soft {self.kind}", weight * compute_distillation_loss(logits, targets)


class SplitHead(AssociationHead):
    kind, loss_weight = "split", 1.5
    graphs = gates = ("split_anaphors", "split_antecedents")
    split_anaphors = AssociationHead.score_anaphors
    split_antecedents = AssociationHead.score_antecedents

    def group_targets(self, link: GoldLink) -> list[list[int]]:
        return [[entity_id] for entity_id in link.entity_ids]


class NearIdentityHead(AssociationHead):
    kind, loss_weight = "near-identity", 1.0
    graphs = gates = ("near_identity_anaphors", "near_identity_antecedents")
    near_identity_anaphors = AssociationHead.score_anaphors
    near_identity_antecedents = AssociationHead.score_antecedents


class BridgingHead(AssociationHead):
    kind, loss_weight = "bridging", 1.5
    gates = ("bridging_anaphors", "bridging_antecedents")
    graphs = (*gates, "bridging_labels")
    bridging_anaphors = AssociationHead.score_anaphors
    bridging_antecedents = AssociationHead.score_antecedents

    def __init__(self, config: ModelConfig, head_config: HeadConfig) -> None:
        super().__init__(config, head_config)
        self.pair = build_hidden_layer(3 * head_config.hidden_size, 128, head_config.dropout)
        self.label = Linear(128, len(config.labels["bridging"]))

    def bridging_labels(self, anaphors: Tensor, antecedents: Tensor) -> Tensor:
        """Return logits, [links, labels]."""
        pairs = torch.cat([anaphors, antecedents, anaphors * antecedents], 1)
        logits: Tensor = self.label(self.pair(pairs)) - 2
        return logits

    def compute_losses(self, batch: Batch) -> Iterator[tuple[str, Tensor]]:
        yield from super().compute_losses(batch)
        if (mentions := batch.mentions) is None:
            return
        example_ids, pairs, labels = batch.example_ids[mentions.table["head"]], [], []
        for index, link in self.index_links(batch, mentions).items():
            is_antecedent = np.isin(mentions.entity_ids[:index], link.entity_ids)
            is_antecedent &= example_ids[:index] == example_ids[index]
            if link.relations and is_antecedent.any():
                pairs.append((index, np.flatnonzero(is_antecedent)[-1]))
                labels.append(np.isin(batch.config.labels["bridging"], link.relations))
        if pairs:
            vectors = gather_rows(mentions.vectors, batch.to_tensor(np.array(pairs).T))
            logits = self.bridging_labels(*vectors)
            yield "bridging labels", 0.7 * batch.compute_binary_loss(logits, np.array(labels))
