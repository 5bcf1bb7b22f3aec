"""Read a lexicon of connectives in DiMLex's XML format. No DTD or entity is ever loaded."""

import re
from pathlib import Path
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from antecede.errors import AntecedeError
from antecede.languages.connectives import GAP, Entry

_DEEPEST = 50
_PRONOMINAL_ADVERB = "padv"
# Some lexicons leave out the top level of PDTB 3's senses.
_TYPES = {
    "Temporal": "synchronous asynchronous",
    "Contingency": "cause condition negative-condition purpose",
    "Comparison": "concession contrast similarity",
    "Expansion": "conjunction disjunction equivalence exception instantiation level-of-detail "
    "manner substitution specification",
}
_CLASS_OF = {name: top for top, names in _TYPES.items() for name in names.split()}
_SHORT_SENSE = re.compile(rf"({'|'.join(_CLASS_OF)})(?:-(.+))?", re.IGNORECASE | re.ASCII)


def read_lexicon(path: Path) -> list[Entry]:
    entries = []
    for entry in _parse(path).iter("entry"):
        labels = (element.get("sense", "").strip() for element in entry.iter())
        senses = tuple(_sense_path(label) for label in labels if label)
        nominal = any((cat.text or "").strip() == _PRONOMINAL_ADVERB for cat in entry.iter("cat"))
        spellings = [
            f" {GAP} ".join(part.text or "" for part in orth.iter("part")) or orth.text or ""
            for orth in entry.iter("orth")
        ]
        for spelling in [s for s in spellings if s.strip()] or [entry.get("word", "")]:
            entries.append(Entry(spelling, senses, nominal))
    if not entries:
        raise AntecedeError("this is no DiMLex lexicon: it has no <entry>", path)
    return entries


def _sense_path(label: str) -> str:
    """Write `CONTINGENCY:Cause:reason` or `cause-reason` as `Contingency/Cause/Reason`."""
    levels = re.split("[.:/]", label)
    if short := _SHORT_SENSE.fullmatch(label):
        levels = [_CLASS_OF[short[1].lower()], *short.groups("")]
    return "/".join(level.strip().capitalize() for level in levels if level.strip())


def _parse(path: Path) -> Element:
    parser, builder, depth = expat.ParserCreate(), TreeBuilder(), 0

    def fail(message: str) -> NoReturn:
        raise AntecedeError(message, path, parser.CurrentLineNumber)

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > _DEEPEST:
            fail(f"the XML is nested deeper than {_DEEPEST} levels")
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = lambda name, *_: fail(f"XML entities are not read, such as {name!r}")
    parser.SkippedEntityHandler = lambda name, _: fail(f"the entity &{name}; is not defined")
    try:
        with path.open("rb") as stream:
            parser.ParseFile(stream)
    except expat.ExpatError as error:
        message = f"faulty XML: {expat.ErrorString(error.code)}"
        raise AntecedeError(message, path, error.lineno) from None
    except LookupError, ValueError:
        raise AntecedeError("save this as UTF-8: its encoding is not supported", path, 1) from None
    except OSError as error:
        raise AntecedeError(error.strerror or str(error), path) from None
    return builder.close()
