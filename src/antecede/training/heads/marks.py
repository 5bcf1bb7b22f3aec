"""Multi-label word tagging: anaphors and non-referring words."""

from collections.abc import Iterator

import numpy as np
from torch import Tensor, nn

from antecede.resolvers.neural.config import MARKS, ModelConfig
from antecede.training.batch import Batch
from antecede.training.distillation import (
    compute_binary_distillation_loss,
)
from antecede.training.heads.base import HeadConfig, TaskHead
from antecede.training.layers import (
    Linear,
    build_hidden_layer,
)


class MarkHead(TaskHead):
    graphs = gates = ("marks",)
    mark_names: tuple[str, ...] = tuple(MARKS)

    def __init__(self, config: ModelConfig, head_config: HeadConfig) -> None:
        super().__init__(config, head_config)
        self.inner = build_hidden_layer(head_config.word_size, 256, head_config.dropout)
        self.score = Linear(256, len(self.mark_names))
        nn.init.constant_(self.score.bias, -5)

    def marks(self, vectors: Tensor) -> Tensor:
        """Return logits, [words, marks]."""
        logits: Tensor = self.score(self.inner(vectors))
        return logits

    def compute_losses(self, batch: Batch) -> Iterator[tuple[str, Tensor]]:
        labels = np.stack([batch.get_mark_labels(name) for name in self.mark_names], 1)
        if not (labels >= 0).any():
            return
        logits = self.marks(batch.vectors)
        yield self.graphs[0], 3 * batch.compute_binary_loss(logits, labels)
        if teacher := batch.teacher:
            supervised = batch.to_tensor(labels >= 0)
            teacher_logits = teacher.get_head(self).marks(teacher.vectors)
            loss = compute_binary_distillation_loss(
                logits * supervised, teacher_logits * supervised
            )
            yield f"soft {self.graphs[0]}", 2 * loss
