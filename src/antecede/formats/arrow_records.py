"""Convert between Arrow batches and records, so that unchanged values keep their Arrow types."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa

from antecede.document import Document
from antecede.errors import AntecedeError
from antecede.formats.records import (
    Record,
    Row,
    build_document,
    find_root_field,
    get_stored,
    is_input_field,
)
from antecede.formats.source import Source


class StoredRow(NamedTuple):
    batch: Any
    row_index: int
    record: Record
    """The row's JSON values."""

    def slice_cell(self, name: str) -> Any:
        return self.batch.column(name).slice(self.row_index, 1)


def read_record(batch: Any, row_index: int) -> StoredRow:
    cells = zip(batch.schema.names, batch.columns, strict=True)
    return StoredRow(batch, row_index, {name: _to_json(array[row_index]) for name, array in cells})


def _to_json(scalar: Any) -> Any:
    """Times and decimals become strings, and bytes Base64."""
    try:
        if getattr(scalar.type, "unit", None) == "ns":  # finer than Python's datetime
            scalar = scalar.cast(pa.string())
        return msgspec.to_builtins(scalar.as_py(), enc_hook=str)
    except ValueError, OverflowError, pa.ArrowException:  # such as a date after the year 9999
        if isinstance(scalar, pa.StructScalar):
            return {name: _to_json(member) for name, member in scalar.items()}
        if isinstance(scalar, pa.ListScalar):
            return list(map(_to_json, scalar.values))
        return scalar.cast(pa.string()).as_buffer().to_pybytes().decode(errors="replace")


def read_document(stored: StoredRow, source: Source, row_number: int) -> Document:
    document = build_document(stored.record, row_number, source, row_number, stored)
    layout = document.extra["records"]
    if "messages" not in layout and "null" not in layout:
        scalar = get_text_cell(document)[0]
        try:
            is_text = isinstance(scalar.as_py(), str)
        except ValueError, OverflowError:
            is_text = False
        if not is_text:  # its JSON value is a string, but it holds bytes or a time
            field = source.field or find_root_field(stored.record, source)
            message = f"the field {field!r} does not hold text, but {scalar.type}"
            raise AntecedeError(message, source, row_number)
    return document


def get_text_cell(document: Document) -> Any:
    """Return the array of length 1 that holds the document's text or messages."""
    layout, stored = document.extra["records"], get_stored(document, StoredRow)
    assert stored is not None
    cell = stored.slice_cell(layout["field"])
    for key in layout.get("path", ()):
        cell = cell.field(key) if isinstance(key, str) else cell.flatten().slice(key, 1)
    return cell


def patch_cell(cell: Any, old: Any, new: Any) -> Any:
    """Return `cell`, an array of length 1 with the JSON value `old`, changed to `new`.

    The members of a struct or list that are equal in `old` and `new` are copied, not converted.
    """
    if new is old or new == old:
        return cell
    if isinstance(old, dict) and isinstance(new, dict) and pa.types.is_struct(cell.type):
        members = [patch_cell(cell.field(name), old[name], new.get(name)) for name in old]
        return pa.StructArray.from_arrays(members, fields=list(cell.type))
    is_list = pa.types.is_list(cell.type) or pa.types.is_large_list(cell.type)
    if is_list and isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        values = cell.flatten()
        items = [patch_cell(values.slice(i, 1), old[i], new[i]) for i in range(len(old))]
        return type(cell).from_arrays([0, len(items)], pa.concat_arrays(items), type=cell.type)
    return pa.array([new], cell.type)


def build_table(rows: list[Row], added_types: Mapping[str, Any]) -> Any:
    """Return `rows` as a table. They come from one Arrow schema, or none of them comes from Arrow.

    `added_types` has the types of the fields that were added to the records.
    """
    stored_rows = [stored for d, _ in rows if (stored := get_stored(d, StoredRow))]
    schema = stored_rows[0].batch.schema if stored_rows else pa.schema([])
    fields, arrays = [], []
    for name in dict.fromkeys(name for _, record in rows for name in record):
        values = [record.get(name) for _, record in rows]
        is_input = any(is_input_field(document, name) for document, _ in rows)
        try:
            if is_input and name in schema.names:
                fields.append(schema.field(name))
                arrays.append(_patch_column(name, stored_rows, values))
                continue
            added_type = None if is_input else added_types.get(name.rpartition("antecede_")[2])
            arrays.append(array := pa.array(_unify_numbers(values), added_type))
            fields.append(pa.field(name, array.type))
        except (pa.ArrowException, OverflowError) as error:
            raise pa.ArrowInvalid(f"the field {name!r}: {error}") from None
    return pa.table(arrays, schema=pa.schema(fields, schema.metadata))


def _patch_column(name: str, stored_rows: list[StoredRow], values: list[Any]) -> Any:
    pairs = list(zip(stored_rows, values, strict=True))
    if any(value is not stored.record[name] for stored, value in pairs):
        cells = [patch_cell(s.slice_cell(name), s.record[name], value) for s, value in pairs]
        return pa.concat_arrays(cells)
    runs: list[list[Any]] = []  # a batch, and the start and end of consecutive rows in it
    for batch, row_index, _ in stored_rows:
        if runs and runs[-1][0] is batch and runs[-1][2] == row_index:
            runs[-1][2] += 1
        else:
            runs.append([batch, row_index, row_index + 1])
    return pa.concat_arrays([batch.column(name)[start:end] for batch, start, end in runs])


def _unify_numbers(values: list[Any]) -> list[Any]:
    """A column that has a number too precise for a float holds decimals."""
    if not any(isinstance(value, Decimal) for value in values):
        return values
    return [Decimal(repr(value)) if isinstance(value, float) else value for value in values]


def get_chunk_types() -> dict[str, Any]:
    """Return the Arrow type of each field of a chunk."""
    offset, names = pa.int64(), pa.list_(pa.string())
    return {
        "text": pa.string(),
        "start": offset,
        "end": offset,
        "headings": names,
        "page": pa.int64(),
        "entities": names,
    }
