"""Load a network from a run directory or from an exported model."""

import re
from hashlib import sha256
from pathlib import Path

import msgspec
import onnx
import torch
from msgspec.structs import replace
from safetensors import SafetensorError, safe_open
from torch import Tensor

from antecede.errors import AntecedeError
from antecede.formats.atomic import write_bytes
from antecede.resolvers.neural.config import ModelConfig, read_json_config
from antecede.resolvers.neural.hub.adapters import is_compact, read_adapters
from antecede.resolvers.neural.hub.catalogue import get_model
from antecede.training.export.onnx_import import read_exported_weights
from antecede.training.network import Network
from antecede.training.recipe import NetworkConfig, OptimizerConfig
from antecede.training.run_directory import CHECKPOINT_FILE, NETWORK_FILE

OPTIMIZER_PREFIX = "optimiser/"
"""The prefix of the optimizer's tensors in a checkpoint."""
_OPEN_CLASSIFIER_PREFIXES = "outputs.tags.columns.", "outputs.tree.label."


def _is_run(directory: Path) -> bool:
    if (directory / CHECKPOINT_FILE).is_file():
        return True
    if not ModelConfig.read(directory).graphs:
        raise AntecedeError(
            f"this is not an exported model, and has no {CHECKPOINT_FILE}", directory
        )
    return False


def write_network_config(directory: Path, config: NetworkConfig) -> None:
    write_bytes([msgspec.json.encode(config), b"\n"], directory / NETWORK_FILE)


def read_network_config(directory: Path) -> NetworkConfig:
    """Return the `[network]` table that can load the weights in `directory`."""
    is_run = _is_run(directory)
    if not is_run and not (directory / NETWORK_FILE).is_file():
        return _infer_network_config(directory)
    config = read_json_config(directory / NETWORK_FILE, NetworkConfig, "a network configuration")
    return config if is_run or is_compact(directory) else replace(config, adapter_rank=0)


def _infer_network_config(directory: Path) -> NetworkConfig:
    """Derive the architecture of an exported model that has no NETWORK_FILE from its tensors."""
    config = ModelConfig.read(directory)
    shapes: dict[str, list[int]] = {}
    for graph in {"encoder", "mentions"}.intersection(config.graphs):
        model = onnx.load(directory / f"{graph}.onnx", load_external_data=False)
        shapes |= {tensor.name: tensor.dims for tensor in model.graph.initializer}
    layers = {match[1] for name in shapes if (match := re.search(r"\blayers\.(\d+)\.", name))}
    widths = [dims[0] for name, dims in shapes.items() if name.endswith("describe.bias")]
    if not layers or not widths:
        raise AntecedeError(
            f"cannot derive the architecture, and {NETWORK_FILE} is missing", directory
        )
    adapters = read_adapters(directory) if is_compact(directory) else {}
    ups = [adapters[f"layers.{index}.mix"][0] for index in range(len(layers)) if adapters]
    return NetworkConfig(
        encoder=config.encoder,
        adapter_rank=max(map(len, ups), default=0),
        layers=len(layers),
        frozen_layers=next((index for index, up in enumerate(ups) if up.any()), 0),
        width=widths[0],
        window=config.window,
        max_span=config.max_span,
        candidates=config.candidates,
    )


def read_checkpoint(
    directory: Path, optimizer: bool = False
) -> tuple[dict[str, Tensor], dict[str, str]]:
    """Return the network's tensors, or those of the `optimizer`, and the checkpoint's metadata."""
    path = directory / CHECKPOINT_FILE
    try:
        with safe_open(path, "pt") as stored:
            names = [n for n in stored.offset_keys() if n.startswith(OPTIMIZER_PREFIX) == optimizer]
            return {name: stored.get_tensor(name) for name in names}, stored.metadata() or {}
    except SafetensorError as error:
        raise AntecedeError(f"the checkpoint is damaged: {error}", path) from None


def hash_weights(directory: Path) -> str:
    """Return a SHA-256 of the weights in a run directory or an exported model."""
    digest = sha256()
    if _is_run(directory):
        for _, tensor in sorted(read_checkpoint(directory)[0].items()):
            digest.update(tensor.float().numpy().tobytes())
    else:
        for path in sorted(directory.iterdir()):
            if path.suffix in (".onnx", ".data", ".safetensors"):
                digest.update(path.read_bytes())
    return digest.hexdigest()


def load_weights(directory: Path, network: Network, prune: bool = False) -> None:
    """Load the weights in a run directory or an exported model, leaving any others unchanged.

    With `prune`, a tensor that is larger than its parameter is truncated to fit.
    A tag or relation classifier gets a zero row for each label that the run has added.
    """
    has_adapters = any(name.endswith(".up") for name in network.get_trainable_parameters())
    if _is_run(directory):
        weights = read_checkpoint(directory)[0]
        if not has_adapters and any(name.endswith(".up") for name in weights):
            message = "this run has adapters, but adapter_rank is 0; start from its exported model"
            raise AntecedeError(message, directory)
    elif has_adapters:
        weights = _read_adapter_weights(directory, network)
    else:
        weights = read_exported_weights(get_model(directory), network)
    for name, parameter in network.named_parameters():
        if prune and name in weights:
            weights[name] = weights[name][tuple(map(slice, parameter.shape))]
        if name.startswith(_OPEN_CLASSIFIER_PREFIXES) and len(weights.get(name, ())) > 1:
            weights[name] = _append_zero_rows(weights[name], len(parameter))
        if name not in weights or weights[name].shape == parameter.shape:
            continue
        # An empty label set has one row, and distillation heads depend on the teacher.
        if len(weights[name]) != 1 and not name.startswith("outputs.like_"):
            raise AntecedeError(
                f"shape mismatch: {name} is {list(weights[name].shape)} here, "
                f"but {list(parameter.shape)} with the recipe's [network]",
                directory,
            )
        del weights[name]
    network.load_state_dict(weights, strict=False)


def _append_zero_rows(tensor: Tensor, row_count: int) -> Tensor:
    padding = tensor.new_zeros(max(row_count - len(tensor), 0), *tensor.shape[1:])
    return torch.cat([tensor, padding])


def _read_adapter_weights(directory: Path, network: Network) -> dict[str, Tensor]:
    """Omit the frozen weights: those of a merged model already include its adapters."""
    if not is_compact(directory):
        message = "with adapter_rank above 0, start from a run or from its `adapters` directory"
        raise AntecedeError(message, directory)
    weights = read_exported_weights(get_model(directory), network)
    for name, (up, down) in read_adapters(directory).items():
        weights[f"encoder.{name}.up"] = torch.from_numpy(up)
        weights[f"encoder.{name}.down.weight"] = torch.from_numpy(down)
    return {name: weights[name] for name in network.get_trainable_parameters() if name in weights}


def load_network(directory: Path) -> Network:
    """Return the network of a run directory or an exported model, in evaluation mode."""
    network_config = read_network_config(directory)
    network = Network(network_config, OptimizerConfig(), ModelConfig.read(directory))
    load_weights(directory, network)
    return network.eval()
