"""WebAnno TSV 3, which INCEpTION imports and exports: one document a file."""

from antecede.formats.losses import STAND_OFF
from antecede.formats.webanno.reader import read
from antecede.formats.webanno.writer import files, write

HOLDS = STAND_OFF

__all__ = ["HOLDS", "files", "read", "write"]
