"""Candidate mention spans and their syntactic heads."""

import numpy as np

from antecede.resolvers.neural.inputs.depths import compute_depths
from antecede.resolvers.neural.inputs.sequence import Array


def enumerate_spans(bounds: Array, max_span: int) -> tuple[Array, Array]:
    """Return the first and last word of each span in a sentence, outer ones before inner."""
    positions = np.arange(bounds[-1])
    ends = bounds[1:].repeat(np.diff(bounds))
    lasts = positions[:, None] + np.arange(max_span)[::-1]
    mask = lasts < ends[:, None]
    return np.nonzero(mask)[0], lasts[mask]


def find_span_heads(first: Array, last: Array, heads: Array, forms: list[str]) -> Array:
    """Return each span's shallowest word in the tree, preferring words to punctuation."""
    if not len(first):
        return first
    rank = compute_depths(heads)[0] + 1000 * np.array([not any(map(str.isalnum, f)) for f in forms])
    span_positions = np.minimum(first[:, None] + np.arange((last - first).max() + 1), last[:, None])
    result: Array = first + rank[span_positions].argmin(1)
    return result
