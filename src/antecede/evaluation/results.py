"""Scores, kept as each document's counts so that they can be summed and resampled."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from antecede.evaluation.counts import Counts, Score

_CONLL = "muc", "bcub", "ceafe"


def summarise(counts: Mapping[str, Counts]) -> dict[str, Score]:
    """The parts of a metric, `name/part`, are averaged, leaving out those with nothing to count."""
    parts = defaultdict(list)
    for name, own in counts.items():
        parts[name.partition("/")[0]].append(own)
    return {
        name: Score.mean([c for c in own if c.in_key or c.in_response], any(c.in_key for c in own))
        for name, own in parts.items()
    }


def conll(metrics: Mapping[str, Score]) -> float:
    return sum(metrics[name].f1 for name in _CONLL) / len(_CONLL)


def as_json(metrics: Mapping[str, Score]) -> dict[str, Any]:
    return {"conll": conll(metrics)} | {
        name: {"recall": own.recall, "precision": own.precision, "f1": own.f1}
        | ({} if own.defined else {"undefined": True})
        for name, own in metrics.items()
    }


@dataclass
class Scores:
    """Percentages: `scores.conll`, or `scores["muc"].recall`."""

    signature: str
    ids: list[str]
    counts: list[dict[str, Counts]]
    """For each document."""

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for own in self.counts for name in own))

    @cached_property
    def metrics(self) -> dict[str, Score]:
        return summarise(
            {n: Counts.total(own.get(n, Counts()) for own in self.counts) for n in self.names}
        )

    def __getitem__(self, metric: str) -> Score:
        return self.metrics[metric]

    @property
    def conll(self) -> float:
        return conll(self.metrics)

    def per_document(self) -> list[tuple[str, dict[str, Score]]]:
        return list(zip(self.ids, map(summarise, self.counts), strict=True))

    def as_dict(self) -> dict[str, Any]:
        return as_json(self.metrics) | {"signature": self.signature}

    def __repr__(self) -> str:
        return f"Scores(conll={self.conll:.2f}, signature={self.signature!r})"


def macro_average(sets: Sequence[Scores]) -> dict[str, Score]:
    """Each data set weighs the same, in each metric that it has."""
    names = dict.fromkeys(name for scores in sets for name in scores.metrics)
    own = {name: [s[name] for s in sets if name in s.metrics] for name in names}
    return {name: Score.mean(found, any(s.defined for s in found)) for name, found in own.items()}
