"""Users' own JSON records, with a text in one field."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import msgspec

from antecede.document import Document
from antecede.formats import chat
from antecede.formats.json_values import decode, encode_json, json_values
from antecede.formats.records import (
    MESSAGES_FIELD,
    Record,
    Row,
    build_document,
    build_row,
    get_stored,
)
from antecede.formats.source import Source


def _read_values(source: Source) -> Iterator[tuple[int, str]]:
    def is_chat_array(first_item: str) -> bool:
        try:
            message = msgspec.json.decode(first_item)
        except ValueError:
            return False
        return not source.field and chat.is_chat([message]) and "text" not in message

    return json_values(source, is_chat_array)


def read(source: Source) -> Iterator[Document]:
    for record_number, (line, text) in enumerate(_read_values(source), 1):
        with source.record(text):
            is_chat = text.lstrip().startswith("[") and not source.field
            yield parse_record(text, record_number, source, line, is_chat)


def is_record_array(source: Source) -> bool:
    """Whether the file is a JSON array whose items are the records."""
    lines = (line.lstrip() for _, line in source.lines("replace"))
    if not next(filter(None, lines), "").startswith("["):
        return False
    first_value = next(_read_values(replace(source, on_fault=lambda error: None)), (0, ""))[1]
    return not first_value.lstrip().startswith("[")


def parse_record(
    text: str, record_number: int, source: Source, line: int, allow_array: bool = False
) -> Document:
    """Return the document of a JSON object or, with `allow_array`, of a bare array of messages."""
    if allow_array and chat.is_chat(messages := decode(text, list[Any], source, line)):
        record = {MESSAGES_FIELD: messages}
    else:
        record = decode(text, dict[str, Any], source, line)
    return build_document(record, record_number, source, line, msgspec.Raw(text.strip().encode()))


def write(documents: Iterable[Document]) -> Iterator[str]:
    for document, record in map(build_row, documents):
        yield encode_record(document, record).decode() + "\n"


def encode_rows(rows: Iterable[Row], as_array: bool = False) -> Iterator[bytes]:
    """Yield a line per record; with `as_array`, the lines are the items of one JSON array."""
    if not as_array:
        yield from (encode_record(*row) + b"\n" for row in rows)
        return
    yield b"["
    for row_index, row in enumerate(rows):
        yield (b",\n" if row_index else b"\n") + encode_record(*row)
    yield b"\n]\n"


def encode_record(document: Document, record: Record) -> bytes:
    """Return one line of JSON, in which unchanged values keep the input's digits and escapes."""
    value: Any = record
    if (stored := get_stored(document, msgspec.Raw)) is not None:
        if bytes(stored).startswith(b"[") and list(record) == [MESSAGES_FIELD]:
            value = record[MESSAGES_FIELD]
        value = _restore_literals(value, stored)
    return encode_json(value)


def _restore_literals(value: Any, literal: msgspec.Raw) -> Any:
    text = bytes(literal)
    if decode(text, object) == value:
        return msgspec.Raw(msgspec.json.format(text, indent=-1))
    if isinstance(value, dict) and text.startswith(b"{"):
        members = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
        return {
            name: _restore_literals(member, members[name]) if name in members else member
            for name, member in value.items()
        }
    if isinstance(value, list) and text.startswith(b"["):
        items = msgspec.json.decode(text, type=list[msgspec.Raw])
        return list(map(_restore_literals, value, items, strict=False)) + value[len(items) :]
    return value
