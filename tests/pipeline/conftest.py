from functools import cache

import pytest

from antecede.api.resolving import load_model
from antecede.pipeline import executor

load_model_once = cache(load_model)


@pytest.fixture(autouse=True)
def reuse_loaded_models(monkeypatch):
    monkeypatch.setattr(executor, "load_model", load_model_once)
