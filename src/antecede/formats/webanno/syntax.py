"""The layers that a file declares, and the notation of its cells."""

import re
from dataclasses import dataclass

from antecede.document import LinkKind

CHAIN_LAYER = (
    "#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink"
    "|referenceRelation|referenceType"
)
SPAN_LAYER = "webanno.custom.Referent"
# GUM names this feature `type`, which INCEpTION reserves.
RELATION_LAYER = f"#T_RL=webanno.custom.Coref|label|BT_{SPAN_LAYER}"
TYPE_FEATURES = "entity", "referenceType"
EDGE_NAMES: dict[LinkKind, str] = {
    "bridging": "bridge",
    "split": "split",
    "near-identity": "near-identity",
    "deixis": "deixis",
    "sense": "sense",
    "ellipsis": "ellipsis",
    "connective": "connective",
}

_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}
_CONTROL_NAMES = {char: name for name, char in _CONTROLS.items()}
_ITEM = re.compile(r"(?:\\.|[^|\\])++")
_NUMBERED = re.compile(r"((?:\\.|[^\\])*?)(?:\[(\d+)\])?", re.DOTALL)


@dataclass
class Layer:
    kind: str  # SP for spans, CH for chains, RL for relations
    name: str
    features: list[str]
    start: int
    """Its first column, after the three of the token."""

    @property
    def columns(self) -> range:
        return range(self.start, self.start + len(self.features))


@dataclass
class Layers:
    width: int
    mentions: Layer | None
    relations: Layer | None


def find_layers(header: list[str]) -> Layers:
    """The mentions are a chain layer, or the spans that a coreference relation joins."""
    layers, width = [], 0
    for line in header:
        if declared := re.match(r"#T_(SP|CH|RL)=([^|]*)\|?(.*)", line.rstrip()):
            layers.append(Layer(declared[1], declared[2], declared[3].split("|"), width))
            width += len(layers[-1].features)

    def first(kind: str, pattern: str) -> Layer | None:
        named = (x for x in layers if re.search(pattern, x.name.rpartition(".")[2], re.IGNORECASE))
        plain = (x for x in named if not any(f.startswith("ROLE_") for f in x.features))
        return next((layer for layer in plain if layer.kind == kind), None)

    if chains := first("CH", ""):
        return Layers(width, chains, None)
    if relations := first("RL", "coref|anaph|bridg"):
        base = relations.features[-1].rpartition(".")[2]
        if spans := first("SP", f"^{re.escape(base)}$"):
            return Layers(width, spans, relations)
    return Layers(width, first("SP", "referent|mention|markable"), None)


def _escape_match(match: re.Match[str]) -> str:
    return "\\" + _CONTROL_NAMES.get(match[0], match[0])


def escape(value: str) -> str:
    """Escape a token or a feature value."""
    return re.sub(r"[][\\|_;*\t\n\r]|->", _escape_match, value)


def escape_text(text: str) -> str:
    """Escape `#Text=` and `#Sentence.id=`, where INCEpTION keeps any other backslash."""
    return re.sub(r"[\\\x00-\x0a\x0c-\x1f]", _escape_match, text)


def unescape(text: str) -> str:
    """Undo either kind of escaping."""
    if "\\" not in text:
        return text
    return re.sub(r"\\([][\\|_;*tnrfb\x00-\x1f]|->)", lambda m: _CONTROLS.get(m[1], m[1]), text)


def items(cell: str) -> list[str]:
    """Split the values of stacked annotations."""
    return [] if cell == "_" else _ITEM.findall(cell)


def numbered(item: str) -> tuple[str, str]:
    """Split `value[3]`. The value `*` is no value, and the number may be missing."""
    value, number = match.groups("") if (match := _NUMBERED.fullmatch(item)) else (item, "")
    return "" if value == "*" else unescape(value), number


def utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2
