"""Universal Anaphora's exploded CoNLL: a column each for identity, bridging and deixis."""

from antecede.formats.losses import WHOLE_LINKS
from antecede.formats.ua.reader import read
from antecede.formats.ua.writer import write

HOLDS = WHOLE_LINKS | {
    "gaps in mentions",
    "empty nodes",
    "minimal spans",
    "tags and lemmas",
    "speakers of sentences",
}

__all__ = ["HOLDS", "read", "write"]
