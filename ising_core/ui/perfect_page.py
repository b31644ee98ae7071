"""The Perfect sampling page: coupling from the past, its exactness, and its cost."""

import numpy as np
import streamlit as st

from ising_core.analysis.errors import Estimate
from ising_core.analysis.meeting import time_to_meet
from ising_core.figures.coupling import coupling_reel, histogram_reel
from ising_core.figures.frames import Frame, frustration_panel
from ising_core.figures.palette import COLOURS
from ising_core.formats.setup import DEFAULT_RECIPE
from ising_core.graphs.graph import Graph
from ising_core.graphs.recipes import largest_beta
from ising_core.inputs import part
from ising_core.model import Model
from ising_core.sampling.coupling import trace_from_the_past
from ising_core.ui.jobs import Report, with_progress
from ising_core.ui.player import picture, player
from ising_core.ui.session import Session
from ising_core.ui.shell import open_page
from ising_core.ui.views import choose_view
from ising_core.ui.widgets import attempt, offer

VIEWS = {"coupling": "Watch one draw", "histogram": "Is it exact?", "time": "Time to meet"}
MAX_EDGES = 50_000
MAX_ENUMERATED = 16
# Stopping early is biased only where the couplings are uneven enough; here, by 0.09 in total variation.
UNEVEN_TRIANGLE = Model(
    Graph(3, [(0, 2), (0, 1), (1, 2)], weights=[0.8, 0.1, 1.2], positions=[(20, 25), (80, 25), (50, 75)]),
    beta=1,
)


def show() -> None:
    session = open_page("perfect")
    row = st.container(horizontal=True, vertical_alignment="center")
    view = choose_view(row, "perfect_view", VIEWS)
    if view != "time":
        seed = session.setup.seed
        row.button("Next seed", on_click=attempt, args=(session.restart,), kwargs={"seed": seed + 1})
    if view == "histogram":
        _histogram(session)
    elif view == "coupling" and _can_couple(session.model):
        _coupling(session)
    elif view == "time" and _can_couple(Model(session.graph, 1e-9, field=session.setup.field)):
        _time_to_meet(session)


def _can_couple(model: Model) -> bool:
    if len(model.graph.edges) > MAX_EDGES:
        st.info(f"This page keeps every sweep, so it takes graphs of up to {MAX_EDGES:,} edges.")
    elif model.frustrated:
        st.info("This model is frustrated, so the other states do not stay between all closed and all open.")
    else:
        return True
    offer("Use the critical 16×16 torus", DEFAULT_RECIPE, beta=0.44, field=0.0)
    if len(model.graph.edges) <= MAX_EDGES:
        picture("cycle", Frame(model, [frustration_panel(model)]))
    return False


def _coupling(session: Session) -> None:
    model, seed = session.model, session.setup.seed
    reel = with_progress(
        "coupling",
        (model, seed),
        lambda progress: coupling_reel(trace_from_the_past(model, rng=seed, progress=progress)),
        "Going back until the two copies meet…",
    )
    if reel:
        player("coupling", reel, reserve=385)


def _histogram(session: Session) -> None:
    seed, own = session.setup.seed, session.model
    small = 0 < len(own.edges) <= MAX_ENUMERATED and not own.frustrated
    model = own if small else UNEVEN_TRIANGLE
    if small and not np.array_equal(own.couplings, UNEVEN_TRIANGLE.couplings):
        row = st.container(horizontal=True, vertical_alignment="center")
        row.caption(
            "Stopping early is not biased on a tree, and only slightly with even couplings.", width="content"
        )
        with row:
            offer("Use an uneven triangle", UNEVEN_TRIANGLE.graph, beta=1.0, field=0.0)
    elif not small:
        st.caption(
            f"This is an uneven triangle. Yours is used if it is balanced, with 1 to {MAX_ENUMERATED} edges."
        )
    reel = with_progress(
        "histogram", (model, seed), lambda progress: histogram_reel(model, seed, progress), "Drawing…"
    )
    if reel:
        player("histogram", reel, reserve=480)


def _time_to_meet(session: Session) -> None:
    graph, field, seed = session.graph, session.setup.field, session.setup.seed
    betas = np.linspace(0, largest_beta(graph), 26).tolist()

    def measure(progress: Report) -> list[Estimate]:
        def point(k: int) -> Estimate:
            model = Model(graph, betas[k], field=field)
            return time_to_meet(model, rng=(seed, k), progress=part(progress, k, len(betas)))

        return [point(k) for k in range(len(betas))]

    st.markdown("The copies meet soon when the model is hot or cold, and take longest where it orders.")
    if times := with_progress("meeting", (graph, field, seed), measure, "Coupling at each β…"):
        st.vega_lite_chart(_chart(betas, times, graph.critical_beta), height=480)
        st.caption("Means of independent runs, ± one standard error.")


def _chart(betas: list[float], times: list[Estimate], critical: float | None) -> dict[str, object]:
    rows = [
        {"β": beta, "sweeps": time.value, "error": time.error}
        for beta, time in zip(betas, times, strict=True)
    ]
    x = {"field": "β", "type": "quantitative"}
    encoding = {
        "x": x,
        "y": {"field": "sweeps", "type": "quantitative", "title": "Sweeps until the copies meet"},
    }
    line = {"color": COLOURS["info"], "point": {"color": COLOURS["info"], "size": 60}, "tooltip": True}
    layers: list[dict[str, object]] = [
        {
            "mark": {"type": "errorband", "color": COLOURS["info"]},
            "encoding": encoding | {"yError": {"field": "error"}},
        },
        {"mark": {"type": "line", **line}, "encoding": encoding},
    ]
    if critical:
        at = {"data": {"values": [{"β": critical}]}, "encoding": {"x": x}}
        label = {
            "type": "text",
            "text": "critical β",
            "y": "height",
            "dy": -12,
            "dx": 6,
            "align": "left",
            "fontSize": 15,
        }
        layers += [
            at | {"mark": mark | {"color": COLOURS["focus"]}}
            for mark in ({"type": "rule", "strokeDash": [6, 4]}, label)
        ]
    return {
        "data": {"values": rows},
        "layer": layers,
        "config": {"axis": {"labelFontSize": 15, "titleFontSize": 17}},
    }
