"""Encode a task's results as output files."""

import codecs
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from antecede import formats, rewriting
from antecede.document import Document
from antecede.formats import csv, json_lines, records, registry
from antecede.formats.annotation_fields import build_annotation_fields, get_arrow_types
from antecede.formats.atomic import write_bytes
from antecede.formats.json import iter_json_chunks
from antecede.formats.json_values import encode_json
from antecede.formats.records import Record, Row
from antecede.formats.source import STDIN, Source
from antecede.pipeline.destination import Destination
from antecede.pipeline.reader import InputReader
from antecede.pipeline.tasks import ResolveOutput

RECORD_FORMATS = frozenset(["records", "csv", "parquet"])
SUFFIXES = {
    "text": ".txt", "json": ".json", "records": ".jsonl", "csv": ".csv", "parquet": ".parquet",
}  # fmt: skip
_IN_PLACE_FORMATS = frozenset(["text", "markdown"])
"""Input formats whose document text is the whole file, so that a rewritten text is one too."""


class Result(NamedTuple):
    source: Source
    input_format: str
    document: Document
    """The input document, as it was read."""
    value: Any
    """What the task yielded for it."""


class Writer(ABC):
    output_format: str | None

    def prepare(self, reader: InputReader, destination: Destination) -> None:  # noqa: B027
        """Adapt to the inputs and the output of a run, before its first result."""

    @abstractmethod
    def get_suffix(self, source: Source, input_format: str) -> str:
        """Return the suffix of this source's file in an output directory."""

    @abstractmethod
    def encode(self, results: Iterator[Result]) -> Iterator[bytes]:
        """Yield the content of one file."""

    def encode_empty(self, source: Source, input_format: str) -> Iterator[bytes]:
        """Yield the content of the file for an input that has no documents."""
        return self.encode(iter([]))

    def is_project(self, output: str) -> bool:
        """Whether `write` turns `output` into a directory of files for all the inputs."""
        return False

    def write(self, results: Iterator[Result], output: str, inputs: Iterable[Path]) -> None:
        """Write atomically, and overwrite none of `inputs`."""
        write_bytes(self.encode(results), Path(output))


@dataclass
class DocumentWriter(Writer):
    """Writes `Document` values in any format of the registry."""

    output_format: str

    def __post_init__(self) -> None:
        formats.check_writable(self.output_format)

    def get_suffix(self, source: Source, input_format: str) -> str:
        return next(iter(registry.lookup(self.output_format).suffixes), "")

    def encode(self, results: Iterator[Result]) -> Iterator[bytes]:
        documents = (result.value for result in results)
        return map(str.encode, formats.render(documents, self.output_format))

    def is_project(self, output: str) -> bool:
        return formats.is_project(self.output_format, output)

    def write(self, results: Iterator[Result], output: str, inputs: Iterable[Path]) -> None:
        formats.write((result.value for result in results), output, self.output_format, inputs)


@dataclass
class _RecordWriter(Writer):
    """Writes rows as JSON Lines, CSV or Parquet, in the input's dialect and with its types."""

    output_format: str | None
    output_suffix: str | None = None
    """None for standard output, and empty for a directory."""
    _has_single_source: bool = field(default=False, init=False)

    def prepare(self, reader: InputReader, destination: Destination) -> None:
        self.output_suffix, self._has_single_source = destination.suffix, len(reader.sources) == 1

    def choose_format(self, input_format: str) -> str:
        return self.output_format or "json"

    @abstractmethod
    def get_added_names(self) -> list[str]:
        """Return the names of the fields that each record gains."""

    @abstractmethod
    def get_added_types(self) -> dict[str, Any]:
        """Return the Arrow types of the fields that a record gains."""

    @abstractmethod
    def encode_file(
        self, results: Iterable[Result], source: Source, input_format: str
    ) -> Iterator[bytes]:
        """Yield the content of one file. `source` and `input_format` are the first result's."""

    def get_suffix(self, source: Source, input_format: str) -> str:
        output_format = self.choose_format(input_format)
        keeps_suffix = output_format == input_format == "csv" or (
            output_format == "text" and input_format in _IN_PLACE_FORMATS
        )
        if keeps_suffix and source.path != STDIN:
            return source.path.suffix
        return SUFFIXES[output_format]

    def encode(self, results: Iterator[Result]) -> Iterator[bytes]:
        for first in results:
            yield from self.encode_file(chain([first], results), first.source, first.input_format)

    def encode_empty(self, source: Source, input_format: str) -> Iterator[bytes]:
        output_format, names = self.choose_format(input_format), self.get_added_names()
        if output_format == input_format == "csv":
            return map(str.encode, csv.write_header(source, self.output_suffix, names))
        if output_format == input_format == "parquet":
            from antecede.formats import parquet

            types = self.get_added_types()
            return parquet.encode_schema(source, {name: types[name] for name in names})
        return self.encode_file([], source, input_format)

    def encode_rows(
        self, rows: Iterable[Row], source: Source, input_format: str
    ) -> Iterator[bytes]:
        output_format = self.choose_format(input_format)
        if output_format == "parquet":
            from antecede.formats import parquet

            return parquet.encode_rows(rows, self.get_added_types())
        if output_format == "csv":
            has_fixed_columns = self._has_single_source and input_format == "csv"
            return map(str.encode, csv.write_rows(rows, self.output_suffix, has_fixed_columns))
        may_be_array = self.output_suffix == ".json" and input_format == "records"
        return json_lines.encode_rows(rows, may_be_array and json_lines.is_record_array(source))


