"""Layers that the encoder and the task heads share."""

from functools import cache

import torch
from torch import Tensor, nn

_MASK_POOL_SIZE = 1 << 23


@cache
def _get_mask_pool(rate: float, dtype: torch.dtype) -> Tensor:
    keep = torch.rand(_MASK_POOL_SIZE, generator=torch.Generator().manual_seed(0)) >= rate
    return (keep / (1 - rate)).to(dtype)


class Dropout(nn.Dropout):
    """Slices CPU masks from a fixed random pool: sampling them takes 20% of a training step."""

    def forward(self, input: Tensor) -> Tensor:
        size = input.numel()
        if not self.training or not self.p:
            return input
        if not input.is_cpu or size > _MASK_POOL_SIZE // 2:
            return super().forward(input)
        start = int(torch.randint(_MASK_POOL_SIZE - size, ()))
        return input * _get_mask_pool(self.p, input.dtype)[start : start + size].view(input.shape)


def pad_rows(x: Tensor) -> Tensor:
    """Round the row count up to a bucket size: oneDNN compiles a kernel for each matmul shape."""
    return nn.functional.pad(x, (0, 0, 0, -len(x) % max(32, 1 << len(x).bit_length() >> 5)))


class Linear(nn.Linear):
    """Applies `pad_rows` to its input when training on a CPU."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training or not input.is_cpu:
            return super().forward(input)
        flat = input.flatten(0, -2)
        return (
            super().forward(pad_rows(flat))[: len(flat)].view(*input.shape[:-1], self.out_features)
        )


def build_hidden_layer(input_size: int, output_size: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(Linear(input_size, output_size), nn.SiLU(), Dropout(dropout))


def build_zero_embedding(row_count: int, dimension: int) -> nn.Embedding:
    return nn.Embedding(row_count, dimension, _weight=torch.zeros(row_count, dimension))


def gather_rows(table: Tensor, index: Tensor) -> Tensor:
    """Return `table[index]`, with a faster backward pass."""
    return nn.functional.embedding(index, table)
