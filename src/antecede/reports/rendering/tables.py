"""Report tables, in which each count keeps the examples that it counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from antecede.document import Document, Span
from antecede.errors import require_extra
from antecede.formats.spreadsheet import write_row

if TYPE_CHECKING:
    import pandas

ALL = "all"
_CONTEXT_CHARACTERS = 60


class Example(NamedTuple):
    document: Document
    spans: tuple[Span, ...]
    related: tuple[Span, ...] = ()
    """The spans of the antecedent, or of the rest of the chain."""
    wrong: tuple[Span, ...] = ()
    """The spans of the incorrect antecedent that a system predicted."""
    note: str = ""

    def __str__(self) -> str:
        text, start, end = self.document.text, self.spans[0][0], self.spans[-1][1]
        before = text[max(0, start - _CONTEXT_CHARACTERS) : start]
        after = text[end : end + _CONTEXT_CHARACTERS]
        return " ".join(f"{self.document.id}: {before}[{text[start:end]}]{after}".split())


class Count(NamedTuple):
    value: float
    examples: Sequence[Example]
    percent: float | None = None

    @classmethod
    def from_examples(cls, examples: Sequence[Example], total: int = 0) -> Count:
        return cls(len(examples), examples, 100 * len(examples) / total if total else None)


class PValue(float):
    """A float that is formatted as a p-value."""


Cell = str | int | float | Count | None
Observation = tuple[Iterable[str], str, Example]
"""One item of a cross table: its row labels, its column label and its example."""


def format_cell(cell: Cell) -> str:
    value = cell.value if isinstance(cell, Count) else cell
    if isinstance(value, PValue):
        return "< 0.001" if value < 0.001 else f"{value:.3f}"
    if isinstance(value, float):
        return f"{value:z,.2f}"
    return "–" if value is None else f"{value:,}" if isinstance(value, int) else value


@dataclass
class Table:
    name: str
    title: str
    header: list[str]
    rows: list[list[Cell]]
    note: str = ""
    collapsed: bool = False
    """Whether the table is collapsed on the page and omitted on the terminal."""

    @property
    def has_percent(self) -> bool:
        return any(isinstance(c, Count) and c.percent is not None for r in self.rows for c in r)

    def _get_values(self, percent: bool) -> list[list[str | float | None]]:
        def get_value(count: Count) -> float:
            return count.percent if percent and count.percent is not None else count.value

        return [[get_value(c) if isinstance(c, Count) else c for c in row] for row in self.rows]

    def frame(self, percent: bool = False) -> pandas.DataFrame:
        """Return a data frame, indexed by the first column."""
        require_extra("stats", "a data frame", "pandas")
        import pandas

        rows = self._get_values(percent)
        index = pandas.Index([row[0] for row in rows], name=self.header[0])
        return pandas.DataFrame([row[1:] for row in rows], index, self.header[1:])

    def csv(self, percent: bool = False) -> str:
        values = self._get_values(percent)
        rows = ([float(v) if isinstance(v, float) else v for v in row] for row in values)
        return write_row(self.header) + "".join(map(write_row, rows))

    def examples(self, row: str, column: str = ALL) -> Sequence[Example]:
        rows_by_label = {cells[0]: cells for cells in self.rows if isinstance(cells[0], str)}
        cell = dict(zip(self.header, rows_by_label[row], strict=True))[column]
        return cell.examples if isinstance(cell, Count) else []


def build_cross_table(
    name: str,
    title: str,
    row_heading: str,
    observations: Iterable[Observation],
    columns: Sequence[str],
    *,
    order: Sequence[str] = (),
    note: str = "",
    collapsed: bool = False,
    percent: bool = True,
) -> Table:
    """List the rows in `order` first, then the rest by frequency. Percentages are by column."""
    # The column None holds the totals.
    cells: dict[str, dict[str | None, list[Example]]] = defaultdict(lambda: defaultdict(list))
    totals: Counter[str | None] = Counter()
    for labels, column, example in observations:
        totals[column] += 1
        for label in labels:
            cells[label][column].append(example)
            cells[label][None].append(example)
    totals[None] = totals.total()
    rest = sorted(cells.keys() - set(order), key=lambda label: (-len(cells[label][None]), label))
    keys = [None] if list(columns) == [ALL] else [None, *columns]
    rows: list[list[Cell]] = [
        [label, *(Count.from_examples(cells[label][k], totals[k] if percent else 0) for k in keys)]
        for label in [*order, *rest]
    ]
    return Table(name, title, [row_heading, *(key or ALL for key in keys)], rows, note, collapsed)


def get_bin_label(value: int, bin_starts: Sequence[int]) -> str:
    """Return the label of the bin that contains `value`, such as `3–5`."""
    start = max((start for start in bin_starts if start <= value), default=bin_starts[0])
    end = min((later - 1 for later in bin_starts if later > start), default=None)
    return f"{start} or more" if end is None else f"{start}–{end}" if end > start else str(start)


def list_bin_labels(bin_starts: Sequence[int]) -> list[str]:
    return [get_bin_label(start, bin_starts) for start in bin_starts]
