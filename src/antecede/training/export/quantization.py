"""Int8 linear layers whose output for a row does not depend on the other rows of the input.

Weights have one scale per output channel. Activations have either a static scale, calibrated on
sample text, or a scale per row, computed at run time. Neither depends on the rest of the batch.
"""

import numpy as np
import torch
from torch import Tensor, nn

from antecede.resolvers.neural.hub import pretrained
from antecede.training.export.operators import emit_operator

_RANGE_MARGIN = 1.15  # the factor by which a static range exceeds the calibration data's
_CENTERING_GAIN = 1.5  # the reduction of the range from which centering is worth an operator
# The reduction of the typical step from which row scales are worth their extra operators. These
# are a larger share of the work in a narrow layer.
_ROW_SCALE_GAIN, _NARROW_ROW_SCALE_GAIN = 2.0, 3.0
_MAX_NARROW_SIZE = 384
_GELU_ZERO_POINT = 37  # GELU's minimum, -0.17, is then representable if the maximum is 1 or more
_MIN_SCALE = 1e-6


class ExportLinear(nn.Module):
    """Computes in float and records its input ranges until `quantize` is called."""

    center: Tensor | None
    center_bias: Tensor
    codes: Tensor
    scales: Tensor
    input_scale: Tensor
    zero_point: Tensor

    def __init__(
        self,
        weight: Tensor,
        bias: Tensor | None,
        allow_row_scales: bool = False,
        follows_gelu: bool = False,
    ) -> None:
        """`allow_row_scales` requires two-dimensional inputs."""
        super().__init__()
        self.out_features, self.in_features = weight.shape
        self.weight = nn.Parameter(weight.detach(), requires_grad=False)
        self.bias = None if bias is None else nn.Parameter(bias.detach(), requires_grad=False)
        self.is_quantized = self.has_row_scales = False
        self._allow_row_scales, self._follows_gelu = allow_row_scales, follows_gelu
        self._median: Tensor | None = None
        self._row_ranges: list[Tensor] = []  # each [raw or centered, minimum or maximum, rows]

    def forward(self, x: Tensor, apply_gelu: bool = False) -> Tensor:
        if not self.is_quantized:
            if not torch.onnx.is_in_onnx_export():
                self._record_ranges(x.flatten(0, -2))
            y = nn.functional.linear(x, self.weight, self.bias)
            return nn.functional.gelu(y) if apply_gelu else y
        bias: Tensor | None = self.bias
        if self.center is not None:
            x, bias = x - self.center, self.center_bias if bias is None else bias + self.center_bias
        if self.has_row_scales:
            y = self._multiply_with_row_scales(x)
        else:
            inputs = [x, self.input_scale, self.zero_point]
            codes = emit_operator("QuantizeLinear", inputs, x.shape, torch.uint8)
            y = self._multiply(codes, self.input_scale, None if apply_gelu else bias)
            bias = bias if apply_gelu else None
        if apply_gelu:
            inputs = [y] if bias is None else [y, bias]
            return emit_operator("com.microsoft::FastGelu", inputs, y.shape, y.dtype)
        return y if bias is None else y + bias

    def _multiply(self, codes: Tensor, scale: Tensor, bias: Tensor | None) -> Tensor:
        inputs = [codes, self.codes, scale, self.scales, self.zero_point]
        if bias is not None:
            inputs += [torch.tensor(0, dtype=torch.int8), bias]
        shape = *codes.shape[:-1], self.out_features
        return emit_operator("com.microsoft::MatMulIntegerToFloat", inputs, shape, torch.float32)

    def _multiply_with_row_scales(self, x: Tensor) -> Tensor:
        """`input_scale` is the step for a row whose maximum magnitude is 1."""
        if self._follows_gelu:
            peaks = x.amax(1).clamp(min=1.0)
        else:
            peaks = x.abs().amax(1).clamp(min=_MIN_SCALE)
        inputs = [x, peaks * self.input_scale, self.zero_point.expand(peaks.shape)]
        codes = emit_operator("QuantizeLinear", inputs, x.shape, torch.uint8, axis=0)
        return self._multiply(codes, self.input_scale, None) * peaks[:, None]

    def _record_ranges(self, rows: Tensor) -> None:
        if self._median is None:
            self._median = rows.median(0).values
        variants = rows, rows - self._median
        self._row_ranges.append(torch.stack([torch.stack(x.aminmax(dim=1)) for x in variants]))

    def quantize(self) -> None:
        """Choose the activation scales from the recorded inputs, and replace `weight` by int8."""
        if self._median is None:  # no exported graph uses this layer
            return
        raw, centered = torch.cat(self._row_ranges, 2)
        raw_width, centered_width = ((x[1] - x[0]).median() for x in (raw, centered))
        is_centered = not self._follows_gelu and raw_width > _CENTERING_GAIN * centered_width > 0
        self.register_buffer("center", self._median if is_centered else None)
        if is_centered:
            self.register_buffer("center_bias", self.weight @ self._median)
        scale, zero_point = self._choose_scale(*(centered if is_centered else raw))
        self.register_buffer("input_scale", torch.tensor(scale))
        self.register_buffer("zero_point", torch.tensor(zero_point, dtype=torch.uint8))
        codes, scales = pretrained.quantize_rows(self.weight.numpy(), pretrained.MAX_WEIGHT_CODE)
        self.register_buffer("codes", torch.from_numpy(np.ascontiguousarray(codes.T)))
        self.register_buffer("scales", torch.from_numpy(scales[:, 0]))
        del self.weight
        self.is_quantized = True

    def _choose_scale(self, minima: Tensor, maxima: Tensor) -> tuple[float, int]:
        """Set `has_row_scales`, and return the scale and the zero point."""
        low = _RANGE_MARGIN * min(float(minima.min()), 0.0)
        high = _RANGE_MARGIN * max(float(maxima.max()), 0.0)
        static_scale = max((high - low) / 255, _MIN_SCALE)
        zero_point = _GELU_ZERO_POINT if self._follows_gelu else 128
        unit_scale = 1 / (255 - zero_point)
        row_scale = unit_scale * float(torch.maximum(maxima, -minima).median())
        gain = _NARROW_ROW_SCALE_GAIN if self.in_features <= _MAX_NARROW_SIZE else _ROW_SCALE_GAIN
        self.has_row_scales = self._allow_row_scales and static_scale > gain * row_scale
        if self.has_row_scales:
            return unit_scale, zero_point
        return static_scale, round(-low / static_scale)
