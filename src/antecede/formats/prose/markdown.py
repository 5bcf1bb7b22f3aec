"""Markdown, and the block structure of any text whose reader supplied none."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from antecede.document import Block, BlockKind, Document
from antecede.formats import text as plain_text
from antecede.formats.source import Source

if TYPE_CHECKING:
    from markdown_it.token import Token

_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")
_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+)[ \t]*\r?\n(?=\s*+(?:#|[\w\"' -]++[:=]|\[))"
    r".*?^(?:\1|\.\.\.)[ \t]*\r?$\n?",
    re.DOTALL | re.MULTILINE,
)
_BLOCK_MARKUP = re.compile(r"^\ufeff?(?:#{1,6} \S|```|\| ?:?---)", re.MULTILINE)
_LEAF_KINDS: dict[str, BlockKind] = {"fence": "code", "code_block": "code", "hr": "separator"}
_LineRange = tuple[BlockKind, int, int, int | None]  # kind, first line, end line, level


def read(source: Source) -> Iterator[Document]:
    for document in plain_text.read(source):
        document.blocks = parse_blocks(document.text)
        yield document


def get_blocks(document: Document) -> list[Block]:
    """Return the blocks that the document's reader supplied, or else parse them from its text."""
    return document.blocks or parse_blocks(document.text)


def has_markdown_blocks(text: str) -> bool:
    """Return whether `text` has a heading, a fence or a table, without importing the parser."""
    return bool(_BLOCK_MARKUP.search(text))


def parse_blocks(text: str) -> list[Block]:
    """Parse Markdown or plain text. Every character but white space and a BOM is in one block.

    A block spans whole lines with their markup and indentation, without the final line end.
    """
    from antecede.formats.prose.commonmark import parse_tokens

    offset = int(text.startswith("\ufeff"))
    blocks = []
    if front_matter := _FRONT_MATTER.match(text, offset):
        blocks.append(Block("metadata", front_matter.start(1), len(front_matter[0].rstrip())))
        blocks[0].end += offset
        offset = front_matter.end()
    lines = _LINE.findall(text, offset)
    line_offsets = [offset]
    for line in lines:
        line_offsets.append(line_offsets[-1] + len(line))
    ranges = _iter_line_ranges(parse_tokens(text[offset:]), lines)
    for kind, first, end, level in _fill_gaps(ranges, lines):
        start = line_offsets[first]
        length = len(text[start : line_offsets[min(end, len(lines))]].rstrip())
        if length:
            blocks.append(Block(kind, start, start + length, level))
    return blocks


def _iter_line_ranges(tokens: list[Token], lines: list[str]) -> Iterator[_LineRange]:
    list_depth = quote_depth = 0
    for index, token in enumerate(tokens):
        if token.tag == "li":
            list_depth += token.nesting
        elif token.tag == "blockquote":
            quote_depth += token.nesting
        if token.map is None:
            continue
        first, end = token.map
        if token.type in _LEAF_KINDS:
            yield _LEAF_KINDS[token.type], first, end, None
        elif token.type == "tr_open":
            is_header = tokens[index - 1].type == "thead_open"  # includes the delimiter row
            yield "table_header" if is_header else "table_row", first, end + is_header, None
        elif token.type == "heading_open":
            is_sentence = lines[first].rstrip().endswith((".", '"', "”"))
            if token.markup in "-=" and (end - first > 2 or is_sentence):
                yield "paragraph", first, end - 1, None  # prose directly above a scene break
                yield "separator", end - 1, end, None
            else:
                yield "heading", first, end, int(token.tag[1])
        elif token.type == "paragraph_open":
            kind: BlockKind = "list_item" if list_depth else "quote" if quote_depth else "paragraph"
            yield kind, first, end, list_depth or None


def _fill_gaps(ranges: Iterator[_LineRange], lines: list[str]) -> Iterator[_LineRange]:
    """Add the lines that yield no token, such as a bare `>` or those past the nesting limit."""
    next_line = 0
    for line_range in (*ranges, None):
        first = line_range[1] if line_range else len(lines)
        for index in range(next_line, first):
            if not lines[index].isspace():
                yield "paragraph", index, index + 1, None
        if line_range:
            yield line_range
            next_line = line_range[2]
