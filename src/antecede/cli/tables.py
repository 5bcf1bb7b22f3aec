"""Plain tables for standard output."""

from collections.abc import Iterable, Sequence

from antecede.formats.text import printable


def print_table(rows: Iterable[Sequence[object]], digits: int = 2) -> None:
    """The first column is aligned left and the others right. None is undefined."""

    def cell(value: object) -> str:
        return (
            "-"
            if value is None
            else f"{value:.{digits}f}"
            if isinstance(value, float)
            else str(value)
        )

    table = [[printable(" ".join(cell(value).split())) for value in row] for row in rows]
    widths = [
        max(len(row[n]) for row in table if n < len(row)) for n in range(max(map(len, table)))
    ]
    for first, *rest in table:
        cells = (value.rjust(width) for value, width in zip(rest, widths[1:], strict=False))
        print("  ".join([first.ljust(widths[0]), *cells]).rstrip())
