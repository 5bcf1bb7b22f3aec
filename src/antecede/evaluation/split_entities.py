"""Split antecedents inside the entity metrics, as in Universal Anaphora (Paun et al. 2022).

An entity that has a split antecedent gains one member: the set of the entities that it is made of.
Sets are matched one to one, and each is as right as the metric finds its entities.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial

from antecede.evaluation.assignment import best_matching
from antecede.evaluation.comparison import Comparison, Side
from antecede.evaluation.counts import Counts
from antecede.evaluation.metrics import METRICS, Overlaps, muc


def _sets(side: Side) -> tuple[dict[int, frozenset[int]], list[int]]:
    """Return each plural entity's singular parts, and the entity that each entity merges into."""
    parts: dict[int, set[int]] = defaultdict(set)
    for link in side.document.links:
        if link.kind == "split" and link.anaphor in side.owner:
            parts[side.owner[link.anaphor]].update(
                side.owner[m] for m in link.antecedents if m in side.owner
            )
    firsts: dict[frozenset[int], int] = {}
    merged = list(range(len(side.entities)))
    for entity in sorted(parts):
        seen, queue = {entity}, [entity]
        for current in queue:
            new = parts.get(current, set()) - seen
            seen |= new
            queue += new
        if singular := frozenset(seen - parts.keys()):
            merged[entity] = firsts.setdefault(singular, entity)  # the same parts, the same entity
    return {entity: singular for singular, entity in firsts.items()}, merged


def with_split_antecedents(comparison: Comparison) -> dict[str, Counts]:
    plain = comparison.overlaps()
    (key_sets, key_merged), (response_sets, response_merged) = map(
        _sets, (comparison.key, comparison.response)
    )
    key_sizes, key_numbers = _sizes(plain.key, key_merged, key_sets)
    response_sizes, response_numbers = _sizes(plain.response, response_merged, response_sets)
    shared: Counter[tuple[int, int]] = Counter()
    wholes: dict[int, set[int]] = defaultdict(set)
    touching: dict[int, set[int]] = defaultdict(set)
    for entity, parts in response_sets.items():
        for part in parts:
            wholes[part].add(entity)
    for (k, r), count in plain.shared.items():
        shared[key_numbers[k], response_numbers[r]] += count
        touching[k] |= wholes[r]
    inner = {
        (ours, theirs): _restrict(plain, sorted(parts), sorted(response_sets[theirs]))
        for ours, parts in key_sets.items()
        for theirs in set().union(*(touching[part] for part in parts))
    }
    results = {}
    for name, metric in METRICS.items():
        # A set of singletons has no MUC links, so each singleton counts as one.
        judge: Callable[[Overlaps], Counts] = (
            partial(muc, self_links=True) if metric is muc else metric
        )
        scores = {pair: judge(overlaps) for pair, overlaps in inner.items()}
        best = best_matching({pair: own.f1 for pair, own in scores.items() if own.f1})
        partly = {(key_numbers[k], response_numbers[r]): scores[k, r] for k, r in best.items()}
        results[name] = metric(Overlaps(key_sizes, response_sizes, shared, partly))
    return results


def _sizes(
    sizes: list[int], merged: list[int], sets: dict[int, frozenset[int]]
) -> tuple[list[int], list[int]]:
    numbers = {entity: number for number, entity in enumerate(dict.fromkeys(merged))}
    totals = [int(entity in sets) for entity in numbers]
    for entity, size in zip(merged, sizes, strict=True):
        totals[numbers[entity]] += size
    return totals, [numbers[entity] for entity in merged]


def _restrict(plain: Overlaps, key: list[int], response: list[int]) -> Overlaps:
    cells = {(a, b): plain.shared[k, r] for a, k in enumerate(key) for b, r in enumerate(response)}
    return Overlaps(
        [plain.key[k] for k in key], [plain.response[r] for r in response], +Counter(cells)
    )
