"""Sentence boundary detection."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from antecede.resolvers.neural.config import ModelConfig
from antecede.training.batch import IGNORE_INDEX, Batch
from antecede.training.heads.base import HeadConfig, TaskHead
from antecede.training.layers import (
    Linear,
    build_hidden_layer,
)


class SentenceHead(TaskHead):
    graphs = ("starts",)

    def __init__(self, config: ModelConfig, head_config: HeadConfig) -> None:
        super().__init__(config, head_config)
        hidden_layer = build_hidden_layer(2 * head_config.word_size, 64, head_config.dropout)
        self.score = nn.Sequential(hidden_layer, Linear(64, 1))

    def starts(self, vectors: Tensor) -> Tensor:
        """Return [words]: the logit of starting a sentence."""
        previous = torch.cat([vectors[:1], vectors[:-1]])
        logits: Tensor = self.score(torch.cat([previous, vectors], 1))[:, 0]
        return logits

    def compute_losses(self, batch: Batch) -> Iterator[tuple[str, Tensor]]:
        supervised = batch.has_layer("sentences")
        supervised[batch.offsets[:-1]] = False
        if supervised.any():
            labels = np.zeros(len(supervised), np.float32)
            labels[batch.bounds[:-1]] = 1
            labels[~supervised] = IGNORE_INDEX
            yield "sentences", 2 * batch.compute_binary_loss(self.starts(batch.vectors), labels)
