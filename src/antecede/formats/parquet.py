"""Users' own Parquet records, with a text in one column. A row's number stands for its line."""

import io
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from antecede.document import Document
from antecede.errors import AntecedeError, require_extra
from antecede.formats.annotation_fields import get_arrow_types
from antecede.formats.records import (
    Row,
    build_missing_field_error,
    build_row,
    find_root_field,
    find_unused_name,
    get_stored,
)
from antecede.formats.source import Source

require_extra("parquet", "Parquet", "pyarrow")
import pyarrow as pa  # noqa: E402
import pyarrow.parquet as pq  # noqa: E402

from antecede.formats import arrow_records  # noqa: E402

_READ_ROWS = 128
_GROUP_CHARACTERS = 1_000_000


@contextmanager
def _open_file(source: Source) -> Iterator[Any]:
    try:
        with source.open_bytes() as stream:
            file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            names = file.schema_arrow.names
            if find_root_field(names, source) is None:
                raise build_missing_field_error(names, source, 0)
            if len(set(names)) < len(names):
                raise AntecedeError("two columns have the same name; rename one", source)
            yield file
    except (pa.ArrowException, OSError, ValueError) as error:
        raise AntecedeError(f"cannot read this as Parquet: {error}", source) from None


def read(source: Source) -> Iterator[Document]:
    row_number = 0
    with _open_file(source) as file:
        for batch in file.iter_batches(_READ_ROWS, use_threads=False):
            for row_index in range(batch.num_rows):
                row_number += 1
                stored = arrow_records.read_record(batch, row_index)
                with source.record(stored.record):
                    yield arrow_records.read_document(stored, source, row_number)


def encode(documents: Iterable[Document]) -> Iterator[bytes]:
    return encode_rows(map(build_row, documents), get_arrow_types())


def encode_schema(source: Source, added_types: Mapping[str, Any]) -> Iterator[bytes]:
    """Yield the file for a `source` that has no rows."""
    with _open_file(source) as file:
        schema = file.schema_arrow
    for name, arrow_type in added_types.items():
        schema = schema.append(pa.field(find_unused_name(name, schema.names), arrow_type))
    return _encode_tables([schema.empty_table()])


def encode_rows(rows: Iterable[Row], added_types: Mapping[str, Any]) -> Iterator[bytes]:
    tables = (arrow_records.build_table(group, added_types) for group in _iter_row_groups(rows))
    return _encode_tables(tables)


def _encode_tables(tables: Iterable[Any]) -> Iterator[bytes]:
    """The unified schema is known only at the end, so the row groups are spooled to disk."""
    schema, table_count, sink = pa.schema([]), 0, io.BytesIO()
    options = pa.ipc.IpcWriteOptions(compression="zstd")
    try:
        with tempfile.TemporaryFile() as spool:
            for table in tables:
                schemas = [schema, table.schema] if table_count else [table.schema]
                schema = pa.unify_schemas(schemas, promote_options="permissive")
                with pa.ipc.new_stream(spool, table.schema, options=options) as stream:
                    stream.write_table(table)
                table_count += 1
            spool.seek(0)
            with pq.ParquetWriter(sink, schema, compression="zstd") as writer:
                for _ in range(table_count):
                    table = pa.ipc.open_stream(spool).read_all()
                    if table.schema != schema:
                        parts = [schema.empty_table(), table]
                        table = pa.concat_tables(parts, promote_options="permissive")
                    writer.write_table(table)
                    yield sink.getvalue()
                    sink.truncate(sink.seek(0))
    except (pa.ArrowException, OverflowError) as error:
        advice = "a Parquet column has one type, so write JSON Lines instead"
        raise AntecedeError(f"{error}; {advice}") from None
    yield sink.getvalue()


def _iter_row_groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """A group ends at `_GROUP_CHARACTERS`, or where the input's schema changes."""
    group: list[Row] = []
    size, group_schema = 0, None
    for document, record in rows:
        stored = get_stored(document, arrow_records.StoredRow)
        schema = stored.batch.schema if stored else None
        if group and (size > _GROUP_CHARACTERS or schema != group_schema):
            yield group
            group, size = [], 0
        is_same_document = bool(group) and group[-1][0] is document  # another of its chunks
        size += 100 + (0 if is_same_document else len(document.text))
        group.append((document, record))
        group_schema = schema
    if group:
        yield group
