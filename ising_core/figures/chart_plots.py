"""Charts as a Matplotlib figure."""

import textwrap
from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.figure import Figure

from ising_core.figures.charts import SERIES_COLOURS, UNRELIABLE, Chart
from ising_core.figures.palette import COLOURS, THEMES
from ising_core.figures.plots import Picture

_INK = THEMES["light"]["ink"]


def plot_charts(charts: Sequence[Chart], caption: str = "") -> Figure:
    """The charts in a grid, under a caption."""
    columns = 2 if len(charts) == 4 else min(len(charts), 3)
    rows = -(-len(charts) // columns)
    figure = Picture((max(3.7 * columns, 5), 2.9 * rows + 0.6), layout="constrained")
    for k, chart in enumerate(charts):
        axes = figure.add_subplot(rows, columns, k + 1)
        (_map if chart.colour_label else _curves)(axes, chart)
        _finish(axes, chart)
    figure.suptitle(textwrap.fill(caption, int(13 * figure.get_figwidth())), fontsize=9, parse_math=False)
    return figure


def _curves(axes: Axes, chart: Chart) -> None:
    points = chart.shown()
    for name, colour, marker in zip(chart.series, cycle(SERIES_COLOURS), cycle("osD^v<>P"), strict=False):
        own = points[points["series"] == name]
        x, y, low, high = (own[column].to_numpy(float) for column in ("x", "y", "low", "high"))
        axes.fill_between(x, low, high, color=colour, alpha=0.3, linewidth=0)
        axes.plot(x, y, color=colour, marker=marker, markersize=3, linewidth=1, label=name or None)
    for k, (_, own) in enumerate(chart.exact.groupby("series") if len(chart.exact) else ()):
        axes.plot(own["x"], own["y"], "--", color=_INK, linewidth=1, zorder=1.5, label=None if k else "exact")
    axes.set(
        xscale="log" if chart.log_x else "linear", yscale="log" if chart.log_y and len(points) else "linear"
    )
    if chart.x_range:
        margin = np.ptp(chart.x_range) / 25
        axes.set_xlim(chart.x_range[0] - margin, chart.x_range[1] + margin)
    axes.grid(color=THEMES["light"]["grid"], linewidth=0.6)
    axes.set_axisbelow(True)


def _map(axes: Axes, chart: Chart) -> None:
    points = chart.shown()
    corners = points[["x_from", "y_from", "x_to", "y_from", "x_to", "y_to", "x_from", "y_to"]]
    colours, norm = ("RdBu_r", CenteredNorm()) if chart.is_signed else ("viridis", Normalize())
    cells = PolyCollection(
        corners.to_numpy(float).reshape(-1, 4, 2),
        array=points["value"].to_numpy(float),
        cmap=colours,
        norm=norm,
        edgecolors="face",
    )
    axes.add_collection(cells)
    axes.margins(0)
    axes.figure.colorbar(cells, label=chart.colour_label)


def _finish(axes: Axes, chart: Chart) -> None:
    points = chart.shown()
    if len(doubtful := points[points["problem"] != ""]):
        style = {"marker": "X", "s": 55, "color": COLOURS["alert"], "edgecolors": "white", "linewidths": 0.6}
        axes.scatter(doubtful["x"], doubtful["y"], label=UNRELIABLE, zorder=3, **style)  # type: ignore[arg-type]
    for draw, place in ((axes.axvline, chart.x_mark), (axes.axhline, chart.y_mark)):
        if place is not None:
            draw(place, color=_INK, linestyle=":", linewidth=1)
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    if axes.get_legend_handles_labels()[0] and not chart.colour_label:  # a legend would hide cells
        axes.legend(fontsize=7, framealpha=0.7)
