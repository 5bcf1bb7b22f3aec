"""A small feed-forward scorer over named features, stored as JSON."""

from collections.abc import Sequence
from functools import cache
from itertools import batched
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from antecede.errors import AntecedeError

_BATCH_SIZE = 256
Features = dict[str, float]
Vector = NDArray[np.floating]


class Scorer(msgspec.Struct, dict=True):
    """One hidden ReLU layer. A feature without weights is ignored."""

    input_weights: dict[str, list[float]]
    hidden_bias: list[float]
    output_weights: list[float]

    def __post_init__(self) -> None:
        self.__dict__["columns"] = {name: i for i, name in enumerate(self.input_weights)}
        self.__dict__["matrix"] = np.array(list(self.input_weights.values()), np.float32)

    def compute_logits(self, rows: Sequence[Features]) -> Vector:
        inputs = vectorize_features(rows, self.__dict__["columns"])
        hidden = np.maximum(inputs @ self.__dict__["matrix"] + self.hidden_bias, 0)
        return np.asarray(hidden @ self.output_weights, np.float32)

    def compute_group_logits(self, groups: Sequence[Sequence[Features]]) -> list[Vector]:
        """Return the logits of the rows of each group."""
        parts = []
        for batch in batched(groups, _BATCH_SIZE, strict=False):
            logits = self.compute_logits([row for group in batch for row in group])
            parts += np.split(logits, np.cumsum([len(group) for group in batch[:-1]], dtype=int))
        return parts

    def compute_probabilities(self, groups: Sequence[Sequence[Features]]) -> list[list[float]]:
        """Return a softmax over the rows of each group."""
        weights = (np.exp(logits - logits.max()) for logits in self.compute_group_logits(groups))
        return [(row / row.sum()).tolist() for row in weights]


def vectorize_features(rows: Sequence[Features], columns: dict[str, int]) -> Vector:
    """Return a matrix of shape [rows, columns]."""
    unknown = len(columns)
    matrix = np.zeros((len(rows), unknown + 1), np.float32)
    row_indices = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    column_indices = [columns.get(name, unknown) for row in rows for name in row]
    matrix[row_indices, column_indices] = [value for row in rows for value in row.values()]
    return matrix[:, :unknown]


class ScorerFile(msgspec.Struct):
    licence: str
    data: str
    """What the scorers were trained on."""
    scorers: dict[str, Scorer]
    calibration: dict[str, float] = {}
    """The weights of a logistic regression that gives the reported confidence."""


@cache
def load_scorer_file(path: Path) -> ScorerFile:
    try:
        return msgspec.json.decode(path.read_bytes(), type=ScorerFile)
    except (OSError, msgspec.DecodeError) as error:
        raise AntecedeError(f"cannot load the scorer weights: {error}", path) from None
