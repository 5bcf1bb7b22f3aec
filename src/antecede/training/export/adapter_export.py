"""Write a compact model: an exported model without the pretrained weights."""

import shutil
from pathlib import Path

import msgspec
import onnx
from safetensors.numpy import save

from antecede.resolvers.neural.config import ModelConfig
from antecede.resolvers.neural.hub import adapters, download, pretrained
from antecede.resolvers.neural.hub.adapters import Manifest, QuantizedMatrix
from antecede.resolvers.neural.inputs.sequence import Array
from antecede.training.encoder import Encoder, LoRALinear
from antecede.training.export.encoder_graph import Adapters

_PAGE_SIZE = 4096


def _list_adapted_layers(encoder: Encoder) -> dict[str, LoRALinear]:
    layers = encoder.named_modules()
    return {name: layer for name, layer in layers if isinstance(layer, LoRALinear) and layer.rank}


def read_network_adapters(encoder: Encoder, quantize: bool) -> tuple[Adapters, dict[str, Array]]:
    """Return the adapters to merge and, with `quantize`, the int8 tensors of the adapters file.

    The adapters to merge are then rounded too, so that the full and the compact model are equal.
    """
    matrices: Adapters = {}
    tensors: dict[str, Array] = {}
    for name, layer in _list_adapted_layers(encoder).items():
        matrices[layer] = [layer.up.data.numpy(), layer.down.weight.data.numpy()]
        for index, key in enumerate([f"{name}.up", f"{name}.down"] if quantize else []):
            codes, scales = pretrained.quantize_rows(matrices[layer][index])
            matrices[layer][index] = codes * scales
            tensors |= {key: codes, f"{key}.scales": scales}
    return matrices, tensors


class _ExternalDataGraph:
    """Replaces initializers by references to consecutive, page-aligned ranges of the data file."""

    def __init__(self, graph: onnx.GraphProto) -> None:
        self._initializers = {tensor.name: tensor for tensor in graph.initializer}
        self.data_size = 0

    def externalize_tensor(self, name: str) -> int:
        """Drop the data of the initializer `name`, and return its offset in the data file."""
        tensor = self._initializers[name]
        offset, length = self.data_size + -self.data_size % _PAGE_SIZE, len(tensor.raw_data)
        self.data_size = offset + length
        tensor.ClearField("raw_data")
        tensor.data_location = onnx.TensorProto.EXTERNAL
        for key, value in ("location", adapters.DATA_FILE), ("offset", offset), ("length", length):
            tensor.external_data.add(key=key, value=str(value))
        return offset

    def externalize_matrix(self, prefix: str, sources: list[str]) -> QuantizedMatrix:
        offsets = (self.externalize_tensor(f"{prefix}.{name}") for name in ("codes", "scales"))
        return QuantizedMatrix(sources, *offsets)


def write_compact_model(
    encoder: Encoder, tensors: dict[str, Array], model_directory: Path, output_directory: Path
) -> None:
    """Write the int8 model in `model_directory` with adapter `tensors` instead of its matrices."""
    for path in adapters.list_graph_files(model_directory):
        if path.stem != "encoder":
            shutil.copyfile(path, output_directory / path.name)
    model = onnx.load(model_directory / "encoder.onnx")
    graph = _ExternalDataGraph(model.graph)
    subwords = graph.externalize_matrix("encoder", [pretrained.SUBWORDS])
    positions_at = graph.externalize_tensor("encoder.positions")
    maps = {
        name: graph.externalize_matrix(f"encoder.{name}", layer.sources)
        for name, layer in _list_adapted_layers(encoder).items()
    }
    encoder_name = ModelConfig.read(model_directory).encoder
    files = {name: download.get_encoder_file(encoder_name, name) for name in adapters.ENCODER_FILES}
    manifest = Manifest(
        format="antecede-adapters/1",
        hashes={name: adapters.compute_sha256(path) for name, path in files.items()},
        revision=download.get_revision(files[pretrained.WEIGHTS_FILE]),
        size=graph.data_size,
        subwords=subwords,
        first_position=encoder.first_position,
        positions_at=positions_at,
        maps=maps,
    )
    (output_directory / "encoder.onnx").write_bytes(model.SerializeToString())
    (output_directory / adapters.ADAPTERS_FILE).write_bytes(save(tensors))
    (output_directory / adapters.MANIFEST_FILE).write_bytes(msgspec.json.encode(manifest) + b"\n")
