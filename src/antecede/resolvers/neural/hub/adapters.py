"""A compact model, which omits the pretrained weights, and merging it with its encoder."""

import hashlib
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from antecede.errors import AntecedeError
from antecede.resolvers.neural.config import (
    CARD_FILE,
    CONFIG_FILE,
    TOKENIZER_FILE,
    ModelConfig,
    list_shipped_models,
    read_json_config,
)
from antecede.resolvers.neural.hub import download, pretrained
from antecede.resolvers.neural.inputs.sequence import Array

MANIFEST_FILE = "adapters.json"
ADAPTERS_FILE = "adapters.safetensors"
DATA_FILE = "encoder.data"
"""The external data of the encoder's graph, which merging writes."""
ENCODER_FILES = TOKENIZER_FILE, pretrained.WEIGHTS_FILE
_CHUNK_ROWS = 8192


class QuantizedMatrix(msgspec.Struct):
    """The pretrained tensors to concatenate, and the byte offsets of the result in `DATA_FILE`."""

    sources: list[str]
    codes_at: int
    scales_at: int


class Manifest(msgspec.Struct, kw_only=True):
    format: Literal["antecede-adapters/1"]
    hashes: dict[str, str]
    """The SHA-256 of each file of the encoder that the adapters were trained on."""
    revision: str | None = None
    """The commit of those files on the hub."""
    size: int
    """Bytes in the data file."""
    subwords: QuantizedMatrix
    first_position: int
    positions_at: int
    maps: dict[str, QuantizedMatrix]
    """The linear maps, by the name of their adapter."""

    @classmethod
    def read(cls, directory: Path) -> Manifest:
        return read_json_config(directory / MANIFEST_FILE, cls, "adapters")


def is_compact(directory: Path) -> bool:
    return (directory / MANIFEST_FILE).is_file()


def compute_sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def list_graph_files(directory: Path) -> list[Path]:
    """List the configuration and the graphs, which merging copies unchanged."""
    graphs = ModelConfig.read(directory).graphs
    return [directory / CONFIG_FILE, *(directory / f"{graph}.onnx" for graph in graphs)]


def get_verified_encoder_files(directory: Path, encoder: str) -> dict[str, Path]:
    """Get the files of `encoder`, and check their hashes against the manifest in `directory`."""
    manifest, files = Manifest.read(directory), {}
    expected_encoder = ModelConfig.read(directory).encoder
    for name in ENCODER_FILES:
        try:
            files[name] = download.get_encoder_file(encoder, name, manifest.revision)
        except AntecedeError as error:
            is_shipped = list_shipped_models().get(directory.name) == directory
            model = directory.name if is_shipped else directory
            raise type(error)(
                f"{error}. This model needs its encoder once: put {' and '.join(ENCODER_FILES)} "
                f"of {expected_encoder} in a directory, and run "
                f"`antecede models get {model} --encoder FOLDER`"
            ) from None
        if compute_sha256(files[name]) != manifest.hashes.get(name):
            raise AntecedeError(
                f"this is damaged, or is not the file of {expected_encoder} that the adapters "
                f"were trained on (SHA-256 {manifest.hashes.get(name)}); delete or replace it",
                files[name].resolve(),
            )
    return files


def merge_adapters(directory: Path, encoder: dict[str, Path], output_directory: Path) -> None:
    """Write the merged model to `output_directory`, with one tensor in memory at a time."""
    for path in [*list_graph_files(directory), *directory.glob(CARD_FILE)]:
        shutil.copyfile(path, output_directory / path.name)
    shutil.copyfile(encoder[TOKENIZER_FILE], output_directory / TOKENIZER_FILE)
    with (output_directory / DATA_FILE).open("wb") as stream:
        for offset, array in _iter_data_chunks(
            directory, _SafetensorsReader(encoder[pretrained.WEIGHTS_FILE])
        ):
            stream.seek(offset)
            stream.write(array.tobytes())


def read_adapters(directory: Path) -> dict[str, list[Array]]:
    """Return the dequantized `up` and `down` matrices of each linear layer."""
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    try:
        stored = load_file(directory / ADAPTERS_FILE)
        return {
            name: [stored[f"{name}.{s}"] * stored[f"{name}.{s}.scales"] for s in ("up", "down")]
            for name in Manifest.read(directory).maps
        }
    except (SafetensorError, KeyError) as error:
        raise AntecedeError(f"the model is damaged: {error}", directory / ADAPTERS_FILE) from None


def _iter_data_chunks(directory: Path, weights: _SafetensorsReader) -> Iterator[tuple[int, Array]]:
    manifest, adapters = Manifest.read(directory), read_adapters(directory)
    table = manifest.subwords
    for start in range(0, weights.rows[table.sources[0]], _CHUNK_ROWS):
        codes, scales = pretrained.quantize_rows(weights.read(table.sources[0], start, _CHUNK_ROWS))
        yield table.codes_at + start * codes.shape[1], codes
        yield table.scales_at + start * scales.itemsize, scales
    positions, token_types = map(weights.read, pretrained.POSITIONS)
    rows = pretrained.build_position_embeddings(positions, token_types, manifest.first_position)
    yield manifest.positions_at, rows
    for name, linear in manifest.maps.items():
        weight = np.concatenate([weights.read(source) for source in linear.sources])
        weight = pretrained.add_adapter(weight, *adapters[name])
        codes, scales = pretrained.quantize_rows(weight, pretrained.MAX_WEIGHT_CODE)
        yield linear.codes_at, codes.T
        yield linear.scales_at, scales


class _SafetensorsReader:
    """Reads float matrices of any precision without mmap, whose pages would stay resident."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as stream:
            header = msgspec.json.decode(stream.read(int.from_bytes(stream.read(8), "little")))
            self._start = stream.tell()
        header.pop("__metadata__", None)
        self._entries = {
            pretrained.normalize_weight_name(key): entry for key, entry in header.items()
        }
        self.rows = {name: e["shape"][0] for name, e in self._entries.items() if e["shape"]}

    def read(self, name: str, start: int = 0, max_rows: int | None = None) -> Array:
        entry = self._entries[name]
        rows, width = entry["shape"]
        dtype = np.dtype({"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}[entry["dtype"]])
        offset = self._start + entry["data_offsets"][0] + start * width * dtype.itemsize
        values = np.fromfile(
            self._path, dtype, min(max_rows or rows, rows - start) * width, "", offset
        )
        if entry["dtype"] == "BF16":  # the upper half of a float32
            values = (values.astype(np.uint32) << 16).view(np.float32)
        return values.astype(np.float32, copy=False).reshape(-1, width)
