"""A conditional random field over turns, whose state is a (speaker, addressee) pair."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
TRANSITIONS = (
    "new_pair", "reply", "same_pair", "same_speaker", "addressee_speaks", "speaker_addressed",
    "same_addressee",
)  # fmt: skip
"""The ways in which a turn's participants may relate to those of the previous turn."""
_MAX_LOGIT_RANGE = 30.0  # keeps the total weight of every turn above zero


class TurnScores(NamedTuple):
    """The logits or the marginal probabilities of one turn."""

    speakers: Array  # [candidates]
    addressees: Array  # [candidates]
    transitions: Array  # [TRANSITIONS]


def compute_marginals(
    candidates: Sequence[Sequence[Hashable]], logits: Sequence[TurnScores]
) -> list[TurnScores]:
    """Run the forward-backward algorithm, in time quadratic in each turn's candidate count.

    A turn's last candidate stands for anyone else, and may therefore address itself.
    """
    steps = []
    forward: Array = np.ones((1, 1))
    previous: dict[Hashable, int] = {}
    for keys, (speakers, addressees, transitions) in zip(candidates, logits, strict=True):
        size = len(keys)
        alignment = np.zeros((size, len(forward)))  # maps the previous turn's candidates to these
        for index, key in enumerate(keys):
            if key in previous:
                alignment[index, previous[key]] = 1
        emissions = np.outer(_exponentiate(speakers), _exponentiate(addressees))
        emissions.flat[: -1 : size + 1] = 0
        weights = _exponentiate(transitions)
        terms = _expand_transitions(forward, alignment) * weights[:, None, None]
        forward = terms.sum(0) * emissions
        total = forward.sum()
        forward /= total
        steps.append((alignment, emissions / total, weights, terms))
        previous = {key: index for index, key in enumerate(keys)}
    marginals = []
    backward = np.ones_like(forward)
    for alignment, emissions, weights, terms in reversed(steps):
        message = backward * emissions
        joint = terms * message
        pairs = joint.sum(0)
        marginals.append(TurnScores(pairs.sum(1), pairs.sum(0), joint.sum((1, 2))))
        backward = _propagate_backward(message, alignment, weights)
    return marginals[::-1]


def _exponentiate(logits: Array) -> Array:
    weights: Array = np.exp(np.maximum(logits - logits.max(), -_MAX_LOGIT_RANGE), dtype=float)
    return weights


def _expand_transitions(forward: Array, alignment: Array) -> Array:
    """Return the mass that reaches each pair by each transition, [TRANSITIONS, size, size]."""
    pairs = alignment @ forward @ alignment.T
    speakers, addressees = alignment @ forward.sum(1), alignment @ forward.sum(0)
    terms = np.empty((len(TRANSITIONS), *pairs.shape))
    terms[0], terms[1], terms[2] = 1, pairs.T, pairs
    terms[3], terms[4] = speakers[:, None], addressees[:, None]
    terms[5], terms[6] = speakers, addressees
    return terms


def _propagate_backward(message: Array, alignment: Array, weights: Array) -> Array:
    """Apply the transpose of the weighted sum of `_expand_transitions`."""
    speakers, addressees = message.sum(1), message.sum(0)
    backward: Array = alignment.T @ (weights[1] * message.T + weights[2] * message) @ alignment
    backward += ((weights[3] * speakers + weights[5] * addressees) @ alignment)[:, None]
    backward += (weights[4] * speakers + weights[6] * addressees) @ alignment
    backward += weights[0] * speakers.sum()
    return backward
