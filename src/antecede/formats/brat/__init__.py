"""brat's stand-off format: a `.txt` file and an `.ann` file a document."""

from antecede.formats.brat.reader import read
from antecede.formats.brat.writer import files
from antecede.formats.losses import STAND_OFF

HOLDS = STAND_OFF | {"gaps in mentions"}

__all__ = ["HOLDS", "files", "read"]
