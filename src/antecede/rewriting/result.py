"""A rewritten text, with its edits, chunks and offset map."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from antecede.document import Document, Mention, Span

EditKind = Literal["pronoun", "split", "sense", "ellipsis", "agreement", "name"]


@dataclass(slots=True)
class Edit:
    """The original's characters from `start` to `end` were `old`, and are now `new`."""

    start: int
    end: int
    old: str
    new: str
    kind: EditKind
    confidence: float
    anaphor: Mention
    sources: tuple[Mention, ...]
    """The mentions that the new words come from: one, or each antecedent of a plural."""
    new_start: int = -1

    @property
    def new_end(self) -> int:
        return self.new_start + len(self.new)

    def to_dict(self) -> dict[str, Any]:
        names = "start", "end", "new_start", "new_end", "old", "new", "kind", "confidence"
        sources = [{"text": source.text, "spans": source.spans} for source in self.sources]
        return {name: getattr(self, name) for name in names} | {"sources": sources}


def apply_edits(text: str, edits: Iterable[Edit], start: int, end: int) -> str:
    """Return `text[start:end]` with `edits` applied. They lie within it, in text order."""
    parts = []
    for edit in edits:
        parts += [text[start : edit.start], edit.new]
        start = edit.end
    return "".join(parts) + text[start:end]


@dataclass(frozen=True, slots=True)
class Chunk:
    """A rewritten part of a text. `start` and `end` are offsets into the original."""

    text: str
    start: int
    end: int
    headings: tuple[str, ...] = ()
    """The titles of the enclosing sections, outermost first."""
    page: int | None = None
    """The page on which the chunk starts, from 1, if the source has pages."""
    entities: tuple[str, ...] = ()
    """The proper names of the entities that the chunk names, in order of first occurrence."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"headings": list(self.headings), "entities": list(self.entities)}


@dataclass(repr=False)
class Rewritten:
    document: Document
    """The original text, with the annotation that the edits follow."""
    text: str
    edits: list[Edit]
    """In text order; they never overlap."""
    chunks: list[Chunk] = field(default_factory=list)

    @classmethod
    def from_edits(
        cls, document: Document, edits: list[Edit], chunks: Iterable[Chunk] = ()
    ) -> Rewritten:
        shift = 0
        for edit in edits:
            edit.new_start = edit.start + shift
            shift = edit.new_end - edit.end
        text = apply_edits(document.text, edits, 0, len(document.text))
        return cls(document, text, edits, list(chunks))

    def to_original(self, offset: int) -> int:
        """Map an offset in `text` back. One inside an edit goes to the edit's start."""
        if not (index := bisect_right(self.edits, offset, key=lambda edit: edit.new_start)):
            return offset
        edit = self.edits[index - 1]
        return edit.start if offset < edit.new_end else offset - edit.new_end + edit.end

    def to_rewritten(self, offset: int) -> int:
        """Map an offset in the original to `text`. One inside an edit goes to the edit's start."""
        if not (index := bisect_right(self.edits, offset, key=lambda edit: edit.start)):
            return offset
        edit = self.edits[index - 1]
        return edit.new_start if offset < edit.end else offset - edit.end + edit.new_end

    def original_span(self, start: int, end: int) -> Span:
        """Map a span of `text` back; it grows to hold the whole of each edit that it touches."""
        index = bisect_left(self.edits, end, key=lambda edit: edit.new_start)
        if index and end < (edit := self.edits[index - 1]).new_end:
            end = edit.new_end
        return self.to_original(start), self.to_original(end)

    def rewritten_span(self, start: int, end: int) -> Span:
        """The reverse of `original_span`."""
        index = bisect_left(self.edits, end, key=lambda edit: edit.start)
        if index and end < (edit := self.edits[index - 1]).end:
            end = edit.end
        return self.to_rewritten(start), self.to_rewritten(end)

    @property
    def offset_map(self) -> list[tuple[int, int, int]]:
        """Each unchanged span, as its start in the original, its start in `text`, and length."""
        starts = [(0, 0), *((edit.end, edit.new_end) for edit in self.edits)]
        ends = [*(edit.start for edit in self.edits), len(self.document.text)]
        pairs = zip(starts, ends, strict=True)
        return [(old, new, end - old) for (old, new), end in pairs if old < end]

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.document.id,
            "text": self.text,
            "original": self.document.text,
            "edits": [edit.to_dict() for edit in self.edits],
            "offset_map": self.offset_map,
            "chunks": [chunk.to_dict() for chunk in self.chunks],
            "metadata": self.document.metadata,
        }

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Rewritten({self.document.id!r}, {len(self.edits)} edits, {self.text[:60]!r})"
