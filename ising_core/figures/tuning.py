"""What to draw and say about a sweep, a search, correlations or a race."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from ising_core.analysis.correlations import Correlations
from ising_core.analysis.errors import with_error
from ising_core.analysis.fitting import Finding
from ising_core.analysis.sweeps.exact_curves import exact_curves
from ising_core.analysis.sweeps.quantities import QUANTITIES
from ising_core.analysis.sweeps.sources import as_source, graphs_by_size, has_sizes
from ising_core.figures.charts import Chart
from ising_core.inputs import IsingError, Progress, require_choice
from ising_core.sampling.methods import METHODS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Result: TypeAlias = pd.DataFrame | Finding | Correlations
CURVES = ("energy", "abs_magnetization", "specific_heat", "susceptibility")
MAPS = ("magnetization", "susceptibility")
AXES = {"beta": "β", "field": "Field B", "size": "Size"}
MOST_CURVES = 4  # with more fields than this, a sweep is drawn as a map


def plot_sweep(result: Result, graph: Any = None, *, quantities: Sequence[str] | None = None) -> Figure:
    """A figure of what ``sweep``, a search, ``correlations`` or ``race`` returned.

    Bands are 95% intervals, and a cross marks each unreliable point. With the ``graph`` of a sweep, exact
    curves are added where they are known.
    """
    from ising_core.figures.chart_plots import plot_charts  # Matplotlib is slow to import

    if not isinstance(result, Result):
        raise IsingError(f"Expected the result of a sweep or a search, not a {type(result).__name__}.")
    exact = None if graph is None else exact_under(result, graph)
    return plot_charts(charts_of(result, quantities, exact), summary_of(result))


def table_of(result: Result) -> pd.DataFrame:
    """All that was measured, as one table."""
    if isinstance(result, Correlations):
        both = pd.concat([result.by_distance, result.cluster_sizes], ignore_index=True)
        return both[[*both.columns.drop(["reliable", "problem"]), "reliable", "problem"]]
    return result.table if isinstance(result, Finding) else result


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """The table for people: each value as text with its error, and the verdict in words."""
    shown = table.drop(columns=["reliable", "autocorrelation"], errors="ignore")
    for name in [name for name in table if f"{name}_error" in table]:
        pairs = zip(table[name], shown.pop(f"{name}_error"), strict=True)
        shown[name] = ["–" if pd.isna(value) else with_error(value, error) for value, error in pairs]
    shown.insert(
        0, "verdict", [f"✗ {problem}" if problem else "reliable" for problem in shown.pop("problem")]
    )
    return shown


def exact_under(result: Result, graph: Any, progress: Progress = None) -> pd.DataFrame | None:
    """The exact curves of a plain sweep that is not drawn as a map."""
    if not isinstance(result, pd.DataFrame) or "energy" not in result or _is_map(result):
        return None
    sizes, settings = sorted(set(result["size"])), _settings(result)
    periodic = isinstance(graph, str) and settings.get("graph", {}).get("periodic", False)
    source = as_source(graph, sizes, periodic)
    graphs = graphs_by_size(
        source, sizes if has_sizes(source) and (len(sizes) > 1 or source != graph) else None
    )
    return exact_curves(graphs, _axis(result, "beta"), _axis(result, "field"), progress)


def charts_of(
    result: Result, quantities: Sequence[str] | None = None, exact: pd.DataFrame | None = None
) -> list[Chart]:
    """The charts of a result, or of the rows that have arrived so far."""
    if isinstance(result, Correlations):
        return _correlation_charts(result)
    table = table_of(result)
    if "samples_per_second" in table:
        return _race_charts(table)
    if "find" in _settings(table):
        return _search_charts(table, result if isinstance(result, Finding) else None)
    names = np.atleast_1d(quantities or (MAPS if _is_map(table) else CURVES)).tolist()
    names = [require_choice(name, QUANTITIES, "quantity") for name in names]
    if _is_map(table):
        return [_map(table[table["size"] == size], name) for size in _axis(table, "size") for name in names]
    along = next((name for name in AXES if len(_axis(table, name)) > 1), "beta")
    return [_curves(table, along, name, exact) for name in names]


def summary_of(result: Result) -> str:
    """A sentence on the answer, and on what cannot be believed."""
    table = table_of(result)
    if isinstance(result, Finding):
        return _answer(result)
    if isinstance(result, Correlations):
        apart = (~result.by_distance["agree"]).sum()
        start = f"Spins and clusters {'disagree' if apart else 'agree'} at "
        start += f"{apart or len(result.by_distance)} of {len(result.by_distance)} distances. "
    else:
        start = "" if _is_map(table) else "Bands are 95% intervals. "
    problems = table["problem"][table["problem"] != ""]
    if problems.empty:
        return f"{start}Every point is reliable."
    causes = ", ".join(problems.value_counts().index)
    return f"{start}Crosses mark unreliable points, {len(problems)} of {len(table)}: {causes}."


def _answer(finding: Finding) -> str:
    settings, answer = _settings(finding.table), finding.answer
    if math.isnan(answer.value):
        return f"No answer: {answer.problem}."
    if settings["find"] == "critical":
        exponents = ", ".join(f"{name} = {finding.details[name]}" for name in ("1/ν", "γ/ν"))
        return f"The cumulants cross at β_c = {answer}. At these sizes, {exponents}."
    if settings["find"] == "peak":
        return f"The susceptibility peaks at β = {answer}."
    quantity, value = settings["target"]
    place = f"β = {answer}" if settings["find"] == "beta" else f"the field B = {answer}"
    return f"{_label(finding.table, quantity)} is {value:g} at {place}."


def _settings(table: pd.DataFrame) -> dict[str, Any]:
    return table.attrs.get("settings", {})


def _axis(table: pd.DataFrame, name: str) -> list[float]:
    """The values of β, the field or the size: all that were asked for, if some are still to come."""
    return sorted(set(table.attrs.get("asked", {}).get(name) or table[name]))


def _is_map(table: pd.DataFrame) -> bool:
    return len(_axis(table, "field")) > MOST_CURVES and len(_axis(table, "beta")) > 1


def _label(table: pd.DataFrame, name: str) -> str:
    staggered = table["staggered"].any() and name in ("abs_magnetization", "susceptibility", "binder")
    where = "" if table["staggered"].all() else " at B = 0" if table["field"].any() else ""
    return QUANTITIES[name] + (f", staggered{where}" if staggered else "")


def _points(table: pd.DataFrame, x: str, y: str, series: Any = "") -> pd.DataFrame:
    kept = table[[name for name in (*AXES, "problem") if name in table]]
    return kept.assign(x=table[x], y=table[y], error=table[f"{y}_error"], series=series)


def _curves(table: pd.DataFrame, along: str, name: str, exact: pd.DataFrame | None = None) -> Chart:
    others = [other for other in ("size", "field") if other != along and len(_axis(table, other)) > 1]
    words = {"size": "size {:g}", "field": "B = {:g}"}

    def names(rows: pd.DataFrame) -> list[str]:
        return [
            ", ".join(words[key].format(row[key]) for key in others) for _, row in rows[others].iterrows()
        ]

    every = pd.DataFrame([{}])
    for other in others:
        every = every.merge(pd.DataFrame({other: _axis(table, other)}), how="cross")
    lines = pd.DataFrame()
    if exact is not None and name in exact:
        exact = exact.dropna(subset=name)
        lines = pd.DataFrame({"x": exact[along], "y": exact[name], "series": names(exact)})
    span = [value for value in _axis(table, along) if math.isfinite(value)]
    return Chart(
        _points(table, along, name, names(table)),
        AXES[along],
        _label(table, name),
        exact=lines,
        series=tuple(names(every)),
        x_range=(span[0], span[-1]) if len(span) > 1 else None,
    )


def _map(table: pd.DataFrame, name: str) -> Chart:
    points = _points(table, "beta", name).assign(value=table[name], y=table["field"])
    points.attrs = {"x": _axis(table, "beta"), "y": _axis(table, "field")}
    return Chart(points, AXES["beta"], AXES["field"], colour_label=_label(table, name))


def _search_charts(table: pd.DataFrame, finding: Finding | None) -> list[Chart]:
    settings = _settings(table)
    place = None if finding is None or math.isnan(finding.answer.value) else finding.answer.value
    if settings["find"] in ("beta", "field"):
        quantity, value = settings["target"]
        return [replace(_curves(table, settings["find"], quantity), x_mark=place, y_mark=value)]
    if settings["find"] == "peak":
        names = ("susceptibility", "abs_magnetization")
        return [replace(_curves(table, "beta", name), x_mark=place) for name in names]
    if finding is None or place is None:
        return [_curves(table, "beta", "binder")]
    window = table["beta"][table["size"] == table["size"].max()]
    near = table[table["beta"].between(window.min(), window.max())]
    return [replace(_curves(near, "beta", "binder"), x_mark=place), *_collapse(table, finding)]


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
        chart = _curves(scaled, "beta", name)
        points = chart.points.assign(x=scaled["x"])
        charts.append(
            replace(chart, points=points, x_label="(β/β_c − 1) L^(1/ν)", y_label=label, x_range=None)
        )
    return charts


def _correlation_charts(found: Correlations) -> list[Chart]:
    names = {"spins": "from spins", "clusters": "from clusters"}
    points = pd.concat([_points(found.by_distance, "distance", *pair) for pair in names.items()])
    sizes = _points(found.cluster_sizes, "size", "density").drop(columns="size")
    return [
        Chart(points, "Distance, in edges", "Correlation ⟨xᵢxⱼ⟩", series=tuple(names.values())),
        Chart(sizes, "Cluster size", "Clusters per node", log_x=True, log_y=True),
    ]


def _race_charts(table: pd.DataFrame) -> list[Chart]:
    along = "size" if len(_axis(table, "size")) > 1 else "beta"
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
    label = f"Lag in sweeps, at {'size' if along == 'size' else 'β ='} {slowest:g}"
    return [*charts, Chart(points.assign(error=0.0), label, "Autocorrelation ρ", series=series)]
