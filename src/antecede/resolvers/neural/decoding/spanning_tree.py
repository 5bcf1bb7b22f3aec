"""The maximum spanning tree of a sentence's arc scores."""

import numpy as np

from antecede.resolvers.neural.inputs.sequence import Array

MASKED_SCORE = -1e9
_ROOT_PENALTY = 1e4  # subtracted from every root arc, so that the optimum has exactly one


def find_best_tree(scores: Array) -> Array:
    """Return the heads of the best single-root tree. The diagonal of `scores` scores the root."""
    size = len(scores)
    graph = np.full((size + 1, size + 1), MASKED_SCORE)
    graph[1:, 1:] = scores
    np.fill_diagonal(graph, MASKED_SCORE)
    # Most invalid greedy parses only have a cycle, and the penalty makes the search much longer.
    for penalty in (0, _ROOT_PENALTY):
        graph[1:, 0] = scores.diagonal().astype(float) - penalty
        heads = _find_arborescence(graph)[1:] - 1
        if (heads < 0).sum() == 1:
            break
    return np.where(heads < 0, np.arange(size), heads)


def _find_arborescence(graph: Array) -> Array:
    """Run the Chu-Liu-Edmonds algorithm on [dependents, heads], with node 0 as the root."""
    heads: Array = graph.argmax(1)
    heads[0] = 0
    cycle = _find_cycle(heads.tolist())
    if not cycle:
        return heads
    is_outside = np.ones(len(graph), bool)
    is_outside[cycle] = False
    outside = np.flatnonzero(is_outside)
    entering = graph[cycle][:, outside] - graph[cycle, heads[cycle]][:, None]
    leaving = graph[outside][:, cycle]
    contracted = np.full((len(outside) + 1,) * 2, MASKED_SCORE)  # the cycle is the last node
    contracted[:-1, :-1] = graph[outside][:, outside]
    contracted[-1, :-1] = entering.max(0)
    contracted[:-1, -1] = leaving.max(1)
    contracted_heads = _find_arborescence(contracted)
    outside_heads, cycle_head = contracted_heads[:-1], contracted_heads[-1]
    heads[outside] = np.where(
        outside_heads == len(outside),
        np.array(cycle)[leaving.argmax(1)],
        np.append(outside, 0)[outside_heads],
    )
    heads[cycle[entering[:, cycle_head].argmax()]] = outside[cycle_head]
    return heads


def _find_cycle(heads: list[int]) -> list[int]:
    visited = {0}
    for node in range(1, len(heads)):
        path = []
        while node not in visited:
            visited.add(node)
            path.append(node)
            node = heads[node]
        if node in path:
            return path[path.index(node) :]
    return []
