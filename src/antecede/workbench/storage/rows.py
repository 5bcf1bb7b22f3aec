"""The stored records. Each is small and has a key, so that an edit writes few of them.

Annotation never refers to a word by index. Each word has an interval on a per-document axis, about
one unit per character; a mention stores intervals and consists of the words that overlap them.
Splitting or joining words therefore changes no layer and no history entry.

These records are a stored format: add fields with defaults, and never change or remove one.
"""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from msgspec import Struct

from antecede.document import (
    Block,
    KnownEntity,
    LinkKind,
    MentionForm,
    MultiwordToken,
    Sentence,
    Word,
)

TEXT, START, GOLD = "(text)", "(start)", "gold"
"""The layers that belong to no annotator: the words, the initial annotation and the result."""
Interval = tuple[float, float]
State = Literal["suggested", "open", "done"]
"""Predicted by a model; created or modified by an annotator; also linked or confirmed."""


class Header(Struct, omit_defaults=True):
    """The immutable part of a document."""

    text: str
    language: str | None = None
    metadata: dict[str, Any] = {}
    extra: dict[str, Any] = {}
    words: list[Interval] = []
    """The intervals of the non-empty words at import time, which `extra` may refer to."""
    blocks: list[Block] = []
    is_searched_for_quotations: bool = False


class PositionedWord(Struct, omit_defaults=True, gc=False):
    at: Interval
    word: Word
    """`word.head` is None or ROOT; any other head is stored as a position in `head`."""
    head: float | None = None


class _Row(Struct, omit_defaults=True, tag_field="is", gc=False):
    pass


class SentenceRow(_Row, tag="sentence"):
    sentence: Sentence
    """Stored with `start` and `end` set to 0."""
    words: list[PositionedWord]
    tokens: list[tuple[Interval, MultiwordToken]] = []


class ReadingRow(Struct, omit_defaults=True):
    antecedents: list[str] = []
    non_referring: str | None = None
    attributes: dict[str, str] = {}
    confidence: float | None = None


class MentionRow(_Row, tag="mention"):
    at: list[Interval]
    head: Interval
    entity: str | None = None
    form: MentionForm = "nominal"
    minimal: list[Interval] = []
    non_referring: str | None = None
    attributes: dict[str, str] = {}
    antecedent: str | None = None
    confidence: float | None = None
    alternative: ReadingRow | None = None
    extra: dict[str, Any] = {}
    head_stated: bool = True
    state: State = "done"
    node: PositionedWord | None = None
    """A zero is anchored on its governor and stores its empty node, hidden from other layers."""


class LinkRow(_Row, tag="link"):
    kind: LinkKind
    anaphor: str
    antecedents: list[str] = []
    labels: list[str] = []
    confidence: float | None = None
    host: str | None = None
    extra: dict[str, Any] = {}
    state: State = "done"


class QuotationRow(_Row, tag="quotation"):
    span: tuple[int, int]
    """Character offsets in the text, which no edit changes."""
    speaker: str | None = None
    addressee: str | None = None
    confidence: float | None = None
    state: State = "done"


AnnotationRow = MentionRow | LinkRow | QuotationRow


class EntityRow(_Row, tag="entity"):
    """Stored only for an entity that has a label or other data in its source."""

    label: str | None = None
    extra: dict[str, Any] = {}
    known: KnownEntity | None = None


class StatusRow(_Row, tag="status"):
    finished: bool = False
    comment: str = ""


class VerdictRow(_Row, tag="verdict"):
    """Marks the disagreement with this row's key as resolved by the adjudicator."""


class RestoreRow(_Row, tag="restore"):
    """What making a mention non-referring changed, to be reverted if it becomes referring again."""

    before: dict[str, AnnotationRow | None]
    after: dict[str, AnnotationRow | None]
    chain: list[str] = []
    """The other mentions of its entity, nearest first."""


Row = SentenceRow | AnnotationRow | EntityRow | StatusRow | VerdictRow | RestoreRow
Rows = Mapping[str, Row]
Changes = dict[str, Row | None]
"""Rows by key; None deletes the row."""
STATUS_KEY = "status"


def filter_rows[R](row_type: type[R], rows: Mapping[str, object]) -> dict[str, R]:
    return {key: row for key, row in rows.items() if isinstance(row, row_type)}


def iter_references(row: Row | None) -> Iterator[str]:
    """Yield the keys of the mentions that `row` refers to."""
    if isinstance(row, LinkRow):
        yield from filter(None, [row.anaphor, *row.antecedents, row.host])
    elif isinstance(row, QuotationRow):
        yield from filter(None, [row.speaker, row.addressee])
    elif isinstance(row, MentionRow):
        yield from [row.antecedent] if row.antecedent else ()
        yield from row.alternative.antecedents if row.alternative else ()


def apply_changes(rows: Rows, changes: Mapping[str, Row | None]) -> dict[str, Row]:
    return {key: row for key, row in {**rows, **changes}.items() if row is not None}


def diff_rows(before: Rows, after: Rows) -> Changes:
    """Return the changes that turn `before` into `after`."""
    return {key: after.get(key) for key in {**before, **after} if before.get(key) != after.get(key)}


def has_same_annotation(rows: Rows, other: Rows) -> bool:
    """Return whether both have the same mentions, links and quotations."""
    return all(
        second.get(key) == row
        for first, second in [(rows, other), (other, rows)]
        for key, row in first.items()
        if isinstance(row, AnnotationRow)
    )


def compute_uncertainty(rows: Rows) -> float | None:
    """Return 1 minus the mean confidence of the suggested mentions, if any has a confidence."""
    mentions = (row for row in filter_rows(MentionRow, rows).values() if row.state == "suggested")
    confidences = [row.confidence for row in mentions if row.confidence is not None]
    return 1 - sum(confidences) / len(confidences) if confidences else None


def get_status(rows: Rows) -> StatusRow:
    row = rows.get(STATUS_KEY)
    return row if isinstance(row, StatusRow) else StatusRow()
