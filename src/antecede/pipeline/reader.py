"""Read the documents of many inputs, reporting bad files and records without stopping."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from antecede import formats
from antecede.document import Document
from antecede.errors import AntecedeError
from antecede.formats import registry
from antecede.formats.source import Source
from antecede.languages.hints import add_language_hints
from antecede.pipeline.batches import InternalError

_SINGLE_DOCUMENT_FORMATS = "text", "markdown", "html", "pdf", "docx"


class InputReader:
    def __init__(
        self,
        inputs: list[Path],
        input_format: str | None,
        on_error: Callable[[AntecedeError], None],
        *,
        corpus: bool = False,
        format_overrides: Mapping[str, str] = {},
        **source_options: Any,
    ) -> None:
        """`format_overrides` maps a detected format to the format that the file is read as.

        `corpus` is that of `find_sources`, and `source_options` are fields of `Source`.
        """
        self.sources: list[Source] = []
        self.truncated_sources: list[Source] = []
        """Those whose reading failed after their first documents."""
        self.empty_source_indices: list[int] = []
        """The sources that were read without error and have no documents."""
        self.has_directory = any(path.is_dir() for path in inputs)
        self._input_format, self._format_overrides = input_format, format_overrides
        self._on_error, self.error_count = on_error, 0
        self._detected_formats: dict[int, str] = {}
        if input_format:
            registry.reader(input_format)
        for path in inputs:
            try:
                self.sources += formats.find_sources(
                    path, input_format, corpus, on_fault=self._report_error, **source_options
                )
            except AntecedeError as error:
                self._report_error(error)

    def _report_error(self, error: AntecedeError) -> None:
        self.error_count += 1
        self._on_error(error)

    def detect_format(self, source_index: int) -> str:
        if self._input_format:
            return self._input_format
        if source_index not in self._detected_formats:
            name = registry.detect(self.sources[source_index])
            self._detected_formats[source_index] = self._format_overrides.get(name, name)
        return self._detected_formats[source_index]

    def detect_formats(self) -> dict[int, str]:
        """Map source indices to formats. An unreadable source is reported when it is read."""
        detected = {}
        for source_index in range(len(self.sources)):
            with suppress(AntecedeError, OSError):
                detected[source_index] = self.detect_format(source_index)
        return detected

    def read_documents(self, with_language_hints: bool) -> Iterator[tuple[int, Document]]:
        """Yield each document with the index of its source. A hint comes from that source alone."""
        for source_index, source in enumerate(self.sources):
            has_documents, previous_error_count = False, self.error_count
            try:
                input_format = self.detect_format(source_index)
                documents = formats.read_source(source, input_format)
                if with_language_hints and input_format not in _SINGLE_DOCUMENT_FORMATS:
                    documents = add_language_hints(documents)
                for document in documents:
                    has_documents = True
                    yield source_index, document
            except Warning:  # raised only where a warnings filter asks for it
                raise
            except Exception as error:
                if has_documents:
                    self.truncated_sources.append(source)
                self._report_error(_to_input_error(error, source))
            if not has_documents and self.error_count == previous_error_count:
                self.empty_source_indices.append(source_index)


def _to_input_error(error: Exception, source: Source) -> AntecedeError:
    if isinstance(error, OSError):
        return AntecedeError(error.strerror or str(error), source)
    if not isinstance(error, AntecedeError):
        return InternalError.from_exception(error, source)
    return error if error.source else AntecedeError(error.reason, source)
