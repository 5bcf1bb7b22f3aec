"""Compare group profiles: residuals, distances, associations, correspondence analysis."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from antecede.reports.rendering import Cell, Part, Plot, Table
from antecede.reports.rendering.plots import draw_biplot, draw_bubble_matrix, draw_mosaic
from antecede.reports.rendering.tables import PValue, format_cell
from antecede.reports.studies.statistics import ContingencyTable, InsufficientDataError

MAX_GROUPS = 60


def convert_frame(
    name: str, title: str, row_heading: str, frame: pd.DataFrame, note: str = ""
) -> Table:
    cells = frame.astype(object).where(frame.notna(), None)
    rows: list[list[Cell]] = [list(row) for row in cells.itertuples()]
    return Table(name, title, [row_heading, *frame.columns], rows, note, collapsed=True)


def report_profiles(
    name: str, subject: str, frame: pd.DataFrame, has_counts: bool
) -> Iterator[Part]:
    """`frame` has a row for each group. The χ² test is run only if it `has_counts`, not means."""
    try:
        table = ContingencyTable(frame)
    except InsufficientDataError as error:
        yield f"The groups' {subject} are not compared: {error}."
        return
    test_note = "The cells are means, so the shades describe and do not test."
    if has_counts:
        try:
            statistic, df, p = table.compute_chi_squared()
            p_value = "= " * (p >= 0.001) + format_cell(PValue(p))
            test_note = f"χ² = {format_cell(statistic)}, df = {df}, p {p_value}."
        except InsufficientDataError as error:
            test_note = f"There is no χ² test: {error}."
    residuals, distances, ratios = (
        table.compute_residuals(),
        table.compute_distances(),
        table.compute_associations(),
    )
    for kind, title, values, draw, note in (
        (
            "residuals",
            f"Standardised residuals of {subject}",
            residuals,
            partial(draw_mosaic, table.observed, residuals),
            f"A residual is (observed − expected) / √expected. {test_note}",
        ),
        (
            "distances",
            f"Distances between the groups' profiles of {subject}",
            distances,
            partial(draw_bubble_matrix, distances, "squared χ² distance"),
            "The larger the circle, the less alike the two groups.",
        ),
        (
            "associations",
            f"Association of groups with {subject}",
            ratios,
            partial(draw_bubble_matrix, ratios, "log₂ (observed / expected)"),
            "Blue is more than expected. A cross marks what never occurs.",
        ),
    ):
        yield Plot(f"{name}-{kind}", title, draw, note)
        yield convert_frame(f"{name}-{kind}", title, "group", values)


def report_correspondence(frame: pd.DataFrame) -> Iterator[Part]:
    try:
        rows, columns, inertia = ContingencyTable(frame).compute_correspondence()
    except InsufficientDataError as error:
        yield f"There is no correspondence analysis: {error}."
        return
    title = "Correspondence analysis of chain features and relations"
    note = "Groups (circles) and features (triangles), from means per document."
    yield Plot("correspondence", title, partial(draw_biplot, rows, columns, inertia), note)
    points = pd.concat([rows, columns, pd.DataFrame([inertia], ["% of inertia"])])
    points.columns = ["dimension 1", "dimension 2"]
    yield convert_frame("correspondence", title, "point", points)
