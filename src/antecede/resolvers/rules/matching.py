"""Apply the ordered rules to each mention, in one pass from left to right."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from math import log, log1p
from operator import attrgetter
from typing import NamedTuple

from antecede.resolvers.rules.clashes import Clashes
from antecede.resolvers.rules.description import governor_key
from antecede.resolvers.rules.markables import Markable
from antecede.resolvers.rules.nodes import Node
from antecede.resolvers.rules.relations import RELATIONS, Keyed, Keys, Knowledge, Same, holds
from antecede.resolvers.rules.settings import Rule, Salience

_position = attrgetter("position")
_SPELLED = {name: f"same {name}" for name, own in RELATIONS.items() if isinstance(own, Same)} | {
    "sentences": "sentences between",
    "words": "words between",
    "chain": "length of chain",
    "expected": "type that the governor expects",
    "quoted": "both quoted or neither",
    "coordinated": "both coordinated or neither",
}


class Match(NamedTuple):
    """A link that is not one of identity."""

    kind: str
    anaphor: Markable
    antecedents: list[Markable]
    confidence: float
    explanation: str
    exempt: bool
    """Whether the link is kept at the default `link_threshold`, whatever its confidence."""
    label: str = ""
    extent: str = "phrase"


class Matcher:
    """`mentions` and `clauses` are in the order of their positions."""

    def __init__(
        self, mentions: list[Markable], clauses: list[Markable], known: Knowledge, explain: bool
    ) -> None:
        self._pools = {"mentions": mentions, "clauses": clauses}
        self._known, self._explain = known, explain
        self._indexes: dict[tuple[str, Keys], dict[Hashable, list[Markable]]] = {}
        self._headed: dict[Node | None, Markable] = {
            m.head.parent if m.form == "zero" else m.head: m for m in mentions
        }
        self._standing: dict[tuple[str, Markable], float] = {}

    def corefer(self, anaphor: Markable, rules: Mapping[str, Rule]) -> None:
        for name, rule in rules.items():
            if not rule.anaphor(anaphor) or not (antecedent := self._best(anaphor, rule)):
                continue
            why = self._why(name, rule, anaphor, antecedent)
            if not anaphor.antecedent:
                anaphor.antecedent, anaphor.confidence = antecedent, rule.confidence
                anaphor.explanation = why
            elif why:
                anaphor.explanation += f"; and with “{antecedent.head.text}” by {why}"
            if rule.propagate == "to-anaphor":
                _propagate(antecedent, anaphor)
            elif rule.propagate == "to-antecedent":
                _propagate(anaphor, antecedent)
            antecedent.chain.merge(anaphor.chain)
            if rule.final:
                return

    def link(self, kind: str, rules: Mapping[str, Rule]) -> Iterator[Match]:
        for anaphor in self._pools["clauses" if kind == "ellipsis" else "mentions"]:
            for name, rule in rules.items():
                if rule.anaphor(anaphor) and (antecedent := self._best(anaphor, rule)):
                    why = self._why(name, rule, anaphor, antecedent)
                    details = rule.exempt, rule.label, rule.extent
                    yield Match(kind, anaphor, [antecedent], rule.confidence, why, *details)
                    break

    def _index(self, among: str, keys: Keys) -> dict[Hashable, list[Markable]]:
        if (among, keys) not in self._indexes:
            index = self._indexes[among, keys] = defaultdict(list)
            for markable in self._pools[among]:
                for key in keys(markable, self._known):
                    index[key].append(markable)
        return self._indexes[among, keys]

    def _near(self, anaphor: Markable, rule: Rule) -> tuple[list[Markable], Sequence[str]]:
        """A bounded number of candidates, nearest first, and the relations still to check."""
        rows, rest = [self._pools[rule.among]], rule.match
        if rest and isinstance(first := RELATIONS.get(rest[0]), Keyed):
            index = self._index(rule.among, first.of_antecedent)
            keys = first.of_anaphor(anaphor, self._known)
            rows, rest = [index[key] for key in keys if key in index], rest[1:]
        found, here = [], anaphor.position
        for row in rows:
            if rule.direction != "forward":
                end = bisect_left(row, here, key=_position)
                found += row[max(end - rule.candidates, 0) : end][::-1]
            if rule.direction != "back":
                start = bisect_right(row, here, key=_position)
                found += row[start : start + rule.candidates]
        if rows[1:] or rule.direction == "both":
            found.sort(key=lambda m: (abs(m.position - here), m.position, m.words))
        return found, rest

    def candidates(self, anaphor: Markable, rule: Rule) -> Iterator[Markable]:
        near, relations = self._near(anaphor, rule)
        clashes, sentence = None, anaphor.head.sentence
        for other in near:
            if abs(other.head.sentence - sentence) > rule.distance or not rule.antecedent(other):
                continue
            if rule.kind == "identity":
                clashes = clashes or Clashes(anaphor, rule.ignore, self._known, self._headed)
                if not clashes.allow(other):
                    continue
            elif other.chain is anaphor.chain:
                continue
            if all(holds(name, anaphor, other, self._known) for name in relations):
                yield other

    def _best(self, anaphor: Markable, rule: Rule) -> Markable | None:
        if rule.unless(anaphor):
            return None
        if not rule.rank:
            return next(self.candidates(anaphor, rule), None)
        if not (found := list(self.candidates(anaphor, rule))):
            return None
        weights = self._known.settings.salience[rule.rank]
        scores = [self.compute_salience(anaphor, other, rule.rank) for other in found]
        own = sum(weight for (_, test), weight in weights.anaphor.items() if test(anaphor))
        return found[scores.index(max(scores))] if max(scores) + own >= weights.least else None

    def compute_salience(self, anaphor: Markable, candidate: Markable, table_name: str) -> float:
        weights = self._known.settings.salience[table_name]
        pair_score = sum(self._paired(anaphor, candidate, weights).values())
        return self._standing_of(candidate, table_name, weights) + pair_score

    def _standing_of(self, markable: Markable, name: str, weights: Salience) -> float:
        if (name, markable) not in self._standing:
            own = (weight for (_, test), weight in weights.antecedent.items() if test(markable))
            self._standing[name, markable] = sum(own)
        return self._standing[name, markable]

    def _paired(self, anaphor: Markable, other: Markable, weights: Salience) -> dict[str, float]:
        """The parts of a candidate's salience that depend on the anaphor."""
        parts = {
            "sentences": weights.sentences
            * log1p(abs(anaphor.head.sentence - other.head.sentence)),
            "words": weights.words * log1p(abs(anaphor.position - other.position)),
            "chain": weights.chain * log(len(other.chain.members)),
        }
        if weights.expected:
            types = self._known.lexicon["governors"].get(governor_key(anaphor.head), {})
            share = types.get(other.type, 0) / (1 + sum(types.values()))
            parts["expected"] = weights.expected * share
        for name, weight in weights.match.items():
            if holds(name, anaphor, other, self._known):
                parts[name] = weight
        return parts

    def _why(self, name: str, rule: Rule, anaphor: Markable, antecedent: Markable) -> str:
        if not self._explain:
            return ""
        why = f"rule {name}: {rule.about}" if rule.about else f"rule {name}"
        if not rule.rank:
            return why
        weights = self._known.settings.salience[rule.rank]
        paired = self._paired(anaphor, antecedent, weights)
        parts = {_SPELLED.get(name, name): weight for name, weight in paired.items()}
        parts |= {text: w for (text, test), w in weights.antecedent.items() if test(antecedent)}
        parts |= {f"anaphor {t}": w for (t, test), w in weights.anaphor.items() if test(anaphor)}
        largest = sorted(filter(parts.get, parts), key=lambda part: -abs(parts[part]))[:4]
        listed = ", ".join(f"{part} {parts[part]:+.1f}" for part in largest)
        return f"{why} (salience {sum(parts.values()):.1f}, mostly {listed})" if listed else why


def _propagate(source: Markable, target: Markable) -> None:
    if source.type:
        target.type, target.subclass = source.type, source.subclass or target.subclass
    if "|" in target.gender or not target.gender:
        target.gender = source.gender or target.gender
    target.number = target.number or source.number
