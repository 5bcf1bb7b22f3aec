"""Classify each mention's gender, number, person, function, status and genericity."""

from collections.abc import Iterator

import numpy as np
from torch import Tensor, nn

from antecede.resolvers.neural.config import ATTRIBUTES, ModelConfig
from antecede.training.batch import IGNORE_INDEX, Batch
from antecede.training.heads.base import HeadConfig, TaskHead
from antecede.training.layers import (
    Linear,
    build_hidden_layer,
)


class AttributeHead(TaskHead):
    graphs = ("attributes",)

    def __init__(self, config: ModelConfig, head_config: HeadConfig) -> None:
        super().__init__(config, head_config)
        self.shared = build_hidden_layer(head_config.hidden_size, 256, head_config.dropout)
        self.columns = nn.ModuleList(Linear(256, len(config.labels[name])) for name in ATTRIBUTES)

    def attributes(self, mention_vectors: Tensor) -> tuple[Tensor, ...]:
        """Return logits, [mentions, labels], for each attribute."""
        hidden = self.shared(mention_vectors)
        return tuple(classifier(hidden) for classifier in self.columns)

    def compute_losses(self, batch: Batch) -> Iterator[tuple[str, Tensor]]:
        if (mentions := batch.mentions) is None:
            return
        supervised = batch.has_layer("attributes")[mentions.table["head"]]
        if not supervised.any():
            return
        for name, logits in zip(ATTRIBUTES, self.attributes(mentions.vectors), strict=True):
            labels = batch.encode_labels(name, [values.get(name) for values in mentions.attributes])
            labels = np.where(supervised, labels, IGNORE_INDEX)
            yield "attributes", 0.25 * batch.compute_cross_entropy(logits, labels, balanced=True)
