"""MATE's XML: `de` and `seg` elements in the text or pointing to it, and `link` elements."""

import re
from collections import defaultdict
from collections.abc import Iterator

from antecede.document import Document, Mention, Span
from antecede.errors import AntecedeError, warn
from antecede.formats import xml
from antecede.formats.chains import Edge, LinkBuilder, annotate_from_edges
from antecede.formats.from_spans import split_words, words_in
from antecede.formats.source import Source

_MARKABLES = "de", "seg"
_STAND_OFF = "link", "universe"


def read(source: Source) -> Iterator[Document]:
    root = xml.parse(source)
    markables = [element for tag in _MARKABLES for element in root.find(tag)]
    # A markable that encloses nothing points to its words, which may be in another file.
    files = {m.get("href").partition("#")[0] for m in markables if not m.content}
    if len(files := files - {"", source.path.name}) > 1:
        raise AntecedeError(f"its markables point into several files: {sorted(files)}", source)
    text = _Text(xml.parse(source.beside(files.pop())) if files else root)
    found = [(element, *text.span(element)) for element in markables]
    document = Document("".join(text.pieces), source.id)
    source.check_length(len(document.text))
    split_words(document, (edge for _, *span in found for edge in span))
    mentions: dict[str, Mention] = {}
    for number, (element, start, end) in enumerate(found):
        if not (words := words_in(document, [(start, end)])):
            warn("this markable has no words; left out", source, element.line)
            continue
        id = element.get("id")
        attributes = {k.lower(): v for k, v in element.attributes.items() if k.lower() != "id"}
        mentions[id if id and id not in mentions else f" {number}"] = document.mention(
            words,
            form="segment" if element.tag == "seg" else "nominal",
            attributes=attributes,
            origin=source.at(element.line),
        )
    _link(document, root, mentions, source)
    yield document


class _Text:
    """The characters below an element, with the span of each element there."""

    def __init__(self, root: xml.Element) -> None:
        self.pieces: list[str] = []
        self._spans: dict[int | str, Span] = {}  # by the element itself, and by its id
        self._add(root, 0)

    def _add(self, element: xml.Element, offset: int) -> int:
        start = offset
        for item in element.content:
            if isinstance(item, str):
                self.pieces.append(item)
                offset += len(item)
            elif item.tag not in _STAND_OFF:
                offset = self._add(item, offset)
        self._spans[id(element)] = self._spans[element.get("id")] = start, offset
        return offset

    def span(self, markable: xml.Element) -> Span:
        ids = [] if markable.content else re.findall(r"id\(([^)]+)\)", markable.get("href"))
        spans = [self._spans.get(key, (0, 0)) for key in ids or [id(markable)]]
        return (0, 0) if (0, 0) in spans else (spans[0][0], spans[-1][1])


def _target(href: str) -> str:
    return re.sub(r".*#|id\(|\)", "", href).strip()


def _link(document: Document, root: xml.Element, ids: dict[str, Mention], source: Source) -> None:
    universe = {item.get("id"): item.text.strip() for item in root.find("ue")}
    seen: dict[str, Mention] = {}  # the latest mention of each thing in the universe
    mentions, links = list(ids.values()), LinkBuilder()
    edges: list[Edge] = []
    roles: dict[Mention, list[str]] = defaultdict(list)
    for element in root.find("link"):
        names = [_target(item.get("href")) for item in (element, *element.find("anchor"))]
        names = element.get("args").replace(" ", "").split(",") if element.get("args") else names
        ends = [ids.get(n) or ids.get(f"de_{n}") or ids.get(n.rpartition("_")[2]) for n in names]
        kind, origin = element.get("type", "ident"), source.at(element.line)
        if (anaphor := ends[0]) is None or len(ends) < 2:
            warn(f"this link has no markable {names[0]!r}, or no anchor; left out", *origin)
            continue
        identity = kind.endswith("ident") or kind == "bound"
        if identity and anaphor.form != "nominal":  # a verb that holds a zero or clitics
            roles[anaphor].append(kind)
            if len(roles[anaphor]) > 1:
                mentions.append(anaphor := document.mention(anaphor.words, origin=origin))
            anaphor.form = "zero" if kind == "ident" else "clitic"
        for name, target in zip(names[1:], ends[1:], strict=True):
            if name in universe:
                anaphor.attributes["universe"] = universe[name]
                target, seen[name] = seen.get(name), anaphor
            elif target is None:
                warn(f"this link has no markable {name!r}; left out", *origin)
            if target is None:
                continue
            if not identity:
                links.add("bridging", (anaphor, target), origin, relations=[kind])
            elif target.form == "segment" and target.attributes.get("type", "pred") != "pred":
                links.add("deixis", (anaphor, target), origin)
            elif len(names) > 2:
                links.add("split", (anaphor, target), origin)
            else:
                edges.append((anaphor, target))
    annotate_from_edges(document, mentions, edges, links.links)
