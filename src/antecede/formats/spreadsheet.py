"""Read and write CSV and TSV, keeping enough of each row to reproduce it byte for byte."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, NamedTuple

from antecede.errors import AntecedeError, warn
from antecede.formats.json_values import encode_json
from antecede.formats.source import Source, is_undecodable

_DELIMITERS = ",;\t|"
_MAX_TITLE_ROWS = 10
_REPARSE_ALLOWANCE = 10_000
"""With the number of lines read, bounds the lines that are parsed again after quoting errors."""
_FORMULA = re.compile(r"'*+(?:[\t\r]|\s*+[-=+@])")
_NUMBER = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)?")


@dataclass(frozen=True)
class Dialect:
    delimiter: str = ","
    line_end: str = "\r\n"
    has_quoting: bool = True
    """False for a TSV file in which quotation marks are ordinary characters."""
    quotes_all: bool = False

    def quote_cell(self, cell: str, force: bool = False) -> str:
        has_separator = self.delimiter in cell or "\n" in cell or "\r" in cell
        if force or self.quotes_all or has_separator or (self.has_quoting and '"' in cell):
            return '"' + cell.replace('"', '""') + '"'
        return cell


class TableRow(NamedTuple):
    line: int
    cells: list[str]
    text: str
    """The row as the file has it, with its line end."""
    error: str | None = None
    preceding_text: str = ""
    """The blank lines, or the title rows, between the previous row and this one."""

    @property
    def line_end(self) -> str:
        return self.text[len(self.text.rstrip("\r\n")) :]

    def get_raw_cells(self, dialect: Dialect) -> list[str]:
        """Return the cells with the quotation marks that they have in the file."""
        raw_cells, position = [], 0
        for cell in self.cells:
            is_quoted = dialect.has_quoting and self.text.startswith('"', position)
            raw_cells.append(raw := dialect.quote_cell(cell, force=True) if is_quoted else cell)
            position += len(raw) + 1
        return raw_cells


class Table:
    """A table's dialect and header. The header is the first row for which `is_header` holds,
    with any delimiter; if there is none, it is the first row."""

    def __init__(self, source: Source, is_header: Callable[[list[str]], bool]) -> None:
        csv.field_size_limit((1 << 31) - 1)
        self.source = source
        self.trailing_text = ""
        """The blank lines after the last row; known once `read_rows` is exhausted."""
        self._header_line, self.title_row_count, delimiter = _find_header(source, is_header)
        self.dialect = Dialect(delimiter, has_quoting=delimiter != "\t" or self._detect_quoting())
        self.header = header = next(self._read_all_rows(), TableRow(0, [], ""))
        self._check_row(header)
        raw_cells = header.get_raw_cells(self.dialect)
        self.dialect = replace(
            self.dialect,
            line_end=header.line_end or "\n",
            quotes_all=self.dialect.has_quoting and all(raw.startswith('"') for raw in raw_cells),
        )

    def read_rows(self, skip_errors: bool = False) -> Iterator[TableRow]:
        """Yield the rows below the header. With `skip_errors`, a bad row goes to `on_fault`."""
        if self.title_row_count:
            message = "the header is here; the rows above it are not read"
            warn(message, self.source, self._header_line)
        for row in islice(self._read_all_rows(), 1, None):
            with self.source.record(row.text.rstrip("\r\n")) if skip_errors else nullcontext():
                self._check_row(row)
                yield row

    def _check_row(self, row: TableRow) -> None:
        if is_undecodable(row.text):
            raise self.source.undecodable(row.line)
        if row.error:
            message = f"a quote in this row is unclosed or misplaced: {row.error}"
            raise AntecedeError(message, self.source, row.line)

    def _read_all_rows(self, dialect: Dialect | None = None) -> Iterator[TableRow]:
        """Yield the header and the rows that are not blank."""
        with self.source.open("surrogateescape") as stream:
            skipped = list(islice(stream, self._header_line - 1))
            for line, title in enumerate(skipped, 1):
                if is_undecodable(title):
                    raise self.source.undecodable(line)
            for row in _parse_rows(stream, dialect or self.dialect, len(skipped) + 1):
                if row.error or '"' in row.text or any(cell.strip() for cell in row.cells):
                    yield row._replace(preceding_text="".join(skipped)) if skipped else row
                    skipped = []
                else:
                    skipped.append(row.text)
            self.trailing_text = "".join(skipped)

    def _detect_quoting(self) -> bool:
        """TSV is written both with CSV's quoting and with none. Choose the reading that fits."""
        quoted, literal = Dialect("\t"), Dialect("\t", has_quoting=False)
        column_count = literal_error_count = 0
        has_quotes = False
        for row in self._read_all_rows(literal):
            column_count = column_count or len(row.cells)
            literal_error_count += len(row.cells) != column_count
            has_quotes = has_quotes or '"' in row.text
        if not has_quotes:
            return False
        error_count, evidence = 0, set()
        for row_index, row in enumerate(self._read_all_rows(quoted)):
            error_count += bool(row.error) or len(row.cells) != column_count
            for cell, raw in zip(row.cells, row.get_raw_cells(quoted), strict=True):
                evidence.add(_classify_cell(cell, raw != cell, row_index == 0, column_count))
        if error_count != literal_error_count:
            return error_count < literal_error_count
        if "literal" in evidence:
            return False
        return "quoted" in evidence or ("quoted comma" in evidence and "comma" not in evidence)


