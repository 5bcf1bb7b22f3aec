"""A pretrained encoder's weights, as both training and merging use them."""

import numpy as np

from antecede.resolvers.neural.inputs.sequence import Array

WEIGHTS_FILE = "model.safetensors"
SUBWORDS = "embeddings.word_embeddings.weight"
POSITIONS = "embeddings.position_embeddings.weight", "embeddings.token_type_embeddings.weight"
ADAPTER_GAIN = 2
MAX_WEIGHT_CODE = 64
"""Seven-bit weights cannot overflow the 16-bit sums of processors without VNNI."""


def normalize_weight_name(key: str) -> str:
    """Return a tensor name that is the same for BERT and RoBERTa checkpoints."""
    key = key.removeprefix("roberta.").removeprefix("bert.")
    return key.replace(".gamma", ".weight").replace(".beta", ".bias")


def quantize_rows(table: Array, max_code: int = 127) -> tuple[Array, Array]:
    """Return int8 codes from -`max_code` to `max_code`, and a column of their scales."""
    scales = np.abs(table).max(1, keepdims=True).clip(min=1e-8) / np.float32(max_code)
    codes = table / scales
    return codes.round(out=codes).astype(np.int8), scales


def build_position_embeddings(positions: Array, token_types: Array, first_position: int) -> Array:
    rows: Array = positions[first_position:] + token_types[0]
    return rows


def add_adapter(weight: Array, up: Array, down: Array) -> Array:
    """Add the adapter `up` [rank, outputs], `down` [rank, inputs] to `weight`."""
    merged: Array = weight + ADAPTER_GAIN * up.T @ down
    return merged
