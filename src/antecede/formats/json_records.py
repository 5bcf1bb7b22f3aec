"""The shape of our JSON, from which its schema is generated."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from antecede.document import (
    Block,
    KnownEntity,
    LinkKind,
    MentionForm,
    MultiwordToken,
    Sentence,
    Span,
    Word,
)


class ReadingRecord(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The second reading of an ambiguous mention."""

    antecedents: list[int] = []
    non_referring: str | None = None
    attributes: dict[str, str] = {}
    confidence: float | None = None


class MentionRecord(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """`words` says which mention it is. Where a document has no words, `spans` do."""

    id: int
    spans: list[Span]
    head: Span
    form: MentionForm
    entity: int | None
    text: str | None = None
    words: tuple[int, ...] = ()
    head_word: int | None = None
    head_stated: bool = True
    minimal: tuple[int, ...] | None = None
    non_referring: str | None = None
    attributes: dict[str, str] | UnsetType = UNSET  # so that these three are always written
    antecedent: int | UnsetType | None = UNSET
    confidence: float | UnsetType | None = UNSET
    alternative: ReadingRecord | None = None
    extra: dict[str, Any] = {}


class EntityRecord(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """`mentions`, `name`, `aliases` and `type` are derived, and ignored on reading."""

    id: int
    mentions: list[int]
    name: str | None = None
    type: str | None = None
    label: str | None = None
    extra: dict[str, Any] = {}
    aliases: list[str] = []
    known: KnownEntity | None = None


class LinkRecord(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Anaphora other than identity, between the mentions with these ids."""

    kind: LinkKind
    relations: list[str]
    anaphor: int
    antecedents: list[int]
    confidence: float | None = None
    host: int | None = None
    extra: dict[str, Any] = {}


class QuotationRecord(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Direct speech, without its quotation marks. `speaker` and `addressee` are entity ids.

    `speaker_mention` and `addressee_mention` are ignored unless they belong to those entities.
    """

    span: Span
    speaker: int | None
    confidence: float | UnsetType | None = UNSET  # so that these two are always written
    addressee: int | UnsetType | None = UNSET
    speaker_mention: int | None = None
    addressee_mention: int | None = None


class DocumentRecord(Struct, kw_only=True, forbid_unknown_fields=True):
    """One line of a file. Offsets are code points into `text`, end exclusive."""

    format: Literal["antecede/1"]
    id: str
    language: str | None = None
    text: str
    metadata: dict[str, Any] = {}
    entities: list[EntityRecord] = []
    mentions: list[MentionRecord] = []
    links: list[LinkRecord] = []
    quotations: list[QuotationRecord] | UnsetType = UNSET
    blocks: list[Block] | UnsetType = UNSET
    sentences: list[Sentence] = []
    words: list[Word] = []
    multiword_tokens: list[MultiwordToken] = []
    extra: dict[str, Any] = {}
