"""Coarse-to-fine antecedent ranking for identity coreference (Lee et al. 2018)."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from antecede.resolvers.neural.config import ModelConfig
from antecede.resolvers.neural.inputs import features
from antecede.training.batch import Batch
from antecede.training.distillation import (
    compute_distillation_loss,
)
from antecede.training.heads.base import MASKED_LOGIT, HeadConfig
from antecede.training.heads.ranker import RankingHead, compute_marginal_losses
from antecede.training.layers import (
    Linear,
    build_hidden_layer,
)
from antecede.training.pair_features import TORCH_OPS, MentionTensor

# Adam moves a weight by about the learning rate per step: too slowly for one that is a logit.
_FEATURE_GAIN = 8.0


class IdentityHead(RankingHead):
    graphs = ("coarse", "fine")

    def __init__(self, config: ModelConfig, head_config: HeadConfig) -> None:
        super().__init__(config, head_config, sum(features.FINE_SIZES), 192)
        self.top_k = config.candidates
        size, dropout = head_config.hidden_size, head_config.dropout
        self.anaphor = nn.Sequential(build_hidden_layer(size, size, dropout), Linear(size, 256))
        self.antecedent = nn.Sequential(build_hidden_layer(size, size, dropout), Linear(size, 256))
        self.weights = nn.Parameter(torch.zeros(sum(features.COARSE_SIZES)))

    def coarse(self, anaphors: Tensor, candidates: Tensor, pairs: Tensor) -> Tensor:
        """Return logits, [anaphors, candidates]."""
        return self._add_feature_scores(self._compute_similarity(anaphors, candidates), pairs)

    def _compute_similarity(self, anaphors: Tensor, candidates: Tensor) -> Tensor:
        similarity: Tensor = self.anaphor(anaphors) @ self.antecedent(candidates).T / 8
        return similarity

    def _add_feature_scores(self, similarity: Tensor, pairs: Tensor) -> Tensor:
        feature_scores = self.weights.index_select(0, pairs.flatten()).view(pairs.shape).sum(0)
        return similarity + _FEATURE_GAIN * feature_scores - 3

    def compute_losses(self, batch: Batch) -> Iterator[tuple[str, Tensor]]:
        if (mentions := batch.mentions) is None:
            return
        is_annotated = batch.has_layer("links")[mentions.table["head"]]
        if not is_annotated.any():
            return
        vectors, device = mentions.vectors, mentions.vectors.device
        owners = batch.example_ids[mentions.table["head"]]
        columns = np.stack([mentions.entity_ids, owners, is_annotated])
        entity_ids, example_ids, supervised = batch.to_tensor(columns).unbind()

        # Antecedents are in the same example, so only a band of preceding mentions is scored.
        band_width = max(int(np.bincount(owners[is_annotated]).max()) - 1, 1)
        distances = torch.arange(1, band_width + 1, device=device)
        band = torch.arange(len(vectors), device=device)[:, None] - distances
        is_valid = (band >= 0) & (supervised[:, None] > 0)
        band = band.clamp(min=0)  # [mentions, band_width]
        is_valid &= example_ids[band] == example_ids[:, None]
        is_gold = is_valid & (entity_ids[band] == entity_ids[:, None]) & (entity_ids[:, None] >= 0)
        table = MentionTensor.from_table(mentions.table, device)
        coarse_pairs = features.compute_coarse_features(table, table[band], TORCH_OPS)

        def score_band(head: IdentityHead, mention_vectors: Tensor) -> Tensor:
            similarity = head._compute_similarity(mention_vectors, mention_vectors).float()
            logits = head._add_feature_scores(similarity.gather(1, band), coarse_pairs)
            return logits.masked_fill(~is_valid, MASKED_LOGIT)

        logits = score_band(self, vectors)
        yield "coarse", compute_marginal_losses(logits, is_gold).sum()

        # The best gold antecedent is always in the top k.
        best_gold = logits.detach().masked_fill(~is_gold, -torch.inf).argmax(1, keepdim=True)
        ranking = logits.detach().scatter_add(1, best_gold, 1e6 * is_gold.any(1, keepdim=True))
        top = ranking.topk(min(self.top_k, band_width), 1).indices
        indices = band.gather(1, top)
        pairs = features.compute_fine_features(table, table[indices], TORCH_OPS)
        logits = logits.gather(1, top) + self.fine(vectors, vectors, indices, pairs)
        yield "identity", 2.5 * compute_marginal_losses(logits, is_gold.gather(1, top)).sum()
        if teacher := batch.teacher:
            head, vectors = teacher.get_head(self), teacher.mention_vectors
            targets = score_band(head, vectors).gather(1, top)
            targets = targets + head.fine(vectors, vectors, indices, pairs)
            yield "soft identity", 3 * compute_distillation_loss(logits, targets)
