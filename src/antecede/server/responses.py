"""The response bodies that are not documents."""

from typing import Any

import msgspec
from msgspec import Struct

from antecede.document import Document
from antecede.errors import AntecedeError
from antecede.formats.json_lines import encode_record
from antecede.formats.records import build_annotated_record
from antecede.pipeline.tasks import RewriteTask, Task, TaskResult, Value
from antecede.pipeline.writers import build_rewritten_records


class ErrorResponse(Struct):
    detail: str


class Rewriting(Struct):
    """Offsets are code points, end exclusive."""

    id: str
    text: str
    original: str
    edits: list[dict[str, Any]]
    offset_map: list[tuple[int, int, int]]
    chunks: list[dict[str, Any]]


class RejectedItem(Struct):
    index: int
    reason: str
    record: Any


class BatchResponse(Struct):
    """`results` has an item for each input, in order; that of a rejected input is null."""

    results: list[Any]
    rejected: list[RejectedItem]


def build_batch_response(
    task: Task, inputs: list[Any], items: list[Document | AntecedeError], results: list[TaskResult]
) -> BatchResponse:
    """`inputs` are the request's texts or records, and `items` is what was read from them."""
    response = BatchResponse([], [])
    for index, (item, result) in enumerate(zip(items, results, strict=True)):
        if isinstance(result, AntecedeError):
            response.results.append(None)
            response.rejected.append(RejectedItem(index, result.reason, inputs[index]))
        else:
            assert isinstance(item, Document)
            response.results.append(_build_result(task, item, result))
    return response


def _build_result(task: Task, document: Document, value: Value) -> object:
    if isinstance(value, bytes):
        return msgspec.Raw(value)
    if not isinstance(value, dict) or "records" not in document.extra:
        return value
    if not isinstance(task, RewriteTask):
        return msgspec.Raw(encode_record(document, build_annotated_record(document, value)))
    is_chunked = task.config.is_chunked
    records = build_rewritten_records(document, value, is_chunked)
    encoded = [msgspec.Raw(encode_record(document, record)) for record in records]
    return encoded if is_chunked else encoded[0]
