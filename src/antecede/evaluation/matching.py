"""Decide which response mention stands for which key mention."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from antecede.document import Mention
from antecede.evaluation.alignment import Units
from antecede.evaluation.assignment import best_matching
from antecede.evaluation.settings import Match, Settings

_TIE = 1e-9


class Placed(NamedTuple):
    """A mention on the scale that the key and the response share."""

    mention: Mention
    units: frozenset[float]
    head: float
    minimal: Sequence[float]
    is_zero: bool


def place(mention: Mention, words: Sequence[int], head: int, units: Units) -> Placed:
    own = frozenset([unit for index in words for unit in units[index]])
    minimal = (
        [unit for index in mention.minimal for unit in units[index]]
        if mention.minimal
        else units[head]
    )
    return Placed(mention, own, units[head][0], minimal, mention.document.words[head].empty)


def _first_part(units: frozenset[float]) -> set[float]:
    end = start = int(min(units))
    while end + 1 in units:
        end += 1
    return set(range(start, end + 1))


def _accepts(match: Match, key: Placed, response: Placed) -> bool:
    if match == "head":
        return key.head == response.head
    if match == "craft":  # some part of the response lies in the key's first part
        first = _first_part(key.units)
        starts = (unit for unit in response.units & first if unit - 1 not in response.units)
        return any(
            _first_part(frozenset(u for u in response.units if u >= s)) <= first for s in starts
        )
    needed = set(key.minimal) if match == "min" else {key.head}
    return needed <= response.units <= key.units


def overlapping(
    key: Iterable[tuple[int, Placed]], response: Iterable[tuple[int, Placed]]
) -> dict[tuple[int, int], int]:
    """Count the units that each pair of mentions shares."""
    covering = defaultdict(list)
    for column, mention in response:
        for unit in mention.units:
            covering[unit].append(column)
    sizes: dict[tuple[int, int], int] = defaultdict(int)
    for row, mention in key:
        for unit in mention.units:
            for column in covering.get(unit, ()):
                sizes[row, column] += 1
    return sizes


def match_mentions(key: list[Placed], response: list[Placed], settings: Settings) -> dict[int, int]:
    """Map key to response positions: zeros by dependency, equal mentions, then best overlaps."""
    match = settings.match
    matched = _match_zeros(key, response) if settings.zeros == "dependent" else {}
    taken = set(matched.values())
    identity: Callable[[Placed], object] = (
        (lambda m: (m.units, m.head)) if match == "head" else (lambda m: m.units)
    )
    equal = defaultdict(list)
    for column in reversed(range(len(response))):
        if column not in taken:
            equal[identity(response[column])].append(column)
    for row, mention in enumerate(key):
        if row not in matched and (columns := equal.get(identity(mention))):
            matched[row] = columns.pop()
    if match == "exact":
        return matched
    rows = [(row, mention) for row, mention in enumerate(key) if row not in matched]
    left = [(column, response[column]) for columns in equal.values() for column in columns]
    # Of equal overlaps, the mention that starts earlier wins, and then the one that ends earlier.
    order = {
        side: {
            n: rank
            for rank, (n, _) in enumerate(
                sorted(own, key=lambda x: (min(x[1].units), max(x[1].units)))
            )
        }
        for side, own in enumerate((rows, left))
    }
    weights = {
        (row, column): size / len(key[row].units) - _TIE * (order[0][row] + order[1][column])
        for (row, column), size in overlapping(rows, left).items()
        if _accepts(match, key[row], response[column])
    }
    return matched | best_matching(weights)


def _dependencies(placed: Placed) -> set[tuple[float, str]]:
    """A zero's governors, counted from the zero's sentence, and its relations to them."""
    word = placed.mention.document.words[placed.mention.head]
    pairs = (item.partition(":") for item in (word.deps or "").split("|") if item)
    return {
        (float(head), relation)
        for head, _, relation in pairs
        if head.replace(".", "", 1).isdecimal()
    }


def _dice(a: set[object], b: set[object]) -> float:
    return 2 * len(a & b) / (len(a) + len(b)) if a or b else 0


def _match_zeros(key: list[Placed], response: list[Placed]) -> dict[int, int]:
    """Within a sentence, a shared governor and relation count ten times a shared governor."""
    sentences: dict[int, list[tuple[int, set[tuple[float, str]]]]] = defaultdict(list)
    for _, column in sorted((zero.head, n) for n, zero in enumerate(response) if zero.is_zero):
        sentences[response[column].mention.sentence].append(
            (column, _dependencies(response[column]))
        )
    weights = {}
    for row, zero in enumerate(key):
        ours = _dependencies(zero) if zero.is_zero else set()
        for rank, (column, theirs) in enumerate(sentences[zero.mention.sentence] if ours else []):
            governors = _dice({head for head, _ in ours}, {head for head, _ in theirs})
            if governors:
                distance = abs(zero.head - response[column].head)
                tie = _TIE * (1000 * rank + distance)  # the earlier one, and then the nearer
                weights[row, column] = 10 * _dice({*ours}, {*theirs}) + governors - tie
    return best_matching(weights)
