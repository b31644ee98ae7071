"""The heaviest states of each world, with their probabilities."""

import numpy as np
import streamlit as st

from ising_core.exact.enumeration import enumerate_law
from ising_core.figures.frames import TITLES, Frame, Panel
from ising_core.model import Model
from ising_core.ui.jobs import Report, with_progress
from ising_core.ui.partition.parts import SMALL_LATTICES, can_list, state_panel
from ising_core.ui.player import picture
from ising_core.ui.session import Session
from ising_core.ui.stand_in import model_or_stand_in
from ising_core.ui.widgets import offer
from ising_core.worlds import WORLDS

_ACROSS = 7


def show(session: Session) -> None:
    st.markdown("**Which states weigh most?** Each has its exact probability. ×4 means that four states tie.")
    spare = SMALL_LATTICES[bool(session.setup.field)]  # ghost edges multiply the bonds' states
    model = model_or_stand_in(session, _fits, "few enough states to list", [spare])
    rows = with_progress("gallery", model, lambda report: _rows(model, report), "Weighing every state")
    for world in WORLDS if rows else ():
        label, row = st.columns([1, 11], vertical_alignment="center")
        label.markdown(f"**{TITLES[world]}**")
        if rows and world in rows:
            with row.container(width=len(rows[world].panels) * 128):
                picture(f"gallery {world}", rows[world])
        elif world == "subgraph" and model.frustrated:
            row.markdown("The model is frustrated, so this world has no law.")
        else:
            with row.container(horizontal=True, vertical_alignment="center"):
                st.markdown("This world has too many states to list.", width="content")
                offer(f"See the {world} of {spare[0]}", spare[1])


def _fits(model: Model) -> bool:
    return model.n <= 64 and can_list(model, "spins")


def _rows(model: Model, report: Report) -> dict[str, Frame]:
    rows = {}
    for done, world in enumerate(WORLDS):
        report(done / 3)
        if can_list(model, world):
            rows[world] = Frame(model, _heaviest(model, world))
    return rows


def _heaviest(model: Model, world: str) -> list[Panel]:
    """One state for each of the largest weights."""
    law = enumerate_law(model, world=world)
    order = np.argsort(-law.log_ratios, kind="stable")
    logs = law.log_ratios[order]
    firsts = np.flatnonzero(np.append(True, ~np.isclose(logs[1:], logs[:-1], rtol=1e-12, atol=1e-10)))
    ties = np.diff(firsts, append=len(order))
    return [
        state_panel(
            model,
            world,
            law.states[state],
            f"{100 * law.probabilities[state]:.3g}%",
            f"×{count:,}" * (count > 1),
        )
        for state, count in zip(order[firsts[:_ACROSS]], ties.tolist(), strict=False)
    ]
