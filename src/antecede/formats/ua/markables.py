"""The brackets of one column: `(EntityID=1|MarkableID=m1` ... `)`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from antecede.errors import AntecedeError
from antecede.formats.source import Source

COLUMNS = (
    "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC "
    "IDENTITY BRIDGING DISCOURSE_DEIXIS REFERENCE NOM_SEM"
)
LAYERS = "IDENTITY", "BRIDGING", "DISCOURSE_DEIXIS"
PSEUDO = "-Pseudo"  # ends the entity id of a non-referring markable

_BRACKET = re.compile(r"\(([^()]*)|([^()]*)\)")
_RESERVED = "()|= \t\r\n%"


@dataclass
class Markable:
    values: dict[str, str]
    line: int = 0
    words: list[int] = field(default_factory=list)


def _unescape(value: str) -> str:
    return re.sub("%([0-9A-F]{2})", lambda m: chr(int(m[1], 16)), value)


def _escape(value: str) -> str:
    return "".join(f"%{ord(c):02X}" if c in _RESERVED else c for c in value)


def parse(cells: Iterable[tuple[int, str]], source: Source) -> list[Markable]:
    """Take each word's line and cell. A closing bracket may name its markable, to cross others."""
    markables: dict[tuple[tuple[str, str], ...], Markable] = {}
    opened: list[tuple[Markable, int]] = []
    for index, (line, cell) in enumerate(cells):
        for bracket in _BRACKET.finditer(cell):
            if bracket[1] is not None:
                pairs = (item.partition("=") for item in bracket[1].split("|"))
                values = {_unescape(key): _unescape(value) for key, _, value in pairs}
                if "MarkableID" not in values:
                    raise AntecedeError("this markable has no MarkableID", source, line)
                # The parts of a discontinuous markable repeat its id.
                key = tuple((k, values.get(k, "")) for k in ("MarkableID", "MentionAnchor"))
                opened.append((markables.setdefault(key, Markable(values, line)), index))
                continue
            named = (
                depth
                for depth in reversed(range(len(opened)))
                if bracket[2] in ("", opened[depth][0].values["MarkableID"])
            )
            if (depth := next(named, None)) is None:
                raise AntecedeError("a bracket closes but is not open", source, line)
            markable, start = opened.pop(depth)
            markable.words += range(start, index + 1)
    if opened:
        raise AntecedeError("this markable is never closed", source, opened[0][0].line)
    return list(markables.values())


def cells_of(parts: list[tuple[int, int, dict[str, str]]]) -> dict[int, str]:
    """Write each part, given by its first and last word. Ids close them only where any cross."""
    parts = sorted(parts, key=lambda part: (part[0], -part[1]))
    ends: list[int] = []
    crossing = False
    for first, last, _ in parts:
        while ends and ends[-1] < first:
            ends.pop()
        crossing |= bool(ends) and ends[-1] < last
        ends.append(last)
    opening: dict[int, str] = defaultdict(str)
    closing: dict[int, str] = defaultdict(str)
    for first, last, values in parts:
        content = "|".join(f"{_escape(key)}={_escape(value)}" for key, value in values.items())
        opening[first] += f"({content})" if first == last else f"({content}"
        if first < last:
            closing[last] = f"{values['MarkableID'] if crossing else ''}){closing[last]}"
    return {index: closing[index] + opening[index] for index in {*opening, *closing}}
