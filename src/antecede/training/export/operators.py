"""Emit ONNX operators that PyTorch has no equivalent of, such as ONNX Runtime's fused ones."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor


@dataclass
class _OperatorSpec:
    name: str
    shape: list[int]
    dtype: torch.dtype
    attributes: dict[str, int]


class _Operator(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, spec: _OperatorSpec, *inputs: Tensor) -> Tensor:
        return torch.zeros(spec.shape, dtype=spec.dtype)

    @staticmethod
    def symbolic(graph: Any, spec: _OperatorSpec, *inputs: Any) -> Any:
        attributes = {f"{key}_i": value for key, value in spec.attributes.items()}
        sizes = [*[None] * (len(spec.shape) - 1), spec.shape[-1]]
        output_type = torch.TensorType.get().with_dtype(spec.dtype).with_sizes(sizes)
        return graph.op(spec.name, *inputs, **attributes).setType(output_type)


def emit_operator(
    name: str, inputs: list[Tensor], shape: tuple[int, ...], dtype: torch.dtype, **attributes: int
) -> Tensor:
    """Trace as the operator `name`, whose output has `shape` and `dtype`, and return zeros.

    Only the last axis of `shape` is static in the graph.
    """
    spec = _OperatorSpec(name, [int(size) for size in shape], dtype, attributes)
    output: Tensor = _Operator.apply(spec, *inputs)
    return output
