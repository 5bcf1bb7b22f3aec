"""Users' own CSV and TSV records, with a text in one column."""

import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import msgspec

from antecede.document import Document
from antecede.errors import AntecedeError, warn
from antecede.formats import table as annotation_table
from antecede.formats.losses import reporting
from antecede.formats.records import (
    Record,
    Row,
    add_fields,
    build_document,
    build_missing_field_error,
    build_row,
    find_field,
    get_stored,
    get_text_field,
    is_chat_record,
    is_input_field,
)
from antecede.formats.source import Source
from antecede.formats.spreadsheet import Dialect, Table, TableRow, escape_formula, format_value

# An expression, a function call or a DDE command. Phone numbers and @handles do not match.
_ACTIVE_FORMULA = re.compile(
    r"\s*+(?:=|[-+]\d++[+*^]|[-+@].*?(?:[A-Za-z]\d*+\(|\|[^|!]*+!))", re.DOTALL
)
_SPOOL_MEMORY_BYTES = 1 << 22


class RecordTable(Table):
    def __init__(self, source: Source) -> None:
        super().__init__(source, lambda cells: find_field(cells, source) is not None)
        header = self.header
        if header.cells and find_field(header.cells, source) is None:
            raise build_missing_field_error(header.cells, source, header.line)
        self.column_indices: dict[str, int] = {}
        """By field name. An unnamed or repeated column gets a name with its number."""
        header_names = set(header.cells)
        for index, name in enumerate(header.cells):
            while not name or name in self.column_indices:
                name = f"{name or 'column'}_{index + 1}"
                name += "_" * (name in header_names)
            self.column_indices[name] = index


class StoredRow(NamedTuple):
    table: RecordTable
    row: TableRow


def read(source: Source) -> Iterator[Document]:
    table = RecordTable(source)
    names = list(table.column_indices)
    for record_number, row in enumerate(table.read_rows(skip_errors=True), 1):
        with source.record(row.cells):
            if any(row.cells[len(names) :]):
                raise AntecedeError(
                    f"{len(row.cells)} cells under {len(names)} columns; quote a text that holds "
                    "the delimiter",
                    source,
                    row.line,
                )
            record = dict(zip(names, row.cells + [""] * len(names), strict=False))
            yield build_document(record, record_number, source, row.line, StoredRow(table, row))


def write(documents: Iterable[Document]) -> Iterator[str]:
    """Records go back into their rows; other documents become a table of mentions and links."""
    documents = iter(documents)
    for first in documents:
        all_documents = chain([first], documents)
        if "records" in first.extra:
            yield from write_rows(map(build_row, all_documents))
        else:
            holds = annotation_table.HOLDS
            yield from annotation_table.write(reporting(all_documents, "table", holds))


def write_rows(
    rows: Iterable[Row], output_suffix: str | None = None, has_fixed_columns: bool = False
) -> Iterator[str]:
    """Yield a table in the first record's dialect, unless `output_suffix` names another delimiter.

    Without `has_fixed_columns`, rows are spooled until the union of their fields is known.
    """
    rows = iter(rows)
    if (first := next(rows, None)) is None:
        return
    stored = get_stored(first[0], StoredRow)
    encoder = _TableEncoder(stored.table if stored else None, output_suffix, first[1])
    lines = (encoder.encode_row(*row) for row in chain([first], rows))
    if has_fixed_columns:
        yield from encoder.join_lines(lines)
        return
    with tempfile.SpooledTemporaryFile(_SPOOL_MEMORY_BYTES) as spool:
        for line in lines:
            spool.write(msgspec.json.encode(line) + b"\n")
        spool.seek(0)
        yield from encoder.join_lines(msgspec.json.decode(line, type=_Line) for line in spool)


def write_header(
    source: Source, output_suffix: str | None, added_names: Sequence[str]
) -> Iterator[str]:
    """Yield the table for a `source` that has no rows."""
    table = RecordTable(source)
    if table.header.cells:
        columns = add_fields(dict(table.column_indices), dict.fromkeys(added_names))
        yield from _TableEncoder(table, output_suffix, columns).join_lines([])


class _Line(NamedTuple):
    text: str
    column_count: int
    line_end: str


