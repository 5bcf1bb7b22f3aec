"""The result of `stats` and `error_analysis`, and its export to files."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from antecede.errors import AntecedeError
from antecede.formats.folders import write_files
from antecede.reports.rendering.plots import Plot
from antecede.reports.rendering.sections import Section, SideBySideView
from antecede.reports.rendering.tables import Table


@dataclass(repr=False)
class Report:
    title: str
    notes: list[str]
    sections: list[Section]
    views: list[SideBySideView] = field(default_factory=list)
    input_paths: list[Path] = field(default_factory=list)
    """The files that the report was computed from. `save` refuses to overwrite them."""

    @property
    def tables(self) -> dict[str, Table]:
        return {p.name: p for s in self.sections for p in s.parts if isinstance(p, Table)}

    @property
    def plots(self) -> dict[str, Plot]:
        return {p.name: p for s in self.sections for p in s.parts if isinstance(p, Plot)}

    def to_html(self) -> str:
        """Return one self-contained page."""
        from antecede.reports.rendering.page import render_page

        return render_page(self.title, self.notes, self.sections, self.views)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page. If `path` is a directory, also write each table and plot as a file."""
        files: Iterable[tuple[str, str]]
        if is_directory_destination(path):
            directory, files = Path(path), self._iter_files()
        else:
            directory, files = Path(path).parent, [(Path(path).name, self.to_html())]
        write_files(files, directory, self.input_paths)

    def _iter_files(self) -> Iterator[tuple[str, str]]:
        yield "report.html", self.to_html()
        for name, table in self.tables.items():
            yield f"{name}.csv", table.csv()
            if table.has_percent:
                yield f"{name}-percent.csv", table.csv(percent=True)
        for name, plot in self.plots.items():
            yield f"{name}.svg", plot.svg

    def __repr__(self) -> str:
        return f"Report({self.title!r}, tables={list(self.tables)}, plots={list(self.plots)})"


def is_directory_destination(path: str | os.PathLike[str]) -> bool:
    """Return True for a directory and False for an HTML file; reject any other suffix."""
    suffix = Path(path).suffix.lower()
    if Path(path).is_dir() or not suffix or os.fspath(path).endswith(("/", os.sep)):
        return True
    if suffix not in (".html", ".htm"):
        message = f"cannot write a report as {suffix}; name a page.html, or a directory/"
        raise AntecedeError(f"{message} for CSV and SVG files too", path)
    return False
