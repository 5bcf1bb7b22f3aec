"""The depth of each word in a dependency forest."""

import numpy as np

from antecede.resolvers.neural.inputs.sequence import Array


def compute_depths(heads: Array) -> tuple[Array, Array]:
    """Return each word's depth, and whether it reaches a root. A root is its own head."""
    depths = (heads != np.arange(len(heads))).astype(np.int64)
    ancestors = heads
    for _ in range(min(len(heads), 4096).bit_length()):
        depths, ancestors = depths + depths[ancestors], ancestors[ancestors]
    return depths, heads[ancestors] == ancestors
