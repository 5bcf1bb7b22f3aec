"""The OpenAPI description, generated from the request and response types."""

from functools import cache
from typing import Any

import msgspec

import antecede
from antecede.formats.json_records import DocumentRecord
from antecede.server.requests import Resolve, ResolveBatch, Rewrite, RewriteBatch
from antecede.server.responses import BatchResponse, ErrorResponse, Rewriting

_ERRORS = {
    "400": "The body is not JSON.",
    "408": "The upload stalled.",
    "413": "The text or the batch is too long.",
    "422": "A field is invalid, or the model does not know the text's language.",
    "503": "The queue is full. Try again after `Retry-After` seconds.",
}
_BATCH = "Send either `texts`, or `records` with the text in `field`."
_OPERATIONS: list[tuple[str, type, type, str]] = [
    ("resolve", Resolve, DocumentRecord, "Resolve a text. `to` selects another response."),
    ("rewrite", Rewrite, Rewriting, "Rewrite a text."),
    ("resolve/batch", ResolveBatch, BatchResponse, f"Resolve many texts. {_BATCH}"),
    ("rewrite/batch", RewriteBatch, BatchResponse, f"Rewrite many texts. {_BATCH}"),
]


@cache
def build_openapi_description() -> dict[str, Any]:
    types = [ErrorResponse, *(body for operation in _OPERATIONS for body in operation[1:3])]
    references, schemas = msgspec.json.schema_components(
        types, ref_template="#/components/schemas/{name}"
    )
    content: dict[type, dict[str, Any]] = {
        body_type: {"content": {"application/json": {"schema": reference}}}
        for body_type, reference in zip(types, references, strict=True)
    }
    errors = {
        status: {"description": description} | content[ErrorResponse]
        for status, description in _ERRORS.items()
    }
    paths: dict[str, Any] = {
        f"/{route}": {
            "post": {
                "operationId": route.replace("/", "_"),
                "summary": summary,
                "requestBody": {"required": True} | content[request_type],
                "responses": {"200": {"description": "Success."} | content[response_type]} | errors,
            }
        }
        for route, request_type, response_type, summary in _OPERATIONS
    }
    health_responses = {"200": {"description": "`status` is `ok`, or `full` if the queue is."}}
    paths["/health"] = {"get": {"operationId": "health", "responses": health_responses}}
    info = {"title": "antecede", "version": antecede.__version__}
    return {"openapi": "3.1.0", "info": info, "paths": paths, "components": {"schemas": schemas}}
