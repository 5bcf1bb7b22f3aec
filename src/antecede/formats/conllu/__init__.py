"""CoNLL-U, with CorefUD's `Entity`, `Bridge` and `SplitAnte`, and our own for the rest."""

from antecede.formats.conllu.entity_writer import forget_annotation
from antecede.formats.conllu.reader import read
from antecede.formats.conllu.writer import write
from antecede.formats.losses import WHOLE_LINKS

HOLDS = WHOLE_LINKS | {
    "gaps in mentions",
    "empty nodes",
    "heads",
    "minimal spans",
    "confidences",
    "tags and lemmas",
    "dependency arcs",
    "speakers of sentences",
    "metadata fields",
}

__all__ = ["HOLDS", "forget_annotation", "read", "write"]
