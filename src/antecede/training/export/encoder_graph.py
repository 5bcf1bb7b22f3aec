"""The encoder as it is exported: with merged adapters, fused operators and batched windows.

Parameters have the names that they have in `Encoder`, so that they can be imported by name.
"""

from collections.abc import Iterable
from typing import cast

import torch
from torch import Tensor, nn

from antecede.resolvers.neural.hub import pretrained
from antecede.resolvers.neural.inputs.sequence import Array
from antecede.training.attention import attend_window
from antecede.training.encoder import Encoder, LoRALinear, TransformerLayer
from antecede.training.export.operators import emit_operator
from antecede.training.export.quantization import ExportLinear
from antecede.training.layers import gather_rows

type Adapters = dict[LoRALinear, list[Array]]
"""The `up` and `down` matrices to merge into each layer that has an adapter."""


def _merge_adapter(
    linear: LoRALinear, adapters: Adapters, follows_gelu: bool = False
) -> ExportLinear:
    weight = linear.weight.data
    if linear in adapters:
        weight = torch.from_numpy(pretrained.add_adapter(weight.numpy(), *adapters[linear]))
    return ExportLinear(weight, linear.bias, allow_row_scales=True, follows_gelu=follows_gelu)


class _LayerGraph(nn.Module):
    def __init__(self, layer: TransformerLayer, adapters: Adapters) -> None:
        super().__init__()
        self.head_count, self.mix_norm, self.norm = layer.head_count, layer.mix_norm, layer.norm
        self.project = _merge_adapter(layer.project, adapters)
        self.mix = _merge_adapter(layer.mix, adapters)
        self.widen = _merge_adapter(layer.widen, adapters)
        self.narrow = _merge_adapter(layer.narrow, adapters, follows_gelu=True)

    def forward(self, x: Tensor, window_length: int) -> Tensor:
        # `x` stays two-dimensional, since ONNX Runtime would fuse a three-dimensional residual
        # connection into SkipLayerNormalization, which is four times slower than its parts.
        x = self.mix_norm(x + self.mix(self._attend(self.project(x), window_length)))
        output: Tensor = self.norm(x + self.narrow(self.widen(x, apply_gelu=True)))
        return output

    def _attend(self, projections: Tensor, window_length: int) -> Tensor:
        hidden_size = self.mix.in_features
        windows = projections.reshape(-1, window_length, 3 * hidden_size)
        if not torch.onnx.is_in_onnx_export():
            return torch.cat([attend_window(window, self.head_count) for window in windows])
        inputs = list(torch.split(windows, [hidden_size] * 3, 2))
        name = "com.microsoft::MultiHeadAttention"
        context = emit_operator(
            name, inputs, inputs[0].shape, torch.float32, num_heads=self.head_count
        )
        return context.reshape(-1, hidden_size)


class EncoderGraph(nn.Module):
    codes: Tensor
    scales: Tensor

    def __init__(self, encoder: Encoder, adapters: Adapters) -> None:
        super().__init__()
        self.register_buffer("codes", encoder.codes)
        self.register_buffer("scales", encoder.scales)
        self.positions, self.shapes, self.norm = encoder.positions, encoder.shapes, encoder.norm
        layers = cast(Iterable[TransformerLayer], encoder.layers)
        self.layers = nn.ModuleList(_LayerGraph(layer, adapters) for layer in layers)
        self._hidden_size, self._frozen_layer_count = (
            encoder.hidden_size,
            encoder.frozen_layer_count,
        )

    def forward(self, ids: Tensor, shapes: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """Return [words, hidden_size] for windows of equal length, which need no attention mask.

        `ids` and `shapes` are [windows, length]; `first` and `last` index the flattened subwords.
        """
        window_length = ids.shape[1]
        subwords = gather_rows(self.codes, ids).float() * gather_rows(self.scales, ids)
        x = (subwords + self.positions[:window_length]).reshape(-1, self._hidden_size)
        shape_embeddings = self.shapes(shapes.reshape(-1))
        x = self.norm(x if self._frozen_layer_count else x + shape_embeddings)
        for index, layer in enumerate(self.layers):
            is_first_trained = 0 < index == self._frozen_layer_count
            x = layer(x + shape_embeddings if is_first_trained else x, window_length)
        return (gather_rows(x, first) + gather_rows(x, last)) / 2
