"""The routes for every user."""

import hashlib
import os
from functools import cache
from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool

from antecede.server.transport import json_response
from antecede.workbench.editor import EditRequest
from antecede.workbench.project import access, export, team
from antecede.workbench.routes.dependencies import DocumentId, Services, Token, User, decode_body
from antecede.workbench.serialization import serialize_scheme
from antecede.workbench.storage.rows import GOLD, TEXT

router = APIRouter(prefix="/api")
_list_formats = cache(export.list_writable_formats)


def _require_assignment(services: Services, document_id: DocumentId, user: User) -> None:
    if not team.can_open(services.store, document_id, user):
        raise HTTPException(403, "this document is assigned to other annotators")


_ASSIGNED = [Depends(_require_assignment)]


@router.get("/session")
def get_session(services: Services, user: User, token: Token) -> Response:
    access.record_use(services.store, token)
    directory = services.store.path.resolve().parent
    return json_response(
        {
            "layer": user,
            "project": directory.name,
            "project_id": hashlib.sha256(os.fsencode(directory)).hexdigest()[:16],
            "scheme": serialize_scheme(services.editor.scheme),
        }
    )


@router.get("/progress")
def get_progress(services: Services, user: User) -> Response:
    background = services.worker.get_status(include_messages=user == GOLD)
    scheme = services.store.get_scheme()
    fields = {"background": background, "scheme": scheme and scheme.name}
    return json_response(services.overview.report_progress(user) | fields)


@router.get("/documents/{document_id}", dependencies=_ASSIGNED)
def get_document(services: Services, document_id: DocumentId, user: User) -> Response:
    return json_response(services.editor.open_document(document_id, user))


@router.post("/documents/{document_id}", dependencies=_ASSIGNED)
async def post_edit(
    services: Services, document_id: DocumentId, user: User, request: Request
) -> Response:
    edit = await decode_body(request, EditRequest)
    return json_response(
        await run_in_threadpool(services.editor.apply_edit, document_id, user, edit)
    )


@router.get("/documents/{document_id}/revisions")
def get_revisions(services: Services, document_id: DocumentId, user: User) -> Response:
    return json_response([services.store.get_revision(document_id, name) for name in (user, TEXT)])


@router.get("/formats")
def get_formats(user: User) -> Response:
    return json_response(_list_formats())


@router.get("/export")
def get_export(
    services: Services, user: User, layer: str, format: str, suggestions: bool = False
) -> Response:
    if user not in (layer, GOLD):
        raise HTTPException(403, "you can export only your own layer")
    content, suffix, notes = export.export_layer(services.store, layer, format, suggestions)
    headers = {"x-suffix": suffix, "x-notes": quote("; ".join(notes)[:1000])}
    return Response(content, media_type="application/octet-stream", headers=headers)
