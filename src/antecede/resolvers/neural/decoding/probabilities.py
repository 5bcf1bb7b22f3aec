"""Convert logits to probabilities."""

import numpy as np

from antecede.resolvers.neural.inputs.sequence import Array


def sigmoid(logits: Array) -> Array:
    probabilities: Array = 1 / (1 + np.exp(-logits.clip(-50, 50)))
    return probabilities


def softmax_with_null(logits: Array, mask: Array | bool = True) -> Array:
    """Apply softmax to each row, with an extra last column for "no antecedent", of logit 0."""
    padded = np.zeros((len(logits), logits.shape[1] + 1))
    padded[:, :-1] = np.where(mask, logits, -np.inf)
    probabilities: Array = np.exp(padded - padded.max(1, keepdims=True))
    probabilities /= probabilities.sum(1, keepdims=True)
    return probabilities
