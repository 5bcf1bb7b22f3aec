"""What the workbench and the HTTP API share: the socket, security headers and body limits."""

import asyncio
import signal
import socket
import sys
from contextlib import suppress
from typing import Any

import uvicorn
from fastapi import HTTPException, Request, Response
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from antecede.errors import AntecedeError
from antecede.formats.json_values import encode_json
from antecede.server.hosts import AllowedHosts

READ_TIMEOUT = 10.0
_MIN_UPLOAD_RATE = 10_000  # bytes per second
_SHUTDOWN_TIMEOUT = 15
_POLICY = (
    "default-src 'none'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)
_HEADERS = {
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


def json_response(value: object, status: int = 200) -> Response:
    return Response(encode_json(value), status, media_type="application/json")


class SecurityMiddleware:
    """Rejects requests for other hosts or from other origins, and adds security headers."""

    def __init__(self, app: ASGIApp, allowed_hosts: AllowedHosts, page_policy: str) -> None:
        """`page_policy` holds the Content-Security-Policy directives that the pages need."""
        self._app, self._allowed_hosts = app, allowed_hosts
        self._headers = _HEADERS | {"content-security-policy": f"{_POLICY}; {page_policy}"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        headers = Headers(scope=scope)
        error = self._allowed_hosts.validate_request(headers.get("host", ""), headers.get("origin"))
        app = json_response({"detail": error}, 403) if error else self._app
        await app(scope, receive, send_with_headers)


async def read_body(request: Request, max_bytes: int, timeout: float = READ_TIMEOUT) -> bytearray:
    """The client may pause for `timeout` seconds, or fall that far behind `_MIN_UPLOAD_RATE`."""
    too_large = HTTPException(413, f"this request is larger than {max_bytes:,} bytes")
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    body, loop = bytearray(), asyncio.get_running_loop()
    start = loop.time()
    try:
        async with asyncio.timeout(timeout) as deadline:
            async for chunk in request.stream():
                if len(body) + len(chunk) > max_bytes:
                    raise too_large
                body += chunk
                deadline.reschedule(
                    min(loop.time(), start + len(body) / _MIN_UPLOAD_RATE) + timeout
                )
    except TimeoutError:
        message = f"the request body stalled for {timeout:g} seconds"
        raise HTTPException(408, message, {"connection": "close"}) from None
    return body


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise AntecedeError(
            f"cannot listen on {host}:{port}: {reason}; see --port and --host"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(app: ASGIApp, listener: socket.socket) -> None:
    sys.setswitchinterval(0.001)  # so that a long export or report does not block the event loop
    options: dict[str, Any] = {"lifespan": "off", "ws": "none", "proxy_headers": False}
    options["timeout_graceful_shutdown"] = _SHUTDOWN_TIMEOUT
    config = uvicorn.Config(app, log_level="warning", server_header=False, **options)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # to clean up as on Ctrl+C
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
