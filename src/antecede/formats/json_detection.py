"""Distinguish the JSON corpus formats from users' records, by the first object's own fields."""

import json
import re
from contextlib import suppress
from typing import Any, TextIO

from antecede.formats.source import Source

_OBJECT_START = re.compile(r'(?:\[\s*+)?\{\s*+"')
_FORMAT_FIELD = re.compile(r'"format"\s*+:\s*+"antecede/')
_MAX_OBJECT_LENGTH = 1 << 25


def is_json_start(head: str) -> bool:
    return _OBJECT_START.match(head) is not None


def detect_json_format(head: str, stream: TextIO, source: Source) -> str:
    """Return the format of a file that starts with `head` and continues in `stream`.

    An object is a user's record, whose fields all pass through, unless it has the whole
    shape of a corpus format.
    """
    if _FORMAT_FIELD.match(head, head.index('"')):
        return "json"
    record = _decode_first_object(head)
    if record is None:
        record = _decode_first_object(head + stream.read(_MAX_OBJECT_LENGTH))
    if record is None:  # the reader reports the syntax error
        if _FORMAT_FIELD.search(head):
            return "json"
        return "clusters" if source.path.suffix == ".jsonlines" else "records"
    if str(record.get("format")).startswith("antecede/"):
        return "json"
    if source.field:
        return "records"
    if record.keys() == {"text", "entities", "includes"} and _is_nested(record["includes"], object):
        return "rucoco"
    has_text = any(name.strip().lower() in ("text", "messages") for name in record)
    has_clusters = "clusters" in record or "predicted_clusters" in record
    is_corpus = not has_text or (has_clusters and "doc_key" in record)
    return "clusters" if is_corpus and _is_nested(record.get("sentences"), str) else "records"


def _decode_first_object(text: str) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        record: dict[str, Any] = json.JSONDecoder().raw_decode(text, text.index("{"))[0]
        return record
    return None


def _is_nested(value: object, item_type: type) -> bool:
    """Whether `value` is a list of lists of `item_type`."""
    return isinstance(value, list) and all(
        isinstance(row, list) and all(isinstance(item, item_type) for item in row) for row in value
    )
