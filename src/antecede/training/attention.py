"""Multi-head self-attention within each window of a packed sequence.

Each implementation maps the concatenated query, key and value projections,
[subwords, 3 * hidden_size], to context vectors, [subwords, hidden_size].
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from antecede.training.tensors import to_tensor

type Attention = Callable[[Tensor, int], Tensor]
"""Takes the projections and the number of attention heads."""

_LENGTH_MULTIPLE = 8  # required of masks by the memory-efficient CUDA kernel


def attend_window(projections: Tensor, head_count: int) -> Tensor:
    """Attend within a single window."""
    hidden_size = projections.shape[1] // 3
    head_size = hidden_size // head_count
    qkv = projections.view(-1, 3, head_count, head_size).permute(1, 2, 0, 3)
    # The fused CPU kernel is faster only for float32 training.
    if not qkv.is_cpu or (qkv.requires_grad and qkv.dtype == torch.float32):
        query, key, value = qkv[:, None].unbind()
        context = nn.functional.scaled_dot_product_attention(query, key, value)
        return context[0].transpose(0, 1).flatten(1)
    query, key, value = qkv.contiguous().unbind()
    scores = (query * head_size**-0.5) @ key.transpose(1, 2)  # [heads, length, length]
    return torch.matmul(scores.softmax(-1), value).transpose(0, 1).flatten(1)


class SequentialAttention:
    """One call per window, with no work on padding: the faster choice on a CPU."""

    def __init__(self, window_lengths: list[int]) -> None:
        self.window_lengths = window_lengths

    def __call__(self, projections: Tensor, head_count: int) -> Tensor:
        """Rows after the last window, which `pad_rows` adds, pass through."""
        padding_length = len(projections) - sum(self.window_lengths)
        *windows, padding = torch.split(projections, [*self.window_lengths, padding_length])
        contexts = [attend_window(window, head_count) for window in windows]
        return torch.cat([*contexts, padding[:, : projections.shape[1] // 3]])


class BatchedAttention:
    """One call for all windows, padded to a common length: the faster choice on a GPU."""

    def __init__(self, window_lengths: list[int], device: torch.device) -> None:
        lengths = np.array(window_lengths)
        columns = np.arange(lengths.max() + -lengths.max() % _LENGTH_MULTIPLE)
        is_subword = columns < lengths[:, None]  # [windows, length]
        packed_indices = (lengths.cumsum() - lengths)[:, None] + columns
        self._pad_index = to_tensor(np.where(is_subword, packed_indices, 0).ravel(), device)
        self._unpad_index = to_tensor(np.flatnonzero(is_subword), device)
        self._mask = torch.where(to_tensor(is_subword, device), 0.0, -torch.inf)[:, None, None]

    def __call__(self, projections: Tensor, head_count: int) -> Tensor:
        padded: Tensor = _PadWindows.apply(projections, self._pad_index, self._unpad_index)
        qkv = padded.view(len(self._mask), self._mask.shape[-1], 3, head_count, -1)
        query, key, value = qkv.permute(2, 0, 3, 1, 4).unbind()
        self._mask = self._mask.to(query.dtype)
        context = nn.functional.scaled_dot_product_attention(query, key, value, self._mask)
        return context.transpose(1, 2).reshape(len(padded), -1).index_select(0, self._unpad_index)


class _PadWindows(torch.autograd.Function):
    """Padding receives no gradient, so the backward pass is a gather instead of a scatter-add."""

    @staticmethod
    def forward(context: Any, packed: Tensor, pad_index: Tensor, unpad_index: Tensor) -> Tensor:
        context.unpad_index = unpad_index
        return packed.index_select(0, pad_index)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return gradient.index_select(0, context.unpad_index), None, None
