"""A run directory's `run.json`: what was actually run, as opposed to what the recipe planned."""

from pathlib import Path
from typing import Any

import msgspec

from antecede.formats.atomic import write_bytes
from antecede.resolvers.neural.config import read_json_config

RECORD_FILE = "run.json"


class CorpusRecord(msgspec.Struct):
    name: str
    """The stem of the corpus path."""
    epochs: float


class RunRecord(msgspec.Struct, kw_only=True):
    steps: int
    failed_steps: int = 0
    """Steps that were discarded instead of updating the weights."""
    seconds: float | None = None
    device: str | None = None
    words: int
    model_labelled_words: int = 0
    """The part of `words` that came from corpora with `labelled_by`."""
    seed: int
    optimiser: dict[str, Any]
    noise: dict[str, float]
    corpora: list[CorpusRecord]
    """The corpora without `labelled_by`, in the order of the recipe."""

    @classmethod
    def read(cls, directory: Path) -> RunRecord:
        return read_json_config(directory / RECORD_FILE, cls, "a run record")

    def write(self, directory: Path) -> None:
        content = msgspec.json.format(msgspec.json.encode(self), indent=1)
        write_bytes([content, b"\n"], directory / RECORD_FILE)
