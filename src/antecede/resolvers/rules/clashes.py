"""What rules out a link. Most checks look at the whole of both chains."""

from collections.abc import Collection, Mapping

from antecede.resolvers.rules.markables import AGREEING, Markable, meet
from antecede.resolvers.rules.nodes import Node
from antecede.resolvers.rules.relations import Knowledge, subjects

_LEVELS = 6  # of nesting


class Clashes:
    """For one anaphor, with the checks that a rule ignores left out."""

    def __init__(
        self,
        anaphor: Markable,
        ignored: Collection[str],
        known: Knowledge,
        headed: Mapping[Node | None, Markable],
    ) -> None:
        self._anaphor, self._ignored, chain = anaphor, ignored, anaphor.chain
        self._values = [
            (place, value)
            for place, value in enumerate(chain.values)
            if value and AGREEING[place] not in ignored
        ]
        self._barred = {chain}
        outer = None if "nesting" in ignored else anaphor.outer
        for _ in range(_LEVELS):
            if outer:
                self._barred.add(outer.chain)
                outer = outer.outer
        if "binding" not in ignored and known.settings.binding.free(anaphor):
            binders = subjects(anaphor, known)[:1]
            self._barred.update(headed[node].chain for node in binders if node in headed)
        if "binding" not in ignored and anaphor.form == "zero" and anaphor.head.parent:
            # Its clitics come before it, and have their chains already.
            others = filter(None, map(headed.get, anaphor.head.parent.children))
            self._barred.update(m.chain for m in others if known.settings.binding.free(m))
        self._antonyms = known.lexicon["antonyms"]

    def allow(self, antecedent: Markable) -> bool:
        anaphor, ignored, theirs = self._anaphor, self._ignored, antecedent.chain
        if theirs in self._barred:
            return False
        for place, value in self._values:
            if meet(value, theirs.values[place]) is None:
                return False
        if "person" not in ignored and meet(anaphor.person, antecedent.person) is None:
            return False
        if "nesting" not in ignored and anaphor.form != "zero" and anaphor.contains(antecedent):
            return False
        names = anaphor.chain.names
        if "names" not in ignored and not (names <= theirs.names or theirs.names <= names):
            return False
        ours = anaphor.modifiers
        if not ours or not theirs.modifiers:
            return True
        if "modifiers" not in ignored and ours.isdisjoint(theirs.modifiers):
            return False
        return "antonyms" in ignored or not any(
            other in theirs.modifiers for word in ours for other in self._antonyms.get(word, ())
        )
