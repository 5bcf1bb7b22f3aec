"""Static word vectors from the subword embeddings of a neural model."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from tokenizers import Tokenizer

from antecede.resolvers.neural.config import TOKENIZER_FILE
from antecede.resolvers.neural.hub.catalogue import get_model


def _read_embedding_table(directory: Path) -> NDArray[np.float32]:
    """Return the matrix with the most rows, normalised to remove their quantisation scales."""
    graph = onnx.load(directory / "encoder.onnx").graph
    constants = (node.attribute[0].t for node in graph.node if node.op_type == "Constant")
    matrices = (tensor for tensor in (*graph.initializer, *constants) if len(tensor.dims) == 2)
    tensor = max(matrices, key=lambda tensor: tuple(tensor.dims))
    table = onnx.numpy_helper.to_array(tensor).astype(np.float32)
    normalized: NDArray[np.float32] = table / (np.linalg.norm(table, axis=1, keepdims=True) + 1e-9)
    return normalized


def compute_word_vectors(
    model: str | Path, forms: Iterable[str], size: int
) -> dict[str, NDArray[np.float32]]:
    """Return vectors of unit variance for `forms`, and then for the tokenizer's whole words.

    A word's vector is the sum of its subwords' embeddings, reduced to `size` by PCA. If the model
    has fewer dimensions, the rest are zero.
    """
    directory = get_model(model)
    tokenizer = Tokenizer.from_file(str(directory / TOKENIZER_FILE))
    table = _read_embedding_table(directory)
    subwords = (tokenizer.decode([index]).strip().lower() for index in range(len(table)))
    words = list(dict.fromkeys([*forms, *filter(str.isalpha, subwords)]))
    encodings = (tokenizer.encode(f" {word}", add_special_tokens=False) for word in words)
    vectors = np.array([table[encoding.ids].sum(0) for encoding in encodings])
    vectors -= vectors.mean(0)
    components = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :size]
    vectors = np.pad(vectors @ components, [(0, 0), (0, size - components.shape[1])])
    vectors *= np.sqrt(size) / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    return dict(zip(words, vectors, strict=True))
