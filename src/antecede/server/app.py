"""The routes, and the limits that are checked before a request is queued."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from fastapi import FastAPI, HTTPException, Request, Response
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp

import antecede
from antecede.document import Document
from antecede.errors import AntecedeError
from antecede.pipeline.batches import FatalError, InternalError
from antecede.pipeline.tasks import ResolveTask, TaskResult
from antecede.server import requests
from antecede.server.hosts import AllowedHosts
from antecede.server.openapi import build_openapi_description
from antecede.server.queue import RequestQueue
from antecede.server.requests import MAX_BATCH_SIZE, RequestBody, ServerDefaults
from antecede.server.responses import build_batch_response
from antecede.server.transport import READ_TIMEOUT, SecurityMiddleware, json_response, read_body

_PAGE_PATH = Path(__file__).with_name("try.html")
_PAGE_POLICY = "script-src 'unsafe-inline'; style-src 'unsafe-inline'"  # the viewer is one file
_MAX_BYTES_PER_CHARACTER = 12  # an emoji, as two JSON escapes


@dataclass
class ConcurrencyLimiter:
    """A request counts from its first byte, so the limit also bounds the memory of uploads."""

    limit: int
    active_count: int = 0

    @property
    def is_full(self) -> bool:
        return self.active_count >= self.limit

    def __enter__(self) -> None:
        if self.is_full:
            raise HTTPException(503, "the queue is full; try again", {"retry-after": "1"})
        self.active_count += 1

    def __exit__(self, *_: object) -> None:
        self.active_count -= 1


def create_app(
    defaults: ServerDefaults,
    queue: RequestQueue,
    allowed_hosts: AllowedHosts,
    max_requests: int,
    read_timeout: float = READ_TIMEOUT,
) -> ASGIApp:
    app = FastAPI(openapi_url=None)
    limiter, max_characters = ConcurrencyLimiter(max_requests), defaults.options.max_characters
    max_bytes = max_characters * _MAX_BYTES_PER_CHARACTER + 20_000

    async def parse_body(request: Request, body_type: type[RequestBody]) -> Any:
        try:
            content = await read_body(request, max_bytes, read_timeout)
            return msgspec.json.decode(content.decode("utf-8-sig"), type=body_type)
        except msgspec.ValidationError as error:
            raise HTTPException(422, str(error)) from None
        except (msgspec.DecodeError, RecursionError, UnicodeError, ClientDisconnect) as error:
            raise HTTPException(400, f'send JSON in UTF-8, as {{"text": "..."}}: {error}') from None

    async def handle_text(request: Request, body_type: type[RequestBody]) -> Response:
        with limiter:
            body = await parse_body(request, body_type)
            if len(body.text) > max_characters:
                raise HTTPException(413, f"the text is longer than {max_characters:,} characters")
            task = requests.build_task(body, defaults)
            result = await queue.submit(task, Document(body.text, body.id), request.is_disconnected)
        if isinstance(result, AntecedeError):
            raise result
        if not isinstance(result, bytes):
            return json_response(result)
        is_page = isinstance(task, ResolveTask) and task.output == "page"
        return Response(result, media_type="text/html" if is_page else "application/json")

    async def handle_batch(request: Request, body_type: type[RequestBody]) -> Response:
        async def process_item(item: Document | AntecedeError) -> TaskResult:
            if isinstance(item, AntecedeError):
                return item
            return await queue.submit(task, item, request.is_disconnected)

        with limiter:
            body = await parse_body(request, body_type)
            if (body.texts is None) == (body.records is None):
                raise HTTPException(422, "send either `texts` or `records`")
            if len(inputs := body.texts or body.records or []) > MAX_BATCH_SIZE:
                raise HTTPException(413, f"the batch has more than {MAX_BATCH_SIZE:,} items")
            task = requests.build_task(body, defaults)
            items = await asyncio.to_thread(requests.read_batch_items, body, task.options)
            if sum(len(item.text) for item in items if isinstance(item, Document)) > max_characters:
                raise HTTPException(413, f"the batch is longer than {max_characters:,} characters")
            results = await asyncio.gather(*map(process_item, items))
        if fatal_error := next((r for r in results if isinstance(r, FatalError)), None):
            raise fatal_error
        return json_response(build_batch_response(task, inputs, items, results))

    @app.exception_handler(AntecedeError)
    async def handle_error(_: Request, error: AntecedeError) -> Response:
        status = 500 if isinstance(error, InternalError) else 422
        return json_response({"detail": error.reason}, status)

    @app.post("/resolve")
    async def resolve_text(request: Request) -> Response:
        return await handle_text(request, requests.Resolve)

    @app.post("/rewrite")
    async def rewrite_text(request: Request) -> Response:
        return await handle_text(request, requests.Rewrite)

    @app.post("/resolve/batch")
    async def resolve_batch(request: Request) -> Response:
        return await handle_batch(request, requests.ResolveBatch)

    @app.post("/rewrite/batch")
    async def rewrite_batch(request: Request) -> Response:
        return await handle_batch(request, requests.RewriteBatch)

    @app.get("/health")
    async def get_health() -> Response:
        return json_response(
            {
                "status": "full" if limiter.is_full else "ok",
                "version": antecede.__version__,
                "workers": queue.worker_count,
                "requests": limiter.active_count,
                "queue": limiter.limit,
            }
        )

    @app.get("/openapi.json")
    async def get_openapi_description() -> Response:
        return json_response(build_openapi_description())

    @app.get("/")
    async def get_page() -> Response:
        return Response(_PAGE_PATH.read_bytes(), media_type="text/html")

    return SecurityMiddleware(app, allowed_hosts, _PAGE_POLICY)
