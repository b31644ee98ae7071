"""An estimate of log Z closing in, beside the exact value where there is one."""

import math

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ising_core.analysis.free_energy import LogPartition, closing_in
from ising_core.exact.partition import exact_method, log_constant, log_partition
from ising_core.figures.palette import COLOURS
from ising_core.graphs.recipes import Recipe
from ising_core.model import Model
from ising_core.ui.jobs import Report, remember, with_progress
from ising_core.ui.partition.parts import CHART_TEXT, METHOD_TITLES, number
from ising_core.ui.session import Session
from ising_core.ui.stand_in import model_or_stand_in
from ising_core.ui.widgets import offer

METHODS = {"annealing": "Annealing, by Swendsen–Wang", "jerrum-sinclair": "Jerrum–Sinclair, on subgraphs"}
# Nodes and edges up to which a method starts without being asked. It then takes a few seconds.
_STARTS_ITSELF = {"annealing": 60_000, "jerrum-sinclair": 1500}
_TORUS = Recipe("square", 16, periodic=True)


def show(session: Session) -> None:
    st.markdown("**How well can Z be estimated?** Each step of a ladder from an easy law gives one ratio.")
    model = model_or_stand_in(
        session, lambda model: not model.frustrated, "no frustration", [("the 16×16 torus", _TORUS)]
    )
    row = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    method = row.radio(
        "Method", list(METHODS), format_func=METHODS.__getitem__, horizontal=True, key="estimate_method",
        persist_state="session",
    )  # fmt: skip
    error = row.number_input(
        "Standard error", 1e-6, 1e6, None, 0.01, "%g", placeholder=f"{_easy_error(model, method):g}",
        key="estimate_error", persist_state="session", width=170,
    )  # fmt: skip
    log_z, exact_by = exact_log_z_bonds(model)
    closing_in_chart(model, session.setup.seed, log_z, method, error, height=340)
    how = (
        f"The dashed line is exact, by {METHOD_TITLES[exact_by]}." if exact_by else "No exact method applies."
    )
    st.caption(f"{how} The band is the 95% interval: four times the sweeps make it half as wide.")


def exact_log_z_bonds(model: Model) -> tuple[float | None, str | None]:
    """The exact value and its method, where there is one."""

    def work(_: Report) -> tuple[float | None, str | None]:
        method = exact_method(model)
        return log_partition(model, world="bonds", method=method) if method else None, method

    return with_progress("exact log Z", model, work, "Summing exactly") or (None, None)


def closing_in_chart(
    model: Model,
    seed: int,
    exact: float | None,
    method: str = "annealing",
    error: float | None = None,
    *,
    height: int,
) -> LogPartition | None:
    """Run an estimate of ``log Z_bonds``, charting it for the spins as it goes. Returns the final one."""
    error = error or _easy_error(model, method)
    identity = model, seed, method, error
    if not _wanted(model, method):
        return None
    found: list[LogPartition] = remember("estimates", identity, list)

    def work(report: Report) -> LogPartition:
        so_far = []
        for step in closing_in(model, error=error, method=method, world="bonds", rng=seed, progress=report):
            so_far.append(step)
            found[:] = so_far
        return so_far[-1]

    status, verdict, place = st.container(), st.empty(), st.empty()
    verdict.html("<div></div>")  # or the last run's verdict would stay while this one works
    with status:
        last = with_progress(
            "estimate",
            identity,
            work,
            "Estimating",
            on_wait=lambda: _chart(place, model, found, exact, height),
        )
    if last:
        verdict.markdown(_verdict(model, last, exact))
    _chart(place, model, found, exact, height)
    return last


def _easy_error(model: Model, method: str) -> float:
    """An error that takes about a second, or else the least run that the method makes."""
    size = model.n + len(model.edges)
    return float(f"{max(size / 30_000, 0.02) if method == 'annealing' else max(size / 4000, 0.02):.1g}")


def _wanted(model: Model, method: str) -> bool:
    asked = remember("estimate asked", (model, method), list[bool])
    if not asked and model.n + len(model.edges) > _STARTS_ITSELF[method]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown("On a model this large, the estimate may take minutes.", width="content")
            st.button("Start the estimate", on_click=asked.append, args=(True,))
            offer("Open the 16×16 torus", _TORUS)
        return False
    return True


def _verdict(model: Model, last: LogPartition, exact: float | None) -> str:
    value = number(last.value + log_constant(model, "spins"), last.error)
    if not last.error:
        return f"Every edge is absent or locked, so there is nothing to estimate: log Z = **{value}**."
    text = f"Estimated from {last.sweeps:,} sweeps on {last.rungs} rungs: the spins' log Z is **{value}**"
    if exact is None:
        return f"{text}."
    return f"{text}, {abs(last.value - exact) / last.error:.1f} standard errors from the exact value."


def _chart(
    place: DeltaGenerator, model: Model, found: list[LogPartition], exact: float | None, height: int
) -> None:
    constant = log_constant(model, "spins")
    rows = pd.DataFrame(
        [(step.sweeps, step.value + constant, 1.96 * step.error) for step in found if step.error],
        columns=["sweeps", "value", "reach"],
    )
    if rows.empty or not math.isfinite(constant):
        return
    x = {"field": "sweeps", "type": "quantitative", "title": "Sweeps", "axis": {"grid": False}}
    x["scale"] = {
        "type": "log",
        "domain": [0.95 * rows.sweeps.min(), 1.05 * rows.sweeps.max()],
        "nice": False,
    }
    y = {"field": "value", "type": "quantitative", "scale": {"zero": False}, "title": "log Z of the spins"}
    spread = {"x": x, "y": y, "yError": {"field": "reach"}}
    layers = [
        {"mark": {"type": "errorband", "color": COLOURS["info"]}, "encoding": spread},
        {"mark": {"type": "errorbar", "color": COLOURS["info"], "thickness": 2}, "encoding": spread},
        {
            "mark": {
                "type": "line",
                "color": COLOURS["info"],
                "point": {"color": COLOURS["info"], "size": 70},
            },
            "encoding": {"x": x, "y": y},
        },
    ]
    if exact is not None:
        rule = {"type": "rule", "color": COLOURS["focus"], "strokeDash": [8, 5], "strokeWidth": 2.5}
        label = {
            "type": "text",
            "color": COLOURS["focus"],
            "text": "exact",
            "x": 30,
            "dy": -10,
            "fontSize": 15,
        }
        level = {"data": {"values": [{"value": exact + constant}]}, "encoding": {"y": y}}
        layers += [{"mark": mark, **level} for mark in (rule, label)]
    place.vega_lite_chart(rows, {"layer": layers, "config": CHART_TEXT}, height=height)
