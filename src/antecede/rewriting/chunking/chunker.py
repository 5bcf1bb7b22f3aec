"""Split a text into chunks, in each of which an entity's first mention is spelled out."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from antecede.document.blocks import get_page, list_heading_paths
from antecede.rewriting.chunking.boundaries import Rank, list_boundaries
from antecede.rewriting.chunking.length import load_length_function
from antecede.rewriting.config import RewriteConfig
from antecede.rewriting.context import RewriteContext
from antecede.rewriting.result import Chunk, Edit, apply_edits


class EditSite(NamedTuple):
    """A span whose edit depends on whether the chunk has already named its entity."""

    start: int
    end: int
    entity: int | None
    """The entity that counts as named after this span."""
    first_edit: Edit | None
    later_edit: Edit | None


class Chunker:
    """`first` and `last` are indices of boundaries. A chunk runs from one up to the other."""

    def __init__(
        self, context: RewriteContext, sites: list[EditSite], config: RewriteConfig
    ) -> None:
        self._context, self._sites = context, sites
        self._budget, self._overlap = config.chunk_budget or 0, config.chunk_overlap
        self._measure_text = load_length_function(config)
        self._boundaries = list_boundaries(context, [(site.start, site.end) for site in sites])
        self._section_starts = [
            index for index, (_, rank) in enumerate(self._boundaries) if rank == Rank.SECTION
        ]
        self._heading_paths = list_heading_paths(context.text, context.blocks)
        self._mentions = sorted(context.document.mentions, key=lambda mention: mention.head)
        entities = context.document.entities
        self._get_proper_name = cache(lambda index: entities[index].proper_name)

    def split(self) -> tuple[list[Chunk], list[Edit]]:
        """Return the chunks and the whole text's edits, which an overlap does not repeat."""
        chunks: list[Chunk] = []
        all_edits: list[Edit] = []
        for first, last in self._iter_ranges():
            edits = self._select_edits(first, last)
            covered_end = chunks[-1].end if chunks else 0
            all_edits += (edit for edit in edits if edit.start >= covered_end)
            chunks.append(self._build_chunk(first, last, edits))
        return chunks, all_edits

    def _iter_ranges(self) -> Iterator[tuple[int, int]]:
        first = last = 0
        while last < len(self._boundaries) - 1:
            previous_last = last
            first = self._find_overlap_start(first, previous_last)
            last = self._choose_end(first, previous_last)
            # The overlap is dropped where it leaves no room for the next sentence, line or row.
            if first < previous_last and (
                self._measure(first, last) > self._budget
                or self._get_rank(last)
                < Rank.SENTENCE
                <= self._get_rank(self._choose_end(previous_last, previous_last))
            ):
                first, last = previous_last, self._choose_end(previous_last, previous_last)
            yield first, last

    def _choose_end(self, first: int, previous_last: int) -> int:
        """Return the best boundary after `previous_last` that keeps the chunk within budget."""
        section_end = self._section_starts[bisect_right(self._section_starts, previous_last)]
        limit = self._find_limit(first, section_end)
        if limit == section_end:
            return limit
        candidates = range(limit, previous_last, -1)
        last_of_rank = {self._get_rank(index): index for index in reversed(candidates)}
        if block_start := last_of_rank.get(Rank.BLOCK):
            is_half_full = 2 * self._measure(first, block_start) >= self._budget
            if is_half_full or self._is_whole_block_preferred(block_start, section_end):
                return block_start
        if last := max(last_of_rank.get(Rank.SENTENCE, 0), block_start or 0):
            return last
        if last := last_of_rank.get(Rank.WORD, 0):
            return last
        # A line or row that exceeds the budget by itself may as well keep its heading.
        last = max(limit, previous_last + 1)
        while self._get_rank(last) == Rank.AFTER_HEADING and (
            self._measure(last, last + 1) > self._budget
        ):
            last += 1
        return last

    def _is_whole_block_preferred(self, start: int, section_end: int) -> bool:
        """Whether a table or code block starts at `start`, and would fit in one chunk."""
        block = self._context.blocks[self._find_block(self._boundaries[start].offset)]
        if block.kind not in ("code", "table_header"):
            return False
        ends = range(start + 1, self._find_limit(start, section_end) + 1)
        return any(self._get_rank(end) >= Rank.BLOCK for end in ends)

    def _find_limit(self, first: int, section_end: int) -> int:
        """Return the furthest boundary within budget, by exponential and then binary search."""
        step = 1
        while first + step < section_end and self._measure(first, first + step) <= self._budget:
            step *= 2
        ends = range(first + step // 2 + 1, min(first + step, section_end) + 1)
        count = bisect_right(ends, self._budget, key=lambda last: self._measure(first, last))
        return ends.start + count - 1

    def _find_overlap_start(self, first: int, last: int) -> int:
        """Return where the next chunk starts: at a sentence if one fits, or else at a word."""
        if not self._overlap or self._get_rank(last) in (Rank.SECTION, Rank.AFTER_HEADING):
            return last
        allowed = self._overlap + self._measure_text("")  # special tokens are not repeated text
        starts = range(first + 1, last)
        starts = starts[
            bisect_left(starts, True, key=lambda i: self._measure(i, last) <= allowed) :
        ]
        whole_sentences = [index for index in starts if self._get_rank(index) != Rank.WORD]
        return next(iter(whole_sentences or starts), last)

    def _get_rank(self, index: int) -> Rank:
        return self._boundaries[index].rank

    def _find_block(self, offset: int) -> int:
        return bisect_right(self._context.blocks, offset, key=lambda block: block.end)

    def _get_span(self, first: int, last: int) -> tuple[int, int]:
        return self._boundaries[first].offset, self._boundaries[last].offset

    def _select_edits(self, first: int, last: int) -> list[Edit]:
        low, high = (
            bisect_left(self._sites, offset, key=lambda site: site.start)
            for offset in self._get_span(first, last)
        )
        named: set[int | None] = set()
        edits = []
        for site in self._sites[low:high]:
            if edit := site.later_edit if site.entity in named else site.first_edit:
                edits.append(edit)
            named.add(site.entity)
        return edits

    def _measure(self, first: int, last: int) -> int:
        edits = self._select_edits(first, last)
        return self._measure_text(
            apply_edits(self._context.text, edits, *self._get_span(first, last))
        )

    def _build_chunk(self, first: int, last: int, edits: list[Edit]) -> Chunk:
        blocks = self._context.blocks
        start, end = self._get_span(first, last)
        block_index = self._find_block(start)
        page = get_page(blocks, max(start, blocks[block_index].start))
        while block_index + 1 < len(blocks) and blocks[block_index].kind == "heading":
            if blocks[block_index + 1].start >= end:
                break
            block_index += 1  # the path includes every heading that the chunk opens with
        text = apply_edits(self._context.text, edits, start, end)
        entities = self._list_entity_names(start, end, edits)
        return Chunk(text, start, end, self._heading_paths[block_index], page, entities)

    def _is_address(self, index: int) -> bool:
        """Whether the word is part of a URL, an e-mail address, a path or markup."""
        if (span := self._context.get_protected_span(index)) is None or span.kind == "header":
            return False
        text = self._context.text[span.start : span.end]
        return span.kind != "literal" or "/" in text or "@" in text

    def _list_entity_names(self, start: int, end: int, edits: list[Edit]) -> tuple[str, ...]:
        """Return the named entities whose name is in the chunk, or that an edit refers to."""
        words = self._context.words
        low, high = (
            bisect_left(self._mentions, offset, key=lambda mention: words[mention.head].start)
            for offset in (start, end)
        )
        occurrences = [
            (words[mention.head].start, mention.entity)
            for mention in self._mentions[low:high]
            if words[mention.head].upos == "PROPN" and not self._is_address(mention.head)
        ]
        occurrences += [
            (edit.start, mention.entity)
            for edit in edits
            if edit.kind in ("pronoun", "split", "name")
            for mention in edit.sources or (edit.anaphor,)
        ]
        occurrences.sort(key=lambda occurrence: occurrence[0])
        names = (self._get_proper_name(entity) for _, entity in occurrences if entity is not None)
        return tuple(dict.fromkeys(filter(None, names)))
