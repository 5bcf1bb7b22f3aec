"""Read the weights of an exported model, so that training can continue from it."""

from collections.abc import Iterator
from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor

from antecede.resolvers.neural.config import ModelConfig
from antecede.training.network import Network


def read_exported_weights(directory: Path, network: Network) -> dict[str, Tensor]:
    """Return the dequantized weights by parameter name. Heads without a graph are absent."""
    config = ModelConfig.read(directory)
    shapes = {name: weight.shape for name, weight in network.named_parameters()}
    prefixes = {g: f"outputs.{name}." for name, head in network.heads.items() for g in head.graphs}
    weights: dict[str, Tensor] = {}
    for name in config.graphs:
        graph = onnx.load(directory / f"{name}.onnx").graph
        if config.graph_version == 1:
            weights.update(_match_version_1_weights(graph, shapes, prefixes.get(name, "encoder.")))
        else:
            weights.update(_iter_named_weights(graph))
    return {name: weight for name, weight in weights.items() if name in shapes}


def _read_initializers(graph: onnx.GraphProto) -> dict[str, Tensor]:
    return {tensor.name: torch.tensor(to_array(tensor)) for tensor in graph.initializer}


def _iter_named_weights(graph: onnx.GraphProto) -> Iterator[tuple[str, Tensor]]:
    tensors = _read_initializers(graph)
    for node in graph.node:  # the exporter stores equal tensors once
        if node.op_type == "Identity" and node.input[0] in tensors:
            tensors[node.output[0]] = tensors[node.input[0]]
    for name, tensor in tensors.items():
        module_name, _, attribute = name.rpartition(".")
        if attribute != "codes":
            yield name, tensor
        elif module_name != "encoder":  # the subword embeddings are not trained
            yield f"{module_name}.weight", (tensor * tensors[f"{module_name}.scales"]).T


def _match_version_1_weights(
    graph: onnx.GraphProto, shapes: dict[str, torch.Size], prefix: str
) -> Iterator[tuple[str, Tensor]]:
    """Version 1 graphs have anonymous matrices, which are matched by node scope or shape."""
    candidates = [name for name in shapes if name.startswith(prefix)]
    tensors = _read_initializers(graph)
    for node in graph.node:
        path = node.name.split("/")
        scope = ".".join(path[1:-1][-2:])
        scope = scope if scope.startswith("layers.") else path[-2:][0]
        for name in filter(tensors.__contains__, node.input):
            value = tensors[name]
            if name.endswith("_quantized"):
                name = name.removesuffix("_quantized")
                value = (value.float() - tensors[f"{name}_zero_point"]) * tensors[f"{name}_scale"]
            if name.endswith("_scale") or not value.is_floating_point():
                continue
            name = name.removeprefix("network.").removesuffix("_Transposed")
            value = value.T if node.op_type.startswith("MatMul") else value
            matches = [n for n in candidates if n.endswith(f".{scope}.weight")] or [
                n for n in candidates if shapes[n] == value.shape
            ]
            if name in shapes or len(matches) == 1:
                yield name if name in shapes else matches[0], value
