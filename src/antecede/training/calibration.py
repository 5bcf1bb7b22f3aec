"""Fit the curves that map a network's probabilities to calibrated confidences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import msgspec
import numpy as np

from antecede.document import Document, Scheme
from antecede.evaluation import Settings
from antecede.evaluation.comparison import Comparison
from antecede.evaluation.reliability import Outcome, iter_outcomes
from antecede.resolvers.neural.config import ASSOCIATED, POINTED, Curve
from antecede.resolvers.neural.decoding.calibration import compute_log_odds
from antecede.resolvers.neural.decoding.probabilities import sigmoid
from antecede.resolvers.neural.model import Model
from antecede.resolvers.neural.resolver import NeuralResolver
from antecede.resolvers.options import Options

# Networks are overconfident on held-out text, so the prior lowers their probabilities. It
# dominates only for a kind with a handful of outcomes.
_PRIOR_CURVE = np.array([0.7, -0.4])
_PRIOR_PRECISION = np.diag([3.0, 0.5])
_MIN_SLOPE = 0.1
_NEWTON_STEPS = 300


class CalibrationSet(NamedTuple):
    documents: list[Document]
    scheme: Scheme | None = None
    """The convention of `documents`, if it is not the model's default."""
    kinds: frozenset[str] | None = None
    """The curves to fit on it; by default, those of all that it annotates."""


def calibrate_model(model: Model, calibration_sets: Iterable[CalibrationSet]) -> dict[str, Curve]:
    """Resolve held-out documents from raw text, and return a curve for each kind of outcome.

    A kind of link that has no outcomes takes the lowest of the other links' curves.
    """
    uncalibrated = replace(model, config=msgspec.structs.replace(model.config, calibration={}))
    outcomes = (
        o for data in calibration_sets for o in collect_outcomes(uncalibrated, data, refine=False)
    )
    curves = fit_curves(outcomes)
    link_kinds = [kind for kind in (*ASSOCIATED, *POINTED) if kind in model.config.layers]
    fitted = [curves[kind] for kind in link_kinds if kind in curves]
    if fitted:
        lowest = min(fitted, key=lambda curve: curve[1])
        curves |= {kind: lowest for kind in link_kinds if kind not in curves}
    return curves


def collect_outcomes(model: Model, data: CalibrationSet, refine: bool) -> Iterator[Outcome]:
    """`refine` also runs the scorers that follow the network, whose confidences are their own."""
    kinds: set[str] = {link.kind for key in data.documents for link in key.links}
    if any(entity.mentions[1:] for key in data.documents for entity in key.entities):
        kinds |= {"identity", "new"}
    kinds &= data.kinds or kinds
    options = Options(scheme=data.scheme, link_threshold=0, refine=refine, threads=1)
    resolver = NeuralResolver(model, options)
    texts = (Document(d.text, d.id, d.language or model.config.language) for d in data.documents)
    for key, response in zip(data.documents, resolver.pipe(texts), strict=True):
        outcomes = iter_outcomes(Comparison(key, response, Settings()))
        yield from (outcome for outcome in outcomes if outcome.kind in kinds)


def fit_curves(outcomes: Iterable[Outcome]) -> dict[str, Curve]:
    by_kind: dict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        by_kind[outcome.kind].append(outcome)
    return {kind: fit_curve(by_kind[kind]) for kind in sorted(by_kind)}


def fit_curve(outcomes: list[Outcome]) -> Curve:
    """Logistic regression (Platt 1999), by Newton steps with a fixed bound on the Hessian."""
    inputs = np.array([(compute_log_odds(outcome.confidence), 1) for outcome in outcomes])
    labels = np.array([outcome.is_correct for outcome in outcomes])
    inverse_hessian = np.linalg.inv(inputs.T @ inputs / 4 + _PRIOR_PRECISION)
    curve = _PRIOR_CURVE
    for _ in range(_NEWTON_STEPS):
        gradient = inputs.T @ (sigmoid(inputs @ curve) - labels)
        gradient += _PRIOR_PRECISION @ (curve - _PRIOR_CURVE)
        curve = curve - inverse_hessian @ gradient
        curve[0] = max(curve[0], _MIN_SLOPE)
    return round(float(curve[0]), 3), round(float(curve[1]), 3)
