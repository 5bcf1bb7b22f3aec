"""Pair each confidence in a response with its correctness according to the key."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from antecede.document import Link
from antecede.evaluation.comparison import Comparison
from antecede.evaluation.links import matched_mentions, resolved

BIN_COUNT = 10


class Outcome(NamedTuple):
    kind: str
    """A kind of link, "identity", or "new" for a mention that starts an entity."""
    confidence: float
    is_correct: bool


class Bin(NamedTuple):
    size: int
    mean_confidence: float
    precision: float


def iter_outcomes(comparison: Comparison) -> Iterator[Outcome]:
    """A mention that the key lacks is incorrect. Links that the key does not judge are skipped."""
    to_key = {response: key for key, response in matched_mentions(comparison).items()}
    response, key = comparison.response.document, comparison.key.document
    key_entities = {
        m: matched.entity for m, matched in to_key.items() if matched.entity is not None
    }
    first_mentions = {entity.mentions[0] for entity in key.entities}
    for mention in response.mentions:
        if mention.entity is None or mention.confidence is None:
            continue
        if mention.antecedent:
            corefer = key_entities.get(mention, -1) == key_entities.get(mention.antecedent)
            yield Outcome("identity", mention.confidence, corefer)
        else:
            yield Outcome("new", mention.confidence, to_key.get(mention) in first_mentions)
    for kind in sorted({link.kind for link in response.links}):
        correct_anaphors = resolved(comparison, kind)
        for link in _select_judged_links(comparison, kind):
            if link.confidence is not None:
                yield Outcome(kind, link.confidence, link.anaphor in correct_anaphors)


def _select_judged_links(comparison: Comparison, kind: str) -> list[Link]:
    """The key's `judged` metadata restricts a kind to the anaphors with the listed head words."""
    links = [link for link in comparison.response.document.links if link.kind == kind]
    judged_words = comparison.key.document.metadata.get("judged", {}).get(kind)
    if judged_words is None:
        return links
    key_units, response_units = comparison.units
    judged_units = {unit for index in judged_words for unit in key_units[index]}
    return [link for link in links if judged_units.intersection(response_units[link.anaphor.head])]


def compute_reliability_curve(outcomes: Sequence[Outcome]) -> list[Bin]:
    """Return the non-empty confidence bins, which are of equal width."""
    _, confidences, is_correct = map(np.array, zip(*outcomes, strict=True))
    bin_indices = np.minimum(confidences * BIN_COUNT, BIN_COUNT - 1).astype(int)
    masks = (bin_indices == index for index in np.unique(bin_indices))
    return [Bin(int(m.sum()), confidences[m].mean(), is_correct[m].mean()) for m in masks]


def compute_calibration_error(bins: Sequence[Bin]) -> float:
    """Return the expected calibration error: the size-weighted mean of |confidence - precision|."""
    total = sum(b.size * abs(b.mean_confidence - b.precision) for b in bins)
    return total / sum(b.size for b in bins)
