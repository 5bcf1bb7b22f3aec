"""Our own format: one document a line, with the whole model."""

from collections.abc import Iterable, Iterator
from itertools import batched, pairwise
from typing import Any

import msgspec

from antecede.document import ROOT, Document, Entity, Link, Mention, Quotation, Reading
from antecede.document.quotations import find_nearest_mention
from antecede.errors import AntecedeError
from antecede.formats.from_spans import split_words, words_in
from antecede.formats.json_records import (
    DocumentRecord,
    EntityRecord,
    LinkRecord,
    MentionRecord,
    QuotationRecord,
    ReadingRecord,
)
from antecede.formats.json_values import decode, encode_json, json_values
from antecede.formats.source import Source

_MAX_UNCHUNKED_WORDS = 20_000
_ITEMS_PER_CHUNK = 2_000


def schema() -> dict[str, Any]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | msgspec.json.schema(DocumentRecord)


def write(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        yield from map(bytes.decode, iter_json_chunks(document))
        yield "\n"


def is_chunked(document: Document) -> bool:
    """Whether `iter_json_chunks` avoids holding all the document's JSON in memory."""
    return len(document.words) > _MAX_UNCHUNKED_WORDS


def iter_json_chunks(document: Document) -> Iterator[bytes]:
    """Yield the encoding of `to_record(document)`, in chunks that end between characters."""
    if not is_chunked(document):
        yield encode_json(to_record(document))
        return
    fields = msgspec.structs.asdict(_build_document_record(document, [], []))
    fields["entities"] = map(_build_entity_record, document.entities)
    fields["mentions"] = map(build_mention_record, document.mentions)
    for index, (name, value) in enumerate(fields.items()):
        if value is not msgspec.UNSET:
            yield (b"," if index else b"{") + encode_json(name) + b":"
            yield from (
                _encode_array(value) if isinstance(value, list | map) else [encode_json(value)]
            )
    yield b"}"


def _encode_array(items: Iterable[object]) -> Iterator[bytes]:
    yield b"["
    for index, batch in enumerate(batched(items, _ITEMS_PER_CHUNK, strict=False)):
        yield (b"," if index else b"") + encode_json(batch)[1:-1]
    yield b"]"


def to_record(document: Document) -> DocumentRecord:
    return _build_document_record(
        document,
        [_build_entity_record(entity) for entity in document.entities],
        [build_mention_record(mention) for mention in document.mentions],
    )


def _build_document_record(
    document: Document, entities: list[EntityRecord], mentions: list[MentionRecord]
) -> DocumentRecord:
    return DocumentRecord(
        format="antecede/1",
        id=document.id,
        language=document.language,
        text=document.text,
        metadata=document.metadata,
        entities=entities,
        mentions=mentions,
        links=[build_link_record(link) for link in document.links],
        quotations=[_build_quotation_record(quotation) for quotation in document.quotations]
        if document.quotations or document.is_searched_for_quotations
        else msgspec.UNSET,
        blocks=document.blocks or msgspec.UNSET,
        sentences=document.sentences,
        words=document.words,
        multiword_tokens=document.multiword_tokens,
        extra=document.extra,
    )


def _build_entity_record(entity: Entity) -> EntityRecord:
    name, aliases, _ = entity.compute_names()
    return EntityRecord(
        entity.id,
        _ids(entity.mentions),
        name,
        entity.type,
        entity.label,
        entity.extra,
        aliases,
        entity.known,
    )


def build_link_record(link: Link) -> LinkRecord:
    return LinkRecord(
        link.kind,
        link.relations,
        link.anaphor.id,
        _ids(link.antecedents),
        link.confidence,
        link.host.id if link.host else None,
        link.extra,
    )


def _build_quotation_record(quotation: Quotation) -> QuotationRecord:
    speaker, addressee = quotation.speaker_mention, quotation.addressee_mention
    return QuotationRecord(
        quotation.span,
        speaker.entity if speaker else None,
        quotation.confidence,
        addressee.entity if addressee else None,
        speaker.id if speaker else None,
        addressee.id if addressee else None,
    )


def _ids(mentions: list[Mention]) -> list[int]:
    return [mention.id for mention in mentions]


def build_mention_record(mention: Mention) -> MentionRecord:
    other = mention.alternative
    return MentionRecord(
        id=mention.id,
        spans=mention.spans,
        head=mention.head_span,
        form=mention.form,
        entity=mention.entity,
        text=mention.text,
        words=mention.words,
        head_word=mention.head,
        head_stated=mention.head_stated,
        minimal=mention.minimal,
        non_referring=mention.non_referring,
        attributes=mention.attributes,
        antecedent=mention.antecedent.id if mention.antecedent else None,
        confidence=mention.confidence,
        alternative=None
        if other is None
        else ReadingRecord(
            _ids(other.antecedents), other.non_referring, other.attributes, other.confidence
        ),
        extra=mention.extra,
    )


def read(source: Source) -> Iterator[Document]:
    for line, text in json_values(source):
        with source.record():
            record = decode(text, DocumentRecord, source, line)
            source.check_length(len(record.text), line)
            try:
                document = from_record(record)
            except ValueError as error:
                raise AntecedeError(str(error), source, line) from None
            items: list[Mention | Link] = [*document.mentions, *document.links]
            for item in items:
                item.origin = source.at(line)
            yield document


def from_record(record: DocumentRecord) -> Document:
    document = Document(record.text, record.id, record.language, record.metadata, record.words)
    document.multiword_tokens, document.sentences = record.multiword_tokens, record.sentences
    document.extra = record.extra
    document.blocks = record.blocks or []
    _check_words(document)
    _check_blocks(document)
    if record.mentions and not record.words:
        split_words(document, (i for m in record.mentions for s in (*m.spans, m.head) for i in s))
    mentions = {item.id: _mention(document, item) for item in record.mentions}
    if len(mentions) < len(record.mentions):
        raise ValueError("two mentions have the same id")

    def find(id: int) -> Mention:
        if id not in mentions:
            raise ValueError(f"there is no mention {id}")
        return mentions[id]

    entities = {
        item.id: Entity([], item.label, item.extra, known=item.known) for item in record.entities
    }
    for item in record.mentions:
        mention = mentions[item.id]
        mention.antecedent = find(item.antecedent) if isinstance(item.antecedent, int) else None
        if other := item.alternative:
            targets = [find(id) for id in other.antecedents]
            mention.alternative = Reading(
                targets, other.non_referring, other.attributes, other.confidence
            )
        if item.entity is not None:
            entities.setdefault(item.entity, Entity([])).mentions.append(mention)
    links = [
        Link(
            item.kind,
            find(item.anaphor),
            [find(id) for id in item.antecedents],
            item.relations,
            item.confidence,
            None if item.host is None else find(item.host),
            item.extra,
        )
        for item in record.links
    ]
    others = [mentions[item.id] for item in record.mentions if item.entity is None]
    document.annotate(entities.values(), others, links)
    if record.quotations is not msgspec.UNSET:
        document.is_searched_for_quotations = True
        document.quotations = sorted(
            (_build_quotation(document, item, entities, mentions) for item in record.quotations),
            key=lambda quotation: (quotation.start, -quotation.end),
        )
    return document


def _build_quotation(
    document: Document,
    item: QuotationRecord,
    entities: dict[int, Entity],
    mentions: dict[int, Mention],
) -> Quotation:
    """`entities` and `mentions` are keyed by their ids in the file."""
    start, end = item.span
    if not 0 <= start < end <= len(document.text):
        raise ValueError(f"the quotation span [{start}, {end}] is empty or lies outside the text")

    def find_participant(entity_id: object, mention_id: int | None) -> Mention | None:
        if not isinstance(entity_id, int):
            return None
        if entity_id not in entities or not (entity := entities[entity_id]).mentions:
            raise ValueError(f"the quotation at {start} names entity {entity_id}, which is missing")
        mention = None if mention_id is None else mentions.get(mention_id)
        if mention and mention.entity == entity.id:
            return mention
        return find_nearest_mention(entity.mentions, start)

    return Quotation(
        document,
        start,
        end,
        find_participant(item.speaker, item.speaker_mention),
        find_participant(item.addressee, item.addressee_mention),
        None if item.confidence is msgspec.UNSET else item.confidence,
    )


def _check_blocks(document: Document) -> None:
    previous_end = 0
    for index, block in enumerate(document.blocks):
        if not previous_end <= block.start <= block.end <= len(document.text):
            raise ValueError(f"block {index} lies outside the text, or overlaps the previous one")
        previous_end = block.end


def _check_words(document: Document) -> None:
    size = len(document.words)
    for index, word in enumerate(document.words):
        if not 0 <= word.start <= word.end <= len(document.text):
            raise ValueError(f"word {index} lies outside the text")
        if word.head is not None and not ROOT <= word.head < size:
            raise ValueError(f"the head of word {index} is not a word")
    for token in document.multiword_tokens:
        if not 0 <= token.start < token.end <= size:
            raise ValueError(f"the multiword token {token.form!r} lies outside the words")
    edges = [0, *(i for s in document.sentences for i in (s.start, s.end)), size]
    if document.sentences and any(
        (a >= b if number % 2 else a != b) for number, (a, b) in enumerate(pairwise(edges))
    ):
        raise ValueError("the sentences must cover the words, in order")


def _mention(document: Document, item: MentionRecord) -> Mention:
    if not all(0 <= start <= end <= len(document.text) for start, end in item.spans):
        raise ValueError(f"mention {item.id} lies outside the text")
    words = item.words or words_in(document, item.spans)
    if not words or min(words) < 0 or max(words) >= len(document.words):
        raise ValueError(f"mention {item.id} has no words in the document")
    head = item.head_word
    if head is None:
        head = next(reversed(words_in(document, [item.head])), None)
    if head is None and not item.head_stated:
        head = words[0]
    if head not in words or not set(words).issuperset(item.minimal or ()):
        raise ValueError(f"the head or minimal span of mention {item.id} lies outside it")
    mention = document.mention(
        words,
        head,
        form=item.form,
        head_stated=item.head_stated,
        minimal=item.minimal,
        non_referring=item.non_referring,
        attributes=item.attributes or {},
        confidence=None if item.confidence is msgspec.UNSET else item.confidence,
        extra=item.extra,
    )
    if item.words and item.form != "zero" and item.text not in (None, mention.text):
        raise ValueError(
            f"mention {item.id} was {item.text!r}, but its offsets now cover {mention.text!r}; "
            "was the text changed?"
        )
    return mention
