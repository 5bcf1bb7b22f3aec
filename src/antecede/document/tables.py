"""A document's entities, mentions, links and quotations as rows of plain values."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

from antecede.errors import require_extra

if TYPE_CHECKING:
    import pandas as pd

    from antecede.document import Document

TableName = Literal["entities", "mentions", "links", "quotations"]
Row = dict[str, Any]
COLUMN_TYPES: dict[TableName, dict[str, str]] = {
    "entities": {
        "document_id": "str",
        "entity_id": "int64",
        "name": "str",
        "aliases": "object",
        "type": "str",
        "mention_count": "int64",
        "spans": "object",
        "is_named": "bool",
        "confidence": "float64",
        "known_id": "str",
    },
    "mentions": {
        "document_id": "str",
        "mention_id": "int64",
        "text": "str",
        "start": "int64",
        "end": "int64",
        "sentence": "int64",
        "page": "Int64",
        "entity_id": "Int64",
        "entity_name": "str",
        "type": "str",
        "form": "str",
        "non_referring": "str",
        "antecedent_id": "Int64",
        "confidence": "float64",
    },
    "links": {
        "document_id": "str",
        "kind": "str",
        "relations": "object",
        "anaphor_id": "int64",
        "anaphor": "str",
        "antecedent_ids": "object",
        "antecedents": "object",
        "host_id": "Int64",
        "confidence": "float64",
    },
    "quotations": {
        "document_id": "str",
        "text": "str",
        "start": "int64",
        "end": "int64",
        "speaker_id": "Int64",
        "speaker": "str",
        "addressee_id": "Int64",
        "addressee": "str",
        "confidence": "float64",
    },
}


def iter_entity_rows(document: Document) -> Iterator[Row]:
    for entity in document.entities:
        names = entity.compute_names()
        yield {
            "document_id": document.id,
            "entity_id": entity.id,
            "name": names.name,
            "aliases": names.aliases,
            "type": entity.type,
            "mention_count": len(entity.mentions),
            "spans": [[mention.start, mention.end] for mention in entity.mentions],
            "is_named": names.is_named,
            "confidence": entity.confidence,
            "known_id": entity.known and entity.known.id,
        }


def iter_mention_rows(document: Document) -> Iterator[Row]:
    names = {entity.id: entity.name for entity in document.entities}
    for mention in document.mentions:
        yield {
            "document_id": document.id,
            "mention_id": mention.id,
            "text": mention.text,
            "start": mention.start,
            "end": mention.end,
            "sentence": mention.sentence,
            "page": mention.page,
            "entity_id": mention.entity,
            "entity_name": None if mention.entity is None else names[mention.entity],
            "type": mention.attributes.get("type"),
            "form": mention.form,
            "non_referring": mention.non_referring,
            "antecedent_id": mention.antecedent and mention.antecedent.id,
            "confidence": mention.confidence,
        }


def iter_link_rows(document: Document) -> Iterator[Row]:
    for link in document.links:
        yield {
            "document_id": document.id,
            "kind": link.kind,
            "relations": list(link.relations),
            "anaphor_id": link.anaphor.id,
            "anaphor": link.anaphor.text,
            "antecedent_ids": [mention.id for mention in link.antecedents],
            "antecedents": [mention.text for mention in link.antecedents],
            "host_id": link.host and link.host.id,
            "confidence": link.confidence,
        }


def iter_quotation_rows(document: Document) -> Iterator[Row]:
    names = {entity: entity.name for entity in document.entities}
    for quotation in document.quotations:
        speaker, addressee = quotation.speaker, quotation.addressee
        yield {
            "document_id": document.id,
            "text": quotation.text,
            "start": quotation.start,
            "end": quotation.end,
            "speaker_id": speaker and speaker.id,
            "speaker": speaker and names[speaker],
            "addressee_id": addressee and addressee.id,
            "addressee": addressee and names[addressee],
            "confidence": quotation.confidence,
        }


_ROW_ITERATORS = {
    "entities": iter_entity_rows,
    "mentions": iter_mention_rows,
    "links": iter_link_rows,
    "quotations": iter_quotation_rows,
}


def build_dataframe(document: Document, table: TableName) -> pd.DataFrame:
    """Return `table` with fixed columns and dtypes, so that even empty frames concatenate."""
    if table not in COLUMN_TYPES:
        raise ValueError(f"table must be one of {', '.join(COLUMN_TYPES)}, not {table!r}")
    require_extra("pandas", "Document.to_dataframe", "pandas")
    import pandas as pd

    column_types = COLUMN_TYPES[table]
    rows = _ROW_ITERATORS[table](document)
    return pd.DataFrame(rows, columns=list(column_types)).astype(column_types)
