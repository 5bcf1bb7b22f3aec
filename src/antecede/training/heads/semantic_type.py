"""Classify each mention's semantic type: person, place, event and so on."""

from collections.abc import Iterator

import numpy as np
from torch import Tensor, nn

from antecede.resolvers.neural.config import ModelConfig
from antecede.training.batch import IGNORE_INDEX, Batch
from antecede.training.heads.base import HeadConfig, TaskHead
from antecede.training.layers import (
    Linear,
    build_hidden_layer,
)


class SemanticTypeHead(TaskHead):
    graphs = ("types",)

    def __init__(self, config: ModelConfig, head_config: HeadConfig) -> None:
        super().__init__(config, head_config)
        hidden_layer = build_hidden_layer(head_config.hidden_size, 128, head_config.dropout)
        self.score = nn.Sequential(hidden_layer, Linear(128, len(config.labels["type"])))

    def types(self, mention_vectors: Tensor) -> Tensor:
        """Return logits, [mentions, labels]."""
        logits: Tensor = self.score(mention_vectors)
        return logits

    def compute_losses(self, batch: Batch) -> Iterator[tuple[str, Tensor]]:
        if (mentions := batch.mentions) is None:
            return
        supervised = batch.has_layer("type")[mentions.table["head"]]
        if supervised.any():
            labels = batch.encode_labels("type", [x.get("type") for x in mentions.attributes])
            labels = np.where(supervised, labels, IGNORE_INDEX)
            yield "types", 0.7 * batch.compute_cross_entropy(self.types(mentions.vectors), labels)
