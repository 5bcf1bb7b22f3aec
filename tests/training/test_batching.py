"""The batched code paths give the results of the reference implementations."""

import numpy as np
import pytest
import torch
import transformers

from antecede.resolvers.neural.inputs import features
from antecede.training.attention import BatchedAttention, SequentialAttention
from antecede.training.encoder import Encoder
from antecede.training.pair_features import TORCH_OPS, MentionTensor
from antecede.training.recipe import NetworkConfig

CPU = torch.device("cpu")


@pytest.mark.parametrize("family", ["Bert", "Roberta"])
def test_encoder_matches_transformers(tmp_path, family):
    torch.manual_seed(0)
    config = getattr(transformers, f"{family}Config")(
        vocab_size=50, hidden_size=32, num_hidden_layers=2, num_attention_heads=4,
        intermediate_size=48, max_position_embeddings=40,
    )  # fmt: skip
    reference = getattr(transformers, f"{family}Model")(config).eval().requires_grad_(False)
    for parameter in reference.parameters():  # biases and norms are initialized to constants
        parameter.add_(torch.randn_like(parameter) / 5)
    reference.save_pretrained(tmp_path)
    encoder = Encoder(NetworkConfig(encoder=str(tmp_path)), dropout=0.1).eval()
    embeddings = reference.get_input_embeddings().weight
    assert torch.allclose(encoder.codes * encoder.scales, embeddings, atol=0.005)
    embeddings.copy_(encoder.codes * encoder.scales)

    lengths = [7, 30, 3]
    ids = torch.randint(2, 50, (sum(lengths),))
    expected = torch.cat([reference(x[None]).last_hidden_state[0] for x in ids.split(lengths)])
    indices, shapes = torch.arange(len(ids)), torch.zeros_like(ids)
    assert torch.allclose(encoder(ids, shapes, indices, indices, lengths), expected, atol=1e-4)
    single_window = encoder(ids[:7], shapes[:7], indices[:7], indices[:7])
    assert torch.allclose(single_window, expected[:7], atol=1e-4)


def test_batched_attention_matches_sequential_attention():
    torch.manual_seed(0)
    lengths = [5, 16, 1, 9]
    projections = torch.randn(sum(lengths), 3 * 8, requires_grad=True)
    output_gradient = torch.randn(sum(lengths), 8)
    results = []
    for attention in SequentialAttention(lengths), BatchedAttention(lengths, CPU):
        output = attention(projections, 2)
        results.append([output, *torch.autograd.grad(output, projections, output_gradient)])
    torch.testing.assert_close(*results)


@pytest.mark.parametrize(
    "compute", [features.compute_coarse_features, features.compute_fine_features]
)
def test_torch_pair_features_match_numpy(compute):
    rng = np.random.default_rng(0)
    table = np.zeros(150, features.MENTION_DTYPE)
    for name in table.dtype.names:
        table[name] = rng.integers(0, 4, table[name].shape)
    for name in "number", "first", "last", "sentence":
        table[name] += np.arange(150)
    candidates = rng.integers(0, 150, (150, 20))
    tensor = MentionTensor.from_table(table, CPU)
    actual = compute(tensor, tensor[torch.tensor(candidates)], TORCH_OPS)
    assert np.array_equal(actual.numpy(), compute(table, table[candidates]))
