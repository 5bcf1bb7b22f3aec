"""The blocks of an HTML fragment, such as a converted DOCX file or the body of a message."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from antecede.document import BlockKind

_SKIPPED_TAGS = frozenset(("head", "script", "style", "title", "template"))
_HEADING_TAGS = frozenset(f"h{level}" for level in range(1, 7))
_BLOCK_TAGS = _HEADING_TAGS | frozenset([
    "address", "article", "blockquote", "body", "caption", "center", "dd", "div", "dl", "dt",
    "footer", "header", "hr", "li", "ol", "p", "pre", "section", "table", "tbody", "td", "tfoot",
    "th", "thead", "tr", "ul",
])  # fmt: skip
_WHITESPACE = re.compile(r"\s+")


class HtmlBlock(NamedTuple):
    kind: BlockKind = "paragraph"
    text: str = ""
    level: int | None = None
    marker: str = ""
    """A list item's indentation and bullet or number."""
    quote_depth: int = 0
    rows: tuple[list[str], ...] = ()
    """The cells of a table, whose `kind` is `table_row`."""


def parse_html_blocks(html: str) -> list[HtmlBlock]:
    """Raise ValueError if `html` is nested too deeply for the parser to keep all of it."""
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(html.encode(errors="replace"), parser)
    if fatal_errors := parser.error_log.filter_from_fatals():
        raise ValueError(f"cannot parse the HTML: {fatal_errors[0].message.strip()}")
    walker = _HtmlWalker()
    if root is not None:
        walker.visit_element(root, HtmlBlock())
        walker.flush_text(HtmlBlock())
    return walker.blocks


class _HtmlWalker:
    def __init__(self) -> None:
        self.blocks: list[HtmlBlock] = []
        self._texts: list[str] = []
        self._marker = ""

    def flush_text(self, context: HtmlBlock) -> None:
        text, self._texts = "".join(self._texts), []
        if context.kind != "code":
            separator = " " if context.kind == "heading" else "\n"
            text = separator.join(" ".join(line.split()) for line in text.split("\n")).strip()
        if text.strip():
            indent = "  " * (context.level or 0) if context.kind == "list_item" else ""
            self.blocks.append(
                context._replace(text=text.strip("\n"), marker=self._marker or indent)
            )
            self._marker = ""

    def _add_text(self, text: str | None, context: HtmlBlock) -> None:
        if text:
            self._texts.append(text if context.kind == "code" else _WHITESPACE.sub(" ", text))

    def visit_element(self, element: Any, outer: HtmlBlock, item_number: int = 0) -> None:
        tag = element.tag
        if tag in _SKIPPED_TAGS:
            return
        if tag == "br":
            self._texts.append("\n")
        if tag in _BLOCK_TAGS:
            self.flush_text(outer)
        if tag == "table" and (rows := _extract_rows(element)):
            self.blocks.append(outer._replace(kind="table_row", rows=rows, level=None))
            return
        context = _enter_element(tag, outer)
        if tag == "li":
            is_ordered = element.getparent().tag == "ol"
            indent = "  " * ((context.level or 1) - 1)
            self._marker = indent + (f"{item_number}. " if is_ordered else "- ")
        self._add_text(element.text, context)
        for number, child in enumerate(element, 1):
            self.visit_element(child, context, number)
            self._add_text(child.tail, context)
        if tag in _BLOCK_TAGS:
            self.flush_text(context)
        if tag == "li":
            self._marker = ""


def _enter_element(tag: str, outer: HtmlBlock) -> HtmlBlock:
    if tag in _HEADING_TAGS:
        return outer._replace(kind="heading", level=int(tag[1]))
    if tag == "li":
        depth = outer.level if outer.kind == "list_item" and outer.level else 0
        return outer._replace(kind="list_item", level=depth + 1)
    if tag == "pre":
        return outer._replace(kind="code", level=None)
    if tag == "blockquote":
        return HtmlBlock("quote", quote_depth=outer.quote_depth + 1)
    return outer


def _extract_rows(table: Any) -> tuple[list[str], ...]:
    """Return no rows for a table that only lays out a page: one that nests or has one column."""
    rows = [list(row.iterchildren("td", "th")) for row in table.iter("tr")]
    if table.find(".//table") is not None or table.find("caption") is not None:
        return ()
    if len(rows) < 2 or max(map(len, rows)) < 2:
        return ()
    texts = ([text for cell in row for text in _iter_cell_texts(cell)] for row in rows)
    return tuple(filter(any, texts))


def _iter_cell_texts(cell: Any) -> Iterator[str]:
    """Yield the text of `cell`, then an empty text for each further column that it spans."""
    walker = _HtmlWalker()
    walker.visit_element(cell, HtmlBlock())
    yield " ".join(word for block in walker.blocks for word in block.text.split())
    span = cell.get("colspan", "")
    yield from [""] * (int(span) - 1 if span.isdecimal() and len(span) < 3 else 0)
