"""Graph-based dependency parsing: each word's head in its sentence, and the arc's label."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from antecede.resolvers.neural.config import ModelConfig
from antecede.resolvers.neural.decoding.tree import build_sentence_grid, decode_trees
from antecede.training.batch import IGNORE_INDEX, Batch
from antecede.training.heads.base import MASKED_LOGIT, HeadConfig, TaskHead
from antecede.training.layers import (
    Dropout,
    Linear,
    build_hidden_layer,
    build_zero_embedding,
    gather_rows,
)
from antecede.training.tensors import to_array

_MAX_DISTANCE = 16  # arc lengths are clipped to this


class TreeHead(TaskHead):
    graphs = ("arcs", "relations")

    def __init__(self, config: ModelConfig, head_config: HeadConfig) -> None:
        super().__init__(config, head_config)
        word_size, hidden_size, dropout = head_config
        self.scale = hidden_size**-0.5
        self.dependent = build_hidden_layer(word_size, hidden_size, dropout)
        self.head = build_hidden_layer(word_size, hidden_size, dropout)
        self.query = Linear(hidden_size, hidden_size)
        self.lengths = Linear(hidden_size, 2 * _MAX_DISTANCE + 1)
        self.pair = Linear(2 * word_size, hidden_size)
        self.length = build_zero_embedding(2 * _MAX_DISTANCE + 1, hidden_size)
        self.label = nn.Sequential(
            nn.SiLU(), Dropout(dropout), Linear(hidden_size, len(config.labels["deprel"]))
        )

    def arcs(self, vectors: Tensor, grid: Tensor) -> Tensor:
        """Return logits, [sentences, dependents, heads], with the root on the diagonal."""
        dependents = self.dependent(vectors)
        queries = gather_rows(self.query(dependents) * self.scale, grid)
        logits = queries @ gather_rows(self.head(vectors), grid).transpose(1, 2)
        distances = _bucket_distances(grid[:, None, :] - grid[:, :, None])
        return logits + gather_rows(self.lengths(dependents), grid).gather(2, distances)

    def relations(self, vectors: Tensor, heads: Tensor) -> Tensor:
        """Return logits, [words, labels]."""
        distances = _bucket_distances(heads - torch.arange(heads.shape[0], device=heads.device))
        pairs = self.pair(torch.cat([vectors, gather_rows(vectors, heads)], 1))
        logits: Tensor = self.label(pairs + self.length(distances))
        return logits

    def compute_losses(self, batch: Batch) -> Iterator[tuple[str, Tensor]]:
        grid, is_word = build_sentence_grid(batch.bounds)
        starts = batch.bounds[:-1].repeat(np.diff(batch.bounds))
        ends = batch.bounds[1:].repeat(np.diff(batch.bounds))
        supervised = (batch.heads >= starts) & (batch.heads < ends)
        with torch.set_grad_enabled(bool(supervised.any())):
            logits = self.arcs(batch.vectors, batch.to_tensor(grid))
        if not supervised.all():
            predicted = decode_trees(to_array(logits), batch.bounds)
            batch.heads = np.where(supervised, batch.heads, predicted)
        if supervised.any():
            logits = logits.masked_fill(batch.to_tensor(~is_word[:, None, :]), MASKED_LOGIT)
            labels = np.where(supervised, batch.heads - starts, IGNORE_INDEX)
            yield "arcs", batch.compute_cross_entropy(logits[batch.to_tensor(is_word)], labels)
            logits = self.relations(batch.vectors, batch.to_tensor(batch.heads))
            labels = np.where(supervised, batch.encode_column("deprel"), IGNORE_INDEX)
            yield "relations", 0.6 * batch.compute_cross_entropy(logits, labels)


def _bucket_distances(distances: Tensor) -> Tensor:
    return distances.clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE
