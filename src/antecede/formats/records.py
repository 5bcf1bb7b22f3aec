"""What JSON Lines, CSV and Parquet share: records that have a text in one field.

A record becomes a document whose `metadata` holds the other fields, and whose `extra["records"]`
says where the text was. `build_record` is the inverse.
"""

from collections.abc import Container, Iterable, Iterator
from copy import copy
from functools import reduce
from operator import getitem
from typing import Any

from antecede.document import Document
from antecede.errors import AntecedeError
from antecede.formats import chat
from antecede.formats.annotation_fields import build_annotation_fields
from antecede.formats.source import Source

type Record = dict[str, Any]
type Row = tuple[Document, Record]
"""A record to write, with the document that it comes from."""
type FieldPath = list[Any]
"""The keys and list indices that lead to a nested value."""

MESSAGES_FIELD = "messages"


class RecordFields(dict[str, Any]):
    """A document's metadata, with the record in the form in which its file stored it.

    A writer of the same format copies unchanged fields from `stored`, which preserves their
    quoting, digits and types. Workers do not need it, so it is not pickled.
    """

    stored: object = None

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def get_stored[T](document: Document, stored_type: type[T]) -> T | None:
    stored = getattr(document.metadata, "stored", None)
    return stored if isinstance(stored, stored_type) else None


def find_field(names: Iterable[str], source: Source) -> str | None:
    """Find the text's field. Case and outer spaces are ignored if there is no exact match."""
    names, expected = list(names), source.field or "text"
    similar = (name for name in names if name.strip().lower() == expected.lower())
    return expected if expected in names else next(similar, None)


def find_root_field(names: Iterable[str], source: Source) -> str | None:
    """Find the top-level field that holds the text: directly, nested, or as chat messages."""
    names = list(names)
    root = MESSAGES_FIELD if source.field is None else source.field.partition(".")[0]
    return find_field(names, source) or (root if root in names else None)


def build_missing_field_error(names: Iterable[str], source: Source, line: int) -> AntecedeError:
    listed = ", ".join(repr(name[:40]) for name in list(names)[:20])
    expected = source.field or "text"
    message = f"no field {expected!r} among {listed}; name one with --field"
    return AntecedeError(message, source, line)


def _find_text(record: Record, source: Source, line: int) -> tuple[FieldPath, Any]:
    """Return the path and the value of the text. Below a null value, the text is null."""
    if (root := find_root_field(record, source)) is None:
        raise build_missing_field_error(record, source, line)
    path: FieldPath = [root]
    value = record[root]
    is_nested = source.field and find_field(record, source) is None
    for key in str(source.field).split(".")[1:] if is_nested else []:
        if value is None:
            break
        if isinstance(value, list) and key.isdecimal() and len(key) < 10 and int(key) < len(value):
            path.append(int(key))
        elif isinstance(value, dict) and key in value:
            path.append(key)
        else:
            prefix = ".".join(map(str, path))
            names = [f"{prefix}.{name}" for name in value] if isinstance(value, dict) else [prefix]
            raise build_missing_field_error(names, source, line)
        value = value[path[-1]]
    return path, value


def build_document(
    record: Record, record_number: int, source: Source, line: int, stored: object = None
) -> Document:
    """Return the document of `record`. `stored` becomes `RecordFields.stored`."""
    (root, *nested_path), value = _find_text(record, source, line)
    layout: dict[str, Any] = {"field": root, "position": list(record).index(root)}
    id = next((v for k, v in record.items() if k != root and k.strip().lower() == "id"), None)
    document = Document("", f"{source.id}-{record_number}" if id in (None, "") else str(id))
    if isinstance(value, str):
        document.text = value
    elif value is None:
        layout["null"] = True
    elif chat.is_chat(value):
        layout["messages"] = True
        document.text, document.blocks = chat.join_messages(value)
    else:
        message = f"the field {source.field or root!r} does not hold text"
        if isinstance(value, dict) and value:
            example = ".".join(map(str, [root, *nested_path, next(iter(value))]))
            message += f"; name a nested field as in --field {example[:80]}"
        raise AntecedeError(message, source, line)
    source.check_length(len(document.text), line)
    document.metadata = fields = RecordFields(record)
    fields.stored = stored
    if nested_path or "messages" in layout:
        layout["path"] = nested_path  # the whole field stays in the metadata
    else:
        del fields[root]
    document.origin, document.extra["records"] = source.at(line), layout
    return document


