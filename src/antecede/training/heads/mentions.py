"""Mention detection, and the mention vectors that the later heads use."""

from collections.abc import Iterator
from math import sqrt

import numpy as np
import torch
from torch import Tensor, nn

from antecede.resolvers.neural.config import ASSOCIATED, ModelConfig
from antecede.resolvers.neural.inputs.features import (
    TRAIT_SIZES,
    build_mention_table,
    compute_trait_features,
)
from antecede.resolvers.neural.inputs.sequence import Array, compute_quotation_ids
from antecede.resolvers.neural.inputs.spans import enumerate_spans, find_span_heads
from antecede.training.batch import Batch, BatchMentions
from antecede.training.distillation import (
    compute_binary_distillation_loss,
)
from antecede.training.heads.base import HeadConfig, TaskHead
from antecede.training.layers import (
    Dropout,
    Linear,
    build_hidden_layer,
    build_zero_embedding,
    gather_rows,
)
from antecede.training.tensors import to_array

_SPAN_SIZE = 128
_MIN_CONVENTION_ROWS = 16  # spare rows let a later run add conventions
_FALSE_POSITIVE_LOGIT = -1.5  # non-mentions above this are passed to the later heads


class MentionHead(TaskHead):
    graphs = ("spans", "mentions")

    def __init__(self, config: ModelConfig, head_config: HeadConfig) -> None:
        super().__init__(config, head_config)
        self.config = config
        word_size, hidden_size, dropout = head_config
        convention_rows = max(_MIN_CONVENTION_ROWS, len(config.conventions))
        self.convention = build_zero_embedding(convention_rows, word_size)
        self.edges = build_hidden_layer(word_size, hidden_size, dropout)
        self.first = Linear(hidden_size, _SPAN_SIZE)
        self.last = Linear(hidden_size, _SPAN_SIZE)
        self.width = build_zero_embedding(config.max_span, _SPAN_SIZE)
        self.score = Linear(_SPAN_SIZE, 1)
        nn.init.constant_(self.score.bias, -4)
        self.describe = Linear(3 * word_size, hidden_size)
        self.traits = build_zero_embedding(sum(TRAIT_SIZES), hidden_size)
        self.finish = nn.Sequential(nn.LayerNorm(hidden_size), Dropout(dropout))

    def spans(self, vectors: Tensor, conventions: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """Return logits, [spans]."""
        hidden = self.edges(vectors + self.convention(conventions))
        starts, ends = gather_rows(self.first(hidden), first), gather_rows(self.last(hidden), last)
        widths = gather_rows(self.width.weight.to(starts.dtype), last - first)
        logits: Tensor = self.score(torch.relu(starts + ends + widths))[:, 0]
        half = _SPAN_SIZE // 2
        return logits + (starts[:, :half] * ends[:, half:]).sum(1) / sqrt(half)

    def mentions(
        self, vectors: Tensor, conventions: Tensor, extents: Tensor, feature_ids: Tensor
    ) -> Tensor:
        """Return [mentions, hidden_size]. `extents` holds the first, last and head word indices."""
        words = gather_rows(vectors + self.convention(conventions), extents).flatten(1)
        output: Tensor = self.finish(self.describe(words) + self.traits(feature_ids).sum(0))
        return output

    def compute_losses(self, batch: Batch) -> Iterator[tuple[str, Tensor]]:
        first, last = enumerate_spans(batch.bounds, self.config.max_span)
        supervised = batch.has_layer("mentions")[first]
        first, last = first[supervised], last[supervised]
        gold = {
            (start + offset, end + offset, role): annotation
            for example, offset in zip(batch.examples, batch.offsets.tolist(), strict=False)
            if example.layers & {"mentions", "links", "type", "attributes", *ASSOCIATED}
            for (start, end, role), annotation in example.mentions.items()
        }
        keys = set(gold)
        conventions = batch.to_tensor(batch.conventions)
        if len(first):
            spans = batch.to_tensor(first), batch.to_tensor(last)
            logits = self.spans(batch.vectors, conventions, *spans)
            if teacher := batch.teacher:
                targets = teacher.get_head(self).spans(teacher.vectors, teacher.conventions, *spans)
                yield "soft mentions", 2 * compute_binary_distillation_loss(logits, targets)
            word_count = len(batch.words)
            gold_codes = [start * word_count + end for start, end, role in gold if not role]
            is_gold = np.isin(first * word_count + last, gold_codes)
            yield "mentions", 2 * batch.compute_binary_loss(logits, is_gold)
            negative_logits = np.where(is_gold, -np.inf, to_array(logits))
            count = min(word_count // 10, (negative_logits > _FALSE_POSITIVE_LOGIT).sum())
            false_positives = np.argsort(-negative_logits)[:count]
            keys.update((int(first[span]), int(last[span]), 0) for span in false_positives)
        if keys:
            ordered = sorted(keys, key=lambda key: (key[0], -key[1], -key[2]))
            entity_ids, attributes = zip(*(gold.get(key, (-1, {})) for key in ordered), strict=True)
            table, vectors = self._encode_mentions(batch, conventions, *np.array(ordered).T)
            index_by_key = {key: index for index, key in enumerate(ordered)}
            batch.mentions = BatchMentions(
                table, vectors, np.array(entity_ids), list(attributes), index_by_key
            )

    def _encode_mentions(
        self, batch: Batch, conventions: Tensor, first: Array, last: Array, zero_roles: Array
    ) -> tuple[Array, Tensor]:
        extents = first, last, find_span_heads(first, last, batch.heads, batch.words.forms)
        quotation_ids = np.concatenate(
            [compute_quotation_ids(example.words) for example in batch.examples]
        )
        table = build_mention_table(
            batch.words, quotation_ids, batch.bounds, batch.heads, extents, zero_roles
        )
        inputs = (
            batch.to_tensor(np.stack(extents, 1)),
            batch.to_tensor(compute_trait_features(table)),
        )
        if teacher := batch.teacher:
            head = teacher.get_head(self)
            teacher.mention_vectors = head.mentions(teacher.vectors, teacher.conventions, *inputs)
        return table, self.mentions(batch.vectors, conventions, *inputs)
