"""The buttons under the player that save the frame, a run or draws, and show the code."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from ising_core.figures.frames import TITLES
from ising_core.figures.movie import Movie
from ising_core.figures.script import SETUP_FILE, needs_setup_file, script
from ising_core.formats.samples import KINDS, samples_bytes
from ising_core.formats.saved import to_json
from ising_core.formats.setup import Setup
from ising_core.sampling.chain import Chain
from ising_core.sampling.draws import sample
from ising_core.sampling.methods import METHODS
from ising_core.ui.jobs import Report, with_progress
from ising_core.ui.session import Session
from ising_core.worlds import State

MOST_VALUES = 10**8  # spins and edges in all the draws of one download
_WORLDS = {"All three": None} | {title: world for world, title in TITLES.items()}
_LABELS = {"Where there is room": None, "Always": True, "Never": False}


@st.fragment
def take_away(session: Session) -> None:
    """Each button opens a dialog on the frame that is on screen at the click."""
    row = st.container(horizontal=True, gap="small")
    for label, dialog in _DIALOGS.items():
        if row.button(label):
            dialog(session.setup, session.movie.seen(session.step))


def _export(setup: Setup, kind: str, **options: Any) -> bytes:
    from ising_core.figures.exports import export  # Matplotlib is slow to import

    return export(setup, kind, **options)


def _download(place: Any, label: str, data: bytes | str | Callable[[], bytes | str], name: str) -> None:
    place.download_button(label, data, name, on_click="ignore", icon=":material/download:")


def _look(row: Any, setup: Setup) -> dict[str, Any]:
    world = row.selectbox("Panels", _WORLDS)
    labels = row.selectbox("Labels", _LABELS, disabled=setup.graph.n > 2000)
    theme = row.selectbox("Paper", ("light", "dark"), format_func=str.capitalize)
    return {"world": _WORLDS[world], "labels": _LABELS[labels], "theme": theme}


@st.dialog("Save this frame", width="medium")
def _frame(setup: Setup, seen: State | None) -> None:
    look = _look(st.container(horizontal=True, wrap=False), setup)

    def work(progress: Report) -> tuple[State, bytes]:
        state = seen or Movie(setup).state(setup.step, progress)
        return state, _export(setup, "png", state=state, dpi=200, **look)

    if made := with_progress("preview", (setup, *look.values()), work, "Drawing the figure…"):
        state, preview = made
        st.image(preview, width="stretch" if look["world"] is None else 260)
        row = st.container(horizontal=True)
        for label in ("SVG", "PDF", "PNG", "GraphML"):
            data = partial(_export, setup, label.lower(), state=state, **look)
            _download(row, label, data, f"ising-step-{setup.step}.{label.lower()}")
        st.caption(f"Step {setup.step:,}. GraphML holds the graph with its spins, bonds and subgraph.")


@st.dialog("Save a run", width="medium")
def _run(setup: Setup, _: State | None) -> None:
    from ising_core.figures.films import FILMS, MAX_FRAMES, MAX_SPEED, can_write

    look = _look(st.container(horizontal=True, wrap=False), setup)
    row = st.container(horizontal=True, wrap=False, vertical_alignment="bottom")
    steps = row.number_input(f"Steps, from step {setup.step:,}", 1, MAX_FRAMES, 20)
    speed = row.number_input(
        "Steps a second", 0.01, float(MAX_SPEED), min(float(setup.speed), MAX_SPEED), 1.0, "%g"
    )
    kind = row.selectbox("Format", list(filter(can_write, FILMS)), format_func=str.upper)

    def work(progress: Report) -> bytes:
        return _export(replace(setup, speed=speed), kind, steps=steps, progress=progress, **look)

    if film := _on_request("film", (setup, steps, speed, kind, *look.values()), work, "Make the film"):
        _download(st, kind.upper(), film, f"ising-run.{kind}")
        (st.image if kind == "gif" else st.video)(film)


@st.dialog("Save draws", width="medium")
def _draws(setup: Setup, seen: State | None) -> None:
    model, method = setup.model, Movie(setup).method
    ways = (
        "Perfect draws, independent and exact",
        f"The next sweeps of {METHODS[method].title}, which are correlated",
    )
    perfect = st.radio("Draws", ways, int(model.frustrated), label_visibility="collapsed") == ways[0]
    row = st.container(horizontal=True, wrap=False)
    most = max(1, MOST_VALUES // (model.n + len(model.edges)))
    count = row.number_input("How many", 1, most, min(100, most), help="For more, use `ising sample`.")
    worlds = list(TITLES)[: 2 if model.frustrated else 3]
    world = row.selectbox(
        "World of the CSV", worlds, format_func=TITLES.__getitem__, help="NPZ holds every world."
    )

    def work(progress: Report) -> State:
        if perfect:
            return sample(model, count, rng=setup.seed, progress=progress)
        start = (seen or Movie(setup).state(setup.step, progress)).spins
        return Chain(model, method, start=start, rng=(setup.seed, setup.step, 1)).states(count, progress)

    if draws := _on_request("draws", (setup, perfect, count), work, "Draw"):
        row = st.container(horizontal=True)
        for kind in KINDS:
            _download(
                row, kind.upper(), partial(samples_bytes, draws, kind, world=world), f"ising-draws.{kind}"
            )


def _on_request(key: str, identity: tuple[Any, ...], work: Callable[[Report], Any], label: str) -> Any:
    """The result of slow work, which starts at a click and is forgotten when a setting changes."""
    asked = f"asked for {key}"
    if st.session_state.get(asked) == identity:
        return with_progress(key, identity, work, "Working…")
    st.button(label, type="primary", on_click=st.session_state.update, args=({asked: identity},))
    return None


@st.dialog("The code for this frame", width="large")
def _code(setup: Setup, _: State | None) -> None:
    text = script(setup)
    st.code(text, "python", height=400 if text.count("\n") > 18 else "content")
    row = st.container(horizontal=True, vertical_alignment="center")
    _download(row, "Script", text, "ising_frame.py")
    if needs_setup_file(setup):
        _download(row, "Set-up", partial(to_json, setup), SETUP_FILE)
        row.caption("The script reads the set-up: keep the two in one folder.")


_DIALOGS = {"Save this frame": _frame, "Save a run": _run, "Save draws": _draws, "Show the code": _code}