def _classify_cell(cell: str, is_quoted: bool, is_header: bool, column_count: int) -> str | None:
    """What a cell of a TSV file shows about its quoting, where both readings are well formed."""
    if not is_quoted:
        return "literal" if '"' in cell else "comma" if "," in cell else None
    is_multiline = "\n" in cell or "\r" in cell
    if is_multiline and column_count > 1:
        return "literal"  # each of its lines is a complete row, so the quotes would merge records
    if is_header or is_multiline or not cell or '"' in cell:
        return "quoted"
    return "quoted comma" if "," in cell else None  # Excel quotes commas in TSV too


def _find_header(source: Source, is_header: Callable[[list[str]], bool]) -> tuple[int, int, str]:
    """Return the header's line, the number of title rows above it, and the delimiter."""
    delimiters = "\t" + _DELIMITERS if source.path.suffix.lower() == ".tsv" else _DELIMITERS
    candidates = []
    for delimiter in delimiters:
        with source.open("surrogateescape") as stream:
            rows = _parse_rows(stream, Dialect(delimiter), 1, strict=False)
            non_blank_rows = (row for row in rows if any(cell.strip() for cell in row.cells))
            for row_index, row in enumerate(islice(non_blank_rows, _MAX_TITLE_ROWS)):
                if is_header(row.cells):
                    candidates.append((row.line, -len(row.cells), row_index, delimiter))
                    break
    default = 1, 0, 0, delimiters[0]
    line, _, title_row_count, delimiter = min(candidates, key=lambda c: c[:2], default=default)
    return line, title_row_count, delimiter


def _parse_rows(
    stream: Iterator[str], dialect: Dialect, first_line: int, strict: bool = True
) -> Iterator[TableRow]:
    """After a quoting error, only the row's first line is bad, and parsing resumes below it."""
    consumed: list[str] = []
    pushed_back: deque[str] = deque()

    def read_lines() -> Iterator[str]:
        while text := pushed_back.popleft() if pushed_back else next(stream, ""):
            consumed.append(text)
            yield text

    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if dialect.has_quoting else csv.QUOTE_NONE
    line, reparsed_count = first_line, 0
    while True:
        try:
            for cells in csv.reader(
                read_lines(), delimiter=dialect.delimiter, quoting=quoting, strict=strict
            ):
                yield TableRow(line, cells, "".join(consumed))
                line += len(consumed)
                consumed.clear()
            return
        except csv.Error as error:
            if reparsed_count < _REPARSE_ALLOWANCE + 4 * line:
                reparsed_count += len(consumed) - 1
                pushed_back.extendleft(reversed(consumed[1:]))
                del consumed[1:]
            yield TableRow(line, [], "".join(consumed), str(error))
            line += len(consumed)
            consumed.clear()


def read_table(
    source: Source, is_header: Callable[[list[str]], bool]
) -> Iterator[tuple[int, list[str]]]:
    """Yield the line and the cells of the header, and then of each row."""
    table = Table(source, is_header)
    if table.header.cells:
        yield table.header.line, table.header.cells
        yield from ((row.line, row.cells) for row in table.read_rows() if any(row.cells))


def format_value(value: object) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else encode_json(value).decode()


def escape_formula(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would evaluate as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unguarded(cell: str) -> str:
    """Undo `escape_formula`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_row(values: Iterable[object], delimiter: str = ",", line_end: str = "\r\n") -> str:
    """Return a row of generated cells, with formulas escaped."""
    dialect = Dialect(delimiter)
    cells = [
        "" if value is None else dialect.quote_cell(escape_formula(format_value(value)))
        for value in values
    ]
    return ('""' if cells == [""] else delimiter.join(cells)) + line_end
