"""Exported graphs: their accuracy, their independence of the batch, and importing them again."""

import numpy as np
import pytest
import torch
from msgspec.structs import replace
from support import ROOT

from antecede.formats import render
from antecede.resolvers.neural.config import ModelConfig
from antecede.resolvers.neural.inputs.windows import Window
from antecede.resolvers.neural.model import Model
from antecede.resolvers.neural.resolver import NeuralResolver
from antecede.resolvers.options import Options
from antecede.training.export.onnx_export import export_model
from antecede.training.export.onnx_import import read_exported_weights
from antecede.training.export.quantization import ExportLinear
from antecede.training.network import Network
from antecede.training.recipe import NetworkConfig, OptimizerConfig


@pytest.fixture(scope="module")
def exported(tmp_path_factory, write_encoder):
    """A random network, and the directory of its int8 export."""
    directory = tmp_path_factory.mktemp("export")
    write_encoder(directory / "encoder", layers=2)
    config = replace(ModelConfig.read(ROOT / "src/antecede/models/fast"), window=64, graphs=[])
    network_config = NetworkConfig(encoder=str(directory / "encoder"), width=32)
    network = Network(network_config, OptimizerConfig(), config)
    return network, export_model(network, directory / "model")[0]


def make_window(length, seed):
    ids = np.random.default_rng(seed).integers(1000, 30_000, length)
    return Window(ids, ids % 20, np.arange(1, length - 1), np.arange(1, length - 1))


def test_the_int8_encoder_is_close_to_the_network(exported):
    network, directory = exported
    window = make_window(40, seed=0)
    with torch.no_grad():
        expected = network.encode_windows([window]).numpy()
    (actual,) = Model.load(directory).encode_windows([window])
    assert np.linalg.norm(actual - expected) < 0.03 * np.linalg.norm(expected)


def test_a_window_is_encoded_identically_alone_and_in_a_batch(exported):
    model = Model.load(exported[1])
    windows = [make_window(length, seed) for seed, length in enumerate([9, 30, 9, 3, 9, 30])]
    for window, vectors in zip(windows, model.encode_windows(windows), strict=True):
        assert np.array_equal(vectors, model.encode_windows([window])[0])


def test_every_exported_weight_is_imported_by_name(exported):
    network, directory = exported
    weights = read_exported_weights(directory, network)
    untrained = ("outputs.agreement.", "outputs.near_identity.", "outputs.zeros.")
    for name, parameter in network.named_parameters():
        if not name.startswith(untrained):
            assert (weights[name] - parameter).abs().max() <= parameter.abs().max() / 127, name


@pytest.mark.parametrize(("outlier_factor", "expected"), [(1, False), (50, True)])
def test_only_outlier_rows_bring_row_scales(outlier_factor, expected):
    torch.manual_seed(0)
    layer = ExportLinear(torch.randn(8, 64), None, allow_row_scales=True)
    inputs = torch.randn(100, 64)
    inputs[0] *= outlier_factor
    layer(inputs)
    layer.quantize()
    assert layer.has_row_scales is expected


def test_short_texts_are_resolved_identically_alone_and_packed(exported):
    resolver = NeuralResolver(Model.load(exported[1]), Options(lang="en", threads=1))
    texts = [f"{name} sold {count} bikes." for count in range(8) for name in ("She", "The shop")]
    expected = list(render(map(resolver, texts), "json"))
    assert list(render(resolver.pipe(texts), "json")) == expected
