"""The terminal side of a pipeline run: errors, progress and results on standard output."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from antecede.cli.messages import tell, wrapped
from antecede.cli.progress import Progress
from antecede.errors import AntecedeError
from antecede.formats import text
from antecede.pipeline.runner import CorpusRunner
from antecede.pipeline.writers import DocumentWriter, Result, Writer


class ConsoleReporter:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def report_error(self, error: AntecedeError) -> None:
        tell("error", error)

    def report_progress(self, fraction: float | None, description: str) -> None:
        self._progress.update(fraction, description)

    def print_results(self, results: Iterator[Result], writer: Writer) -> None:
        is_terminal = sys.stdout.isatty()
        if is_terminal and writer.output_format == "parquet":
            raise AntecedeError("parquet is not text; name a file with -o")
        if is_terminal and isinstance(writer, DocumentWriter) and writer.output_format == "text":
            width = shutil.get_terminal_size().columns
            for chunk in text.write((result.value for result in results), terminal=True):
                self._write_stdout(wrapped(chunk, width).encode())
        else:
            self.print_bytes(writer.encode(results))

    def print_bytes(self, chunks: Iterable[bytes]) -> None:
        if sys.stdout.isatty():
            chunks = (text.printable(chunk.decode(errors="replace")).encode() for chunk in chunks)
        for chunk in chunks:
            self._write_stdout(chunk)

    def _write_stdout(self, chunk: bytes) -> None:
        if sys.stdout.isatty():
            self._progress.hide()
        sys.stdout.buffer.write(chunk)
        sys.stdout.buffer.flush()


@contextmanager
def open_runner(
    inputs: list[Path], input_format: str | None, output: str | None, **reader_options: Any
) -> Iterator[CorpusRunner]:
    """Yield a runner that prints to the console. The exit status is 1 if any input failed."""
    with Progress() as progress:
        reporter = ConsoleReporter(progress)
        yield (runner := CorpusRunner(inputs, input_format, output, reporter, **reader_options))
    if runner.error_count:
        sys.exit(1)
