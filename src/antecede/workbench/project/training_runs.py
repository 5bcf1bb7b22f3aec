"""The stored record of each retraining."""

from typing import Literal

from msgspec import Struct

from antecede.workbench.storage.database import encode_json
from antecede.workbench.storage.store import Store

MODELS_DIRECTORY = ".antecede-models"
"""In the project's directory. It is hidden, so that no command reads it as part of the corpus."""


class TrainingRun(Struct):
    id: int
    started: str
    fingerprint: str
    """A digest of the base model and the data, and the name of the run's directory."""
    language: str | None
    base_model: str | None
    train: dict[int, str]
    """The layer that is used, by document id."""
    held_out: dict[int, str]
    state: Literal["running", "adopted", "rejected", "failed", "interrupted"] = "running"
    model_directory: str | None = None
    """Relative to the project's directory."""
    current_score: float | None = None
    new_score: float | None = None
    error: str | None = None


def list_runs(store: Store) -> list[TrainingRun]:
    rows = store.query("SELECT value FROM training_runs ORDER BY id")
    return [store.decode_json(value, TrainingRun) for (value,) in rows]


def save_run(store: Store, run: TrainingRun) -> None:
    store.query("REPLACE INTO training_runs VALUES (?, ?)", run.id, encode_json(run))


def find_adopted_run(store: Store) -> TrainingRun | None:
    """Return the run whose model is current. A project restored from a backup has none."""
    adopted = [run for run in list_runs(store) if run.state == "adopted"]
    has_model = adopted and (store.path.parent / (adopted[-1].model_directory or "")).is_dir()
    return adopted[-1] if has_model else None
