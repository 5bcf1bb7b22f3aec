import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

import antecede
from antecede.cli import main
from antecede.resolvers.neural.hub.download import NetworkError

# Ray reads these on import. They keep the tests' cluster on loopback, and quiet.
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def corpora():
    if not os.environ.get("ANTECEDE_CORPORA"):
        pytest.skip("ANTECEDE_CORPORA is not set")
    return Path(os.environ["ANTECEDE_CORPORA"])


@pytest.fixture(scope="session")
def resolver():
    return antecede.load()


def get_model_or_skip(model):
    """Skip only if the hub cannot be reached. A missing revision or a wrong hash is a failure."""
    try:
        return antecede.get_model(model)
    except NetworkError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def multilingual():
    return get_model_or_skip("multilingual")


@pytest.fixture(scope="session")
def accurate():
    return get_model_or_skip("accurate")


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run the command in a scratch folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Result(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        sandbox = not hasattr(os, "geteuid") or os.geteuid() != 0
        flags = ["--disable-gpu", "--disable-quic"]
        own = playwright.chromium.launch(executable_path=path, args=flags, chromium_sandbox=sandbox)
        yield own
        own.close()
