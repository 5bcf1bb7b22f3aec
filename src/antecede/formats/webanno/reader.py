"""Read the mentions and edges of a file. The cells of its other layers travel along."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from antecede.document import Document, LinkKind, Mention, Word
from antecede.errors import warn
from antecede.formats.chains import Edge, LinkBuilder
from antecede.formats.from_spans import cut_words, words_in
from antecede.formats.markables import SIDE_EDGES, annotate_markables
from antecede.formats.source import Source
from antecede.formats.webanno.syntax import (
    EDGE_NAMES,
    TYPE_FEATURES,
    Layer,
    items,
    numbered,
    unescape,
)
from antecede.formats.webanno.table import Row, Table, read_table

_KINDS = {name: kind for kind, name in EDGE_NAMES.items()}
_Key = tuple[str, str]  # a number that is the same on all of its rows, or else its one row


@dataclass
class _Span:
    first: Row
    end: int
    values: dict[str, str] = field(default_factory=dict)


def read(source: Source) -> Iterator[Document]:
    table = read_table(source)
    document, layers = table.document, table.layers
    own = {
        column for layer in (layers.mentions, layers.relations) if layer for column in layer.columns
    }
    rows = [
        [
            row.id,
            row.start,
            row.end,
            [c for n, c in enumerate(row.cells) if n not in own],
            row.above,
        ]
        for row in table.rows
    ]
    foreign = sum(
        cell != "_" for row in table.rows for n, cell in enumerate(row.cells) if n not in own
    )
    document.extra["webanno"] = {"header": table.header, "rows": rows, "foreign": foreign}
    if layers.mentions and source.annotation:
        _annotate(table, layers.mentions, source)
    yield document


def _spans(rows: list[Row], layer: Layer) -> dict[_Key, _Span]:
    spans: dict[_Key, _Span] = {}
    for row in rows:
        cells = {
            name: items(row.cells[at])
            for name, at in zip(layer.features, layer.columns, strict=True)
        }
        places = [item.rpartition("->") for item in cells.pop("referenceRelation", [])]
        for name, values in cells.items():
            for depth, item in enumerate(values):
                value, number = numbered(item)
                key = ("", number) if number else (row.id, "")
                if chained := depth < len(places):
                    key = "chain", places[depth][2]
                span = spans.setdefault(key, _Span(row, row.end))
                span.end = max(span.end, row.end)
                span.values[name] = value
                if chained:
                    span.values["referenceRelation"] = numbered(places[depth][0])[0]
    return spans


def _add_empty_nodes(document: Document, points: list[int]) -> dict[int, list[int]]:
    """An annotation of no width is a zero. Return the indices of the nodes at each point."""
    nodes = [Word("_", point, point, empty=True) for point in points]
    firsts = [document.words[sentence.start].start for sentence in document.sentences]
    document.words = words = sorted(document.words + nodes, key=lambda word: (word.start, word.end))
    edges = [bisect_left(words, start, key=lambda word: word.start) for start in firsts]
    for sentence, (start, end) in zip(
        document.sentences, pairwise([*edges, len(words)]), strict=True
    ):
        sentence.start, sentence.end = start, end
    indices = defaultdict(list)
    for index, word in enumerate(words):
        if word.empty:
            indices[word.start].append(index)
    return indices


def _annotate(table: Table, layer: Layer, source: Source) -> None:
    document, spans = table.document, _spans(table.rows, layer)
    cut_words(document, (i for span in spans.values() for i in (span.first.start, span.end)))
    nodes = _add_empty_nodes(document, [s.end for s in spans.values() if s.first.start >= s.end])
    mentions: dict[_Key, Mention] = {}
    for key, span in spans.items():
        start = span.first.start
        values = {"type" if k in TYPE_FEATURES else k: v for k, v in span.values.items() if v}
        mentions[key] = document.mention(
            words_in(document, [(start, span.end)])
            if start < span.end
            else [nodes[span.end].pop(0)],
            attributes=values,
            extra={"webanno": {"id": key[1] or None}},
            origin=source.at(span.first.line),
        )
    _link(table, mentions, source)


def _link(table: Table, mentions: dict[_Key, Mention], source: Source) -> None:
    document, links = table.document, LinkBuilder()
    edges: list[Edge] = []
    sides: list[tuple[str, Edge]] = []
    chains = defaultdict(list)
    for (layer, place), mention in mentions.items():
        if layer == "chain":
            chain, _, position = place.partition("-")
            mention.extra["webanno"] = {"position": position.zfill(9)}
            chains[chain].append(mention)
    for members in chains.values():
        edges += pairwise(sorted(members, key=lambda m: m.extra["webanno"]["position"])[::-1])
    kept: list[object] = document.extra["webanno"].setdefault("identity", [])
    for row, values, anaphor, antecedent in _relations(table, mentions, source):
        kind, labels = _meaning(values[0] if values else "")
        if values and values[0] in SIDE_EDGES:
            sides.append((values[0], (anaphor, antecedent)))
        elif kind is None:
            edges.append((anaphor, antecedent))
            kept.append(
                [
                    anaphor.words[0],
                    anaphor.words[-1],
                    antecedent.words[0],
                    antecedent.words[-1],
                    values,
                ]
            )
        elif link := links.add(kind, (anaphor, antecedent), source.at(row.line), relations=labels):
            link.extra["webanno"] = {"values": values}
        else:
            warn("this antecedent is repeated; read once", source, row.line)
    annotate_markables(document, mentions.values(), edges, links.links, sides)


def _meaning(value: str) -> tuple[LinkKind | None, list[str]]:
    """GUM writes a split antecedent as `bridge:aggr`, and GUMBridge as a bare `bridge`."""
    name, _, labels = value.partition(":")
    if value in ("bridge", "bridge:aggr"):
        return "split", []
    return _KINDS.get(name), list(filter(None, labels.split(";")))


def _relations(
    table: Table, mentions: dict[_Key, Mention], source: Source
) -> Iterator[tuple[Row, list[str], Mention, Mention]]:
    """An edge stands on the row of its antecedent, and names the row of its anaphor."""
    if (layer := table.layers.relations) is None:
        return
    for row in table.rows:
        *features, addresses = (items(row.cells[column]) for column in layer.columns)
        for depth, address in enumerate(addresses):
            place, there, here = [*re.split(r"[][_]", address), "", ""][:3]
            anaphor, antecedent = (
                mentions.get(("", number) if number.strip("0") else (id, ""))
                for id, number in [(place, there), (row.id, here)]
            )
            if anaphor and antecedent:
                raw = (own[depth] if depth < len(own) else "*" for own in features)
                yield row, ["" if v == "*" else unescape(v) for v in raw], anaphor, antecedent
            else:
                warn(f"the edge {address} has no markable at one end; left out", source, row.line)
