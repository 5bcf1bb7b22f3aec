"""MMAX2 projects: words in one file, and each level of markables in another."""

from antecede.formats.losses import WHOLE_LINKS
from antecede.formats.mmax2.reader import read
from antecede.formats.mmax2.writer import files

HOLDS = WHOLE_LINKS | {
    "gaps in mentions",
    "heads",
    "minimal spans",
    "confidences",
    "speakers of sentences",
}

__all__ = ["HOLDS", "files", "read"]
