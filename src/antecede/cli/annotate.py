"""`antecede annotate`"""

import signal
import sys
import threading
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import antecede
from antecede.cli import options
from antecede.cli.messages import tell
from antecede.cli.parameters import Argument, Option
from antecede.errors import AntecedeError, require_extra, warn
from antecede.formats.folders import PROJECT_FILE
from antecede.formats.source import MAX_CHARACTERS, MAX_DEPTH

if TYPE_CHECKING:
    from antecede.workbench.storage.store import Store

_IMPORT_WAIT = 0.6
"""Seconds to wait for the import before serving; the rest of it runs in the background."""


def annotate(
    directory: Annotated[
        Path,
        Argument(metavar="DIRECTORY", help=f"Texts or a corpus; the work goes to {PROJECT_FILE}."),
    ],
    port: options.Port = 8765,
    annotator: Annotated[
        list[str] | None, Option(metavar="NAME", help="Add an annotator; give it once for each.")
    ] = None,
    suggest: Annotated[
        Literal["all", "markables", "none"] | None,
        Option(help="What new documents start with; by default, all."),
    ] = None,
    model: Annotated[
        str | None,
        Option(metavar="NAME", help="Take suggestions from this model, even for annotated files."),
    ] = None,
    scheme: Annotated[
        str | None, Option(metavar="NAME", help="The annotation scheme: arrau, gum, ... or a file.")
    ] = None,
    host: options.Host = "127.0.0.1",
    url: options.Url = None,
    lang: options.Lang = None,
    format: options.From = None,
    field: options.Field = None,
    encoding: options.Encoding = "utf-8",
    max_characters: options.MaxCharacters = MAX_CHARACTERS,
    max_depth: options.MaxDepth = MAX_DEPTH,
) -> None:
    """Start the workbench, in which users correct suggestions, compare and adjudicate."""
    deadline = time.monotonic() + _IMPORT_WAIT
    require_extra("annotate", "the workbench", "fastapi", "uvicorn")
    from antecede.server import transport
    from antecede.server.hosts import AllowedHosts
    from antecede.workbench import server
    from antecede.workbench.project import access, team
    from antecede.workbench.project.background import BackgroundWorker
    from antecede.workbench.project.importer import Importer
    from antecede.workbench.project.retraining import Retrainer
    from antecede.workbench.storage.rows import GOLD
    from antecede.workbench.storage.store import Store

    if not directory.is_dir():
        raise AntecedeError(
            "this is not a directory; put the files to annotate into one", directory
        )
    if model and suggest == "none":
        raise AntecedeError("--suggest none uses no model; leave out --model")
    allowed_hosts, requested_scheme = (
        AllowedHosts(host, url),
        scheme and antecede.load_scheme(scheme),
    )
    path = directory / PROJECT_FILE
    is_new = not path.exists()
    with ExitStack() as stack:
        listener = stack.enter_context(transport.listen(host, port))
        store = stack.enter_context(closing(Store(path, writable=True)))

        @stack.callback
        def delete_empty_project() -> None:
            if is_new and not store.list_documents():
                store.close()
                path.unlink()

        for name in annotator or ([] if store.list_annotators() else ["annotator"]):
            team.add_annotator(store, name)
        if requested_scheme:
            store.set_scheme(requested_scheme)
        limits = {"max_characters": max_characters, "max_depth": max_depth}
        source_options = {"encoding": encoding, "field": field, **limits}
        importer = Importer(store, suggest or "all", model, lang, format, source_options)
        importer.record_options(resume=not (suggest or model))
        worker = stack.enter_context(closing(BackgroundWorker(importer, tell)))
        retrainer = Retrainer(store, worker.schedule_refresh)
        stack.callback(retrainer.stop_run)
        imported = worker.schedule_import()
        app = server.create_app(store, worker, retrainer, allowed_hosts)

        def is_empty() -> bool:
            return imported.is_set() and not store.list_documents()

        def stop_if_empty() -> None:
            imported.wait()
            with suppress(AntecedeError):  # the server has stopped, and the store is closed
                if is_empty():
                    signal.raise_signal(signal.SIGINT)

        imported.wait(max(deadline - time.monotonic(), 0))
        if not is_empty():
            if not allowed_hosts.is_local and not url:
                warn("links and texts will cross the network unencrypted; see docs/annotating.md")
            base_url = allowed_hosts.get_base_url(listener.getsockname()[1])
            users = {name: name for name in store.list_annotators()} | {team.ADJUDICATOR: GOLD}
            links = {
                name: f"{base_url}/#{access.create_token(store, users[name])}" for name in users
            }
            with suppress(KeyboardInterrupt):
                _print_links(store, links, is_importing=not imported.is_set())
                threading.Thread(target=stop_if_empty, daemon=True).start()
                transport.serve(app, listener)
        if is_empty():
            raise AntecedeError("there is nothing to annotate in this directory", directory)


def _print_links(store: Store, links: dict[str, str], is_importing: bool) -> None:
    scheme = store.get_scheme()
    if is_importing or not scheme:
        print(f"Importing into {store.path}; documents appear in the overview as they are ready.")
    else:
        count = len(store.list_documents())
        print(f"{count} documents in {store.path}, with the scheme {scheme.name}.")
    print("Each link is personal, and valid until it is revoked. Ctrl+C stops the server.\n")
    for name, link in links.items():
        print(f"  {name:{max(map(len, links))}}  {link}")
    sys.stdout.flush()
