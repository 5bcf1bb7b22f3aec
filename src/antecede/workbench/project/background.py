"""The thread that imports files and refreshes suggestions, so that no page waits for a model."""

import re
import threading
import traceback
from collections import deque
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from antecede.errors import AntecedeError
from antecede.workbench.project import suggestions
from antecede.workbench.project.importer import Importer, load_resolver
from antecede.workbench.project.notices import capture_warnings
from antecede.workbench.project.training_runs import find_adopted_run

_MAX_MESSAGES = 50
_SHUTDOWN_TIMEOUT = 10
_PAGE_ADVICE = [  # replaces the advice of the readers, which assumes a command line
    (r"; [^;]*--encoding.*", "; save it as UTF-8 text, and upload it again"),
    (r"pass (--\S+ \S+)(?: \(in Python.*?\))?", r"start the workbench with \1"),
]


class BackgroundWorker:
    """Runs tasks in order. Each commits one document at a time, so a restart continues it."""

    def __init__(self, importer: Importer, log: Callable[[str, object], None]) -> None:
        self.importer, self._store, self._log = importer, importer.store, log
        self._tasks: SimpleQueue[tuple[str, Iterator[float], threading.Event] | None] = (
            SimpleQueue()
        )
        self._activity: tuple[str, float] | None = None
        self._messages: deque[str] = deque(maxlen=_MAX_MESSAGES)
        self._is_stopping = False
        self._thread = threading.Thread(target=self._run_tasks, daemon=True)
        self._thread.start()

    def get_status(self, include_messages: bool) -> dict[str, Any]:
        activity, fraction = self._activity or (None, 0)
        messages = list(self._messages) if include_messages else []
        return {"activity": activity, "fraction": fraction, "messages": messages}

    def schedule_import(self, uploads: Collection[Path] | None = None) -> threading.Event:
        """Import `uploads`, or all new files. The returned event is set when that is complete."""
        self._messages.clear()
        done = self._schedule_task("Importing files", self._import_files(uploads))
        self.schedule_refresh()
        return done

    def schedule_refresh(self) -> threading.Event:
        return self._schedule_task("Updating suggestions", self._refresh_suggestions())

    def close(self) -> None:
        self._is_stopping = True
        self._tasks.put(None)
        self._thread.join(_SHUTDOWN_TIMEOUT)

    def _schedule_task(self, activity: str, steps: Iterator[float]) -> threading.Event:
        self._tasks.put((activity, steps, done := threading.Event()))
        return done

    def _report(self, severity: str, message: object) -> None:
        self._log(severity, message)
        directory = f"{self._store.path.parent / '_'}".removesuffix("_")
        text = str(message).removeprefix(directory)
        for pattern, replacement in _PAGE_ADVICE:
            text = re.sub(pattern, replacement, text)
        self._messages.append(text)

    def _run_tasks(self) -> None:
        while (task := self._tasks.get()) and not self._is_stopping:
            activity, steps, done = task
            fraction: float | None = 0.0
            while fraction is not None and not self._is_stopping:
                self._activity = activity, fraction
                with capture_warnings() as warnings:
                    try:
                        fraction = next(steps, None)
                    except AntecedeError as error:
                        self._report("error", error)
                    except Exception as error:  # later tasks must still run
                        traceback.print_exc()
                        self._report("error", f"{activity} failed: {error!r}")
                for warning in warnings:
                    self._report("warning", warning)
            self._activity = None
            done.set()

    def _import_files(self, uploads: Collection[Path] | None) -> Iterator[float]:
        failed: set[str | None] = set()

        def report_error(error: AntecedeError) -> None:
            failed.add(error.source)
            self._report("error", error)

        yield from self.importer.import_files(report_error, uploads)
        for path in uploads or ():
            is_used = self._store.query("SELECT 1 FROM documents WHERE source = ?", path.name)
            if str(path) in failed and not is_used:
                path.unlink(missing_ok=True)  # so that a corrected file can take its name

    def _refresh_suggestions(self) -> Iterator[float]:
        store = self._store
        run = find_adopted_run(store)
        if not run or not (documents := suggestions.list_outdated_documents(store, run)):
            return
        model = store.path.parent / (run.model_directory or "")
        resolve = load_resolver(store, model, lang=run.language)
        for index, (document_id, suggest) in enumerate(documents):
            try:
                suggestions.refresh_document(
                    store, document_id, resolve, run.id, suggest == "markables"
                )
            except AntecedeError as error:
                self._report("error", error)
            yield index / len(documents)
