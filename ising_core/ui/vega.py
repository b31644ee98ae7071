"""A chart as a Vega-Lite specification."""

from itertools import cycle, islice
from typing import Any

import pandas as pd
import streamlit as st

from ising_core.analysis.errors import with_error
from ising_core.figures.charts import SERIES_COLOURS, UNRELIABLE, Chart
from ising_core.figures.palette import COLOURS

Spec = dict[str, Any]
PICK = "pick"
_SHAPES = ("circle", "square", "diamond", "triangle-up", "triangle-down", "triangle-left", "triangle-right")
_GREY = "#858b94"  # shows on both themes
_MOST_DOTS = 40  # in a series


def vega_spec(chart: Chart, *, can_pick: bool) -> tuple[pd.DataFrame, Spec]:
    """The data and the specification. With ``can_pick``, a click selects a point's beta, field and size."""
    points = chart.shown()
    values = points["value" if chart.colour_label else "y"]
    points = points.assign(
        text=[with_error(*pair) for pair in zip(values, points["error"], strict=True)],
        verdict=[f"{UNRELIABLE}: {problem}" if problem else "reliable" for problem in points["problem"]],
        kind="measured",
    )
    data = (
        pd.concat([points, chart.exact.assign(kind="exact")], ignore_index=True)
        if len(chart.exact)
        else points
    )
    data.attrs = {}
    layers = _map_layers(chart) if chart.colour_label else _curve_layers(chart, len(points))
    target = layers[-1]
    target["encoding"]["tooltip"] = _tooltip(chart)
    if can_pick:
        target["mark"]["cursor"] = "pointer"
        target["params"] = [{"name": PICK, "select": {"type": "point", "fields": ["beta", "field", "size"]}}]
    layers[-1:-1] = [] if chart.colour_label else _marks(chart)
    layers += _marks(chart) if chart.colour_label else []
    text = {"labelFontSize": 13, "titleFontSize": 14, "labelColor": _ink(), "titleColor": _ink()}
    config = {"axis": text | {"titlePadding": 6}, "legend": text | {"labelLimit": 140, "symbolOpacity": 1}}
    return data, {
        "layer": layers,
        "config": config,
        "padding": {"top": 6, "right": 12, "bottom": 4, "left": 2},
    }


def _ink() -> str:
    return "#d8d7d2" if st.context.theme.type == "dark" else "#39414d"


def _position(chart: Chart, axis: str, field: str | None = None) -> Spec:
    log, label = (chart.log_x, chart.x_label) if axis == "x" else (chart.log_y, chart.y_label)
    scale: Spec = {"type": "log" if log else "linear", "zero": False, "nice": False, "padding": 8}
    if chart.colour_label:
        grid = chart.points.attrs[axis]
        half = (grid[-1] - grid[0]) / max(len(grid) - 1, 1) / 2
        scale |= {"padding": 0, "domain": [grid[0] - half, grid[-1] + half]}
    elif axis == "x" and chart.x_range:
        scale["domain"] = list(chart.x_range)
    ticks = {
        "tickCount": 4 if log else 5,
        "format": ".6~r",
        "labelOverlap": True,
    }
    return {"field": field or axis, "type": "quantitative", "title": label, "scale": scale, "axis": ticks}


def _layer(chart: Chart, mark: Spec, only: str = "datum.kind == 'measured'", /, **encoding: Any) -> Spec:
    place = {"x": _position(chart, "x"), "y": _position(chart, "y")}
    return {"transform": [{"filter": only}], "mark": mark, "encoding": place | encoding}


def _curve_layers(chart: Chart, count: int) -> list[Spec]:
    def by_series(choices: tuple[str, ...]) -> Spec:
        scale = {"domain": list(chart.series), "range": list(islice(cycle(choices), len(chart.series)))}
        legend = {"orient": "top", "title": None, "columns": 4 if len(max(chart.series, key=len)) < 9 else 2}
        return {
            "field": "series",
            "type": "nominal",
            "scale": scale,
            "legend": legend if chart.series[1:] else None,
        }

    colour, dot = by_series(SERIES_COLOURS), 45 if count <= _MOST_DOTS * len(chart.series) else 12
    band = {"y": _position(chart, "y", "low"), "y2": {"field": "high"}, "color": colour}
    exact = {"type": "line", "color": _GREY, "strokeWidth": 8, "opacity": 0.5, "description": "exact curve"}
    return [
        _layer(chart, exact, "datum.kind == 'exact'", detail={"field": "series"}),
        _layer(chart, {"type": "area", "opacity": 0.3}, **band),
        _layer(chart, {"type": "line", "strokeWidth": 1.5}, color=colour),
        _layer(
            chart,
            {"type": "point", "filled": True, "size": dot, "opacity": 1},
            color=colour,
            shape=by_series(_SHAPES),
        ),
        _layer(chart, {"type": "point", "filled": True, "size": 500, "opacity": 0}),  # easy to hit
    ]


def _map_layers(chart: Chart) -> list[Spec]:
    scale = (
        {"scheme": "redblue", "reverse": True, "domainMid": 0} if chart.is_signed else {"scheme": "viridis"}
    )
    legend = {"orient": "top", "title": chart.colour_label, "gradientLength": 220, "titlePadding": 4}
    cells = {axis: _position(chart, axis, f"{axis}_from") for axis in "xy"}
    cells |= {f"{axis}2": {"field": f"{axis}_to"} for axis in "xy"}
    colour = {"field": "value", "type": "quantitative", "scale": scale, "legend": legend}
    return [_layer(chart, {"type": "rect"}, color=colour, **cells)]


def _marks(chart: Chart) -> list[Spec]:
    cross = {"type": "point", "shape": "cross", "angle": 45, "filled": True, "size": 150, "opacity": 1}
    cross |= {"fill": COLOURS["alert"], "stroke": "white", "strokeWidth": 0.8}
    crosses = _layer(chart, cross, "datum.kind == 'measured' && datum.problem != ''", tooltip=_tooltip(chart))
    rule = {"type": "rule", "color": _ink(), "strokeDash": [5, 4], "strokeWidth": 1.5}
    places = {"x": chart.x_mark, "y": chart.y_mark}
    return [crosses] + [
        {
            "transform": [{"sample": 1}],
            "mark": rule,
            "encoding": {axis: {"datum": place, "type": "quantitative"}},
        }
        for axis, place in places.items()
        if place is not None
    ]


def _tooltip(chart: Chart) -> list[Spec]:
    titles = {"series": "Curve"} if chart.series[1:] else {}
    titles |= {"x": chart.x_label} | ({"y": chart.y_label} if chart.colour_label else {})
    titles |= {"text": chart.colour_label or chart.y_label, "verdict": "Verdict"}
    return [{"field": field, "title": title} for field, title in titles.items()]
