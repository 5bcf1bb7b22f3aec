"""What `stats` and `errors` share: their options, and where a report goes."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from textwrap import fill
from typing import TYPE_CHECKING, Annotated

import antecede
from antecede.cli.parameters import Option
from antecede.cli.progress import Progress
from antecede.cli.tables import print_table
from antecede.errors import require_extra
from antecede.formats.text import printable
from antecede.formats.wording import shortened

if TYPE_CHECKING:
    from antecede.reports.rendering import Report, Table

Output = Annotated[
    str | None,
    Option(
        "-o",
        "--output",
        metavar="PATH",
        help="A page.html, or a folder/ for the page with CSV and SVG files. Without it, tables.",
    ),
]
Parse = Annotated[
    bool | None,
    Option(
        help="Parse texts that have no trees. By default only English ones.", show_default=False
    ),
]


def deliver(make: Callable[..., Report], output: str | None, model: str) -> None:
    from antecede.reports.rendering.report import is_directory_destination

    if output is not None:  # fail before the work
        require_extra("stats", "a page", "matplotlib")
        is_directory_destination(output)
    with Progress() as progress:
        report = make(load=partial(antecede.load, model), progress=progress.update)
    if output is None:
        _print(report)
    elif output == "-":
        sys.stdout.buffer.write(report.to_html().encode())
    else:
        report.save(output)
        page = os.path.join(output, "report.html") if is_directory_destination(output) else output
        print(f"Wrote {printable(page)}", file=sys.stderr)


def _print(report: Report) -> None:
    from antecede.reports.rendering import Table

    width = shutil.get_terminal_size((100, 24)).columns
    for note in report.notes:
        print(fill(printable(note), width))
    for section in report.sections:
        print(f"\n{section.title}\n{'=' * len(section.title)}")
        for part in section.parts:
            if isinstance(part, str):
                print(f"\n{fill(printable(part), width)}")
            elif isinstance(part, Table) and not part.collapsed:
                print(f"\n{fill(printable(part.title), width)}")
                for block in _blocks(part, width):
                    print()
                    print_table(block)
                if part.note:
                    print(fill(part.note, width))
    print("\nFor plots, examples and the remaining tables, add -o report.html")


def _blocks(table: Table, width: int) -> Iterator[list[list[str]]]:
    """Cut a table that is too wide into several, each with the first column."""
    from antecede.reports.rendering.tables import Cell, Count, format_cell

    def text(cell: Cell) -> str:
        percent = cell.percent if isinstance(cell, Count) else None
        return shortened(format_cell(cell), 50) + ("" if percent is None else f" ({percent:.0f}%)")

    rows = [[*map(text, table.header)], *([*map(text, row)] for row in table.rows)]
    first, *sizes = (max(map(len, column)) + 2 for column in zip(*rows, strict=True))
    start = 0
    for end in range(1, len(sizes) + 1):
        if end == len(sizes) or first + sum(sizes[start : end + 1]) > width:
            yield [[row[0], *row[start + 1 : end + 1]] for row in rows]
            start = end
