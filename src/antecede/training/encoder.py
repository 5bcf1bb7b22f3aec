"""A pretrained BERT-family encoder that runs on windows packed into one unpadded sequence.

The attribute names of parameters and submodules are stored in checkpoints and adapter files.
"""

import json

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from antecede.errors import AntecedeError
from antecede.resolvers.neural.hub import download, pretrained
from antecede.resolvers.neural.inputs.windows import SHAPES
from antecede.training.attention import (
    Attention,
    BatchedAttention,
    SequentialAttention,
    attend_window,
)
from antecede.training.layers import Dropout, build_zero_embedding, gather_rows, pad_rows
from antecede.training.recipe import NetworkConfig
from antecede.training.tensors import to_tensor

_FIRST_POSITION = {"bert": 0, "roberta": 2, "xlm-roberta": 2}
type StateDict = dict[str, Tensor]


class LoRALinear(nn.Module):
    """A pretrained linear layer: fully trained if `rank` is 0, else through a low-rank adapter."""

    def __init__(self, weights: StateDict, names: list[str], rank: int) -> None:
        """Concatenate the pretrained layers `names`."""
        super().__init__()
        self.sources = [f"{name}.weight" for name in names]
        self.weight = nn.Parameter(torch.cat([weights[name] for name in self.sources]), not rank)
        self.bias = nn.Parameter(torch.cat([weights[f"{name}.bias"] for name in names]))
        self.rank = rank
        self._bfloat16_weight: Tensor | None = None
        if rank:
            self.down = nn.Linear(self.weight.shape[1], rank, bias=False)
            self.up = nn.Parameter(torch.zeros(rank, self.weight.shape[0]))

    def forward(self, x: Tensor) -> Tensor:
        weight: Tensor = self.weight
        if not weight.requires_grad and torch.is_autocast_enabled(x.device.type):
            if self._bfloat16_weight is None:  # autocast caches only trainable weights
                self._bfloat16_weight = weight.bfloat16()
            weight = self._bfloat16_weight
        y = nn.functional.linear(x, weight, self.bias)
        if not self.rank or not self.up.requires_grad:
            return y
        return y.addmm_(self.down(x), self.up.to(y.dtype), alpha=pretrained.ADAPTER_GAIN)

    def merge_adapter(self) -> None:
        arrays = (p.data.cpu().numpy() for p in (self.weight, self.up, self.down.weight))
        self.weight.data = torch.from_numpy(pretrained.add_adapter(*arrays)).to(self.weight.device)
        self.rank, self._bfloat16_weight = 0, None


def _load_layer_norm(weights: StateDict, name: str, eps: float) -> nn.LayerNorm:
    norm = nn.LayerNorm(len(weights[f"{name}.bias"]), eps)
    norm.load_state_dict({key: weights[f"{name}.{key}"] for key in ("weight", "bias")})
    return norm


