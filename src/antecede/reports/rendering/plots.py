"""Report plots. Each `draw_*` function resizes a Matplotlib figure and draws on it."""

import io
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from antecede.errors import require_extra
from antecede.formats.text import printable
from antecede.formats.wording import shortened

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

MIN_BOX_SAMPLE_SIZE = 5
_BLUE, _RED, _GREY = "#2f6db0", "#c0392b", "#555555"
_RESIDUAL_COLORS = {
    -4: "#d6604d",
    -2: "#f6c5b5",
    2: "#eeeeee",
    4: "#b3d0ea",
    float("inf"): "#4a8ac4",
}
_RESIDUAL_LABELS = "below −4", "−4 to −2", "−2 to 2", "2 to 4", "above 4"
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "antecede",
    "text.parse_math": False,
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}


@dataclass
class Plot:
    name: str
    title: str
    draw: Callable[[Figure], None] = field(repr=False)
    """Draws the plot on a Matplotlib figure."""
    note: str = ""

    @cached_property
    def svg(self) -> str:
        require_extra("stats", "a plot", "matplotlib")
        return _render_svg(self.draw)

    def _repr_svg_(self) -> str:
        return self.svg


def _render_svg(draw: Callable[[Figure], None]) -> str:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # The SVG stores text as text, so the browser supplies any missing glyphs.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")
        draw(figure := Figure())
        stream, no_metadata = io.StringIO(), dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(stream, format="svg", bbox_inches="tight", metadata=no_metadata)
    return stream.getvalue()[stream.getvalue().index("<svg") :]


def _format_labels(names: Iterable[object]) -> list[str]:
    return [printable(shortened(str(name), 36)).encode(errors="replace").decode() for name in names]


def draw_box_plots(
    panels: Mapping[str, Mapping[str, Sequence[float]]], unit: str, figure: Figure
) -> None:
    """Draw a notched box for each group in each panel, or points if the sample is small."""
    groups = list(next(iter(panels.values())))
    figure.set_size_inches(9, 0.9 + 0.27 * len(groups))
    axes_row = figure.subplots(1, len(panels), squeeze=False, gridspec_kw={"wspace": 0.08})[0]
    for axes, (title, samples) in zip(axes_row, panels.items(), strict=True):
        boxed = {
            i: sample
            for i, sample in enumerate(samples.values())
            if len(sample) >= MIN_BOX_SAMPLE_SIZE
        }
        if boxed:
            axes.boxplot(
                list(boxed.values()),
                positions=list(boxed),
                orientation="horizontal",
                manage_ticks=False,
                notch=True,
                widths=0.62,
                showmeans=True,
                showcaps=False,
                patch_artist=True,
                boxprops={"facecolor": "#d5e4f3", "linewidth": 0.7},
                whiskerprops={"linewidth": 0.7},
                medianprops={"color": "black"},
                meanprops={"marker": "D", "markersize": 3, "mfc": _RED, "mec": _RED},
                flierprops={"markersize": 3, "mec": _GREY},
            )
        points = [(x, y) for y, xs in enumerate(samples.values()) if y not in boxed for x in xs]
        axes.scatter([x for x, _ in points], [y for _, y in points], 12, _BLUE)
        axes.set(title=title, xlabel=unit, ylim=(len(groups) - 0.4, -0.6), yticks=[])
        axes.grid(axis="x")
    axes_row[0].set_yticks(range(len(groups)), _format_labels(groups))


def draw_bar_chart(
    names: Sequence[str], series: Mapping[str, Sequence[float]], unit: str, figure: Figure
) -> None:
    figure.set_size_inches(6, 0.7 + len(names) * (0.12 + 0.16 * len(series)))
    axes, height = figure.subplots(), 0.8 / len(series)
    for index, values in enumerate(series.values()):
        positions = [row - 0.4 + (index + 0.5) * height for row in range(len(names))]
        bars = axes.barh(positions, values, height, color=f"C{index}" if index else _BLUE)
        axes.bar_label(bars, fmt="{:z.1f}", padding=2, fontsize=7.5)
    axes.set_yticks(range(len(names)), _format_labels(names))
    axes.set(xlabel=unit, ylim=(len(names) - 0.5, -0.5))
    if len(series) > 1:
        axes.legend(
            axes.containers, _format_labels(series), loc="upper left", bbox_to_anchor=(1.03, 1)
        )


