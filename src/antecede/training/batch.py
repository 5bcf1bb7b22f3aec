"""The concatenated examples of one step, and the intermediate results that the heads share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from torch import Tensor, nn

from antecede.resolvers.neural.config import ModelConfig
from antecede.resolvers.neural.inputs.sequence import Array, WordSequence
from antecede.resolvers.neural.inputs.spans import find_span_heads
from antecede.training.distillation import TeacherOutputs
from antecede.training.examples import Example, get_column_targets
from antecede.training.links import GoldLink, HeadExtent, MentionKey
from antecede.training.tensors import to_tensor

IGNORE_INDEX = -100


@dataclass
class BatchMentions:
    """The gold mentions of a batch, with the highest-scoring false positives."""

    table: Array
    vectors: Tensor
    entity_ids: Array
    """-1 for a false positive."""
    attributes: list[dict[str, str]]
    index_by_key: dict[MentionKey, int]


@dataclass
class Batch:
    examples: list[Example]
    config: ModelConfig
    vectors: Tensor  # [words, word_size]
    teacher: TeacherOutputs | None = None
    mentions: BatchMentions | None = None
    """Set by `MentionHead`."""
    heads: Array = field(init=False)
    """Gold dependency heads. `TreeHead` fills in predictions for examples without a tree."""

    def __post_init__(self) -> None:
        examples = self.examples
        lengths = [len(example.words) for example in examples]
        self.offsets = np.cumsum([0, *lengths])
        self.example_ids = np.arange(len(lengths)).repeat(lengths)  # [words]
        pairs = list(zip(examples, self.offsets, strict=False))
        self.bounds = np.concatenate([[0], *(e.bounds[1:] + offset for e, offset in pairs)])
        heads = [np.where(e.heads < 0, -1, e.heads + offset) for e, offset in pairs]
        self.heads = np.where(self.has_layer("tree"), np.concatenate(heads), -1)
        indices, forms, *columns = (
            np.concatenate([np.array(getattr(e.words, name), object) for e in examples])
            for name in WordSequence.__slots__
        )
        self.words = WordSequence(indices, forms.tolist(), *(c.astype(np.int32) for c in columns))
        conventions = [self.config.conventions.index(e.convention) for e in examples]
        self.conventions = np.array(conventions)[self.example_ids]

    def has_layer(self, layer: str) -> Array:
        """Return a mask of the words whose example is annotated with `layer`."""
        return np.array([layer in example.layers for example in self.examples])[self.example_ids]

    def get_mark_labels(self, mark: str) -> Array:
        """Return 1 or 0 for each word, or -1 where `mark` is not annotated."""
        return np.concatenate([e.marks.get(mark, np.full(len(e.words), -1)) for e in self.examples])

    def iter_links(self, *kinds: str) -> Iterator[tuple[int, GoldLink]]:
        """Yield the links of these kinds, each with the word offset of its example."""
        for example, offset in zip(self.examples, self.offsets.tolist(), strict=False):
            yield from ((offset, link) for link in example.links if link.kind in kinds)

    def find_extent_heads(self, extents: list[HeadExtent], offset: int) -> Array:
        first, last = np.array(extents, np.int64).reshape(-1, 2).T + offset
        is_known = (first == last).all()
        return first if is_known else find_span_heads(first, last, self.heads, self.words.forms)

    def encode_labels(self, label_set: str, labels: Sequence[str | None]) -> Array:
        """Return each label's index in `label_set`, or IGNORE_INDEX if it is not there."""
        ids = {label: index for index, label in enumerate(self.config.labels[label_set])}
        return np.array([ids.get(label or "", IGNORE_INDEX) for label in labels], np.int64)

    def encode_column(self, column: str) -> Array:
        labels = [label for e in self.examples for label in get_column_targets(e, column)]
        return self.encode_labels(column, labels)

    def to_tensor(self, array: Array) -> Tensor:
        return to_tensor(array, self.vectors.device)

    def compute_cross_entropy(
        self, logits: Tensor, labels: Array, balanced: bool = False
    ) -> Tensor:
        """If `balanced`, weight each class by the inverse square root of its count in `labels`."""
        weights = None
        if balanced:
            counts = np.bincount(labels[labels >= 0], minlength=logits.shape[1]) + 2.0
            weights = self.to_tensor(counts**-0.5 * counts.sum() / np.sqrt(counts).sum()).float()
        targets = self.to_tensor(labels)
        return nn.functional.cross_entropy(
            logits.float(), targets, weights, ignore_index=IGNORE_INDEX, reduction="sum"
        )

    def compute_binary_loss(self, logits: Tensor, labels: Array) -> Tensor:
        """Return the summed binary cross-entropy. Negative `labels` are ignored."""
        targets = self.to_tensor(labels).float()
        return nn.functional.binary_cross_entropy_with_logits(
            logits.float(), targets.clamp(min=0), (targets >= 0).float(), reduction="sum"
        )
