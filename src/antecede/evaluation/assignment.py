"""The heaviest one-to-one matching of a sparse graph.

Each search stays inside one connected component, so a whole book takes near-linear time.
Importing SciPy's solver would take longer than scoring a corpus does.
"""

from collections import defaultdict
from collections.abc import Mapping
from heapq import heappop, heappush


def best_matching(weights: Mapping[tuple[int, int], float]) -> dict[int, int]:
    """Match rows to columns, both numbered from 0, by shortest augmenting paths."""
    costs: dict[int, dict[int, float]] = defaultdict(dict)
    for (row, column), weight in weights.items():
        costs[row][column] = -weight
        costs[row][~row] = 0  # a column of its own, for staying unmatched
    prices: dict[int, float] = defaultdict(float)
    column_of: dict[int, int] = {}
    row_of: dict[int, int] = {}
    for start in costs:
        reached: dict[int, tuple[float, int]] = {}  # column -> distance, the row that led to it
        queue: list[tuple[float, bool, int, int]] = []
        row, base = start, 0.0
        while True:
            for column, cost in costs[row].items():
                if column not in reached:
                    heappush(queue, (base + cost - prices[column], column in row_of, column, row))
            while (nearest := heappop(queue))[2] in reached:
                pass
            distance, taken, column, source = nearest
            reached[column] = distance, source
            if not taken:
                break
            row = row_of[column]
            base = distance - costs[row][column] + prices[column]
        for seen, (length, _) in reached.items():
            prices[seen] += length - distance
        while True:
            row = reached[column][1]
            row_of[column] = row
            column, column_of[row] = column_of.get(row, column), column
            if row == start:
                break
    return {row: column for row, column in column_of.items() if column >= 0}
