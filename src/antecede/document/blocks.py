"""The layout of a text: headings, paragraphs, list items, table rows and code."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from antecede.document.words import Span

BlockKind = Literal[
    "heading",
    "paragraph",
    "list_item",
    "quote",
    "table_header",
    "table_row",
    "code",
    "metadata",
    "separator",
]
"""`metadata` is front matter or a mail header; `separator` is a rule or a scene break."""

_ATX_PREFIX = re.compile(r"[> \t]*#{1,6}(?=\s|$)")
_HEADING_SUFFIX = re.compile(r"(?:\s#+|[\r\n][> \t]*[=-]+)\Z")
_INLINE_MARKUP = re.compile(r"[`\[]|\*+|\](?:\([^()]{0,2000}\))?")


class Block(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The characters from `start` up to `end`. Blocks are in text order and never overlap."""

    kind: BlockKind
    start: int
    end: int
    level: int | None = None
    """A heading's level, or a list item's nesting depth, from 1."""
    page: int | None = None
    """The page on which the block starts, from 1."""
    page_breaks: tuple[int, ...] = ()
    """The offsets inside the block at which each further page starts."""
    speaker: str | None = None
    addressee: str | None = None
    speaker_span: Span | None = None
    """Where the block names its speaker, as in `Ana: Hello`."""
    start_time: float | None = None
    """Seconds from the start of the recording, in a transcript."""


def get_heading_title(text: str, heading: Block) -> str:
    """Return the text of `heading` without its Markdown markup."""
    title = text[heading.start : heading.end].strip()
    if prefix := _ATX_PREFIX.match(title):
        title = title[prefix.end() :]
    return " ".join(_INLINE_MARKUP.sub("", _HEADING_SUFFIX.sub("", title)).split())


def list_heading_paths(text: str, blocks: Sequence[Block]) -> list[tuple[str, ...]]:
    """Return, for each block, the titles of its enclosing sections. A heading includes itself."""
    open_sections: dict[int, str] = {}
    path: tuple[str, ...] = ()
    paths = []
    for block in blocks:
        if block.kind == "heading":
            level = block.level or 1
            open_sections = {key: title for key, title in open_sections.items() if key < level}
            open_sections[level] = get_heading_title(text, block)
            path = tuple(open_sections.values())
        paths.append(path)
    return paths


def get_page(blocks: Sequence[Block], offset: int) -> int | None:
    """Return the page of the character at `offset`, or None if the source has no pages."""
    if not blocks:
        return None
    block = blocks[max(bisect_right(blocks, offset, key=lambda block: block.start) - 1, 0)]
    return block.page and block.page + bisect_right(block.page_breaks, offset)
