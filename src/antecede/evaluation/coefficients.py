"""Agreement beyond chance. A coefficient is None where chance leaves nothing to agree on."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import combinations

Item = Sequence[Hashable]
"""What each annotation says of one thing."""
Similarity = Callable[[int, int, int], float]
"""Of two sets, from their sizes and the size of their intersection."""


def _beyond_chance(observed: float, expected: float) -> float | None:
    return (observed - expected) / (1 - expected) if expected < 1 - 1e-12 else None


def observed_agreement(items: Sequence[Item]) -> float:
    same = [a == b for item in items for a, b in combinations(item, 2)]
    return sum(same) / len(same)


def cohen_kappa(items: Sequence[Item]) -> float | None:
    """For more than two annotations, the mean over their pairs."""
    kappas = []
    for a, b in combinations(zip(*items, strict=True), 2):
        ours, theirs = Counter(a), Counter(b)
        expected = sum(count * theirs[label] for label, count in ours.items()) / len(a) ** 2
        kappas.append(_beyond_chance(observed_agreement(list(zip(a, b, strict=True))), expected))
    defined = [kappa for kappa in kappas if kappa is not None]
    return sum(defined) / len(defined) if defined else None


def fleiss_kappa(items: Sequence[Item]) -> float | None:
    labels = Counter(label for item in items for label in item)
    expected = sum(count * count for count in labels.values()) / labels.total() ** 2
    return _beyond_chance(observed_agreement(items), expected)


def _monotony(a: int, b: int, shared: int) -> float:
    return 1 if a == b == shared else 2 / 3 if shared == min(a, b) else 1 / 3


SIMILARITIES: dict[str, Similarity] = {
    "masi": lambda a, b, shared: shared / (a + b - shared) * _monotony(a, b, shared),
    "passonneau": _monotony,
    "jaccard": lambda a, b, shared: shared / (a + b - shared),
    "dice": lambda a, b, shared: 2 * shared / (a + b),
}


def chain_alpha(items: Sequence[Item], similarity: Similarity) -> float | None:
    """Krippendorff's alpha. An item is a mention, and names its chain in each annotation.

    A mention's value is the rest of its chain (Passonneau 2004). Only chains that overlap can be
    similar, so the sum over all pairs of values goes by pairs of chains, in near-linear time.
    """
    chains = [list(enumerate(item)) for item in items]
    sizes = Counter(chain for own in chains for chain in own)
    shared: dict[tuple[tuple[int, Hashable], tuple[int, Hashable]], int] = defaultdict(int)
    for own in chains:
        for first in own:
            for second in own:
                shared[first, second] += 1

    def similar(a: int, b: int, both: int) -> float:
        return similarity(a, b, both) if 0 < both <= min(a, b) else float(a == b == 0)

    alone = sum(size == 1 for size in sizes.values())
    total, within = float(alone * alone), 0.0  # over ordered pairs of values
    for (first, second), both in shared.items():
        a, b = sizes[first], sizes[second]
        same_mention = similar(a - 1, b - 1, both - 1)
        within += both * same_mention * (first != second)
        if a > 1 and b > 1:
            total += both * same_mention + both * (both - 1) * similar(a - 1, b - 1, both - 2)
            total += both * (a + b - 2 * both) * same_mention
            total += (a - both) * (b - both) * similar(a - 1, b - 1, both)
    values = sizes.total()
    observed = within / (values * (len(items[0]) - 1))
    return _beyond_chance(observed, (total - values) / (values * (values - 1)))