def draw_mosaic(table: DataFrame, residuals: DataFrame, figure: Figure) -> None:
    """Draw a strip for each row, with its height and tile widths proportional to the counts."""
    from matplotlib.patches import Patch

    figure.set_size_inches(8.5, 1.6 + 0.3 * len(table))
    axes, values = figure.subplots(), table.to_numpy(float)
    heights, widths = values.sum(1) / values.sum(), values / values.sum(1, keepdims=True)
    gap, x = 0.005, -1.0
    tops = (heights + 2 * gap).cumsum() - heights
    lefts = (widths + gap).cumsum(1) - widths
    for row, row_residuals in enumerate(residuals.to_numpy()):
        colors = [
            next(color for limit, color in _RESIDUAL_COLORS.items() if r < limit)
            for r in row_residuals
        ]
        geometry = tops[row], widths[row], heights[row], lefts[row]
        axes.barh(*geometry, align="edge", color=colors, edgecolor=_GREY, linewidth=0.4)
    for index, name in enumerate(_format_labels(table.columns)):
        tile = lefts[0, index] + widths[0, index] / 2, tops[0]
        x = max(min(tile[0], 1.1 - 0.032 * (len(table.columns) - index)), x + 0.032)
        leader_line = {"arrowstyle": "-", "linewidth": 0.4, "relpos": (0, 0), "shrinkB": 0}
        style: dict[str, Any] = {
            "rotation": 50,
            "rotation_mode": "anchor",
            "arrowprops": leader_line,
        }
        axes.annotate(name, tile, (x, 1.08), textcoords=("data", "axes fraction"), **style)
    axes.set_yticks(tops + heights / 2, _format_labels(table.index))
    axes.set(xticks=[], xlim=(0, 1 + gap * (index + 2)), ylim=(tops[-1] + heights[-1] + gap, 0))
    axes.set_frame_on(False)
    handles = [
        Patch(facecolor=color, edgecolor=_GREY, linewidth=0.4)
        for color in _RESIDUAL_COLORS.values()
    ]
    axes.legend(handles[::-1], _RESIDUAL_LABELS[::-1], title="residual", loc=(1.02, 0))


def draw_bubble_matrix(table: DataFrame, unit: str, figure: Figure) -> None:
    """Encode each value as the size and colour of a circle: blue if positive, red if negative."""
    rows, columns = table.shape
    figure.set_size_inches(1.2 + 0.36 * columns, 0.6 + 0.33 * rows)
    axes, values = figure.subplots(), table.fillna(0).to_numpy(float).ravel()
    limit = max(abs(values).max(), 1e-9)
    low, colormap = (-limit, "RdBu") if values.min() < 0 else (0, "Blues")
    x, y = [*range(columns)] * rows, [row for row in range(rows) for _ in range(columns)]
    style: dict[str, Any] = {"cmap": colormap, "vmin": low, "vmax": limit, "linewidths": 0.3}
    circles = axes.scatter(x, y, 280 * abs(values) / limit, values, edgecolors=_GREY, **style)
    missing_rows, missing_columns = table.isna().to_numpy().nonzero()
    axes.scatter(missing_columns, missing_rows, 14, _RED, marker="x", linewidths=0.7)
    label_style: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(range(columns), _format_labels(table.columns), **label_style)
    axes.set_yticks(range(rows), _format_labels(table.index))
    axes.set(xlim=(-0.6, columns - 0.4), ylim=(rows - 0.4, -0.6))
    axes.grid()
    colorbar: Any = figure.colorbar(circles, label=unit, aspect=max(rows * 2, 8)).solids
    colorbar.set(rasterized=False, edgecolor="face")  # keeps the colour bar a vector graphic


def draw_biplot(
    rows: DataFrame, columns: DataFrame, shares: Sequence[float], figure: Figure
) -> None:
    """Draw two sets of labelled points, shifting labels vertically to avoid overlaps."""
    width = min(6 + len(rows) / 2, 13)
    figure.set_size_inches(width, 0.75 * width)
    axes = figure.subplots()
    axes.axhline(0, color="#cccccc", linewidth=0.7, zorder=0)
    axes.axvline(0, color="#cccccc", linewidth=0.7, zorder=0)
    sets = (rows, _BLUE, "o"), (columns, _RED, "^")
    for points, color, marker in sets:
        axes.scatter(points.iloc[:, 0], points.iloc[:, 1], 18, color, marker=marker)
    axes.margins(0.1)
    axes.autoscale_view()
    axes.set(xlabel=f"dimension 1 ({shares[0]:.1f}%)", ylabel=f"dimension 2 ({shares[1]:.1f}%)")
    scale = 72 / figure.dpi
    pixel_positions = [
        axes.transData.transform(frame.to_numpy()) * scale for frame in (rows, columns)
    ]
    occupied = [
        (x - 3, x + 3, y) for positions in pixel_positions for x, y in positions
    ]  # left, right, centre y
    for (points, color, _), positions in zip(sets, pixel_positions, strict=True):
        for name, point, (x, y) in zip(
            _format_labels(points.index), points.values, positions, strict=True
        ):
            end = x + 5 + 4.6 * len(name)
            obstacles = [center for left, right, center in occupied if left < end and x + 5 < right]
            shifts = sorted(range(-60, 61, 3), key=abs)
            shift = next((s for s in shifts if all(abs(y + s - m) > 7 for m in obstacles)), 0)
            occupied.append((x, end, y + shift))
            leader_line = {"arrowstyle": "-", "linewidth": 0.3, "color": color, "relpos": (0, 0.5)}
            style: dict[str, Any] = {"color": color, "fontsize": 8, "va": "center"}
            style["arrowprops"] = leader_line if abs(shift) > 6 else None
            axes.annotate(name, point, (5, shift), textcoords="offset points", **style)


def draw_bubble_chart(
    counts: Mapping[tuple[int, int], int], x: str, y: str, figure: Figure
) -> None:
    """Draw a scatter plot with a logarithmic x axis and marker sizes that grow with `counts`."""
    figure.set_size_inches(6, 3.4)
    axes = figure.subplots()
    sizes = [10 * count**0.5 for count in counts.values()]
    axes.scatter([a for a, _ in counts], [b for _, b in counts], sizes, _BLUE, alpha=0.55)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.locator_params("y", integer=True)
    axes.set(xlabel=x, ylabel=y)
    axes.grid()
