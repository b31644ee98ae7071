"""Step through: a reduction a coin at a time, or a chain a move at a time."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from numpy.typing import NDArray

from ising_core.figures.frames import Frame, frustration_panel
from ising_core.figures.narration.beats import reel_of
from ising_core.figures.narration.chains import narrate_chain
from ising_core.figures.narration.reductions import narrate_reductions
from ising_core.figures.narration.starts import HINTS, blank, clicked
from ising_core.figures.reels import Reel
from ising_core.graphs.recipes import Recipe
from ising_core.inputs import Progress
from ising_core.model import Model
from ising_core.sampling.chain import Chain
from ising_core.sampling.methods import METHODS
from ising_core.sampling.steps import record_reduction
from ising_core.ui.jobs import remember, with_progress
from ising_core.ui.player import Click, picture, player
from ising_core.ui.session import Session
from ising_core.ui.shell import open_page
from ising_core.ui.text import plain
from ising_core.ui.widgets import attempt, offer

KEY = "step"
MOST_NODES, MOST_EDGES = 1024, 4096
VIEWS = {
    "bonds-subgraph": "Bonds → subgraph (Algorithm 2)",
    "subgraph-bonds": "Subgraph → bonds (Algorithm 1)",
    "spins-bonds": "Spins → bonds",
    "bonds-spins": "Bonds → spins",
    "spins-subgraph": "Spins → subgraph",
    "subgraph-spins": "Subgraph → spins",
} | {name: f"Chain: {method.title}" for name, method in METHODS.items()}
_SMALL = Recipe("square", 4)


@dataclass
class Desk:
    """What the viewer has changed about the main page's frame. Each change is a new edition."""

    starts: dict[str, NDArray[Any]] = field(default_factory=dict)
    forced: dict[tuple[str, int], bool] = field(default_factory=dict)
    tosses: int = 0  # how often new coins were asked for
    edition: int = 0
    opening: int = 0

    def revise(self, opening: int = 0, **changes: Any) -> None:
        vars(self).update(changes, opening=opening, edition=self.edition + 1)

    def force(self, action: str, step: int) -> None:
        world, place, heads = action.split()
        self.revise(step, forced=self.forced | {(world, int(place)): heads == "1"})


def show() -> None:
    session = open_page("step")
    model, controls = session.model, st.container(horizontal=True, vertical_alignment="center")
    view = controls.selectbox(
        "Step through",
        VIEWS,
        format_func=VIEWS.__getitem__,
        key="step_view",
        persist_state="session",
        label_visibility="collapsed",
        width=290,
    )
    if model.n > MOST_NODES or len(model.edges) > MOST_EDGES:
        st.info(f"Coin by coin, this page follows up to {MOST_NODES:,} nodes and {MOST_EDGES:,} edges.")
        offer("Use the 16×16 torus", Recipe(periodic=True))
        offer("Use a 4×4 grid", _SMALL)
    elif model.frustrated and not (
        METHODS[view].runs_frustrated if view in METHODS else "subgraph" not in view
    ):
        _frustrated(model, view)
    else:
        _story(session, view, controls)


def _story(session: Session, view: str, controls: Any) -> None:
    movie, step, model = session.movie, session.step, session.model
    desk = remember("step desk", (movie, step), Desk)
    remember("step view", (view, movie, step), lambda: desk.revise(forced={}))
    world = "spins" if view in METHODS else view.split("-")[0]

    def start(progress: Progress = None) -> NDArray[Any]:
        return desk.starts[world] if world in desk.starts else getattr(movie.state(step, progress), world)

    def set_start(state: NDArray[Any]) -> None:
        desk.revise(starts=desk.starts | {world: state})

    def on_click(click: Click) -> None:
        if (state := clicked(model, start(), world, click.node, click.edge)) is not start():
            set_start(state)

    controls.button("New coins", on_click=lambda: desk.revise(forced={}, tosses=desk.tosses + 1))
    editable = view not in METHODS or METHODS[view].world == "spins"
    with controls.popover("Change the start", disabled=not editable):
        _start_controls(model, world, on_click)
        st.button("All up" if world == "spins" else "Clear", on_click=lambda: set_start(blank(model, world)))
    controls.button(
        "Undo my changes",
        disabled=not (desk.forced or world in desk.starts),
        on_click=lambda: desk.revise(starts={}, forced={}),
        help="Go back to the main page’s frame, and let every coin fall by itself.",
    )
    if model.n > 100:
        with controls:
            offer("Use a 4×4 grid", _SMALL)
    # The movie's own chain has the bare seed, and these coins must not be the ones that made its frame.
    rng, forced, opening = (movie.setup.seed, step, desk.tosses, 1), desk.forced, desk.opening
    reel = with_progress(
        KEY,
        (movie, step, desk.edition),
        lambda progress: _reel(model, view, start(progress), rng, forced, opening, progress),
        "Recording the steps…",
    )
    if reel:
        player(
            KEY, reel, reserve=250, beside=True, on_click=on_click if editable else None, on_action=desk.force
        )
        st.caption(f"It starts from the main page’s frame. {HINTS[world] * editable}")


def _start_controls(model: Model, world: str, on_click: Callable[[Click], None]) -> None:
    """What a click does, for the keyboard."""
    what, count, name = (
        ("Node", model.n, model.node_name)
        if world == "spins"
        else ("Edge", len(model.edges), model.edge_name)
    )
    place = st.selectbox(what, range(count), format_func=name)
    st.button("Toggle it", on_click=attempt, args=(on_click, Click(0, 0, place, place)), disabled=not count)


def _reel(
    model: Model,
    view: str,
    start: NDArray[Any],
    rng: tuple[int, ...],
    forced: dict[tuple[str, int], bool],
    opening: int,
    progress: Progress,
) -> Reel:
    if view in METHODS:
        return reel_of(model, narrate_chain(Chain(model, view, start=start, rng=rng), progress))
    source, target = view.split("-")
    records = record_reduction(model, start, source, target, rng=rng, force=forced)
    return reel_of(model, narrate_reductions(model, records, forced), opening=opening)


def _frustrated(model: Model, view: str) -> None:
    cycle = model.frustrated_cycle
    assert cycle is not None
    what = "This chain cannot run on it" if view in METHODS else "So it has no subgraph law"
    st.info(
        plain(f"No spins satisfy the whole cycle {model.cycle_name(cycle)}: the model is frustrated. {what}.")
    )
    with st.container(horizontal=True):
        st.button(
            "Step through spins → bonds", on_click=lambda: st.session_state.update(step_view="spins-bonds")
        )
        offer("Use a 4×4 ferromagnet", _SMALL)
    picture("step cycle", remember("step cycle", model, lambda: Frame(model, [frustration_panel(model)])))
