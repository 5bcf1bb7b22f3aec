"""Write a document in the layers that it came with or, failing those, in the simplest that do."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

from antecede.document import Document, Link, Mention
from antecede.errors import AntecedeError
from antecede.formats.chains import fresh_ids, missing_edges, stable_ids, still_joined
from antecede.formats.from_spans import with_sentences
from antecede.formats.markables import markable_values, side_edges
from antecede.formats.names import named
from antecede.formats.webanno import syntax
from antecede.formats.webanno.syntax import Layer, escape, escape_text
from antecede.formats.webanno.table import Row


def files(documents: Iterable[Document]) -> Iterator[tuple[str, str]]:
    for name, document in named(documents):
        yield f"{name}.tsv", _Writer(document).text()


def write(documents: Iterable[Document]) -> Iterator[str]:
    for number, document in enumerate(documents):
        if number:
            raise AntecedeError(
                "a WebAnno file holds one document; write to a directory, with -o DIRECTORY/"
            )
        yield _Writer(document).text()


def _feature(name: str) -> str:
    return re.sub(r"\W", "_", name)


def _values(mention: Mention) -> dict[str, str]:
    values = markable_values(mention).items()
    return {_feature(name): value for name, value in values if (name, value) != ("form", "zero")}


def _header(document: Document, kept: list[str]) -> list[str]:
    """Keep the header where its layers can hold the annotation; else add layers that can."""
    needed = dict.fromkeys(name for m in document.mentions for name in _values(m) if name != "type")
    layers = syntax.find_layers(kept)
    spans = layers.mentions
    links = document.links or any(side_edges(document))
    edges = links or any(entity.mentions[1:] for entity in document.entities)
    if kept and not document.mentions:
        return kept
    if (
        spans
        and needed.keys() <= {*spans.features}
        and (layers.relations or not (links if spans.kind == "CH" else edges))
    ):
        return kept
    replaced = tuple(f"#T_{x.kind}={x.name}" for x in (spans, layers.relations) if x)
    lines = [line for line in kept if line.split("|")[0] not in replaced] or [
        "#FORMAT=WebAnno TSV 3.3"
    ]
    if needed or links:
        new = ["|".join([f"#T_SP={syntax.SPAN_LAYER}", "entity", *needed]), syntax.RELATION_LAYER]
    else:
        new = [syntax.CHAIN_LAYER]
    order = {"#FORM": 0, "#T_SP": 1, "#T_CH": 2, "#T_RL": 3}
    return sorted(lines + new, key=lambda line: order.get(line[:5], 4))


def _token_rows(document: Document) -> Iterator[Row]:
    """Words that share their characters, as those of *del* do, are one token."""
    end = 0
    for number, sentence in enumerate(document.sentences, 1):
        count = 0
        for word in document.words[sentence.start : sentence.end]:
            if end <= word.start < word.end:
                count, end = count + 1, word.end
                yield Row(f"{number}-{count}", word.start, end, [])


class _Writer:
    def __init__(self, document: Document) -> None:
        document = self.document = with_sentences(document)
        self.kept = document.extra.get("webanno", {})
        self.header = _header(document, self.kept.get("header", []))
        self.layers = syntax.find_layers(self.header)
        rows = [
            Row(id, a, b, cells, 0, above) for id, a, b, cells, above in self.kept.get("rows", [])
        ]
        self.tokens: list[Row] = []
        self.parts: dict[str, list[Row]] = defaultdict(list)
        for row in rows or _token_rows(document):
            (self.parts[row.id.partition(".")[0]] if row.is_part else self.tokens).append(row)
        self.cells: dict[tuple[str, int], list[str]] = defaultdict(list)
        if self.layers.mentions and self.tokens:
            self.rows = {mention: self._rows_of(mention) for mention in document.mentions}
            self._fill(self.layers.mentions)

    def _rows_of(self, mention: Mention) -> list[Row]:
        words = [self.document.words[index] for index in mention.words]
        words = [word for word in words if not word.empty] or words[:1]
        start, end = words[0].start, words[-1].end
        first = bisect_right(self.tokens, start, key=lambda row: row.end)
        if start == end:
            first = max(bisect_right(self.tokens, start, key=lambda row: row.start) - 1, 0)
        stop = max(bisect_left(self.tokens, end, key=lambda row: row.start), first + 1)
        rows = []
        for token in self.tokens[first:stop]:
            span = tuple(min(max(edge, token.start), token.end) for edge in (start, end))
            known = [token, *self.parts[token.id]]
            if (row := next((r for r in known if (r.start, r.end) == span), None)) is None:
                self.parts[token.id].append(
                    row := Row(f"{token.id}.{len(known)}", span[0], span[1], [])
                )
            rows.append(row)
        return rows

    def _fill(self, layer: Layer) -> None:
        # INCEpTION has one space of annotation numbers for all the layers of a document.
        cells = "\t".join(cell for row in self.kept.get("rows", []) for cell in row[3])
        taken = set(re.findall(r"\[(\d+)\]", cells))
        numbers = stable_ids(self.document, "webanno", "{}", taken)
        chain_positions = {}
        if layer.kind == "CH":
            groups = [e.mentions for e in self.document.entities]
            groups += [[m] for m in self.document.mentions if m.entity is None]
            for chain, members in enumerate(groups, 1):
                ordered = sorted(
                    members, key=lambda m: m.extra.get("webanno", {}).get("position", "~")
                )
                for position, mention in enumerate(ordered, 1):
                    numbers[mention], chain_positions[mention] = str(chain), f"{chain}-{position}"
        else:
            if not all(number.isdecimal() for number in numbers.values()):
                numbers = dict(zip(numbers, fresh_ids("{}", taken), strict=False))
        for mention, rows in self.rows.items():
            values = _values(mention)
            for name, column in zip(layer.features, layer.columns, strict=True):
                value = (
                    escape(values.get("type" if name in syntax.TYPE_FEATURES else name, "")) or "*"
                )
                mark = (
                    f"->{chain_positions[mention]}"
                    if name == "referenceRelation"
                    else f"[{numbers[mention]}]"
                )
                for row in rows:
                    self.cells[row.id, column].append(value + mark)
        if relations := self.layers.relations:
            *columns, address = relations.columns
            for anaphor, antecedent, values_of_edge in self._edges():
                here, there = self.rows[antecedent][0].id, self.rows[anaphor][0].id
                self.cells[here, address].append(
                    f"{there}[{numbers[anaphor]}_{numbers[antecedent]}]"
                )
                for column, value in zip(
                    columns, [*values_of_edge, *[""] * len(columns)], strict=False
                ):
                    self.cells[here, column].append(escape(value) or "*")

    def _edges(self) -> Iterator[tuple[Mention, Mention, list[str]]]:
        members_last = sorted(self.document.mentions, key=lambda m: m.entity is not None)
        by_extent = {(m.words[0], m.words[-1]): m for m in members_last}
        edges = []
        for a, b, c, d, values in self.kept.get("identity", []):
            if still_joined((by_extent.get((a, b)), by_extent.get((c, d)))):
                edges.append((by_extent[a, b], by_extent[c, d]))
                yield *edges[-1], values
        for anaphor, antecedent in missing_edges(self.document, edges):
            yield anaphor, antecedent, ["coref"]
        for link in self.document.links:
            for antecedent in link.antecedents:
                yield link.anaphor, antecedent, _link_values(link)
        for name, (anaphor, other) in side_edges(self.document):
            yield anaphor, other, [name]

    def text(self) -> str:
        text, layers = self.document.text, self.layers
        units = list(accumulate((1 + (c > "\uffff") for c in text), initial=0))
        own = {column for x in (layers.mentions, layers.relations) if x for column in x.columns}
        opens = [
            n
            for n, row in enumerate(self.tokens)
            if not n or row.id.split("-")[0] != self.tokens[n - 1].id.split("-")[0]
        ]
        names = {self.document.words[s.start].start: s.id for s in self.document.sentences}
        lines = [*self.header, ""]
        for start, end in pairwise([*opens, len(self.tokens)]):
            first = self.tokens[start]
            lines += ["", *first.above]
            if id := names.get(first.start):
                lines.append(f"#Sentence.id={escape_text(id)}")
            lines += [
                f"#Text={escape_text(x)}"
                for x in text[first.start : self.tokens[end - 1].end].split("\n")
            ]
            for row in (
                r for token in self.tokens[start:end] for r in (token, *self.parts[token.id])
            ):
                foreign = iter(row.cells)
                cells = [
                    "|".join(self.cells.get((row.id, n), "_")) if n in own else next(foreign, "_")
                    for n in range(layers.width)
                ]
                span = f"{units[row.start]}-{units[row.end]}"
                lines.append(
                    "\t".join([row.id, span, escape(text[row.start : row.end]), *cells, ""])
                )
        return "\n".join(lines) + "\n"


def _link_values(link: Link) -> list[str]:
    kept: list[str] = link.extra.get("webanno", {}).get("values", [""])
    if link.kind == "split" and kept[0].startswith("bridge"):
        return kept
    # A bare `bridge` would be read as a split antecedent.
    colon = ":" if link.relations or link.kind == "bridging" else ""
    return [syntax.EDGE_NAMES[link.kind] + colon + ";".join(link.relations), *kept[1:]]
