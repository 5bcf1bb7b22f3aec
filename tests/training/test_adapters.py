"""Compact models and their cache, with a mock hub on loopback."""

import hashlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from support import CONLLU, STORY

import antecede
from antecede.formats import render
from antecede.resolvers.neural.hub import catalogue
from antecede.resolvers.neural.model import Model
from antecede.training.recipe import read_recipe
from antecede.training.run import run as train
from antecede.training.trainer import Trainer

RECIPE = """
name = "tiny"
licence = "CC0"
optimiser = {step_words = 8, encoder_rate = 3e-2, output_rate = 3e-3}
corpus = [{path = "a.conllu", passes = 20}]

[network]
encoder = "encoder"
width = 32
window = 32
adapter_rank = 2
layers = 2
frozen_layers = 1
"""
PROGRAM = """
import os, sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "onnx"]))
import antecede.cli
from antecede.resolvers.neural.hub import adapters

def after_first_chunk(action):
    def iter_chunks(*arguments, original=adapters._iter_data_chunks):
        rest = original(*arguments)
        yield next(rest)
        action()
        yield from rest
    adapters._iter_data_chunks = iter_chunks

exec(sys.argv[1])
antecede.cli.main(sys.argv[2:])
"""
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


@pytest.fixture(scope="module")
def trained(tmp_path_factory, write_encoder):
    directory = tmp_path_factory.mktemp("trained")
    write_encoder(directory / "encoder", "xlm-roberta", 3, torch.bfloat16)
    (directory / "a.conllu").write_text(CONLLU)
    (directory / "tiny.toml").write_text(RECIPE)
    train(read_recipe(directory / "tiny.toml"), directory)
    return directory


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ANTECEDE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "merged"


@pytest.fixture
def compact(trained, tmp_path):
    return shutil.copytree(trained / "adapters", tmp_path / "tiny")


