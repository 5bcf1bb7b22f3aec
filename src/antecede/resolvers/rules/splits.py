"""Split antecedents, by the grouping and salience of Ram and Lalitha Devi (2016) or by weights."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import combinations
from statistics import fmean

from antecede.resolvers.rules.description import governor_key
from antecede.resolvers.rules.markables import Chain, Markable
from antecede.resolvers.rules.matching import Match, Matcher
from antecede.resolvers.rules.relations import Knowledge, holds

_WINDOW = 40  # mentions
_MAX_RANKED_MEMBERS = 12
_MAX_GROUP_SIZE = 4
ScoredGroup = tuple[dict[str, float], list[Markable]]
"""The terms of a group's score, and its members in text order."""


def find_split(
    mentions: Sequence[Markable], index: int, known: Knowledge, matcher: Matcher
) -> Match | None:
    """Return the best group of earlier mentions for the plural `mentions[index]`."""
    anaphor, rules = mentions[index], known.settings.split
    max_distance = rules.distance if rules.rank else len(rules.recency) - 1
    members = [
        other
        for other in mentions[max(index - _WINDOW, 0) : index]
        if anaphor.head.sentence - other.head.sentence <= max_distance
        and rules.member(other)
        and not other.contains(anaphor)
    ]
    if rules.rank:
        scored = list(_score_combinations(anaphor, members, known, matcher))
    else:
        allowed = _restriction(anaphor, known)
        members = [m for m in members if not allowed or not m.type or m.type in allowed]
        scored = [(_salience(anaphor, group, known), group) for group in _groups(members)]
    if not scored:
        return None
    terms, group = max(scored, key=lambda pair: (sum(pair[0].values()), pair[1][0].position))
    listed = ", ".join(f"{name} {round(weight, 1):+g}" for name, weight in terms.items())
    explanation = f"a group of the type {group[0].type or 'unknown'} ({listed})"
    anaphor.type = group[0].type or anaphor.type
    return Match("split", anaphor, group, rules.confidence, explanation, rules.exempt)


def _score_combinations(
    anaphor: Markable, members: list[Markable], known: Knowledge, matcher: Matcher
) -> Iterator[ScoredGroup]:
    """Score each set of salient entities whose size is the anaphor's cardinality, or else 2."""
    rules = known.settings.split
    latest = {member.chain: member for member in members}.values()
    salience = {m: matcher.compute_salience(anaphor, m, rules.rank) for m in latest}
    ranked = nlargest(_MAX_RANKED_MEMBERS, salience, key=salience.__getitem__)
    ranked.sort(key=lambda member: member.position)
    pair_scores = {
        (first, second): sum(
            weight
            for name, weight in rules.pair.items()
            if holds(name, first, second, known) or holds(name, second, first, known)
        )
        for first, second in combinations(ranked, 2)
    }
    cardinality = int(anaphor.cardinality) if anaphor.cardinality.isdecimal() else 0
    for group in combinations(ranked, cardinality if 2 < cardinality <= _MAX_GROUP_SIZE else 2):
        terms = {
            "salience": sum(salience[member] for member in group),
            "relations": sum(pair_scores[pair] for pair in combinations(group, 2)),
        }
        yield terms, list(group)


def _restriction(markable: Markable, known: Knowledge) -> frozenset[str]:
    """The types that its verb takes in its position; none where that is unknown."""
    return frozenset(known.lexicon["governors"].get(governor_key(markable.head), ()))


def _groups(members: Sequence[Markable]) -> Iterator[list[Markable]]:
    """Referents of one type, from one sentence or from one argument position."""
    groups: dict[tuple[str, int | str], dict[Chain, Markable]] = defaultdict(dict)
    for member in members:
        for place in member.head.sentence, member.head.relation:
            groups[member.type, place][member.chain] = member
    for group in groups.values():
        if len(group) > 1:
            yield sorted(group.values(), key=lambda member: member.position)


def _salience(anaphor: Markable, group: list[Markable], known: Knowledge) -> dict[str, float]:
    rules = known.settings.split
    one_node = len({member.subclass for member in group}) == 1
    one_position = len({member.head.relation for member in group}) == 1
    one_verb = len({member.head.parent for member in group}) == 1
    one_restriction = one_verb or len({_restriction(member, known) for member in group}) == 1
    arguments = (m.head.parent is not None and m.head.parent.upos == "VERB" for m in group)
    return {
        "ontology": rules.same_node * one_node,
        "arguments": rules.argument * fmean(arguments),
        "position": rules.same_position if one_position else rules.other_position,
        "restrictions": rules.same_restriction if one_restriction else rules.other_restriction,
        "recency": rules.recency[anaphor.head.sentence - group[0].head.sentence],
    }