class _TableEncoder:
    def __init__(
        self, table: RecordTable | None, output_suffix: str | None, columns: Iterable[str]
    ) -> None:
        self._table, self._columns = table, dict.fromkeys(columns)
        self._dialect = dialect = table.dialect if table else Dialect()
        self._previous_row: TableRow | None = None
        self._has_warned = False
        is_tab_separated = dialect.delimiter == "\t"
        if output_suffix != (table and table.source.path.suffix.lower()):
            if output_suffix == ".tsv" and not is_tab_separated:
                self._dialect = replace(dialect, delimiter="\t")
            elif output_suffix == ".csv" and is_tab_separated:
                self._dialect = replace(dialect, delimiter=",", has_quoting=True)

    def join_lines(self, lines: Iterable[_Line]) -> Iterator[str]:
        table, dialect = self._table, self._dialect
        if table and table.source.has_byte_order_mark():
            yield "\ufeff"
        missing_line_end = ""
        for text, column_count, line_end in chain([self._encode_header()], lines):
            padding = dialect.delimiter * (len(self._columns) - column_count)
            yield missing_line_end + text + padding + line_end
            missing_line_end = "" if line_end else dialect.line_end
        if table and table.dialect == dialect and table.trailing_text:
            yield missing_line_end + table.trailing_text

    def _encode_header(self) -> _Line:
        table, names = self._table, list(self._columns)
        stored = StoredRow(table, table.header) if table else None
        cells = [self._escape_converted(name) for name in names]
        if table:
            cells[: len(table.header.cells)] = table.header.cells
        return self._join_cells(cells, stored)

    def encode_row(self, document: Document, record: Record) -> _Line:
        self._columns |= dict.fromkeys(record)
        stored = get_stored(document, StoredRow)
        cells = {
            name: self._format_cell(document, name, value, stored is not None)
            for name, value in record.items()
        }
        if f"'{document.text}" in (cells.get(get_text_field(document)), cells.get("text")):
            for name, value in record.items():  # spans must still slice the escaped text
                if isinstance(value, list) and not is_input_field(document, name):
                    cells[name] = format_value(_shift_spans(value))
        return self._join_cells([cells.get(name, "") for name in self._columns], stored)

    def _format_cell(self, document: Document, name: str, value: object, was_cell: bool) -> str:
        cell = format_value(value)
        if not is_input_field(document, name):
            return escape_formula(cell)
        is_text = name == get_text_field(document) and not is_chat_record(document)
        if is_text and isinstance(value, str) and cell[:1] != document.text[:1]:
            return escape_formula(cell)  # an edit or a chunk boundary changed how it starts
        return cell if was_cell else self._escape_converted(cell)

    def _escape_converted(self, cell: str) -> str:
        """A value from JSON or Parquet must not become a formula by being put in a table."""
        if not _ACTIVE_FORMULA.match(cell):
            return cell
        if not self._has_warned and not self._table:
            self._has_warned = True
            warn("values that a spreadsheet would run as formulas get an apostrophe before them")
        return f"'{cell}"

    def _join_cells(self, cells: list[str], stored: StoredRow | None) -> _Line:
        dialect = self._dialect
        if stored is None or stored.table.dialect != dialect:
            text = dialect.delimiter.join(map(dialect.quote_cell, cells))
            return _Line(text or '""', len(cells), dialect.line_end)
        row = stored.row
        raw_cells = row.get_raw_cells(dialect)
        encoded = []
        for index, cell in enumerate(cells):
            original, raw = (
                (row.cells[index], raw_cells[index]) if index < len(raw_cells) else ("", "")
            )
            is_unchanged = cell == original
            encoded.append(raw if is_unchanged else dialect.quote_cell(cell, raw != original))
        if len(cells) == len(stored.table.column_indices) and not any(cells[len(raw_cells) :]):
            encoded = encoded[: len(raw_cells)] + raw_cells[len(cells) :]  # a ragged row stays so
        is_repeated, self._previous_row = row is self._previous_row, row
        text = ("" if is_repeated else row.preceding_text) + dialect.delimiter.join(encoded)
        return _Line(text, len(cells), row.line_end)


def _shift_spans(value: Any, is_offset: bool = False) -> Any:
    """Add one to every offset under a `spans` key."""
    if isinstance(value, dict):
        return {name: _shift_spans(member, name == "spans") for name, member in value.items()}
    if isinstance(value, list | tuple):
        return [_shift_spans(item, is_offset) for item in value]
    return value + 1 if is_offset else value
