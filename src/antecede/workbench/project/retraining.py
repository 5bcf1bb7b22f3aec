"""Choose the data for a retraining, supervise its process, and record the result."""

import hashlib
import multiprocessing
import shutil
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

import msgspec

from antecede.errors import require_extra
from antecede.workbench.operations.context import require
from antecede.workbench.project.training_process import run_training
from antecede.workbench.project.training_runs import (
    MODELS_DIRECTORY,
    TrainingRun,
    find_adopted_run,
    list_runs,
    save_run,
)
from antecede.workbench.storage.rows import GOLD
from antecede.workbench.storage.store import Store

MIN_DOCUMENTS = 2
_HELD_OUT_FRACTION = 0.2


def find_finished_layers(store: Store) -> dict[int, str]:
    """Return, by document id, the gold layer if it is finished, or else an annotator's that is."""
    progress, names = store.get_progress(), [GOLD, *store.list_annotators()]
    finished = {key for key, counts in progress.items() if counts.finished and counts.is_active}
    return {
        document_id: name
        for document_id in sorted({document_id for document_id, _ in finished})
        for name in reversed(names)
        if (document_id, name) in finished
    }


def _compute_digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:16]


def plan_run(store: Store) -> TrainingRun:
    """Split the finished documents of the most common language into training and held-out ones."""
    layers, by_language = find_finished_layers(store), defaultdict(list)
    for document_id in layers:
        sql = "SELECT json_extract(header, '$.language') FROM documents WHERE id = ?"
        by_language[store.query_value(sql, document_id)].append(document_id)
    language = max(by_language, key=lambda code: len(by_language[code]), default=None)
    ids, runs, adopted = by_language[language], list_runs(store), find_adopted_run(store)
    message = f"retraining needs {MIN_DOCUMENTS} finished documents in one language, not {len(ids)}"
    require(len(ids) >= MIN_DOCUMENTS, message)
    # The comparison is fair only on documents that the current model was not trained on.
    trained, reserved = (adopted.train, adopted.held_out) if adopted else ({}, {})
    unseen = sorted(set(ids) - set(trained), key=lambda i: (i not in reserved, _compute_digest(i)))
    require(unseen, "the current model was trained on all finished documents; finish another one")
    held_out = {i: layers[i] for i in unseen[: max(round(len(ids) * _HELD_OUT_FRACTION), 1)]}
    train = {i: layers[i] for i in ids if i not in held_out}
    base_model, progress = store.get_setting("base_model", str), store.get_progress()
    revisions = [(i, layers[i], progress[i, layers[i]].revision, i in train) for i in ids]
    fingerprint = _compute_digest([base_model, revisions])
    is_new = not adopted or adopted.fingerprint != fingerprint
    is_new &= not any(run.state == "rejected" and run.fingerprint == fingerprint for run in runs)
    require(is_new, "no finished document has changed since the last retraining")
    started = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S")
    return TrainingRun(len(runs) + 1, started, fingerprint, language, base_model, train, held_out)


class Retrainer:
    def __init__(
        self, store: Store, on_adopted: Callable[[], object], epochs: int | None = None
    ) -> None:
        self._store, self._on_adopted, self._epochs = store, on_adopted, epochs
        self._lock = threading.Lock()
        self._process: BaseProcess | None = None
        self._monitor: threading.Thread | None = None
        self._progress = 0.0, ""

    @property
    def is_running(self) -> bool:
        return bool(self._monitor and self._monitor.is_alive())

    def get_status(self) -> dict[str, Any]:
        is_running, runs = self.is_running, list_runs(self._store)
        for run in runs:  # a killed server leaves its run in the state `running`
            if run.state == "running" and not (is_running and run is runs[-1]):
                run.state = "interrupted"
        adopted = find_adopted_run(self._store)
        return {
            "running": is_running,
            "fraction": self._progress[0],
            "message": self._progress[1],
            "finished_count": len(find_finished_layers(self._store)),
            "min_documents": MIN_DOCUMENTS,
            "current_run": adopted and adopted.id,
            "runs": runs,
        }

    def start_run(self) -> None:
        """A run with the same data as an interrupted one resumes from its checkpoint."""
        require_extra("train", "retraining", "torch")
        with self._lock:
            require(not self.is_running, "a retraining is running already")
            run = plan_run(self._store)
            save_run(self._store, run)
            context = multiprocessing.get_context("spawn")
            receiver, sender = context.Pipe(duplex=False)
            arguments = self._store.path.resolve(), run, self._epochs, sender
            self._process = context.Process(target=run_training, args=arguments)
            self._progress = 0.0, "starting"
            with sender:
                self._process.start()
            self._monitor = threading.Thread(
                target=self._monitor_process, args=(self._process, receiver, run), daemon=True
            )
            self._monitor.start()

    def stop_run(self) -> None:
        if self._process:
            self._process.kill()
        self.wait_for_run()

    def wait_for_run(self) -> None:
        if self._monitor:
            self._monitor.join()

    def _monitor_process(
        self, process: BaseProcess, receiver: Connection, run: TrainingRun
    ) -> None:
        decoder = msgspec.json.Decoder(tuple[float, str] | TrainingRun)
        with receiver, suppress(EOFError, OSError):
            while not isinstance(message := decoder.decode(receiver.recv_bytes()), TrainingRun):
                self._progress = message
            run = message
        process.join()
        if run.state == "running" and process.exitcode == 1:
            run.state, run.error = "failed", "the process crashed; see the server's terminal"
        elif run.state == "running":
            run.state = "interrupted"
        save_run(self._store, run)
        if run.state != "interrupted":
            self._delete_unused_models()
        if run.state == "adopted":
            self._on_adopted()

    def _delete_unused_models(self) -> None:
        adopted = find_adopted_run(self._store)
        unused = {run.fingerprint for run in list_runs(self._store)}
        for name in unused - {adopted and adopted.fingerprint}:
            shutil.rmtree(self._store.path.parent / MODELS_DIRECTORY / name, ignore_errors=True)
