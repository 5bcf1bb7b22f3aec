"""List the offsets at which a chunk may start, ranked by how well they follow the structure."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from antecede.document import Block, Span
from antecede.rewriting.context import RewriteContext

_WORD = re.compile(r"\S+")
_NON_BLANK_LINE = re.compile(r"(?<![^\r\n])[ \t]*+\S")
_TABLE_KINDS = "table_header", "table_row"


class Rank(IntEnum):
    AFTER_HEADING = 0
    """Separates a heading from its section, or a table's header from its first row."""
    WORD = 1
    SENTENCE = 2
    """Also a line of code, or a row of a table."""
    BLOCK = 3
    SECTION = 4


class Boundary(NamedTuple):
    offset: int
    rank: Rank


def list_boundaries(context: RewriteContext, unbreakable: Sequence[Span]) -> list[Boundary]:
    """Return boundaries from offset 0 to the end of the text, or none for a blank text.

    None lies inside one of `unbreakable`, whose spans are disjoint and in text order.
    """
    if not context.blocks:
        return []
    boundaries = [Boundary(0, Rank.SECTION)]
    for boundary in _iter_boundaries(context):
        index = bisect_right(unbreakable, boundary.offset, key=lambda span: span[1])
        if index == len(unbreakable) or unbreakable[index][0] >= boundary.offset:
            boundaries.append(boundary)
    return [*boundaries, Boundary(len(context.text), Rank.SECTION)]


def _iter_boundaries(context: RewriteContext) -> Iterator[Boundary]:
    text, previous = context.text, None
    sentence_starts = [
        context.words[sentence.start].start
        for sentence in context.document.sentences
        if sentence.start < sentence.end
    ]
    for block in context.blocks:
        if previous:
            yield Boundary(block.start, _rank_block_start(previous, block))
        previous = block
        if block.kind in ("code", "metadata"):
            for line in _NON_BLANK_LINE.finditer(text, block.start + 1, block.end):
                yield Boundary(line.start(), Rank.SENTENCE)
        elif block.kind not in ("heading", "separator", *_TABLE_KINDS):
            yield from _iter_prose_boundaries(context, block, sentence_starts)


def _rank_block_start(previous: Block, block: Block) -> Rank:
    if previous.kind == "heading":
        is_sibling = block.kind == "heading" and (block.level or 1) <= (previous.level or 1)
        return Rank.SECTION if is_sibling else Rank.AFTER_HEADING
    if block.kind == "heading":
        return Rank.SECTION
    if block.kind == "table_row" and previous.kind in _TABLE_KINDS:
        return Rank.SENTENCE if previous.kind == "table_row" else Rank.AFTER_HEADING
    return Rank.BLOCK


def _iter_prose_boundaries(
    context: RewriteContext, block: Block, sentence_starts: list[int]
) -> Iterator[Boundary]:
    text = context.text
    previous_end, has_content = block.start, False
    for word in _WORD.finditer(text, block.start, block.end):
        start, end = word.span()
        starts_line = "\n" in text[previous_end:start]
        span = context.protected.find_overlap(start, end)
        if span and span.start < start:  # inline code stays whole, and a <pre> keeps its lines
            if starts_line:
                yield Boundary(text.rindex("\n", previous_end, start) + 1, Rank.WORD)
        elif has_content:
            # Markup or a quotation mark may be attached to the first word of a sentence.
            index = bisect_right(sentence_starts, end - 1) - 1
            starts_sentence = index >= 0 and sentence_starts[index] >= start
            is_labelled = text[previous_end - 1] == ":" and not starts_line  # "Ana: Hello"
            yield Boundary(
                start, Rank.SENTENCE if starts_sentence and not is_labelled else Rank.WORD
            )
        is_marker = previous_end == block.start and block.kind in ("list_item", "quote")
        previous_end, has_content = end, not is_marker
