"""Tree edits: find nodes by their features, dominance and adjacency, and change them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from antecede.resolvers.rules.conditions import Slip, Test, check_name, check_value
from antecede.resolvers.rules.nodes import Node, parse_feats

_TIE = re.compile(r"#(\d{1,2})(?:(>)|\.(?:(\d{1,2})(?:,(\d{1,2}))?)?)#(\d{1,2})")
_ACTION = re.compile(r"#(\d{1,2}):(\w+)=(.*)")
_SETTABLE = "text", "lemma", "upos", "xpos", "deprel", "feats", "mark", "head"


class _Tie(NamedTuple):
    first: int
    second: int
    gaps: range | None
    """How many words after the first the second comes; None where it is the first's child."""

    def reach(self, known: int, node: Node) -> list[Node]:
        """The nodes that can be the other end, when `node` is end number `known`."""
        forward = known == self.first
        if self.gaps is None:
            return node.children if forward else [node.parent] if node.parent else []
        row = [node]
        while len(row) < self.gaps.stop and (step := row[-1].next if forward else row[-1].previous):
            row.append(step)
        return row[self.gaps.start :]


class TreeEdit:
    def __init__(self, nodes: Sequence[Test], where: str, actions: str) -> None:
        self._tests = nodes
        ties = [self._tie(piece) for piece in where.split()]
        self._ties = [[t for t in ties if max(t.first, t.second) == n] for n in range(len(nodes))]
        for number, own in enumerate(self._ties[1:], 2):
            if not own:
                raise Slip(f"`where` must tie #{number} to an earlier node", "where")
        self._actions = [self._action(piece) for piece in actions.split()]
        if not self._actions:
            raise Slip("an edit needs `nodes`, and something to `set`")

    def _number(self, digits: str) -> int:
        check_name(f"#{digits}", [f"#{n + 1}" for n in range(len(self._tests))], "node")
        return int(digits) - 1

    def _tie(self, piece: str) -> _Tie:
        if not (found := _TIE.fullmatch(piece)) or found[1] == found[5]:
            raise Slip(f"expected #1>#2, #1.#2 or #1.1,3#2, not {piece!r}", piece)
        least = int(found[3] or 1)
        gaps = None if found[2] else range(least, int(found[4] or least) + 1)
        return _Tie(self._number(found[1]), self._number(found[5]), gaps)

    def _action(self, piece: str) -> tuple[int, str, str | int]:
        if not (found := _ACTION.fullmatch(piece)):
            raise Slip(f"expected #1:deprel=appos or #1:head=#2, not {piece!r}", piece)
        number, feature, value = found.groups()
        check_name(feature, _SETTABLE, "feature to set")
        if feature == "head":
            return self._number(number), feature, self._number(value.removeprefix("#"))
        check_value(feature, value)
        return self._number(number), feature, value

    def _matches(self, bound: list[Node]) -> Iterator[list[Node]]:
        number = len(bound)
        if number == len(self._tests):
            yield bound
            return
        ends = ((tie, min(tie.first, tie.second)) for tie in self._ties[number])
        first, *others = (tie.reach(known, bound[known]) for tie, known in ends)
        for node in filter(self._tests[number], first):
            if node not in bound and all(node in reached for reached in others):
                yield from self._matches([*bound, node])

    def apply(self, nodes: Sequence[Node]) -> None:
        starts = filter(self._tests[0], nodes)
        for bound in [match for node in starts for match in self._matches([node])]:
            for number, feature, value in self._actions:
                node = bound[number]
                if isinstance(value, int):
                    node.attach(bound[value])
                elif feature == "feats":
                    node.feats = parse_feats(value)
                else:
                    setattr(node, feature, value)
                    node.lower, node.relation = node.text.lower(), node.deprel.partition(":")[0]
