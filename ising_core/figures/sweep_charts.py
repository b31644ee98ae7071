"""The charts of each kind of result."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ising_core.analysis.correlations import Correlations
from ising_core.analysis.critical import with_fluctuation
from ising_core.analysis.fitting import Finding
from ising_core.analysis.sweeps.quantities import QUANTITIES
from ising_core.figures.charts import Chart
from ising_core.sampling.methods import METHODS

AXES = {"beta": "β", "field": "Field B", "size": "Size"}
MOST_CURVES = 4  # with more fields than this, a sweep is drawn as a map


def settings_of(table: pd.DataFrame) -> dict[str, Any]:
    return table.attrs.get("settings", {})


def values_along(table: pd.DataFrame, name: str) -> list[float]:
    """The values of β, the field or the size: all that were asked for, if some are still to come."""
    return sorted(set(table.attrs.get("asked", {}).get(name) or table[name]))


def is_map(table: pd.DataFrame) -> bool:
    return len(values_along(table, "field")) > MOST_CURVES and len(values_along(table, "beta")) > 1


def label_of(table: pd.DataFrame, name: str) -> str:
    staggered = table["staggered"].any() and name in ("abs_magnetization", "susceptibility", "binder")
    where = "" if table["staggered"].all() else " at B = 0" if table["field"].any() else ""
    return (QUANTITIES | {"fluctuation": "Susceptibility / β"})[name] + (
        f", staggered{where}" if staggered else ""
    )


def _points(table: pd.DataFrame, x: str, y: str, series: Any = "") -> pd.DataFrame:
    kept = table[[name for name in (*AXES, "problem") if name in table]]
    return kept.assign(x=table[x], y=table[y], error=table[f"{y}_error"], series=series)


def curves_chart(table: pd.DataFrame, along: str, name: str, exact: pd.DataFrame | None = None) -> Chart:
    others = [other for other in ("size", "field") if other != along and len(values_along(table, other)) > 1]
    words = {"size": "size {:g}", "field": "B = {:g}"}

    def names(rows: pd.DataFrame) -> list[str]:
        return [
            ", ".join(words[key].format(row[key]) for key in others) for _, row in rows[others].iterrows()
        ]

    every = pd.DataFrame([{}])
    for other in others:
        every = every.merge(pd.DataFrame({other: values_along(table, other)}), how="cross")
    lines = pd.DataFrame()
    if exact is not None and name in exact:
        exact = exact.dropna(subset=name)
        lines = pd.DataFrame({"x": exact[along], "y": exact[name], "series": names(exact)})
    span = [value for value in values_along(table, along) if math.isfinite(value)]
    return Chart(
        _points(table, along, name, names(table)),
        AXES[along],
        label_of(table, name),
        exact=lines,
        series=tuple(names(every)),
        x_range=(span[0], span[-1]) if len(span) > 1 else None,
    )


def map_chart(table: pd.DataFrame, name: str) -> Chart:
    points = _points(table, "beta", name).assign(value=table[name], y=table["field"])
    points.attrs = {"x": values_along(table, "beta"), "y": values_along(table, "field")}
    return Chart(points, AXES["beta"], AXES["field"], colour_label=label_of(table, name))


def search_charts(table: pd.DataFrame, finding: Finding | None) -> list[Chart]:
    settings = settings_of(table)
    place = None if finding is None or math.isnan(finding.answer.value) else finding.answer.value
    if settings["find"] in ("beta", "field"):
        quantity, value = settings["target"]
        return [replace(curves_chart(table, settings["find"], quantity), x_mark=place, y_mark=value)]
    if settings["find"] == "peak":
        names = ["susceptibility", "abs_magnetization"]
        names[1:1] = ["fluctuation"] if finding and "fluctuation" in finding.details else []
        return [replace(curves_chart(with_fluctuation(table), "beta", name), x_mark=place) for name in names]
    if finding is None or place is None:
        return [curves_chart(table, "beta", "binder")]
    window = table["beta"][table["size"] == table["size"].max()]
    near = table[table["beta"].between(window.min(), window.max())]
    return [replace(curves_chart(near, "beta", "binder"), x_mark=place), *_collapse(table, finding)]


def _collapse(table: pd.DataFrame, finding: Finding) -> list[Chart]:
    """With the right β_c and exponents, all sizes fall on one curve."""
    inverse_nu, gamma = (finding.details[name].value for name in ("1/ν", "γ/ν"))
    scaled = table.assign(x=(table["beta"] / finding.answer.value - 1) * table["size"] ** inverse_nu)
    reach = 2.5 * scaled["x"][scaled["size"] == scaled["size"].max()].abs().max()
    scaled = scaled[scaled["x"].abs() <= reach].copy()
    for column in ("susceptibility", "susceptibility_error"):
        scaled[column] *= finding.answer.value / scaled["beta"] / scaled["size"] ** gamma
    charts = []
    for name, label in (("binder", QUANTITIES["binder"]), ("susceptibility", "χ β_c / β L^(γ/ν)")):
        chart = curves_chart(scaled, "beta", name)
        points = chart.points.assign(x=scaled["x"])
        charts.append(
            replace(chart, points=points, x_label="(β/β_c − 1) L^(1/ν)", y_label=label, x_range=None)
        )
    return charts


def correlation_charts(found: Correlations) -> list[Chart]:
    names = {"spins": "from spins", "clusters": "from clusters"}
    points = pd.concat([_points(found.by_distance, "distance", *pair) for pair in names.items()])
    sizes = _points(found.cluster_sizes, "size", "density").drop(columns="size")
    return [
        Chart(points, "Distance, in edges", "Correlation ⟨xᵢxⱼ⟩", series=tuple(names.values())),
        Chart(sizes, "Cluster size", "Clusters per node", log_x=True, log_y=True),
    ]


def race_charts(table: pd.DataFrame) -> list[Chart]:
    along = "size" if len(values_along(table, "size")) > 1 else "beta"
    titles = table["method"].map({name: method.title for name, method in METHODS.items()})
    series = tuple(dict.fromkeys(titles))
    charts = [
        Chart(
            _points(table, along, y, titles),
            AXES[along],
            label,
            series=series,
            log_x=along == "size",
            log_y=True,
        )
        for y, label in (
            ("tau", "τ_int of the energy, in sweeps"),
            ("samples_per_second", "Effective samples a second"),
        )
    ]
    if table["tau"].isna().all():
        return charts
    slowest = np.log(table["tau"].astype(float)).groupby(table[along]).mean().idxmax()
    lags = table.assign(series=titles)[table[along] == slowest].explode("autocorrelation")
    points = lags[["series", "problem"]].assign(
        x=lags.groupby("method").cumcount(), y=lags["autocorrelation"]
    )
    points["problem"] = points["problem"].where(
        points["x"] % 15 == 10, ""
    )  # a few crosses mark a whole curve
    label = f"Lag in sweeps, at {'size' if along == 'size' else 'β ='} {slowest:g}"
    return [*charts, Chart(points.assign(error=0.0), label, "Autocorrelation ρ", series=series)]
