"""Decode dropped subjects, objects and possessors.

A zero is represented by its governor until the document is built, when it gets an empty node.
"""

import numpy as np

from antecede.document import Document, Mention
from antecede.resolvers.empty_nodes import zero_role
from antecede.resolvers.neural.decoding.block import Block
from antecede.resolvers.neural.decoding.probabilities import sigmoid

_THRESHOLD = 0.5


def get_mention_row(mention: Mention) -> tuple[int, int, int, int]:
    """Return the indices of the first, last and head word, and the zero role (0 if overt)."""
    word = mention.document.words[mention.head]
    if word.head is not None and (role := zero_role(word)):
        return word.head, word.head, word.head, role
    return mention.words[0], mention.words[-1], mention.head, 0


class ZeroDecoder:
    def __init__(self, document: Document, predict_zeros: bool, keep_zeros: bool) -> None:
        """With `keep_zeros`, the input's empty nodes are the zeros, and none is predicted."""
        self._document, self._predict_zeros = document, predict_zeros and not keep_zeros
        self.roles: dict[Mention, int] = {}
        self._input_roles: dict[int, set[int]] = {}  # by the index of the governor
        for word in document.words if keep_zeros else ():
            if word.head is not None and (role := zero_role(word)):
                self._input_roles.setdefault(word.head, set()).add(role)

    def decode_block(self, block: Block) -> dict[tuple[int, int], float]:
        """Return the probability of each zero, by its governor's position and its role."""
        if not self._predict_zeros:
            indices = block.sequence.indices.tolist() if self._input_roles else ()
            return {
                (position, role): 1.0
                for position, index in enumerate(indices)
                for role in self._input_roles.get(index, ())
            }
        probabilities = sigmoid(block.model.run("zeros", block.vectors)[0])
        return {
            (position, column + 1): float(probabilities[position, column])
            for position, column in np.argwhere(probabilities > _THRESHOLD).tolist()
        }

    def create_mention(self, governor: int, role: int) -> Mention:
        mention = Mention(self._document, (governor,), governor, "zero")
        self.roles[mention] = role
        return mention
