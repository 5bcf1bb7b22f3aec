"""Calibrate confidences by Platt scaling, with curves fitted on held-out text."""

from math import exp, inf, log

from antecede.document import Document, Mention
from antecede.resolvers.neural.config import Curve as Curve

_EPSILON = 0.0005  # confidences have three decimals


def compute_log_odds(probability: float) -> float:
    probability = min(max(probability, _EPSILON), 1 - _EPSILON)
    return log(probability / (1 - probability))


def _apply_curve(curve: Curve | None, probability: float | None) -> float | None:
    if curve is None or probability is None:
        return probability
    slope, intercept = curve
    return round(1 / (1 + exp(-slope * compute_log_odds(probability) - intercept)), 3)


def invert_calibration(confidence: float, curve: Curve | None) -> float:
    """Return the raw probability that `curve` maps to `confidence`; infinity if none does."""
    if curve is None or not confidence:
        return confidence
    slope, intercept = curve
    probability = 1 / (1 + exp((intercept - compute_log_odds(confidence)) / slope))
    return probability if probability <= 1 - _EPSILON else inf


def calibrate_document(document: Document, curves: dict[str, Curve]) -> None:
    """`curves` is keyed by link kind, "identity", and "new" for the first mention of an entity."""
    link_kinds: dict[Mention | None, str] = {}
    for link in document.links:
        link.confidence = _apply_curve(curves.get(link.kind), link.confidence)
        link_kinds |= dict.fromkeys((link.anaphor, *link.antecedents, link.host), link.kind)
    for mention in document.mentions:
        kind = "identity" if mention.antecedent else link_kinds.get(mention, "")
        if not mention.non_referring:
            is_first = mention.entity is not None and not mention.antecedent
            curve = curves.get("new" if is_first else kind)
            mention.confidence = _apply_curve(curve, mention.confidence)
        if alternative := mention.alternative:
            alternative.confidence = _apply_curve(curves.get(kind), alternative.confidence)
