"""A sequence of whole sentences: the unit in which a document is decoded."""

from dataclasses import dataclass, field

import numpy as np

from antecede.document import Document, Word
from antecede.resolvers.neural.inputs.sequence import Array, WordSequence
from antecede.resolvers.neural.model import Model


@dataclass
class Block:
    """A position is relative to the block's first word; an index is into `document.words`."""

    model: Model
    document: Document
    sequence: WordSequence
    vectors: Array  # [words, hidden size]
    sentence_bounds: Array
    quotation_ids: Array
    convention_id: int
    heads: Array = field(init=False)
    """The position of each word's head, set by `decode_dependencies`. A root points to itself."""

    @property
    def prunes_by_tree(self) -> bool:
        """Whether the trees are accurate enough to exclude candidates before they are scored."""
        return "tree" in self.model.config.layers and not self.model.config.other_languages

    def __post_init__(self) -> None:
        self.word_indices: list[int] = self.sequence.indices.tolist()
        """Heads and mentions share these integer objects, which saves memory in a long text."""
        self.words: list[Word] = [self.document.words[index] for index in self.word_indices]
        self.convention_ids = np.full(len(self.words), self.convention_id, np.int64)
