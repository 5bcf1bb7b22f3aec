"""Write a trained network as a model directory of ONNX graphs."""

import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
import torch
from msgspec.structs import replace
from torch import Tensor, nn

from antecede.resolvers.neural.config import TOKENIZER_FILE
from antecede.resolvers.neural.inputs.sequence import Array
from antecede.resolvers.neural.model import Model
from antecede.resolvers.neural.resolver import NeuralResolver
from antecede.resolvers.options import Options
from antecede.training.export.adapter_export import read_network_adapters, write_compact_model
from antecede.training.export.encoder_graph import Adapters, EncoderGraph
from antecede.training.export.quantization import ExportLinear
from antecede.training.network import Network

_SAMPLE_FILE = Path(__file__).with_name("sample.txt")
_SHORT_SAMPLES = "Ana: Omar bought a bike, and he likes it.\nOmar: I do. The saddle is new.", "OK"
_FORCED_GATE_LOGIT = 9


class _ExportNetwork(nn.Module):
    """A copy of a network for export, with the same parameter names."""

    def __init__(self, network: Network, adapters: Adapters) -> None:
        super().__init__()
        self.encoder = EncoderGraph(network.encoder, adapters)
        self.outputs = nn.ModuleDict(deepcopy(network.heads))
        for parent in list(self.outputs.modules()):
            for name, child in parent.named_children():
                if isinstance(child, nn.Linear) and child.out_features > 1:
                    setattr(parent, name, ExportLinear(child.weight, child.bias))
        self.functions: dict[str, Any] = {"encoder": self.encoder}
        for name, head in network.heads.items():
            self.functions |= {graph: getattr(self.outputs[name], graph) for graph in head.graphs}
        self.graph_name = "encoder"
        """The graph that `forward` computes."""
        self.eval()

    def forward(self, *inputs: Tensor) -> Any:
        return self.functions[self.graph_name](*inputs)


def export_model(network: Network, directory: Path, quantize: bool = True) -> list[Path]:
    """Replace `directory` with the exported model, and return the directories written.

    A quantized model with adapters is also written in compact form, to the sibling `adapters`.
    """
    network.cpu().eval()
    adapters, adapter_tensors = read_network_adapters(network.encoder, quantize)
    module = _ExportNetwork(network, adapters)
    sample_inputs = _run_samples(network, module)
    if quantize:
        for layer in module.modules():
            if isinstance(layer, ExportLinear):
                layer.quantize()
    with _replace_directory(directory) as temporary_directory:
        for module.graph_name, inputs in sample_inputs.items():
            _write_graph(module, inputs, temporary_directory / f"{module.graph_name}.onnx")
        shutil.copyfile(network.tokenizer_file, temporary_directory / TOKENIZER_FILE)
        config = replace(network.config, graphs=list(sample_inputs), graph_version=2)
        config.write(temporary_directory)
    if not adapter_tensors:
        return [directory]
    compact_directory = directory.with_name("adapters")
    with _replace_directory(compact_directory) as temporary_directory:
        write_compact_model(network.encoder, adapter_tensors, directory, temporary_directory)
    return [directory, compact_directory]


@contextmanager
def _replace_directory(directory: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=directory.parent, prefix=".export-") as parent:
        temporary_directory = Path(parent) / "model"
        temporary_directory.mkdir()
        yield temporary_directory
        if directory.exists():
            directory.rename(Path(parent) / "old")
        shutil.move(temporary_directory, directory)


def _run_samples(network: Network, module: _ExportNetwork) -> dict[str, tuple[Array, ...]]:
    """Resolve the sample texts, which calibrates `module`, and return inputs for each graph."""
    sample_inputs: dict[str, tuple[Array, ...]] = {}
    gates: set[str] = set()

    @torch.no_grad()
    def run_graph(graph: str, *inputs: Array) -> list[Array]:
        sample_inputs.setdefault(graph, inputs)
        outputs = module.functions[graph](*map(torch.as_tensor, inputs))
        arrays = [x.numpy() for x in (outputs if isinstance(outputs, tuple) else [outputs])]
        return [np.abs(x) + _FORCED_GATE_LOGIT for x in arrays] if graph in gates else arrays

    config = replace(network.config, graph_version=2)
    model = Model(config, network.windower, run_graph)
    texts = _SAMPLE_FILE.read_text("utf-8"), *_SHORT_SAMPLES
    list(NeuralResolver(model, Options(lang=config.language, threads=1)).pipe(texts))
    # Forcing the gates reaches the graphs that the samples happen not to need.
    gates.update(graph for head in network.heads.values() for graph in head.gates)
    for language in config.languages:  # only some languages have zeros
        NeuralResolver(model, Options(lang=language, threads=1))(_SHORT_SAMPLES[0])
    return sample_inputs


def _write_graph(module: nn.Module, inputs: tuple[Array, ...], path: Path) -> None:
    names = [f"input{index}" for index in range(len(inputs))]
    # Only the last axis of a float input, the hidden size, is static.
    axes = {
        name: {axis: f"{name}_{axis}" for axis in range(1 if x.dtype.kind == "f" else x.ndim)}
        for name, x in zip(names, inputs, strict=True)
    }
    # The TorchScript exporter takes 3 s for a whole model, and the `torch.export` one 70 s.
    # Without constant folding, every initializer keeps the name of its parameter.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module,
            tuple(map(torch.as_tensor, inputs)),
            path,
            input_names=names,
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
            do_constant_folding=False,
        )
