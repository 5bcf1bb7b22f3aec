"""The ASGI application: the API routes, and the static files of the pages."""

from pathlib import Path

from fastapi import FastAPI, HTTPException, Request, Response
from starlette.types import ASGIApp

from antecede.errors import AntecedeError
from antecede.server.hosts import AllowedHosts
from antecede.server.transport import SecurityMiddleware, json_response
from antecede.workbench.editor import Editor
from antecede.workbench.project.background import BackgroundWorker
from antecede.workbench.project.overview import Overview
from antecede.workbench.project.retraining import Retrainer
from antecede.workbench.routes import annotation, management
from antecede.workbench.routes.dependencies import ProjectServices
from antecede.workbench.storage.database import StorageError
from antecede.workbench.storage.store import ConflictError, NotFoundError, Store

_PAGES = Path(__file__).with_name("pages")
_VIEWER = Path(__file__).parents[1] / "viewer" / "templates"
_MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".html": "text/html",
    ".svg": "image/svg+xml",
}
_STATUS_CODES = {NotFoundError: 404, ConflictError: 409, StorageError: 507}
_POLICY = "script-src 'self'; style-src 'self'; img-src 'self'; require-trusted-types-for 'script'"


def create_app(
    store: Store, worker: BackgroundWorker, retrainer: Retrainer, allowed_hosts: AllowedHosts
) -> ASGIApp:
    app = FastAPI(openapi_url=None)
    app.state.services = ProjectServices(store, Editor(store), Overview(store), worker, retrainer)
    app.include_router(annotation.router)
    app.include_router(management.router)
    paths = [*_VIEWER.glob("*.js"), *_VIEWER.glob("*.css"), *_PAGES.iterdir()]
    files = {path.name: path for path in paths if path.suffix in _MEDIA_TYPES}

    @app.exception_handler(AntecedeError)
    async def handle_error(_: Request, error: AntecedeError) -> Response:
        return json_response({"detail": error.reason}, _STATUS_CODES.get(type(error), 422))

    @app.get("/{name:path}")
    async def get_file(name: str) -> Response:
        if (path := files.get(name or "index.html")) is None:
            raise HTTPException(404, "there is no such page")
        return Response(path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix])

    return SecurityMiddleware(app, allowed_hosts, _POLICY)
