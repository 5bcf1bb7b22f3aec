"""How much a score owes to the choice of documents."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from antecede.evaluation.counts import Counts
from antecede.evaluation.results import Scores, conll, summarise

SEED = 1


def _table(scores: Scores, names: list[str]) -> NDArray[Any]:
    """[documents, metrics, 4]"""
    return np.array([[own.get(name, Counts()) for name in names] for own in scores.counts], float)


def _f1(totals: NDArray[Any], names: list[str]) -> dict[str, float]:
    metrics = summarise(
        {name: Counts(*row) for name, row in zip(names, totals.tolist(), strict=True)}
    )
    return {"conll": conll(metrics)} | {name: score.f1 for name, score in metrics.items()}


def intervals(scores: Scores, samples: int = 1000) -> dict[str, tuple[float, float]]:
    """The 95% interval of each F1, by the percentile bootstrap over documents."""
    table, random = _table(scores, scores.names), np.random.default_rng(SEED)
    draws = (random.integers(len(table), size=len(table)) for _ in range(samples))
    found = [_f1(table[draw].sum(0), scores.names) for draw in draws]
    bounds = {name: np.percentile([own[name] for own in found], [2.5, 97.5]) for name in found[0]}
    return {name: (float(low), float(high)) for name, (low, high) in bounds.items()}


def paired_test(a: Scores, b: Scores, samples: int = 1000) -> dict[str, tuple[float, float]]:
    """Each F1's difference, b less a, and its two-sided p by approximate randomisation."""
    names = list(dict.fromkeys(a.names + b.names))
    first, second = _table(a, names), _table(b, names)
    gaps, random = second - first, np.random.default_rng(SEED)
    total_a, total_b = first.sum(0), second.sum(0)

    def differences(swapped: NDArray[Any]) -> Iterator[tuple[str, float]]:
        moved = gaps[swapped].sum(0)
        ours, theirs = _f1(total_a + moved, names), _f1(total_b - moved, names)
        return ((name, theirs[name] - ours[name]) for name in ours)

    observed = dict(differences(np.zeros(len(gaps), bool)))
    extreme = dict.fromkeys(observed, 1)
    for _ in range(samples):
        for name, difference in differences(random.random(len(gaps)) < 0.5):
            extreme[name] += abs(difference) >= abs(observed[name]) - 1e-9
    return {name: (observed[name], extreme[name] / (samples + 1)) for name in observed}
