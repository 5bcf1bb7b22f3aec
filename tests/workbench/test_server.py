import socket
import sys
import threading
from contextlib import closing, suppress

import httpx
import pytest
from fastapi.testclient import TestClient
from support import every_kind, wait_until

import antecede
from antecede.server.hosts import AllowedHosts
from antecede.workbench.project import access
from antecede.workbench.project.background import BackgroundWorker
from antecede.workbench.project.export import list_writable_formats
from antecede.workbench.project.importer import Importer
from antecede.workbench.project.retraining import Retrainer
from antecede.workbench.routes import management
from antecede.workbench.server import create_app


def build_edit(operation, revision=0, request="first"):
    return {"request_id": request, "revision": revision, "text_revision": 0, "operation": operation}


def build_creation(index, **options):
    return build_edit({"type": "create_mention", "at": [[index, index + 1]]}, **options)


@pytest.fixture
def create_clients(create_project, build_app):
    """Return a function that creates HTTP clients of an in-process application."""
    store = create_project(antecede.Document.from_words([list("abcdef")]))[0].store

    def create_clients(*names, **host_options):
        app = build_app(store, **host_options)
        tokens = (access.create_token(store, name) for name in names)
        return [
            TestClient(app, "http://127.0.0.1/api", headers={"Authorization": f"Bearer {token}"})
            for token in tokens
        ]

    return create_clients


def test_stale_edit_conflicts_and_repeated_edit_is_idempotent(create_clients):
    (ana,) = create_clients("ana")
    first, again = (ana.post("/documents/1", json=build_creation(0)).json() for _ in range(2))
    assert (again["revision"], again["rows"]) == (1, first["rows"])
    assert ana.post("/documents/1", json=build_creation(1, request="other")).status_code == 409
    assert ana.get("/documents/1/revisions").json() == [1, 0]


def test_a_token_opens_one_layer(create_clients):
    ana, omar, gold = create_clients("ana", "omar", "gold")
    ana.post("/documents/1", json=build_creation(0))
    assert [row["is"] for row in omar.get("/documents/1").json()["rows"].values()] == ["sentence"]
    assert omar.get("/progress").json()["layers"] == ["omar"]
    exports = (f"/export?layer={layer}&format=json" for layer in ("ana", "gold", ""))
    for path in "/agreement", "/documents/1/disagreements", *exports:
        assert omar.get(path).status_code == 403
    for route in management.router.routes:
        path = route.path.removeprefix("/api").format(document_id=1)
        assert omar.request(*route.methods, path).status_code == 403
    assert gold.get("/export?layer=ana&format=json").json()["mentions"]
    ids = [link["id"] for link in gold.get("/links").json() if link["layer"] != "omar"]
    assert gold.post("/links/revoke", json=ids).status_code == 200
    assert gold.get("/session").status_code == 200
    assert ana.get("/session").status_code == 401
    assert ana.get("/progress", headers={"Authorization": ""}).status_code == 401


@pytest.mark.parametrize(
    ("options", "host", "origin", "status"),
    [
        ({}, "localhost:8765", "http://localhost:8765", 200),
        ({}, "other.example", None, 403),
        ({}, "192.0.2.1:8765", None, 403),
        ({}, "localhost:8765", "http://localhost:9000", 403),
        ({}, "localhost", "null", 403),
        ({"host": "0.0.0.0"}, "192.0.2.1:8765", "http://192.0.2.1:8765", 200),
        ({"host": "0.0.0.0"}, "other.example", "http://other.example", 403),
        ({"url": "https://team.example/"}, "team.example", "https://team.example", 200),
        ({"url": "https://team.example/"}, "team.example", "https://other.example", 403),
    ],
)
def test_host_and_origin(create_clients, options, host, origin, status):
    (ana,) = create_clients("ana", **options)
    response = ana.get("/session", headers={"Host": host} | ({"Origin": origin} if origin else {}))
    assert response.status_code == status
    assert response.headers["content-security-policy"].startswith("default-src 'none'")


