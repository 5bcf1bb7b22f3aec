import asyncio
import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import jsonschema
import psutil
import pytest
from playwright.sync_api import expect
from support import wait_until

import antecede
from antecede.formats import render
from antecede.resolvers.options import Options
from antecede.server.app import create_app
from antecede.server.hosts import AllowedHosts
from antecede.server.requests import ServerDefaults

TEXT = "😀 Ana bought a bike. She likes it."
QUEUE_SIZE = 12


@pytest.fixture(scope="module")
def server():
    options = f"--port 0 --threads 1 --model fast --queue {QUEUE_SIZE} --max-characters 5000"
    command = [sys.executable, "-m", "antecede", "serve", *options.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        url = process.stdout.readline().split()[-1]
        with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
            client.process = psutil.Process(process.pid)
            yield client
        process.terminate()
        assert process.wait(30) == 0


def test_responses_match_the_library_and_the_openapi_schema(server):
    assert server.base_url.host == "127.0.0.1"
    description = server.get("/openapi.json").json()
    request = {"text": TEXT, "scheme": "ontonotes", "kinds": ["identity"]}
    document = antecede.resolve(TEXT, scheme="ontonotes", kinds="identity")
    rewritten = antecede.rewrite(TEXT, chunk_words=5).to_dict()
    for path, body, expected in [
        ("/resolve", request, "".join(render([document], "json"))),
        ("/rewrite", {"text": TEXT, "chunk_words": 5}, json.dumps(rewritten)),
    ]:
        response, operation = (
            server.post(path, json=body).json(),
            description["paths"][path]["post"],
        )
        assert response == json.loads(expected)
        for value, part in (
            (body, operation["requestBody"]),
            (response, operation["responses"]["200"]),
        ):
            schema = part["content"]["application/json"]["schema"]
            jsonschema.validate(value, schema | {"components": description["components"]})


def test_concurrent_clients_get_their_own_responses(server):
    texts = [
        f"Ana has {n} cats." if n % 5 else "Das ist ein Satz, und er ist nicht englisch."
        for n in range(40)
    ]
    with ThreadPoolExecutor(QUEUE_SIZE - 2) as pool:
        responses = list(pool.map(lambda text: server.post("/resolve", json={"text": text}), texts))
    for text, response in zip(texts, responses, strict=True):
        if text.startswith("Ana"):
            assert response.json()["text"] == text
        else:
            assert (response.status_code, "German" in response.text) == (422, True)


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        (b"Ana left.", 400, "send JSON"),
        (b'{"text": "\xff"}', 400, "UTF-8"),
        (b'{"text": "\\ud800"}', 400, "JSON"),
        (b"[" * 9999, 422, "object"),
        (b'{"txt": ""}', 422, "txt"),
        (b'{"text": "", "model": "rules"}', 422, "model"),
        (b'{"text": "", "scheme": "pyproject.toml"}', 422, "ontonotes"),
        (b'{"text": "", "kinds": ["all"]}', 422, "bridging"),
        (b'{"text": "", "lang": "de"}', 422, "only English"),
        (b'{"text": "%b"}' % (b"a" * 5001), 413, "5,000 characters"),
        (b" " * 100_000, 413, "bytes"),
    ],
    ids=range(11),
)
def test_bad_requests(server, body, status, reason):
    response = server.post("/resolve", content=body)
    assert response.status_code == status
    assert reason in response.json()["detail"]


def test_batch_of_texts_matches_single_requests(server):
    options = {"chunk_words": 5, "chunk_overlap": 1, "names": "full", "edit_kinds": ["pronoun"]}
    texts = [TEXT, "这是一个用中文写的句子，它不是英文。"]
    for path, body in ("/rewrite", options), ("/resolve", {}):
        batch = server.post(f"{path}/batch", json=body | {"texts": texts}).json()
        single = server.post(path, json=body | {"text": TEXT, "id": "text-1"}).json()
        assert batch["results"] == [single, None]
        assert [(item["index"], item["record"]) for item in batch["rejected"]] == [(1, texts[1])]


def test_batch_of_records_with_a_nested_field(server):
    records = [{"doc": {"body": "A dog ran in. It barked."}}, {"doc": 5}, 7]
    body = {"records": records, "field": "doc.body", "chunk_words": 5}
    batch = server.post("/rewrite/batch", json=body).json()
    assert [chunk["doc"] for chunk in batch["results"][0]][1:] == [{"body": "The dog barked."}]
    assert [item["record"] for item in batch["rejected"]] == records[1:]


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        ({}, 422, "either"),
        ({"texts": [""] * 1001}, 413, "1,000 items"),
        ({"texts": ["a" * 3000] * 2}, 413, "5,000 characters"),
        ({"records": [json.loads("[" * 300 + "]" * 300)]}, 422, "nested deeper"),
        ({"texts": [], "tokenizer": "pyproject.toml"}, 422, "unknown field"),
        ({"texts": [], "chunk_tokens": 9}, 422, "--tokenizer"),
        ({"texts": [], "threshold": 2}, 422, "threshold"),
    ],
)
def test_bad_batch_requests(server, body, status, reason):
    response = server.post("/rewrite/batch", json=body)
    assert (response.status_code, reason in response.json()["detail"]) == (status, True)


@pytest.mark.parametrize("seconds_per_byte", [60, 0.01])
def test_stalled_or_trickling_upload_times_out_and_frees_its_slot(seconds_per_byte):
    async def upload():
        while True:
            yield b" "
            await asyncio.sleep(seconds_per_byte)

    async def post_twice():
        app = create_app(ServerDefaults("fast", Options()), None, AllowedHosts(), 1, 0.05)
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
            url = "http://localhost/resolve"
            return [(await client.post(url, content=upload())).status_code for _ in range(2)]

    assert asyncio.run(post_twice()) == [408, 408]


def test_other_hosts_and_origins_are_rejected(server):
    for header in {"origin": "https://example.org"}, {"host": "example.org"}:
        assert server.post("/resolve", json={"text": ""}, headers=header).status_code == 403


def test_full_queue_returns_503_until_clients_disconnect(server):
    def count_requests():
        return server.get("/health").json()["requests"]

    with ExitStack() as clients:
        for _ in range(QUEUE_SIZE):
            connection = clients.enter_context(
                socket.create_connection(("127.0.0.1", server.base_url.port))
            )
            connection.sendall(
                b"POST /resolve HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"
            )
        wait_until(lambda: count_requests() == QUEUE_SIZE)
        assert server.get("/health").json()["status"] == "full"
        response = server.post("/resolve", json={"text": ""})
        assert (response.status_code, response.headers["retry-after"]) == (503, "1")
    wait_until(lambda: count_requests() == 0)


def test_killed_worker_is_replaced(server):
    (worker,) = (
        child for child in server.process.children() if "spawn_main" in str(child.cmdline())
    )
    worker.kill()
    assert server.post("/resolve", json={"text": TEXT}).json()["entities"][0]["name"] == "Ana"


def test_demo_page(server, browser):
    page = browser.new_page()
    page.goto(str(server.base_url))
    page.fill("textarea", "A dog ran in. It barked. <img src=x>")
    page.click("button:text-is('Resolve')")
    expect(page.frame_locator("iframe").locator(".text")).to_contain_text(
        "<img src=x>", timeout=30_000
    )
    page.click("button:text-is('Rewrite')")
    expect(page.locator("pre")).to_have_text(
        "A dog ran in. The dog barked. <img src=x>", timeout=30_000
    )
