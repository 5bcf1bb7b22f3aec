"""Save and restore training state, so that a resumed run equals an uninterrupted one."""

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import torch
from safetensors.torch import save_file

from antecede.errors import AntecedeError
from antecede.formats.atomic import replacing
from antecede.training.network import Network
from antecede.training.run_directory import CHECKPOINT_FILE
from antecede.training.weights import OPTIMIZER_PREFIX, load_weights, read_checkpoint


class Fingerprint(NamedTuple):
    """Hashes of all that determines the weights. Paths and credits are not among it."""

    settings: str
    content: str
    """Of the examples, and of the weights of `start_from` and `teacher`."""


class Statistics(msgspec.Struct):
    word_counts: list[int]
    """The words trained on, for each corpus."""
    step_count: int = 0
    failed_step_count: int = 0
    seconds: float = 0.0


def save_checkpoint(
    directory: Path,
    network: Network,
    optimizer: torch.optim.Optimizer,
    fingerprint: Fingerprint,
    step: int,
    statistics: Statistics,
) -> None:
    tensors = {name: weight.data for name, weight in network.get_trainable_parameters().items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{OPTIMIZER_PREFIX}{index}/{name}": value for name, value in state.items()}
    metadata = {
        "step": str(step),
        "fingerprint": fingerprint.settings,
        "content": fingerprint.content,
        "statistics": msgspec.json.encode(statistics).decode(),
    }
    with replacing(directory / CHECKPOINT_FILE) as temporary_path:
        save_file(tensors, temporary_path, metadata)


def restore_checkpoint(
    directory: Path, network: Network, optimizer: torch.optim.Optimizer, fingerprint: Fingerprint
) -> tuple[int, Statistics | None]:
    """Restore the run in `directory`, if any, and return its next step and its statistics.

    A checkpoint of antecede 0.2 has neither statistics nor a content hash.
    """
    if not (directory / CHECKPOINT_FILE).exists():
        return 0, None
    tensors, metadata = read_checkpoint(directory, optimizer=True)
    if (metadata.get("fingerprint"), metadata.get("content", fingerprint.content)) != fingerprint:
        raise AntecedeError(
            "it holds a run with another recipe or other data, or from other initial weights "
            "or another teacher; delete it, or name a new directory with -o",
            directory,
        )
    states: dict[int, dict[str, Any]] = defaultdict(dict)
    for key, tensor in tensors.items():
        _, index, name = key.split("/")
        states[int(index)][name] = tensor
    load_weights(directory, network)
    optimizer.load_state_dict(optimizer.state_dict() | {"state": states})
    encoded = metadata.get("statistics")
    return int(metadata["step"]), msgspec.json.decode(encoded, type=Statistics) if encoded else None