def test_bad_requests_change_nothing(create_clients):
    (ana,) = create_clients("ana")
    for body, status in [
        ([], 400),
        (build_edit({"type": "fly"}), 400),
        (build_creation(99), 422),
        (build_edit({"type": "remove_annotation", "target": "s0.0"}), 422),
        (build_edit({"type": "step_history", "direction": "undo"}), 422),
        (build_edit({"type": "set_document_comment", "value": "a" * 2_000_000}), 413),
    ]:
        assert ana.post("/documents/1", json=body).status_code == status
    assert ana.get("/documents/2").status_code == 404
    assert ana.get("/export?layer=ana&format=gap").status_code == 422
    assert ana.get("/documents/1/revisions").json() == [0, 0]


def test_sigkill_loses_no_acknowledged_edit(start_server, tmp_path):
    (tmp_path / "a.txt").write_text("a " * 5000)
    server = start_server(tmp_path, "--suggest", "none", "--lang", "en")
    answered, has_enough_edits = [], threading.Event()

    def send_edits():
        with server.create_client("annotator") as client, suppress(httpx.TransportError):
            wait_until(lambda: client.get("/progress").json()["documents"])
            for index in range(5000):
                client.post(
                    "/documents/1", json=build_creation(index, revision=index)
                ).raise_for_status()
                answered.append((index,))
                if index == 20:
                    has_enough_edits.set()

    (worker := threading.Thread(target=send_edits)).start()
    assert has_enough_edits.wait(120)
    server.stop(kill=True)
    worker.join()
    with pytest.warns(antecede.AntecedeWarning, match="not marked as finished"):
        stored = [mention.words for mention in antecede.read(tmp_path)[0].mentions]
    assert answered in (stored, stored[:-1])


def test_command_rejects_invalid_arguments(run, tmp_path):
    assert "not a directory" in run("annotate", "missing").err
    assert "no files" in run("annotate", ".", "--port", 0).err
    antecede.write(every_kind(), "a.json")
    assert (
        "not a valid annotator name" in run("annotate", ".", "--port", 0, "--annotator", "a b").err
    )
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "see --port" in run("annotate", ".", "--port", taken.getsockname()[1]).err
    assert [path.name for path in tmp_path.iterdir()] == ["a.json"]


def test_export_formats_need_no_other_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "antecede.formats.parquet", raising=False)
    assert {"conllu", "mmax2"} <= set(list_writable_formats())


def test_upload_never_overwrites_or_leaves_the_directory(create_clients, tmp_path):
    (gold,) = create_clients("gold")

    def upload(name, content=b"Eva left."):
        return gold.put("/files", params={"name": name}, content=content).status_code

    for name in "../a.txt", "b\\a.txt", "C:a.txt", ".a", "NUL", "antecede.sqlite-wal", "a.zip", "":
        assert upload(name) == 422
    assert [upload("a.txt"), upload("a.txt"), upload("a.txt", b"Other.")] == [200, 200, 422]
    assert upload("binary.txt", b"\0\1\2") == 200
    gold.post("/imports", json=["a.txt", "binary.txt"])
    wait_until(lambda: gold.get("/progress").json()["background"]["messages"])
    wait_until(lambda: not (tmp_path / "binary.txt").exists())
    report = gold.get("/progress").json()
    assert report["documents"][-1]["name"] == "a"
    assert report["background"]["messages"][0].startswith("binary.txt: ")
    assert "--" not in report["background"]["messages"][0]


def test_pages_are_served_during_an_import(create_project, tmp_path):
    store = create_project(every_kind())[0].store
    (tmp_path / "a.txt").write_text("Eva left.")
    may_continue = threading.Event()

    def resolve_when_allowed(document):
        may_continue.wait(60)
        return document

    worker = BackgroundWorker(Importer(store, resolve=resolve_when_allowed), print)
    with closing(worker):
        imported = worker.schedule_import()
        app = create_app(store, worker, Retrainer(store, print), AllowedHosts())
        headers = {"Authorization": f"Bearer {access.create_token(store, 'ana')}"}
        ana = TestClient(app, "http://127.0.0.1/api", headers=headers)
        wait_until(lambda: ana.get("/progress").json()["background"]["activity"])
        assert ana.post(
            "/documents/1", json=build_edit({"type": "set_finished", "finished": True})
        ).is_success
        assert not imported.is_set()
        may_continue.set()
        assert imported.wait(60)
        assert len(ana.get("/progress").json()["documents"]) == 2
