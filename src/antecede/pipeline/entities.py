"""The task and the writer of the entity table."""

import io
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import batched, groupby
from typing import Any

import msgspec

from antecede import rewriting
from antecede.document import Document
from antecede.document.tables import COLUMN_TYPES, Row, iter_entity_rows
from antecede.errors import AntecedeError, require_extra
from antecede.formats.annotation_fields import get_entity_arrow_types
from antecede.formats.source import Source
from antecede.formats.spreadsheet import write_row
from antecede.linking import EntityProfile, build_profiles, link_rows
from antecede.pipeline.tasks import AnnotationTask, ResolveFunction, Value
from antecede.pipeline.writers import Result, Writer
from antecede.resolvers.aliases import apply_known_entities

SUFFIXES = {"json": ".jsonl", "csv": ".csv", "tsv": ".tsv", "parquet": ".parquet", "text": ".txt"}
_LINKED_COLUMN_TYPES = {"document_entity_id": "int64", "corpus_name": "str"}
_ROW_GROUP_SIZE = 50_000


@dataclass(frozen=True, eq=False)
class EntityTask(AnnotationTask):
    """Yields each document's rows. A document that has mentions keeps its annotation."""

    named_only: bool = False
    across_documents: bool = False

    def process(self, documents: Iterable[Document], resolve: ResolveFunction) -> Iterator[Value]:
        for is_annotated, group in groupby(documents, lambda document: bool(document.mentions)):
            for document in rewriting.ensure_annotated(group, resolve):
                if is_annotated:
                    apply_known_entities(document, self.options)
                yield self._build_value(document)

    def _build_value(self, document: Document) -> Value:
        rows = list(iter_entity_rows(document))
        indices = [i for i, row in enumerate(rows) if row["is_named"] or not self.named_only]
        value: dict[str, Any] = {"rows": [rows[index] for index in indices]}
        if self.across_documents:
            profiles = build_profiles(document)
            value["profiles"] = msgspec.to_builtins([profiles[index] for index in indices])
        return value


@dataclass
class EntityWriter(Writer):
    output_format: str
    across_documents: bool = False

    def __post_init__(self) -> None:
        if self.output_format not in SUFFIXES:
            message = (
                f"entities cannot write {self.output_format!r}; it writes {', '.join(SUFFIXES)}"
            )
            raise AntecedeError(message)
        if self.output_format == "parquet":
            require_extra("parquet", "writing Parquet", "pyarrow")

    def get_suffix(self, source: Source, input_format: str) -> str:
        return SUFFIXES[self.output_format]

    def encode(self, results: Iterator[Result]) -> Iterator[bytes]:
        profiles: list[EntityProfile | None] = []

        def iter_rows() -> Iterator[Row]:
            for result in results:
                stored = result.value.get("profiles", [])
                profiles.extend(msgspec.convert(stored, list[EntityProfile | None]))
                source = str(result.source).encode(errors="replace").decode()
                yield from (row | {"source": source} for row in result.value["rows"])

        rows = link_rows(list(iter_rows()), profiles) if self.across_documents else iter_rows()
        column_types = COLUMN_TYPES["entities"] | {"source": "str"}
        column_types |= _LINKED_COLUMN_TYPES if self.across_documents else {}
        if self.output_format == "json":
            yield from (msgspec.json.encode(row) + b"\n" for row in rows)
        elif self.output_format == "text":
            yield from map(str.encode, _format_tables(rows))
        elif self.output_format == "parquet":
            yield _encode_parquet(rows, column_types)
        else:
            delimiter = "," if self.output_format == "csv" else "\t"
            yield write_row(column_types, delimiter).encode()
            yield from (write_row(map(row.get, column_types), delimiter).encode() for row in rows)


def _encode_parquet(rows: Iterable[Row], column_types: dict[str, str]) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = pa.schema(get_entity_arrow_types(column_types))
    with pq.ParquetWriter(buffer := io.BytesIO(), schema) as writer:
        for group in batched(rows, _ROW_GROUP_SIZE, strict=False):
            writer.write_table(pa.Table.from_pylist(list(group), schema))
    return buffer.getvalue()


def _format_tables(rows: Iterable[Row]) -> Iterator[str]:
    """Yield a table for each document, with its most frequent entities first."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    width = shutil.get_terminal_size((100, 24)).columns
    groups = groupby(rows, lambda row: (row["source"], row["document_id"]))
    for index, ((_, document_id), group) in enumerate(groups):
        columns = (
            Column(name, justify="right" if name in ("id", "mentions") else "left", overflow="fold")
            for name in ("id", "name", "type", "mentions", "aliases")
        )
        table = Table(*columns, box=None, pad_edge=False)
        for row in sorted(group, key=lambda row: (not row["is_named"], -row["mention_count"])):
            cells = row["entity_id"], row["name"], row["type"] or "", row["mention_count"]
            table.add_row(*(Text(str(cell)) for cell in (*cells, "; ".join(row["aliases"]))))
        Console(file=(output := io.StringIO()), width=width, color_system=None).print(table)
        lines = (line.rstrip() for line in output.getvalue().splitlines())
        yield "\n" * bool(index) + "\n".join((f"== {document_id}", *lines, ""))
