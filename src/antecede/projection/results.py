"""The result of a projection: the annotated translation and the omitted annotation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from antecede.document import Document, Mention, Origin
from antecede.formats.spreadsheet import write_row


class Omission(NamedTuple):
    """Source annotation that was not projected. Offsets are into the source text."""

    document: str
    what: str
    """`mention`, `entity`, `attribute`, `second reading`, or a kind of link and `link`."""
    text: str
    reason: str
    file: str | None
    line: int | None
    start: int
    end: int

    @classmethod
    def from_mention(
        cls, mention: Mention, what: str, reason: str, origin: Origin | None = None
    ) -> Omission:
        document, spans = mention.document, mention.spans
        file, line = origin or mention.origin or document.origin or (None, None)
        return cls(document.id, what, mention.text, reason, file, line, spans[0][0], spans[-1][1])


@dataclass(slots=True)
class Projection:
    document: Document
    """The translation, with its words, sentences, trees and the projected annotation."""
    source: Document
    mentions: dict[Mention, Mention]
    """The target mention for each source mention that was projected."""
    omissions: list[Omission]
    related: bool
    """False if the target is not a translation of the source; nothing is projected then."""
    added: list[Mention] = field(default_factory=list)
    """The mentions that the model added with `complete=True`."""


def iter_report_rows(omissions: Iterable[Omission]) -> Iterator[str]:
    """Yield the header and one CSV row for each omission."""
    yield write_row(Omission._fields)
    yield from map(write_row, omissions)