def get_text_field(document: Document) -> str:
    """Return the name of the top-level field that holds the document's text."""
    name: str = document.extra.get("records", {}).get("field", "text")
    return name


def is_input_field(document: Document, name: str) -> bool:
    """Whether the field `name` of a row comes from the input record, and was not added."""
    is_record = "records" in document.extra
    return is_record and (name in document.metadata or name == get_text_field(document))


def is_chat_record(document: Document) -> bool:
    return "messages" in document.extra.get("records", {})


def get_messages(document: Document) -> Any:
    path = [get_text_field(document), *document.extra["records"]["path"]]
    return reduce(getitem, path, document.metadata)


def _replace_nested(value: Any, path: FieldPath, replacement: object) -> Any:
    """Return `value` with `replacement` at `path`. Only the containers on the path are copied."""
    if not path:
        return replacement
    result = copy(value)
    result[path[0]] = _replace_nested(value[path[0]], path[1:], replacement)
    return result


def _replace_text(document: Document, replacement: object) -> Record:
    layout = document.extra.get("records")
    if not layout:
        return {"id": document.id, "text": replacement}
    field, record = get_text_field(document), dict(document.metadata)
    if layout.get("null") and replacement == "":
        replacement = None
    if "path" in layout:
        return record | {field: _replace_nested(record[field], layout["path"], replacement)}
    items = list(record.items())
    items.insert(layout.get("position", 1), (field, replacement))
    return dict(items)


def build_record(document: Document) -> Record:
    """Return the record as it was read, or the id and text of a document that is not a record."""
    if is_chat_record(document):
        return dict(document.metadata)
    return _replace_text(document, document.text)


def build_annotated_record(document: Document, annotation_fields: Record) -> Record:
    """A chat also gains its joined `text`, to which the spans refer."""
    text_field = {"text": document.text} if is_chat_record(document) else {}
    return add_fields(build_record(document), text_field | annotation_fields)


def build_rewritten_value(document: Document, rewritten: Record) -> Any:
    """Return the new text, or the new messages of a chat, from `Rewritten.to_dict()`."""
    if not is_chat_record(document):
        return None if document.extra.get("records", {}).get("null") else rewritten["text"]
    return chat.apply_edits(get_messages(document), rewritten["edits"])


def build_rewritten_record(document: Document, rewritten: Record) -> Record:
    return _replace_text(document, build_rewritten_value(document, rewritten))


def build_chunk_records(document: Document, chunks: list[Record]) -> Iterator[Record]:
    """Each chunk's text replaces the record's. In a chat, a `text` field replaces the messages."""
    for chunk_index, chunk in enumerate(chunks):
        fields = {"chunk": chunk_index} | {k: v for k, v in chunk.items() if k != "text"}
        if not is_chat_record(document):
            yield add_fields(_replace_text(document, chunk["text"]), fields)
            continue
        record = _replace_text(document, None)
        if not document.extra["records"]["path"]:
            del record[get_text_field(document)]
        yield add_fields(record, {"text": chunk["text"]} | fields)


def add_fields(record: Record, fields: Record) -> Record:
    for name, value in fields.items():
        record[find_unused_name(name, record)] = value
    return record


def find_unused_name(name: str, used_names: Container[str]) -> str:
    while name in used_names:
        name = f"antecede_{name}"
    return name


def build_row(document: Document) -> Row:
    return document, build_annotated_record(document, build_annotation_fields(document))
