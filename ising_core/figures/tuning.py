"""What to draw and say about a sweep, a search, correlations or a race."""

from __future__ import annotations

import math
from collections.abc import Sequence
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
from ising_core.figures.sweep_charts import (
    AXES,
    correlation_charts,
    curves_chart,
    is_map,
    label_of,
    map_chart,
    race_charts,
    search_charts,
    settings_of,
    values_along,
)
from ising_core.inputs import IsingError, Progress, require_choice

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Result: TypeAlias = pd.DataFrame | Finding | Correlations
CURVES = ("energy", "abs_magnetization", "specific_heat", "susceptibility")
MAPS = ("magnetization", "susceptibility")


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
    shown.attrs = {}
    for name in [name for name in table if f"{name}_error" in table]:
        pairs = zip(table[name], shown.pop(f"{name}_error"), strict=True)
        shown[name] = ["–" if pd.isna(value) else with_error(value, error) for value, error in pairs]
    shown.insert(
        0, "verdict", [f"✗ {problem}" if problem else "reliable" for problem in shown.pop("problem")]
    )
    return shown


def exact_under(result: Result, graph: Any, progress: Progress = None) -> pd.DataFrame | None:
    """The exact curves of a plain sweep that is not drawn as a map."""
    if not isinstance(result, pd.DataFrame) or "energy" not in result or is_map(result):
        return None
    sizes, settings = sorted(set(result["size"])), settings_of(result)
    periodic = isinstance(graph, str) and settings.get("graph", {}).get("periodic", False)
    source = as_source(graph, sizes, periodic)
    graphs = graphs_by_size(
        source, sizes if has_sizes(source) and (len(sizes) > 1 or source != graph) else None
    )
    return exact_curves(graphs, values_along(result, "beta"), values_along(result, "field"), progress)


def charts_of(
    result: Result, quantities: Sequence[str] | None = None, exact: pd.DataFrame | None = None
) -> list[Chart]:
    """The charts of a result, or of the rows that have arrived so far."""
    if isinstance(result, Correlations):
        return correlation_charts(result)
    table = table_of(result)
    if "samples_per_second" in table:
        return race_charts(table)
    if "find" in settings_of(table):
        return search_charts(table, result if isinstance(result, Finding) else None)
    names = np.atleast_1d(quantities or (MAPS if is_map(table) else CURVES)).tolist()
    names = [require_choice(name, QUANTITIES, "quantity") for name in names]
    if is_map(table):
        return [
            map_chart(table[table["size"] == size], name)
            for size in values_along(table, "size") or [0]  # no row may have arrived yet
            for name in names
        ]
    along = next((name for name in AXES if len(values_along(table, name)) > 1), "beta")
    return [curves_chart(table, along, name, exact) for name in names]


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
        start = "" if is_map(table) else "Bands are 95% intervals. "
    problems = table["problem"][table["problem"] != ""]
    if problems.empty:
        return f"{start}Every point is reliable."
    causes = ", ".join(problems.value_counts().index)
    return f"{start}Crosses mark unreliable points, {len(problems)} of {len(table)}: {causes}."


def _answer(finding: Finding) -> str:
    settings, answer = settings_of(finding.table), finding.answer
    if math.isnan(answer.value):
        return f"No answer: {answer.problem}."
    if settings["find"] == "critical":
        exponents = ", ".join(f"{name} = {finding.details[name]}" for name in ("1/ν", "γ/ν"))
        return f"The cumulants cross at β_c = {answer}. At these sizes, {exponents}."
    if "fluctuation" in finding.details:
        return f"This graph orders piece by piece. Only the susceptibility over β peaks, at β = {answer}."
    if settings["find"] == "peak":
        return f"The susceptibility peaks at β = {answer}."
    quantity, value = settings["target"]
    place = f"β = {answer}" if settings["find"] == "beta" else f"the field B = {answer}"
    return f"{label_of(finding.table, quantity)} is {value:g} at {place}."
