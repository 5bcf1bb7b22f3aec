"""Tag each word with its parts of speech, morphological features and lemma rule."""

from collections.abc import Iterator

from torch import Tensor, nn

from antecede.resolvers.neural.config import TAG_COLUMNS, ModelConfig
from antecede.training.batch import IGNORE_INDEX, Batch
from antecede.training.heads.base import HeadConfig, TaskHead
from antecede.training.layers import (
    Linear,
    build_hidden_layer,
)


class TagHead(TaskHead):
    graphs = ("tags",)

    def __init__(self, config: ModelConfig, head_config: HeadConfig) -> None:
        super().__init__(config, head_config)
        word_size, hidden_size, dropout = head_config
        self.shared = build_hidden_layer(word_size, hidden_size, dropout)
        self.columns = nn.ModuleList(
            Linear(hidden_size, len(config.labels[column])) for column in TAG_COLUMNS
        )

    def tags(self, vectors: Tensor) -> tuple[Tensor, ...]:
        """Return logits, [words, labels], for each column."""
        hidden = self.shared(vectors)
        return tuple(classifier(hidden) for classifier in self.columns)

    def compute_losses(self, batch: Batch) -> Iterator[tuple[str, Tensor]]:
        columns = [batch.encode_column(column) for column in TAG_COLUMNS]
        if any((labels != IGNORE_INDEX).any() for labels in columns):
            for logits, labels in zip(self.tags(batch.vectors), columns, strict=True):
                yield "tags", 0.25 * batch.compute_cross_entropy(logits, labels)
