"""The routes for the manager, who is also the adjudicator."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from antecede.server.transport import json_response, read_body
from antecede.workbench.project import access, export, team, uploads
from antecede.workbench.routes.dependencies import (
    DocumentId,
    Services,
    Token,
    decode_body,
    require_manager,
)
from antecede.workbench.storage.rows import GOLD

router = APIRouter(prefix="/api", dependencies=[Depends(require_manager)])


async def _decode_strings(request: Request) -> list[str]:
    return await decode_body(request, list[str])


Strings = Annotated[list[str], Depends(_decode_strings)]


@router.get("/documents/{document_id}/disagreements")
def get_disagreements(services: Services, document_id: DocumentId) -> Response:
    return json_response(services.editor.report_disagreements(document_id))


@router.get("/agreement")
def get_agreement(services: Services) -> Response:
    return json_response(services.overview.report_agreement())


@router.post("/annotators")
def add_annotator(services: Services, name: str) -> None:
    team.add_annotator(services.store, name)


@router.delete("/annotators")
def remove_annotator(services: Services, name: str) -> None:
    team.remove_annotator(services.store, name)


@router.get("/links")
def list_links(services: Services, token: Token) -> Response:
    return json_response(access.list_tokens(services.store, token))


@router.post("/links")
def create_link(services: Services, name: str) -> Response:
    if name != GOLD:
        team.check_annotator(services.store, name)
    return json_response({"token": access.create_token(services.store, name)})


@router.post("/links/revoke")
def revoke_links(services: Services, token: Token, token_ids: Strings) -> None:
    access.revoke_tokens(services.store, token_ids, token)


@router.post("/assignments")
def assign_documents(
    services: Services,
    overlap_percent: Annotated[float, Query(ge=0, le=100)],
    overlap_size: Annotated[int, Query(ge=2)] = 2,
) -> None:
    team.assign_documents(services.store, overlap_percent, overlap_size)


@router.delete("/assignments")
def clear_assignments(services: Services) -> None:
    team.clear_assignments(services.store)


@router.put("/documents/{document_id}/assignment")
def set_assignment(services: Services, document_id: DocumentId, names: Strings) -> None:
    team.set_assignment(services.store, document_id, names)


@router.put("/documents/{document_id}/exclusion")
def set_excluded(services: Services, document_id: DocumentId, layer: str, excluded: bool) -> None:
    team.set_excluded(services.store, document_id, layer, excluded)


@router.post("/documents/{document_id}/reset")
def reset_layer(services: Services, document_id: DocumentId, layer: str) -> None:
    team.reset_layer(services.store, document_id, layer)


@router.put("/files")
async def upload_file(services: Services, name: str, request: Request) -> None:
    content = bytes(await read_body(request, uploads.MAX_UPLOAD_BYTES))
    await run_in_threadpool(uploads.save_upload, services.store.path.parent, name, content)


@router.post("/imports")
def import_uploads(services: Services, names: Strings) -> None:
    """This is apart from the upload, because a document may consist of several files."""
    directory = services.store.path.parent
    services.worker.schedule_import({uploads.get_upload_path(directory, name) for name in names})


@router.get("/backup")
def get_backup(services: Services) -> Response:
    return Response(export.create_backup(services.store), media_type="application/vnd.sqlite3")


@router.get("/retraining")
def get_retraining(services: Services) -> Response:
    return json_response(services.retrainer.get_status())


@router.post("/retraining")
def start_retraining(services: Services) -> None:
    services.retrainer.start_run()


@router.delete("/retraining")
def stop_retraining(services: Services) -> None:
    services.retrainer.stop_run()
