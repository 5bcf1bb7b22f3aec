"""A mention while the rules work on it, and its chain."""

from dataclasses import dataclass, field
from functools import lru_cache

from antecede.document import Mention
from antecede.resolvers.rules.nodes import Node

AGREEING = "number", "gender", "type", "cardinality", "voice"
"""What all the mentions of a chain must agree in."""


@dataclass(slots=True, eq=False, repr=False)
class Markable:
    """A feature's value is empty where it is unknown, and like `masc|fem` where it is open."""

    head: Node
    words: tuple[int, ...]
    position: int
    """The word at which it is resolved: its head, or the last head of a coordination."""
    form: str = ""
    coordinated: str = "no"
    given: Mention | None = None
    string: str = ""
    """Its words in lower case, without determiners and punctuation."""
    name: tuple[str, ...] = ()
    modifiers: frozenset[str] = frozenset()
    definite: str = ""
    number: str = ""
    gender: str = ""
    person: str = ""
    cardinality: str = ""
    use: str = ""
    type: str = ""
    subclass: str = ""
    typed: str = "default"
    """What the type was taken from."""
    types: str = ""
    """The types that it cannot be outside of."""
    quoted: str = "no"
    voice: str = ""
    """The speaker or addressee that it stands for."""
    outer: Markable | None = None
    antecedent: Markable | None = None
    confidence: float | None = None
    explanation: str = ""
    chain: Chain = field(init=False)

    @property
    def modified(self) -> str:
        return "yes" if self.modifiers else "no"

    @property
    def linked(self) -> str:
        return "yes" if len(self.chain.members) > 1 else "no"

    def contains(self, other: Markable) -> bool:
        return self.words[0] <= other.words[0] and other.words[-1] <= self.words[-1]


@lru_cache(maxsize=4096)
def meet(first: str, second: str) -> str | None:
    """The values that both allow; None if there is none."""
    if not first or not second:
        return first or second
    return "|".join(value for value in first.split("|") if value in second.split("|")) or None


class Chain:
    __slots__ = ("members", "modifiers", "names", "values")

    def __init__(self, first: Markable) -> None:
        self.members = [first]
        self.values = [first.number, first.gender, first.types, first.cardinality, first.voice]
        self.modifiers = set(first.modifiers)
        self.names = set(first.name)

    def merge(self, other: Chain) -> None:
        """Where a rule has overridden a clash, the longer chain's value stands."""
        small, large = (other, self) if len(other.members) <= len(self.members) else (self, other)
        pairs = zip(large.values, small.values, strict=True)
        large.values = [meet(ours, theirs) or ours for ours, theirs in pairs]
        large.members += small.members
        large.modifiers |= small.modifiers
        large.names |= small.names
        for member in small.members:
            member.chain = large
