"""The fields that a resolved record gains, in JSON Lines, CSV, Parquet, HTTP and Ray."""

from typing import Any

from antecede.document import Document, Link, Mention
from antecede.document.tables import COLUMN_TYPES, iter_entity_rows

_DETAILS = "name", "aliases", "type", "is_named", "confidence", "known_id"


def build_annotation_fields(document: Document) -> dict[str, Any]:
    """Return the fields that a resolved record gains. `entity_details` parallels `entities`."""
    entities = [list(map(_describe_mention, entity.mentions)) for entity in document.entities]
    links = list(map(_describe_link, document.links))
    details = [
        {name: row[name] for name in _DETAILS}
        | {"mention_confidences": [mention.confidence for mention in entity.mentions]}
        for entity, row in zip(document.entities, iter_entity_rows(document), strict=True)
    ]
    return {"entities": entities, "links": links, "entity_details": details}


def get_arrow_types() -> dict[str, Any]:
    """Return the Arrow type of each field of `build_annotation_fields`."""
    import pyarrow as pa

    spans = pa.list_(pa.list_(pa.int64()))
    mention = pa.struct({"text": pa.string(), "spans": spans})
    details = {name: get_entity_arrow_types()[name] for name in _DETAILS}
    details["mention_confidences"] = pa.list_(pa.float64())
    link = {
        "kind": pa.string(),
        "relations": pa.list_(pa.string()),
        "anaphor": mention,
        "antecedents": pa.list_(mention),
        "confidence": pa.float64(),
        "host": mention,
    }
    return {
        "entities": pa.list_(pa.list_(mention)),
        "links": pa.list_(pa.struct(link)),
        "entity_details": pa.list_(pa.struct(details)),
    }


def get_entity_arrow_types(
    column_types: dict[str, str] = COLUMN_TYPES["entities"],
) -> dict[str, Any]:
    """Return the Arrow type of each column of the entity table."""
    import pyarrow as pa

    lists = {"aliases": pa.list_(pa.string()), "spans": pa.list_(pa.list_(pa.int64()))}
    return {
        name: lists.get(name) or pa.type_for_alias(dtype) for name, dtype in column_types.items()
    }


def _describe_mention(mention: Mention) -> dict[str, Any]:
    return {"text": mention.text, "spans": mention.spans}


def _describe_link(link: Link) -> dict[str, Any]:
    return {
        "kind": link.kind,
        "relations": link.relations,
        "anaphor": _describe_mention(link.anaphor),
        "antecedents": list(map(_describe_mention, link.antecedents)),
        "confidence": link.confidence,
    } | ({"host": _describe_mention(link.host)} if link.host else {})
