import json

import pytest
import torch
from safetensors.torch import save_file
from support import ROOT


def _write_encoder(directory, family="bert", layers=1, dtype=torch.float32):
    directory.mkdir()
    tokenizer = ROOT / "src" / "antecede" / "models" / "fast" / "tokenizer.json"
    (directory / "tokenizer.json").write_bytes(tokenizer.read_bytes())
    config = {"model_type": family, "hidden_size": 32, "num_attention_heads": 2}
    config |= {"num_hidden_layers": layers, "layer_norm_eps": 1e-12}
    (directory / "config.json").write_text(json.dumps(config))
    torch.manual_seed(0)
    sizes = {"word": 30522, "position": 64, "token_type": 1}
    weights = {f"embeddings.{n}_embeddings.weight": torch.randn(s, 32) for n, s in sizes.items()}
    norms = ["embeddings"]
    dense = ["attention.output.dense", "intermediate.dense", "output.dense"]
    for layer in (f"encoder.layer.{index}" for index in range(layers)):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        for name in [*dense, *(f"attention.self.{part}" for part in ("query", "key", "value"))]:
            weights[f"{layer}.{name}.weight"] = torch.randn(32, 32) / 10
            weights[f"{layer}.{name}.bias"] = torch.zeros(32)
    for name in norms:
        weights[f"{name}.LayerNorm.weight"] = torch.ones(32)
        weights[f"{name}.LayerNorm.bias"] = torch.zeros(32)
    prefix = "" if family == "bert" else "roberta."
    stored = {prefix + name: weight.to(dtype) for name, weight in weights.items()}
    save_file(stored, directory / "model.safetensors")


@pytest.fixture(scope="session")
def write_encoder():
    """Writes a tiny random encoder, so that nothing is downloaded."""
    return _write_encoder
