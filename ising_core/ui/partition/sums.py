"""The three sums, and the constants that make them agree."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ising_core.exact.enumeration import enumerate_law
from ising_core.exact.partition import log_constant
from ising_core.figures.frames import TITLES
from ising_core.figures.palette import COLOURS
from ising_core.graphs.recipes import Recipe
from ising_core.inputs import Floats, counted
from ising_core.model import Model
from ising_core.ui.jobs import Report, with_progress
from ising_core.ui.partition import estimate
from ising_core.ui.partition.parts import CHART_TEXT, METHOD_TITLES, can_list, number
from ising_core.ui.session import Session
from ising_core.ui.text import plain
from ising_core.ui.widgets import offer
from ising_core.worlds import WORLDS

_INKS = {"spins": "info", "bonds": "focus", "subgraph": "good"}
CONSTANTS = {
    "bonds": r"Theorems 1 and 3: $\sum |\beta_e|$",
    "subgraph": r"Theorem 1: $\log 2^n \prod \cosh \beta_e$",
}


class Sum(NamedTuple):
    """A world's own sum, and the share of it in its heaviest states."""

    log_z: float
    states: int
    heaviest: Floats
    shares: Floats


def show(session: Session) -> None:
    model = session.model
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Do the three worlds give the same log Z?** Yes, up to a constant that needs no sum.")
        if not all(can_list(model, world) for world in WORLDS[: 2 if model.frustrated else 3]):
            small = Recipe("square", 3, couplings="glass" if model.frustrated else "ferro")
            offer("Sum every state: 3×3, no field", small, field=0.0)
    sums = with_progress("sums", model, lambda report: _own_sums(model, report), "Summing")
    if sums is None:
        return
    log_z, how = _log_z_bonds(model, sums)
    cards = st.container()
    if log_z is not None:
        _cards(cards, model, sums, log_z, how)
    if "spins" in sums or "bonds" in sums:
        _partial_sums(sums)
    elif model.frustrated:
        st.info("The estimates need an unfrustrated model." + " No exact method applies." * (log_z is None))
    else:
        found = estimate.closing_in_chart(model, session.setup.seed, log_z, height=265)
        if found and log_z is None:
            _cards(cards, model, sums, found.value, "estimated by annealing", found.error)


def _own_sums(model: Model, report: Report) -> dict[str, Sum]:
    sums = {}
    for done, world in enumerate(WORLDS):
        report(done / 3)
        if can_list(model, world):
            law = enumerate_law(model, world=world)
            heaviest = np.unique(np.geomspace(1, len(law.states), 200).round())
            shares = np.sort(law.probabilities)[::-1].cumsum()[heaviest.astype(int) - 1]
            sums[world] = Sum(law.log_z, len(law.states), heaviest, shares)
    return sums


def _log_z_bonds(model: Model, sums: dict[str, Sum]) -> tuple[float | None, str]:
    if "bonds" in sums:
        return sums["bonds"].log_z, "exact, from the bonds' sum"
    log_z, method = estimate.exact_log_z_bonds(model)
    if "spins" in sums:
        return log_z, "exact, from the spins' sum"
    return log_z, f"exact, by {METHOD_TITLES[method]}" if method else ""


def _cards(
    place: DeltaGenerator, model: Model, sums: dict[str, Sum], log_z_bonds: float, how: str, error: float = 0
) -> None:
    for world, card in zip(WORLDS, place.columns(3, border=True), strict=True):
        if world == "subgraph" and model.frustrated_cycle:
            cycle = plain(model.cycle_name(model.frustrated_cycle))
            card.markdown(f"**{TITLES[world]}**\n\nNo law: the cycle {cycle} is frustrated.")
            continue
        own = sums.get(world)
        log_z = own.log_z if own else log_z_bonds + log_constant(model, world)
        doubt, source = (0, f"exact: a sum of {counted(own.states, 'state')}") if own else (error, how)
        card.metric(f"**{TITLES[world]}**: log Z", number(log_z, doubt))
        lines = [f":gray[{source}]"]
        if world != "spins":
            constant = log_constant(model, "spins") - log_constant(model, world)
            total = number(log_z + constant, doubt)
            lines += [f"\\+ {number(constant)} = **{total}**", f":gray[{CONSTANTS[world]}]"]
        card.markdown("  \n".join(lines))
    notes = ["A lock or a pin adds nothing to Σ|β|, and gives ½ for its cosh."] * model.has_locks
    if not model.frustrated:
        gap = number(-log_constant(model, "subgraph"))
        notes += [rf"Theorem 3: the last two differ by $\log 2^n \prod (1 + e^{{-2|\beta_e|}})/2$ = {gap}."]
    if notes:
        place.caption(" ".join(notes))


def _partial_sums(sums: dict[str, Sum]) -> None:
    st.markdown("The totals agree, but the states do not: see how few of them hold most of each sum.")
    rows = pd.concat(
        pd.DataFrame({"World": TITLES[world], "states": one.heaviest, "share": one.shares})
        for world, one in sums.items()
    )
    worlds = {"field": "World", "type": "nominal", "legend": {"orient": "right", "title": None}}
    titles, colours = [TITLES[world] for world in sums], [COLOURS[_INKS[world]] for world in sums]
    x = {"field": "states", "type": "quantitative", "scale": {"type": "log"}, "axis": {"grid": False}}
    encoding = {
        "x": x | {"title": "Heaviest states taken"},
        "y": {"field": "share", "type": "quantitative", "axis": {"format": "%"}, "title": "Share of the sum"},
        "color": worlds | {"scale": {"domain": titles, "range": colours}},
        "strokeDash": worlds | {"scale": {"domain": titles}},
    }
    mark = {"type": "line", "strokeWidth": 3, "point": {"size": 14}}
    st.vega_lite_chart(rows, {"mark": mark, "encoding": encoding, "config": CHART_TEXT}, height=275)
