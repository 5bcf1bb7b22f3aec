"""The words that replace an anaphor."""

from typing import NamedTuple

from antecede.document import Mention


class Name(NamedTuple):
    text: str
    is_plural: bool
    confidence: float
    sources: tuple[Mention, ...]
    is_proper: bool = False
    is_coordination: bool = False
    is_bare: bool = False
    """Whether it is a common noun with no determiner."""
    has_postmodifier: bool = False
    """Whether it ends in a modifier, which no possessive ending can follow."""
