"""What a command says to a person."""

import re
import sys

from antecede.formats.text import printable


def tell(kind: str, message: object) -> None:
    print(f"antecede: {kind}: {printable(str(message))}", file=sys.stderr)


def wrapped(text: str, width: int) -> str:
    """Break lines between words. Colour codes take no room."""
    pieces, column = [], 0
    for gap, word in re.findall(r"(\s*)(\S*)", text):
        size = len(re.sub(r"\x1b\[[\d;]*m", "", word))
        column = len(gap.rpartition("\n")[2]) + (0 if "\n" in gap else column)
        if word and "\n" not in gap and column + size > width:
            gap, column = "\n", 0
        pieces += [gap, word]
        column += size
    return "".join(pieces)
