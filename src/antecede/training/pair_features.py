"""Compute the resolver's mention pair features on the training device."""

from functools import cache
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from antecede.resolvers.neural.inputs.features import MENTION_DTYPE, FeatureOps
from antecede.resolvers.neural.inputs.sequence import Array
from antecede.training.tensors import to_tensor

_COLUMNS = {name: index for index, name in enumerate(MENTION_DTYPE.names or ())}


class MentionTensor:
    """A mention table as one integer tensor, indexed like the NumPy structured array."""

    def __init__(self, data: Tensor) -> None:
        self._data = data  # [..., columns]; the last field, "bag", takes several columns

    @classmethod
    def from_table(cls, table: Array, device: torch.device) -> Self:
        columns = np.ascontiguousarray(table).view(np.int32).reshape(*table.shape, -1)
        return cls(to_tensor(columns, device))

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return MentionTensor(self._data[key])
        column = _COLUMNS[key]
        return self._data[..., column:] if key == "bag" else self._data[..., column]


@cache
def _get_constant(values: tuple[int, ...], device: torch.device) -> Tensor:
    return torch.tensor(values, device=device)


def _bucketize(buckets: Array, values: Tensor) -> Tensor:
    return _get_constant(tuple(buckets.tolist()), values.device)[values.clamp(0, len(buckets) - 1)]


def _encode_first_match(*conditions: Tensor) -> Tensor:
    result = torch.zeros((), dtype=torch.int8, device=conditions[0].device)
    for index, condition in reversed(list(enumerate(conditions, 1))):
        result = torch.where(condition, index, result)
    return result


def _stack_features(features: list[Tensor], sizes: tuple[int, ...]) -> Tensor:
    offsets = _get_constant(tuple(np.cumsum([0, *sizes[:-1]]).tolist()), features[0].device)
    return torch.stack([feature.long() for feature in features]) + offsets[:, None, None]


TORCH_OPS = FeatureOps(_bucketize, _encode_first_match, _stack_features)