@pytest.fixture
def from_hub(compact, tmp_path, monkeypatch):
    """The compact model, as if its encoder had come from a hub."""
    config = json.loads((compact / "model.json").read_text())
    (compact / "model.json").write_text(json.dumps(config | {"encoder": "maker/encoder"}))
    for name in [name for name in os.environ if name.startswith(("HF_", "HUGGINGFACE_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{unlistening.getsockname()[1]}")
        yield compact


@pytest.fixture
def hub(trained, from_hub, monkeypatch):
    """Serves the encoder at `revision` only, after answering with each of `error_statuses`."""
    state = SimpleNamespace(revision="main", error_statuses=[])

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            *_, revision, name = self.path.split("/")
            path = trained / "encoder" / name
            exists = path.is_file() and revision in (state.revision, "a" * 40)
            status = 200 if exists else 404
            if path.is_file() and state.error_statuses:
                status = state.error_statuses.pop()
            content = path.read_bytes() if status == 200 else b""
            self.send_response(status)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield state
        server.shutdown()


def start_command(*arguments, setup=""):
    """Run the command as a base install would."""
    command = [sys.executable, "-c", PROGRAM, setup, *map(str, arguments)]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(command, text=True, **pipes)


def wait_for_command(process):
    out, err = process.communicate(timeout=120)
    assert "Traceback" not in err
    return process.returncode, out, err


def list_cache(cache):
    return sorted(path.name for path in cache.iterdir() if path.name != ".lock")


def test_compact_and_whole_give_the_same_results(trained, compact):
    ids = np.array([101, 7, 8191, 8192, 30521, 102])
    inputs = ids[None], np.arange(6)[None], np.arange(1, 5), np.arange(1, 5)
    full, merged = (Model.load(f).run("encoder", *inputs)[0] for f in (trained / "model", compact))
    assert np.array_equal(full, merged)
    found, expected = (antecede.load(f)(STORY) for f in (compact, trained / "model"))
    assert list(render([found], "json")) == list(render([expected], "json"))
    assert (compact / "encoder.onnx").stat().st_size < 30522 * 32 / 10  # of the subwords alone
    assert not (compact / "tokenizer.json").exists()


def test_first_use_downloads_and_later_use_needs_no_hub(from_hub, hub, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text(STORY)
    arguments = "resolve", tmp_path / "a.txt", "--model", from_hub
    code, out, err = wait_for_command(start_command(*arguments))
    assert (code, json.loads(out)["text"]) == (0, STORY)
    assert "downloading model.safetensors of maker/encoder (2.0 MB)" in err
    assert wait_for_command(
        start_command(*arguments, setup="sys.modules['huggingface_hub'] = None")
    ) == (0, out, "")

    assert str(tmp_path / "hub") in wait_for_command(start_command("models", "remove", from_hub))[1]
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert wait_for_command(start_command(*arguments))[:2] == (0, out)


def test_a_pinned_download_survives_a_503_and_huge_timeouts(from_hub, hub, monkeypatch):
    manifest = json.loads((from_hub / "adapters.json").read_text())
    (from_hub / "adapters.json").write_text(json.dumps(manifest | {"revision": "a" * 40}))
    hub.revision, hub.error_statuses = None, [503, 503]
    monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", str(10**12))
    monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", str(10**12))
    code, out, _ = wait_for_command(start_command("models", "get", from_hub))
    assert (code, hub.error_statuses) == (0, [])
    assert (Path(out.strip()) / "encoder.data").is_file()


def test_a_missing_file_is_not_a_network_error(hub):
    hub.revision, hub.error_statuses = None, [403, 403]
    setup = """
from antecede.resolvers.neural.hub.download import get_encoder_file
for _ in range(2):
    try:
        get_encoder_file("maker/encoder", "tokenizer.json")
    except antecede.AntecedeError as error:
        print(type(error).__name__)
sys.exit()
"""
    assert wait_for_command(start_command(setup=setup))[1] == "NetworkError\nAntecedeError\n"


def test_a_manifest_without_a_revision_opens(compact):
    manifest = json.loads((compact / "adapters.json").read_text())
    del manifest["revision"]
    (compact / "adapters.json").write_text(json.dumps(manifest))
    assert antecede.load(compact)(STORY).words


def test_removing_a_model_that_is_open_on_windows_gets_a_message(run, compact, monkeypatch):
    def deny_rename(path, target):
        raise PermissionError(13, "Access is denied")

    merged = antecede.get_model(compact)
    monkeypatch.setattr(Path, "rename", deny_rename)
    assert "close the programs that are using it" in run("models", "remove", compact).err
    assert antecede.get_model(compact) == merged


@pytest.mark.parametrize("offline", ["0", "1"])
def test_offline_it_says_how_to_give_the_encoder(from_hub, trained, monkeypatch, offline):
    monkeypatch.setenv("HF_HUB_OFFLINE", offline)
    code, _, err = wait_for_command(start_command("models", "get", from_hub))
    assert (code, len(err.splitlines())) == (1, 1)
    assert f"antecede models get {from_hub} --encoder FOLDER" in err
    assert (
        wait_for_command(
            start_command("models", "get", from_hub, "--encoder", trained / "encoder")
        )[0]
        == 0
    )
    assert antecede.load(from_hub)(STORY).words


def test_another_encoder_is_refused(run, compact, write_encoder, tmp_path, cache):
    def get_error():
        code, _, err = run("models", "get", compact, "--encoder", "other")
        assert code == 1
        return err

    assert "directory does not exist" in get_error()
    write_encoder(tmp_path / "other")
    assert "that the adapters were trained on" in get_error()
    Path("other/model.safetensors").unlink()
    assert "has no model.safetensors" in get_error()
    assert list_cache(cache) == []


def test_two_processes_merge_once(compact, cache):
    pause = "after_first_chunk(lambda: (print('paused', flush=True), sys.stdin.read()))"
    first = start_command("models", "get", compact, setup=pause)
    assert first.stdout.readline() == "paused\n"
    second = start_command("models", "get", compact)
    assert "waiting for another process" in second.stderr.readline()
    code, out, _ = wait_for_command(first)
    assert (code, wait_for_command(second)) == (0, (0, out, ""))
    assert list_cache(cache) == [Path(out.strip()).name]


@posix
def test_a_kill_leaves_nothing_in_the_way(compact, cache):
    kill = "after_first_chunk(lambda: os.kill(os.getpid(), 9))"
    assert (
        wait_for_command(start_command("models", "get", compact, setup=kill))[0] == -signal.SIGKILL
    )
    assert [name.split("-")[0] for name in list_cache(cache)] == [".draft"]
    merged = antecede.get_model(compact)
    assert list_cache(cache) == [merged.name]


@posix
def test_a_write_that_fails_leaves_nothing(compact, cache):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000))"
    code, _, err = wait_for_command(start_command("models", "get", compact, setup=limit))
    assert (code, "cannot write the cache" in err, list_cache(cache)) == (1, True, [])


def test_a_full_or_unwritable_cache_gets_a_message(run, compact, monkeypatch):
    usage = shutil.disk_usage(compact)._replace(free=200_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    assert "0.2 MB are free" in run("models", "get", compact).err
    monkeypatch.setenv("ANTECEDE_CACHE", str(compact / "model.json"))
    assert "ANTECEDE_CACHE can name another directory" in run("models", "get", compact).err


@pytest.mark.parametrize("name", ["encoder.data", "tokenizer.json", "checksums.json"])
def test_a_damaged_cache_is_built_again(compact, name):
    path = antecede.get_model(compact) / name
    intact = path.read_bytes()
    path.write_bytes(bytes([intact[0] ^ 1]) + intact[1:])
    assert antecede.list_models()[-1].state == "damaged"
    with pytest.warns(antecede.AntecedeWarning, match="damaged"):
        antecede.load(compact)
    assert path.read_bytes() == intact


@pytest.mark.parametrize("name", ["adapters.json", "adapters.safetensors", "encoder.onnx"])
@pytest.mark.parametrize("missing", [False, True])
def test_damaged_adapters_get_a_message(compact, name, missing):
    (compact / name).unlink()
    if not missing:
        (compact / name).write_text("{}")
    with pytest.raises(antecede.AntecedeError, match=r"damaged|can load|no model"):
        antecede.load(compact)


def test_list_get_and_remove(run, compact, cache, monkeypatch):
    def list_states():
        return [" ".join(row.split()[:-2]) for row in run("models", "list").out.splitlines()[1:]]

    for module in catalogue.__name__, "antecede.resolvers.neural.config":
        monkeypatch.setattr(f"{module}.list_shipped_models", lambda: {"tiny": compact})
    assert list_states() == ["tiny en CC0 not merged"]
    old = run("models", "get", "tiny").out
    assert list_states() == ["tiny en CC0 ready"]
    with (compact / "model.json").open("a") as stream:  # a new release
        stream.write("\n")
    assert list_states() == ["tiny en CC0 not merged", "tiny en CC0 other adapters"]
    assert run("models", "get", "tiny").out != old

    (cache / "notes").mkdir()
    assert run("models", "remove", "tiny").out.startswith("Freed")
    assert list_cache(cache) == ["notes"]
    assert "holds nothing" in run("models", "remove", "tiny").out
    assert "there is no model 'notes'" in run("models", "remove", "notes").err
    assert (compact / "adapters.json").exists()


def test_a_whole_encoder_can_be_trained_on_from_adapters(trained, compact):
    def load_weights(start_command):
        recipe = read_recipe(trained / "tiny.toml")
        recipe.network.adapter_rank, recipe.start_from = 0, str(start_command)
        return Trainer(recipe, compact.parent / "run").network.encoder.layers[1].mix.weight

    assert torch.equal(load_weights(compact), load_weights(trained / "model"))


def test_adapters_can_be_trained_on_from_shipped_adapters(trained, compact):
    recipe = read_recipe(trained / "tiny.toml")
    finished = Trainer(recipe, trained).network.encoder.state_dict()
    recipe.start_from = str(compact)
    restored = Trainer(recipe, compact.parent / "run").network.encoder.state_dict()
    assert finished["layers.1.mix.up"].any()
    for name, weight in finished.items():
        assert (restored[name] - weight).abs().max() <= weight.abs().max() / 127, name


def test_frozen_layers_stay_as_they_were(trained):
    trainer = Trainer(read_recipe(trained / "tiny.toml"), trained)
    frozen, adapted = trainer.network.encoder.layers
    assert not any(weight.requires_grad for weight in frozen.parameters())
    assert not frozen.mix.up.any()
    assert adapted.mix.up.any()
