"""Fit a `Scorer` to groups of candidates, by the marginal likelihood of the correct ones."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np
import torch

from antecede.resolvers.scorer import Features, Scorer, ScorerFile, vectorize_features

Group = tuple[list[Features], list[bool]]
_MIN_FEATURE_COUNT = 5


class TrainableScorer(torch.nn.Module):
    """The network of a `Scorer`, with the vectorized `rows` that it is trained on."""

    def __init__(self, rows: list[Features], hidden_size: int) -> None:
        super().__init__()
        counts = Counter(name for row in rows for name in row)
        self.names = sorted(name for name, count in counts.items() if count >= _MIN_FEATURE_COUNT)
        columns = {name: index for index, name in enumerate(self.names)}
        self.inputs = torch.tensor(vectorize_features(rows, columns))
        self.hidden = torch.nn.Linear(len(self.names), hidden_size)
        self.output = torch.nn.Linear(hidden_size, 1, False)

    def forward(self, indices: torch.Tensor | slice, dropout: float = 0.0) -> torch.Tensor:
        inputs = self.inputs[indices]
        if dropout:  # one mask for all rows, so that the candidates stay comparable
            inputs = inputs * torch.nn.functional.dropout(torch.ones(len(self.names)), dropout)
        return self.output(self.hidden(inputs).relu())[:, 0]

    def export_scorer(self) -> Scorer:
        weights, bias, output_weights = (
            np.round(tensor.detach().double().numpy(), 3) + 0.0 for tensor in self.parameters()
        )
        input_weights = dict(zip(self.names, weights.T.tolist(), strict=True))
        return Scorer(input_weights, bias.tolist(), output_weights[0].tolist())


def iter_optimizer_steps(
    model: torch.nn.Module, step_count: int, rate: float, l2: float
) -> Iterator[None]:
    """Apply the gradients that the caller computes in each iteration, with a decaying rate."""
    torch.set_num_threads(1)
    optimizer = torch.optim.Adam(model.parameters(), rate, weight_decay=l2)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.01, step_count)
    for _ in range(step_count):
        optimizer.zero_grad()
        yield
        optimizer.step()
        schedule.step()


def fit_scorer(
    groups: list[Group], hidden_size: int = 16, step_count: int = 600, l2: float = 1e-3
) -> Scorer:
    """Each group needs a correct candidate. The result is deterministic."""
    torch.manual_seed(0)
    model = TrainableScorer([row for group, _ in groups for row in group], hidden_size)
    is_correct = torch.tensor([label for _, labels in groups for label in labels])
    sizes = torch.tensor([len(labels) for _, labels in groups])
    starts, positions = sizes.cumsum(0) - sizes, torch.arange(int(sizes.max()))
    for _ in iter_optimizer_steps(model, step_count, 0.02, l2):
        batch = torch.randint(len(groups), (128,))
        mask = positions < sizes[batch, None]  # [batch, candidates]
        indices = (starts[batch, None] + positions)[mask]
        logits = torch.full(mask.shape, -1e4).masked_scatter(mask, model(indices))
        correct = mask.masked_scatter(mask, is_correct[indices])
        loss = logits.logsumexp(1) - logits.masked_fill(~correct, -1e4).logsumexp(1)
        loss.mean().backward()
    return model.export_scorer()


def write_scorers(path: Path, scorer_file: ScorerFile) -> None:
    path.write_bytes(msgspec.json.encode(scorer_file) + b"\n")
    print(f"Wrote {path}")
