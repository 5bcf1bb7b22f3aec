"""The pairwise antecedent scorer that the heads for every kind of link share."""

import torch
from torch import Tensor, nn

from antecede.resolvers.neural.config import ModelConfig
from antecede.training.heads.base import MASKED_LOGIT, HeadConfig, TaskHead
from antecede.training.layers import (
    Dropout,
    Linear,
    gather_rows,
)


class RankingHead(TaskHead):
    """Logits are relative to the null antecedent, whose logit is 0."""

    def __init__(
        self, config: ModelConfig, head_config: HeadConfig, feature_count: int, pair_size: int
    ) -> None:
        super().__init__(config, head_config)
        _, hidden_size, dropout = head_config
        self.as_anaphor = Linear(hidden_size, pair_size)
        self.as_antecedent = Linear(hidden_size, pair_size)
        self.compared = Linear(hidden_size, pair_size)
        self.product = Linear(pair_size, pair_size, bias=False)
        self.features = Linear(feature_count, pair_size, bias=False)
        self.score = nn.Sequential(
            nn.ReLU(), Dropout(dropout), Linear(pair_size, 64), nn.ReLU(), Linear(64, 1)
        )

    def fine(self, anaphors: Tensor, candidates: Tensor, indices: Tensor, pairs: Tensor) -> Tensor:
        """Return logits, [anaphors, k], for each anaphor's k `indices` into `candidates`."""
        product = self.compared(anaphors)[:, None] * gather_rows(self.compared(candidates), indices)
        multi_hot = product.new_zeros((*indices.shape, self.features.in_features))
        multi_hot = multi_hot.scatter(2, pairs.permute(1, 2, 0), 3.0)
        hidden = self.as_anaphor(anaphors)[:, None]
        hidden = hidden + gather_rows(self.as_antecedent(candidates), indices)
        logits: Tensor = self.score(hidden + self.product(product) + self.features(multi_hot))
        return logits[..., 0]


def compute_marginal_losses(logits: Tensor, is_gold: Tensor) -> Tensor:
    """Return each row's negative log marginal likelihood of its gold antecedents.

    In a row without any, the null antecedent is gold.
    """
    logits = nn.functional.pad(logits, (1, 0))
    is_gold = torch.cat([~is_gold.any(1, keepdim=True), is_gold], 1)
    return logits.logsumexp(1) - logits.masked_fill(~is_gold, MASKED_LOGIT).logsumexp(1)
