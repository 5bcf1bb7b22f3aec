"""The child process of a retraining. It only reads the project, so killing it loses nothing."""

import multiprocessing
import os
import signal
import threading
import warnings
from contextlib import closing
from multiprocessing.connection import Connection
from pathlib import Path

import msgspec

import antecede
from antecede.document import Document
from antecede.errors import AntecedeError, AntecedeWarning
from antecede.workbench.project.importer import load_resolver
from antecede.workbench.project.training_runs import MODELS_DIRECTORY, TrainingRun, find_adopted_run
from antecede.workbench.storage import load_document
from antecede.workbench.storage.store import Store

_NICENESS = 10


def run_training(path: Path, run: TrainingRun, epochs: int | None, pipe: Connection) -> None:
    """Send `(fraction, message)` while working, and the completed `run` at the end, as JSON."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl+C, the server terminates this process
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    warnings.simplefilter("ignore", AntecedeWarning)
    if hasattr(os, "nice"):
        os.nice(max(_NICENESS - os.nice(0), 0))
    threads = max((os.process_cpu_count() or 1) - 1, 1)  # one core is left to the server

    def report_progress(fraction: float, message: str) -> None:
        pipe.send_bytes(msgspec.json.encode([fraction, message]))

    try:
        with closing(Store(path)) as store:
            train = [load_document(store, *item) for item in run.train.items()]
            held_out = [load_document(store, *item) for item in run.held_out.items()]
            result = antecede.finetune(
                train,
                path.parent / MODELS_DIRECTORY / run.fingerprint,
                model=run.base_model,
                held_out=held_out,
                lang=run.language,
                epochs=epochs,
                threads=threads,
                progress=report_progress,
            )
            report_progress(1, "comparing with the current model")
            adopted = find_adopted_run(store)
            current: str | Path | None = run.base_model
            if adopted and adopted.model_directory and adopted.language == run.language:
                current = path.parent / adopted.model_directory
            run.current_score = _score_model(store, current, run, threads)
            run.new_score = _score_model(store, result.model_directory, run, threads)
        run.model_directory = result.model_directory.resolve().relative_to(path.parent).as_posix()
        run.state = "adopted" if run.new_score > run.current_score else "rejected"
    except AntecedeError as error:
        run.state, run.error = "failed", error.reason
    pipe.send_bytes(msgspec.json.encode(run))


def _score_model(store: Store, model: str | Path | None, run: TrainingRun, threads: int) -> float:
    """Return the CoNLL F1 of the suggestions as annotators get them: in the project's scheme, and
    with exact spans and singletons, because they must correct those too."""
    resolve = load_resolver(store, model, lang=run.language, threads=threads)
    key: list[Document] = [load_document(store, *item) for item in run.held_out.items()]
    scheme = store.get_scheme()
    singletons = not scheme or scheme.singletons
    return antecede.score(key, list(map(resolve, key)), "exact", singletons).conll


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
