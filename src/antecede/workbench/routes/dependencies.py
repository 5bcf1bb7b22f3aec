"""What the route handlers receive: the project's services, the user, and decoded bodies."""

from dataclasses import dataclass
from typing import Annotated

import msgspec
from fastapi import Depends, HTTPException, Path, Request

from antecede.server.transport import read_body
from antecede.workbench.editor import Editor
from antecede.workbench.project import access
from antecede.workbench.project.background import BackgroundWorker
from antecede.workbench.project.overview import Overview
from antecede.workbench.project.retraining import Retrainer
from antecede.workbench.storage.rows import GOLD
from antecede.workbench.storage.store import Store

_MAX_BODY_BYTES = 1_000_000


@dataclass
class ProjectServices:
    store: Store
    editor: Editor
    overview: Overview
    worker: BackgroundWorker
    retrainer: Retrainer


async def _get_services(request: Request) -> ProjectServices:
    services: ProjectServices = request.app.state.services
    return services


async def _get_token(request: Request) -> str:
    return request.headers.get("authorization", "").removeprefix("Bearer ")


Services = Annotated[ProjectServices, Depends(_get_services)]
Token = Annotated[str, Depends(_get_token)]
DocumentId = Annotated[int, Path(ge=0, lt=2**63)]


def _authenticate_user(services: Services, token: Token) -> str:
    if (layer := access.find_layer(services.store, token)) is None:
        raise HTTPException(401, "this request needs a valid personal link")
    return layer


User = Annotated[str, Depends(_authenticate_user)]
"""The name of the user's layer; the manager's is `GOLD`."""


async def require_manager(user: User) -> None:
    if user != GOLD:
        raise HTTPException(403, "only the manager can do that")


async def decode_body[T](request: Request, expected_type: type[T]) -> T:
    try:
        return msgspec.json.decode(await read_body(request, _MAX_BODY_BYTES), type=expected_type)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise HTTPException(400, f"invalid request: {error}") from None
