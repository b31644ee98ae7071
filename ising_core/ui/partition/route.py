"""Randall and Wilson's route from subgraphs to spins, beside Huber's."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from ising_core.analysis.randall_wilson import Route, randall_wilson
from ising_core.figures.frames import Frame, Mark
from ising_core.inputs import counted
from ising_core.model import Model
from ising_core.sampling.draws import sample
from ising_core.sampling.reductions import subgraph_to_bonds
from ising_core.ui.jobs import Report, with_progress
from ising_core.ui.partition.parts import SMALL_LATTICES, state_panel
from ising_core.ui.player import picture
from ising_core.ui.session import Session
from ising_core.ui.stand_in import model_or_stand_in

_MOST_EDGES = 24


def show(session: Session) -> None:
    st.markdown("**What did it cost to turn subgraphs into bonds, and so into spins, before Huber's paper?**")
    model = model_or_stand_in(session, _fits, f"at most {_MOST_EDGES} edges, unfrustrated", SMALL_LATTICES)
    cards, pictures = st.container(), st.container()
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.markdown("Draws for each factor of each Z:", width="content")
        draws = st.radio(
            "Draws for each factor", [10, 100, 1000, 10_000], 1, format_func="{:,}".format, horizontal=True,
            key="route_draws", label_visibility="collapsed", persist_state="session",
        )  # fmt: skip
        st.session_state["route_run"] = st.session_state.get("route_run", 0) + st.button("Run again")
    seed = session.setup.seed, st.session_state["route_run"]
    with cards:
        run = with_progress(
            "route",
            (model, draws, seed),
            lambda report: _run(model, draws, seed, report),
            "Settling the edges",
        )
    if run is None:
        return
    route, frame = run
    old, new = cards.columns(2, border=True)
    old.markdown(_card("**Randall and Wilson** estimate two Zs", "orange", route.subgraph_draws, route.error))
    new.markdown(_card("**Huber** flips one known coin", "green", 1, 0))
    with pictures:
        picture("route", frame, reserve=420)
    with st.expander("Each edge's coin"):
        st.markdown(
            "Given the edges before it, an edge opens with odds p Z(locked) : (1 − p) Z(deleted). Each Z is "
            "estimated by deleting edges until no cycle is left: a deletion takes away the share of "
            "subgraph draws that use the edge. Over many runs the errors partly cancel, and leave a bias."
        )
        names = [model.edge_name(edge) for edge in range(len(model.edges))]
        columns = {"Edge": names, "Estimated": route.estimated, "Exact": route.exact, "Opened": route.bonds}
        st.dataframe(pd.DataFrame(columns), hide_index=True)


def _card(who: str, colour: str, draws: int, error: float) -> str:
    fault = f"coins off by up to {error:.2g}" if error > 1e-12 else "no error"
    return f"{who} for each edge  \n:{colour}[**{counted(draws, 'subgraph draw')}**, and **{fault}**]"


def _fits(model: Model) -> bool:
    return (
        model.n + len(model.edges) <= 3 * _MOST_EDGES
        and len(model.edges) <= _MOST_EDGES
        and not model.frustrated
    )


def _run(model: Model, draws: int, seed: tuple[int, int], report: Report) -> tuple[Route, Frame]:
    rng = np.random.default_rng(seed)
    route = randall_wilson(model, draws=draws, rng=rng, progress=report)
    errors = route.estimated - route.exact
    off = np.flatnonzero(np.abs(errors) > 5e-4)
    mark = Mark("alert", edges=off, sizes=[0] * len(off), texts=[f"{error:+.3f}" for error in errors[off]])
    subgraph = sample(model, rng=rng).subgraph
    assert subgraph is not None
    panels = [
        replace(state_panel(model, "bonds", route.bonds, "Their bonds", "each coin's error"), marks=[mark]),
        state_panel(model, "subgraph", subgraph, "Huber's one draw"),
        state_panel(model, "bonds", subgraph_to_bonds(model, subgraph, rng=rng), "Its bonds", "exact"),
    ]
    return route, Frame(model, panels, arrow=(1, 2))