@dataclass
class ResolveWriter(_RecordWriter):
    """Writes encoded JSON lines, or the input records with their annotation fields.

    For records, a value is the fields or the annotated `Document`.
    """

    def get_added_names(self) -> list[str]:
        return list(build_annotation_fields(Document("")))

    def get_added_types(self) -> dict[str, Any]:
        return get_arrow_types()

    def encode_file(
        self, results: Iterable[Result], source: Source, input_format: str
    ) -> Iterator[bytes]:
        if self.output_format == "json":
            return chain.from_iterable(_encode_json_line(result.value) for result in results)
        rows = (
            records.build_row(value)
            if isinstance(value, Document)
            else (document, records.build_annotated_record(document, value))
            for _, _, document, value in results
        )
        return self.encode_rows(rows, source, input_format)


@dataclass
class RewriteWriter(_RecordWriter):
    """Writes `Rewritten.to_dict()` values as text, JSON or records."""

    is_chunked: bool = False
    _adds_source: bool = field(default=False, init=False)
    """Whether chunks name their file, since ids need not be unique across files."""

    def prepare(self, reader: InputReader, destination: Destination) -> None:
        super().prepare(reader, destination)
        self._adds_source = self.is_chunked and (reader.has_directory or len(reader.sources) > 1)
        if not destination.is_directory and not self.output_format:
            output_formats = set(map(self.choose_format, reader.detect_formats().values()))
            if len(output_formats) > 1:  # one file has one format, and records can hold any input
                self.output_format = "records"

    def choose_format(self, input_format: str) -> str:
        """Records stay records, unless `--to` or the output's suffix says otherwise."""
        suffix, is_records = self.output_suffix, input_format in RECORD_FORMATS
        if self.output_format:
            return self.output_format
        if suffix is None and input_format == "parquet":
            return "records"
        if suffix in (".csv", ".tsv", ".parquet"):
            return "parquet" if suffix == ".parquet" else "csv"
        if suffix in (".json", ".jsonl", ".ndjson"):
            return "records" if is_records or (self.is_chunked and suffix != ".json") else "json"
        return input_format if is_records else "records" if self.is_chunked else "text"

    def get_added_names(self) -> list[str]:
        if not self.is_chunked:
            return []
        chunk_names = [name for name in _build_whole_text_chunk("") if name != "text"]
        return ["chunk", *chunk_names, *(["source"] if self._adds_source else [])]

    def get_added_types(self) -> dict[str, Any]:
        from antecede.formats.arrow_records import get_chunk_types

        types = get_chunk_types()
        return types | {"chunk": types["start"], "source": types["text"]}

    def encode_file(
        self, results: Iterable[Result], source: Source, input_format: str
    ) -> Iterator[bytes]:
        output_format = self.choose_format(input_format)
        if output_format == "json":
            yield from (encode_json(result.value) + b"\n" for result in results)
        elif output_format == "text":
            if input_format in _IN_PLACE_FORMATS and source.has_byte_order_mark():
                yield codecs.BOM_UTF8
            yield from _join_texts(result.value["text"] for result in results)
        else:
            rows = chain.from_iterable(map(self._build_rows, results))
            yield from self.encode_rows(rows, source, input_format)

    def _build_rows(self, result: Result) -> Iterator[Row]:
        path = str(result.source).encode(errors="replace").decode()  # it need not be Unicode
        source_field = {"source": path} if self._adds_source else {}
        for record in build_rewritten_records(result.document, result.value, self.is_chunked):
            yield result.document, records.add_fields(record, source_field)


def build_rewritten_records(
    document: Document, rewritten: Record, is_chunked: bool
) -> list[Record]:
    """Return the rewritten record, or a record per chunk. An empty record is one empty chunk."""
    if not is_chunked:
        return [records.build_rewritten_record(document, rewritten)]
    chunks = rewritten["chunks"]
    if not chunks and "records" in document.extra:
        chunks = [_build_whole_text_chunk(document.text)]
    return list(records.build_chunk_records(document, chunks))


def _build_whole_text_chunk(text: str) -> Record:
    return rewriting.Chunk(text, 0, len(text)).to_dict()


def choose_output_format(
    requested_format: str | None, reader: InputReader, destination: Destination
) -> str:
    """A `.tsv` file is a table if the inputs are records, and otherwise WebAnno."""
    if not requested_format and destination.suffix == ".tsv" and _has_only_records(reader):
        return "csv"
    return destination.choose_format(requested_format)


def create_resolve_writer(output_format: str, reader: InputReader) -> tuple[Writer, ResolveOutput]:
    """Return the writer of resolved documents in `output_format`, and the values that it takes."""
    if output_format == "json":
        return ResolveWriter(output_format), "json_stream"
    writer = create_document_writer(output_format, reader)
    return writer, "findings" if isinstance(writer, ResolveWriter) else "document"


def create_document_writer(output_format: str, reader: InputReader) -> Writer:
    """Return a writer that takes documents. CSV that is not from records is a table of mentions."""
    if output_format in RECORD_FORMATS and (output_format != "csv" or _has_only_records(reader)):
        return ResolveWriter(output_format)
    return DocumentWriter(output_format)


def _encode_json_line(value: Document | bytes) -> Iterator[bytes]:
    yield from iter_json_chunks(value) if isinstance(value, Document) else [value]
    yield b"\n"


def _has_only_records(reader: InputReader) -> bool:
    return RECORD_FORMATS.issuperset(reader.detect_formats().values())


def _join_texts(texts: Iterable[str]) -> Iterator[bytes]:
    separator = ""
    for text in texts:
        yield (separator + text).encode()
        separator = "" if text.endswith(("\n", "\r")) else "\n"
