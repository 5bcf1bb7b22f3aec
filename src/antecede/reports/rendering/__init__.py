"""The tables and plots of a report, and their export as HTML, CSV, SVG and data frames."""

from antecede.reports.rendering.plots import Plot
from antecede.reports.rendering.report import Report
from antecede.reports.rendering.sections import Part, Section
from antecede.reports.rendering.tables import Cell, Count, Example, Table

__all__ = ["Cell", "Count", "Example", "Part", "Plot", "Report", "Section", "Table"]
