"""Connect a reader, an executor and a writer. Bad inputs are reported, and the rest go on."""

import errno
import os
import shutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from antecede.document import Document
from antecede.errors import AntecedeError, warn
from antecede.formats import losses
from antecede.formats.atomic import write_bytes
from antecede.formats.records import build_record
from antecede.formats.source import STDIN, Source
from antecede.pipeline.batches import FatalError
from antecede.pipeline.destination import Destination
from antecede.pipeline.executor import Executor
from antecede.pipeline.reader import InputReader
from antecede.pipeline.rejects import RejectLog, get_reject_path
from antecede.pipeline.tasks import Task, TaskResult
from antecede.pipeline.writers import Result, Writer

if TYPE_CHECKING:
    from antecede.resolvers.base import Progress

type StreamFunction = Callable[[Iterable[Document], Progress], Iterator[TaskResult]]
"""Yields one result per document, in order, and reports the current document's progress."""


class Reporter(Protocol):
    """The user interface of a run."""

    def report_error(self, error: AntecedeError) -> None: ...

    def report_progress(self, fraction: float | None, description: str) -> None: ...

    def print_results(self, results: Iterator[Result], writer: Writer) -> None: ...

    def print_bytes(self, chunks: Iterable[bytes]) -> None: ...


class CorpusRunner:
    def __init__(
        self,
        inputs: list[Path],
        input_format: str | None,
        output: str | None,
        reporter: Reporter,
        **reader_options: Any,
    ) -> None:
        """`reader_options` are the keyword arguments of `InputReader`."""
        self.error_count = 0
        self._reporter = reporter
        self._reject_log: RejectLog | None = None
        self._pending: deque[tuple[int, Document]] = deque()  # read, but without a result yet
        self._document_count = self._character_count = 0
        self.reader = InputReader(inputs, input_format, self._report_error, **reader_options)
        self.set_output(output)

    def set_output(self, output: str | None) -> None:
        self.destination = Destination(output, self.reader.sources, self.reader.has_directory)

    def run(self, task: Task, writer: Writer, executor: Executor | None = None) -> None:
        """Apply `task` to each document. The default executor uses only this process."""
        path = None if self.destination.is_stream else self.destination.path
        if path and self.destination.is_directory:
            path /= "antecede"
        with ExitStack() as exit_stack:
            self.run_stream(
                lambda documents, on_progress: (executor or Executor()).run(
                    task, documents, on_progress, path, exit_stack
                ),
                writer,
                task.detects_language,
            )

    def run_stream(
        self, process: StreamFunction, writer: Writer, with_language_hints: bool = False
    ) -> None:
        """Apply a function that needs the whole stream, and so has no workers or journal."""
        destination, path = self.destination, self.destination.path
        self._check_inputs_exist()
        writer.prepare(self.reader, destination)
        with losses.pooled(), closing(RejectLog()) as reject_log:
            reject_path = None
            if path and not destination.is_stream:
                reject_path = get_reject_path(path, destination.is_directory)
                destination.check_not_inputs([reject_path])
                self._reject_log = reject_log
            documents = self._read_documents(with_language_hints)
            results = self._collect_results(process(documents, self._report_progress))
            if path and destination.is_directory and not writer.is_project(destination.name):
                written_paths = self._write_per_source(results, writer, path)
            else:
                written_paths = self._write_combined(results, writer)
            if path and reject_path and (written_paths or reject_log):
                reject_log.save(reject_path, [path, *written_paths])

    def _check_inputs_exist(self) -> None:
        """A mistyped input name must not replace a complete output with a partial one."""
        if self.destination.path and self.destination.path.is_file():
            for source in self.reader.sources:
                if source.root is None and source.path != STDIN and not source.path.exists():
                    raise AntecedeError(os.strerror(errno.ENOENT), source)

    def _read_documents(self, with_language_hints: bool) -> Iterator[Document]:
        for source_index, document in self.reader.read_documents(with_language_hints):
            self._pending.append((source_index, document))
            yield document

    def _collect_results(self, task_results: Iterator[TaskResult]) -> Iterator[Result]:
        """Pair each value with its input, and reject the documents that failed."""
        for task_result in _make_errors_fatal(task_results):
            self._report_progress(1)
            source_index, document = self._pending.popleft()
            self._document_count += 1
            self._character_count += len(document.text)
            source = self.reader.sources[source_index]
            if isinstance(task_result, AntecedeError):
                self._reject_document(task_result, document, source)
            else:
                yield Result(source, self.reader.detect_format(source_index), document, task_result)

    def _write_per_source(
        self, results: Iterator[Result], writer: Writer, directory: Path
    ) -> list[Path]:
        """Write a file for each source, and return the paths written."""
        sources, input_formats = self.reader.sources, self.reader.detect_formats()
        suffixes = [
            writer.get_suffix(source, input_formats.get(index, "text"))
            for index, source in enumerate(sources)
        ]
        paths = self.destination.assign_paths(directory, suffixes)
        source_indices = {id(source): index for index, source in enumerate(sources)}
        written_paths = []
        for source_key, group in groupby(results, lambda result: id(result.source)):
            path = paths[index := source_indices[source_key]]
            with self._isolate_write_error():
                writer.write(self._back_up_if_truncated(group, path, sources[index]), str(path), ())
                written_paths.append(path)
        for index in self.reader.empty_source_indices:
            with self._isolate_write_error():
                write_bytes(writer.encode_empty(sources[index], input_formats[index]), paths[index])
                written_paths.append(paths[index])
        return written_paths

    @contextmanager
    def _isolate_write_error(self) -> Iterator[None]:
        try:
            yield
        except FatalError:
            raise
        except AntecedeError as error:
            self._report_error(error)

    def _write_combined(self, results: Iterator[Result], writer: Writer) -> list[Path]:
        """Write all results to one file, one project or standard output; return any path."""
        sources, path = self.reader.sources, self.destination.path
        self.destination.check_not_inputs(paths := [path] if path else [])
        if (first := next(results, None)) is not None:
            results = chain([first], results)
            del first
        elif self.error_count:
            return []  # every input failed, so an earlier output is kept
        elif sources and not writer.is_project(self.destination.name):
            content = writer.encode_empty(sources[0], self.reader.detect_format(0))
            write_bytes(content, path) if path else self._reporter.print_bytes(content)
            return paths
        if path:
            results = self._back_up_if_truncated(results, path)
            writer.write(results, self.destination.name, (source.path for source in sources))
        else:
            self._reporter.print_results(results, writer)
        return paths

    def _back_up_if_truncated(
        self, results: Iterator[Result], path: Path, source: Source | None = None
    ) -> Iterator[Result]:
        """Pass `results` on. If they are incomplete, copy the file that they will replace."""
        yield from results
        truncated = [item for item in self.reader.truncated_sources if source in (None, item)]
        if truncated and path.is_file():
            backup_path = path.with_name(f"{path.name}.previous")
            if (
                not backup_path.exists()
            ):  # after two such runs, the first backup is the complete one
                shutil.copy2(path, backup_path)
            warn(f"{truncated[0]} was read only in part; the earlier output is here", backup_path)

    def _report_error(self, error: AntecedeError) -> None:
        self.error_count += 1
        if self._reject_log is not None:
            self._reject_log.add_record(error)
        self._reporter.report_error(error)

    def _reject_document(self, error: AntecedeError, document: Document, source: Source) -> None:
        is_identified = document.origin or document.id == source.id
        reason = error.reason if is_identified else f"{document.id}: {error.reason}"
        located_error = AntecedeError(reason, *document.origin or (source, None))
        if "records" in document.extra:
            located_error.record = build_record(document)
        self._report_error(located_error)

    def _report_progress(self, document_fraction: float) -> None:
        description = (
            f"{self._document_count} documents and {self._character_count:,} characters done"
        )
        source_index, source_count = self._pending[0][0], len(self.reader.sources)
        has_multi_document_source = self._document_count > source_index
        if has_multi_document_source and source_count == 1:
            self._reporter.report_progress(None, description)  # the total is unknown
            return
        done = source_index + (0 if has_multi_document_source else document_fraction)
        self._reporter.report_progress(
            done / source_count, description if self._document_count else ""
        )


def _make_errors_fatal(task_results: Iterator[TaskResult]) -> Iterator[TaskResult]:
    """An error that ends the stream must not be taken for a failure to write one file."""
    try:
        yield from task_results
    except AntecedeError as error:
        raise FatalError(error.reason, error.source, error.line) from None
