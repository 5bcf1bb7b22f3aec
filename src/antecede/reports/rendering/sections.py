"""The content of a report: sections, and side-by-side views of annotations."""

from typing import NamedTuple

from antecede.document import Document, Span
from antecede.reports.rendering.plots import Plot
from antecede.reports.rendering.tables import Table

Part = Table | Plot | str
"""A string is a paragraph of text."""


class Section(NamedTuple):
    title: str
    parts: list[Part]


class Bracket(NamedTuple):
    span: Span
    entity_label: str
    error: str = ""


class SideBySideView(NamedTuple):
    """Several annotations of one document, with a column for each."""

    document: Document
    row_offsets: list[int]
    """The character offset at which each row starts."""
    columns: dict[str, list[Bracket]]
