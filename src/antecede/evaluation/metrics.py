"""The entity metrics, from the table of what each key and response entity share."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from antecede.evaluation.assignment import best_matching
from antecede.evaluation.counts import Counts

Cell = tuple[int, int]  # a key entity and a response entity


@dataclass
class Overlaps:
    key: list[int]
    """The size of each entity."""
    response: list[int]
    shared: Counter[Cell]
    partly: dict[Cell, Counts] = field(default_factory=dict)
    """A split antecedent is one more member of its entity, and can be partly right."""

    def cells(self, share: str) -> Iterator[tuple[int, int, int, float]]:
        """Yield both entities, their shared mentions, and this share of a split antecedent."""
        for cell in self.shared | Counter(self.partly.keys()) if self.partly else self.shared:
            part = self.partly.get(cell)
            yield *cell, self.shared[cell], getattr(part, share) / 100 if part else 0


def _pairs(size: float) -> float:
    return size * (size - 1) / 2


def _both_ways(
    overlaps: Overlaps, credit: Callable[[int, float, int, int], float]
) -> tuple[float, float]:
    """Sum `credit(shared, share of a split antecedent, own size, other size)` for each side."""
    key, response = overlaps.key, overlaps.response
    return (
        sum(credit(n, part, key[k], response[r]) for k, r, n, part in overlaps.cells("recall")),
        sum(credit(n, part, response[r], key[k]) for k, r, n, part in overlaps.cells("precision")),
    )


def muc(overlaps: Overlaps, self_links: bool = False) -> Counts:
    """Vilain et al. 1995: the links that it takes to join each entity."""

    def credit(shared: int, part: float, own: int, other: int) -> float:
        return shared and (shared - 1 + part + (self_links and own == other == 1))

    recalled, precise = _both_ways(overlaps, credit)
    key, response = (
        sum(size - 1 or self_links for size in sizes) for sizes in (overlaps.key, overlaps.response)
    )
    return Counts(recalled, key, precise, response)


def b_cubed(overlaps: Overlaps) -> Counts:
    """Bagga and Baldwin 1998: for each mention, the share of its entity that is found."""
    recalled, precise = _both_ways(overlaps, lambda n, part, own, _: (n + part) ** 2 / own)
    return Counts(recalled, sum(overlaps.key), precise, sum(overlaps.response))


def lea(overlaps: Overlaps) -> Counts:
    """Moosavi and Strube 2016: the share of each entity's links, weighted by its size."""

    def credit(shared: int, part: float, own: int, other: int) -> float:
        if own == 1:
            return shared * (other == 1)
        return own * (_pairs(shared) + shared * part) / _pairs(own)

    recalled, precise = _both_ways(overlaps, credit)
    return Counts(recalled, sum(overlaps.key), precise, sum(overlaps.response))


def _best_total(similarity: dict[Cell, float]) -> float:
    return sum(similarity[cell] for cell in best_matching(similarity).items())


def ceaf_m(overlaps: Overlaps) -> Counts:
    """Luo 2005: the mentions that entities share, when they are matched one to one."""
    total = _best_total({(k, r): n + part for k, r, n, part in overlaps.cells("f1")})
    return Counts.of(total, sum(overlaps.key), sum(overlaps.response))


def ceaf_e(overlaps: Overlaps) -> Counts:
    """Luo 2005: the similarity of the entities, matched one to one."""
    key, response = overlaps.key, overlaps.response
    cells = overlaps.cells("f1")
    total = _best_total({(k, r): 2 * (n + p) / (key[k] + response[r]) for k, r, n, p in cells})
    return Counts.of(total, len(key), len(response))


def coreference_pairs(overlaps: Overlaps) -> Counts:
    """Half of BLANC (Luo et al. 2014): the pairs of mentions in one entity."""
    right = sum(_pairs(n) + n * part for _, _, n, part in overlaps.cells("f1"))
    return Counts.of(right, sum(map(_pairs, overlaps.key)), sum(map(_pairs, overlaps.response)))


def other_pairs(overlaps: Overlaps) -> Counts:
    """The other half: the pairs in different entities."""
    rows, columns = [0.0] * len(overlaps.key), [0.0] * len(overlaps.response)
    squares = 0.0
    for k, r, shared, part in overlaps.cells("f1"):
        rows[k] += shared + part
        columns[r] += shared + part
        squares += (shared + part) ** 2
    right = (sum(rows) ** 2 - sum(total * total for total in rows + columns) + squares) / 2
    key, response = (
        _pairs(sum(sizes)) - sum(map(_pairs, sizes)) for sizes in (overlaps.key, overlaps.response)
    )
    return Counts.of(right, key, response)


METRICS: dict[str, Callable[[Overlaps], Counts]] = {
    "muc": muc,
    "bcub": b_cubed,
    "ceafe": ceaf_e,
    "ceafm": ceaf_m,
    "blanc/coreference": coreference_pairs,  # the parts of a metric are averaged
    "blanc/other": other_pairs,
    "lea": lea,
}