class TransformerLayer(nn.Module):
    """`project` and `mix` are the attention projections; `widen` and `narrow` are the MLP."""

    def __init__(
        self,
        weights: StateDict,
        prefix: str,
        head_count: int,
        eps: float,
        rank: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.head_count = head_count
        names = [f"{prefix}.attention.self.{name}" for name in ("query", "key", "value")]
        self.project = LoRALinear(weights, names, rank)
        self.mix = LoRALinear(weights, [f"{prefix}.attention.output.dense"], rank)
        self.mix_norm = _load_layer_norm(weights, f"{prefix}.attention.output.LayerNorm", eps)
        self.widen = LoRALinear(weights, [f"{prefix}.intermediate.dense"], rank)
        self.narrow = LoRALinear(weights, [f"{prefix}.output.dense"], rank)
        self.norm = _load_layer_norm(weights, f"{prefix}.output.LayerNorm", eps)
        self.dropout = Dropout(dropout)

    def truncate_mlp(self, unit_count: int) -> None:
        self.widen.weight = nn.Parameter(self.widen.weight[:unit_count].clone())
        self.widen.bias = nn.Parameter(self.widen.bias[:unit_count].clone())
        self.narrow.weight = nn.Parameter(self.narrow.weight[:, :unit_count].clone())

    def forward(self, x: Tensor, attention: Attention) -> Tensor:
        context = attention(self.project(x), self.head_count)
        x = self.mix_norm(x + self.dropout(self.mix(context)))
        intermediate = nn.functional.gelu(self.widen(x))
        output: Tensor = self.norm(x + self.dropout(self.narrow(intermediate)))
        return output


class Encoder(nn.Module):
    codes: Tensor
    scales: Tensor

    def __init__(self, network_config: NetworkConfig, dropout: float) -> None:
        super().__init__()
        name, self.frozen_layer_count = network_config.encoder, network_config.frozen_layers
        config = json.loads(download.get_encoder_file(name, "config.json").read_bytes())
        if config.get("model_type") not in _FIRST_POSITION:
            raise AntecedeError(
                f"the encoder {name} has model_type {config.get('model_type')!r}; "
                f"expected one of {', '.join(_FIRST_POSITION)}"
            )
        stored = load_file(download.get_encoder_file(name, pretrained.WEIGHTS_FILE))
        weights = {
            pretrained.normalize_weight_name(key): value.float() for key, value in stored.items()
        }
        self.hidden_size: int = config["hidden_size"]
        # Subword embeddings are frozen, so they are held as exported: int8 with a scale per row.
        codes, scales = pretrained.quantize_rows(weights[pretrained.SUBWORDS].numpy())
        self.register_buffer("codes", torch.from_numpy(codes), persistent=False)
        self.register_buffer("scales", torch.from_numpy(scales), persistent=False)
        self.first_position = _FIRST_POSITION[config["model_type"]]
        positions, token_types = (weights[key].numpy() for key in pretrained.POSITIONS)
        summed = pretrained.build_position_embeddings(positions, token_types, self.first_position)
        self.positions = nn.Parameter(torch.from_numpy(summed), requires_grad=False)
        self.shapes = build_zero_embedding(SHAPES, self.hidden_size)
        head_count, eps = config["num_attention_heads"], config["layer_norm_eps"]
        self.norm = _load_layer_norm(weights, "embeddings.LayerNorm", eps)
        self.dropout = Dropout(dropout)
        self.layers = nn.ModuleList()
        for index in range(config["num_hidden_layers"])[: network_config.layers]:
            rank, rate = network_config.adapter_rank, dropout
            if index < self.frozen_layer_count:  # its adapter has the minimum rank and stays zero
                rank, rate = min(rank, 1), 0.0
            layer = TransformerLayer(weights, f"encoder.layer.{index}", head_count, eps, rank, rate)
            if network_config.feed_forward:
                layer.truncate_mlp(network_config.feed_forward)
            self.layers.append(layer)
        if self.frozen_layer_count >= len(self.layers):
            raise AntecedeError(
                f"frozen_layers is {self.frozen_layer_count}, but must be less than the encoder's "
                f"{len(self.layers)} layers"
            )
        if self.frozen_layer_count:
            for module in self.norm, *self.layers[: self.frozen_layer_count]:
                module.requires_grad_(False)

    def forward(
        self,
        ids: Tensor,
        shapes: Tensor,
        first: Tensor,
        last: Tensor,
        window_lengths: list[int] | None = None,
    ) -> Tensor:
        """Return [words, hidden_size]: the mean of each word's `first` and `last` subword.

        The input is one window or, with `window_lengths`, several concatenated windows.
        As in an exported graph, `ids` and `shapes` may also be [windows, length].
        """
        if ids.dim() == 2:
            window_lengths, ids, shapes = [ids.shape[1]] * len(ids), ids.flatten(), shapes.flatten()
        if window_lengths:
            position_ids = np.concatenate([np.arange(length) for length in window_lengths])
            positions = self.positions[to_tensor(position_ids, ids.device)]
        else:
            positions = self.positions[: ids.shape[0]]
        subwords = gather_rows(self.codes, ids).float() * gather_rows(self.scales, ids)
        x, shape_embeddings = subwords + positions, self.shapes(shapes)
        if self.frozen_layer_count:
            x = self.norm(x)
        else:
            x = self.dropout(self.norm(x + shape_embeddings))
        attention: Attention = attend_window
        if window_lengths and x.is_cpu:
            x, shape_embeddings = pad_rows(x), pad_rows(shape_embeddings)
            attention = SequentialAttention(window_lengths)
        elif window_lengths:
            attention = BatchedAttention(window_lengths, x.device)
        for index, layer in enumerate(self.layers):
            # Shape embeddings enter above the frozen layers, which then need no backward pass.
            is_first_trained = 0 < index == self.frozen_layer_count
            x = layer(x + shape_embeddings if is_first_trained else x, attention)
        return (gather_rows(x, first) + gather_rows(x, last)) / 2

    def merge_adapters(self) -> None:
        """Add each adapter to its pretrained weight, which makes inference faster."""
        for layer in self.modules():
            if isinstance(layer, LoRALinear) and layer.rank:
                layer.merge_adapter()
