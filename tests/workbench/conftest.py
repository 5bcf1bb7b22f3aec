import re
import subprocess
import sys
import threading
from contextlib import ExitStack, closing
from copy import deepcopy
from itertools import count

import httpx
import msgspec
import pytest
import uvicorn

import antecede
from antecede.formats.folders import PROJECT_FILE
from antecede.server import transport
from antecede.server.hosts import AllowedHosts
from antecede.workbench.editor import Editor, EditRequest
from antecede.workbench.project import access, team
from antecede.workbench.project.background import BackgroundWorker
from antecede.workbench.project.importer import Importer
from antecede.workbench.project.retraining import Retrainer
from antecede.workbench.server import create_app
from antecede.workbench.storage import load_document
from antecede.workbench.storage.store import Store

_REQUEST_IDS = count()


class LayerClient:
    """Edits one layer of one document as a page does, without HTTP."""

    def __init__(self, store, name, document_id=1):
        self.store, self.editor = store, Editor(store)
        self.name, self.document_id = name, document_id
        self.issues = self.editor.open_document(document_id, name)["issues"]
        self.notice = None

    @property
    def layer(self):
        return self.store.load_layer(self.document_id, self.name)

    @property
    def document(self):
        return load_document(self.store, self.document_id, self.name)

    def switch_document(self, document_id):
        return LayerClient(self.store, self.name, document_id)

    def find_intervals(self, phrase):
        """Return the intervals of the first occurrence of `phrase`."""
        text, expected = self.layer.text, phrase.split()
        forms = [word.form for word in text.words]
        first = next(i for i in range(len(forms)) if forms[i : i + len(expected)] == expected)
        return text.to_intervals(range(first, first + len(expected)))

    def find_key(self, phrase):
        at = self.find_intervals(phrase)
        return next(key for key, row in self.layer.rows.items() if getattr(row, "at", None) == at)

    def apply_edit(self, operation, /, **fields):
        layer = self.layer
        edit = {"revision": layer.revision, "text_revision": layer.text_revision}
        edit |= {"request_id": str(next(_REQUEST_IDS)), "operation": {"type": operation, **fields}}
        request = msgspec.convert(edit, EditRequest)
        patch = self.editor.apply_edit(self.document_id, self.name, request)
        self.issues = {
            key: value for key, value in (self.issues | patch["issues"]).items() if value
        }
        self.notice = patch["notice"]
        return patch["focus"]

    def create_mentions(self, *phrases):
        return [self.apply_edit("create_mention", at=self.find_intervals(p)) for p in phrases]

    def list_disagreements(self):
        return self.editor.report_disagreements(self.document_id)["disagreements"]


@pytest.fixture
def create_project(tmp_path):
    """Return a function that stores documents, and returns clients for ana, omar and gold."""
    with ExitStack() as stack:

        def create_project(documents, scheme="arrau", **options):
            store = stack.enter_context(closing(Store(tmp_path / PROJECT_FILE, writable=True)))
            store.set_scheme(antecede.load_scheme(scheme))
            for document in documents if isinstance(documents, list) else [documents]:
                store.add_document(deepcopy(document), "source", **options)
            for name in "ana", "omar":
                team.add_annotator(store, name)
            return [LayerClient(store, name) for name in ("ana", "omar", "gold")]

        yield create_project


@pytest.fixture
def build_app(create_project):
    """Return a function that builds the ASGI application for a store."""
    with ExitStack() as stack:

        def build_app(store, **host_options):
            importer = Importer(store, suggest="none", lang="en")
            worker = stack.enter_context(closing(BackgroundWorker(importer, print)))
            retrainer = Retrainer(store, worker.schedule_refresh)
            stack.callback(retrainer.stop_run)
            return create_app(store, worker, retrainer, AllowedHosts(**host_options))

        yield build_app


@pytest.fixture
def serve_store(build_app):
    """Return a function that serves a store from a thread, and returns a factory of links."""
    with ExitStack() as stack:

        def serve_store(store):
            listener = stack.enter_context(transport.listen("127.0.0.1", 0))
            config = uvicorn.Config(build_app(store), log_config=None, lifespan="off", ws="none")
            server = uvicorn.Server(config)
            (thread := threading.Thread(target=server.run, args=([listener],))).start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            base_url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            return lambda name: f"{base_url}/#{access.create_token(store, name)}"

        yield serve_store


class ServerProcess:
    """The `annotate` command, on a free port of the loopback address."""

    def __init__(self, directory, *options):
        self.arguments, self.port = [str(directory), *options], 0
        self.start()

    def start(self):
        command = [sys.executable, "-m", "antecede", "annotate", *self.arguments]
        self.process = subprocess.Popen(
            [*command, "--port", str(self.port)], stdout=subprocess.PIPE, text=True
        )
        self.links = {}
        for line in self.process.stdout:
            if match := re.match(r" +(\S+) +(http://127.0.0.1:(\d+)/#\S+)", line):
                self.links[match[1]], self.port = match[2], int(match[3])
                if match[1] == "adjudicator":
                    return
        pytest.fail("the server did not start")

    def stop(self, kill=False):
        self.process.kill() if kill else self.process.terminate()
        self.process.communicate()

    def create_client(self, name):
        base_url, token = self.links[name].split("#")
        headers = {"Authorization": f"Bearer {token}"}
        return httpx.Client(base_url=f"{base_url}api", headers=headers, trust_env=False, timeout=60)


@pytest.fixture
def start_server():
    servers = []
    yield lambda *arguments: servers.append(ServerProcess(*arguments)) or servers[-1]
    for server in servers:
        if server.process.returncode is None:
            server.stop(kill=True)
