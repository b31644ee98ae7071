"""The sidebar: the choice of graph, and saved set-ups."""

from dataclasses import replace
from typing import Any

import streamlit as st

from ising_core.formats.links import TOO_LARGE, address, number_text, read_setting, read_size
from ising_core.formats.saved import from_json, to_json
from ising_core.graphs import named
from ising_core.graphs.lattices import CELLS
from ising_core.graphs.recipes import COUPLINGS, Recipe
from ising_core.inputs import counted
from ising_core.ui.drawing import is_editable, on_board
from ising_core.ui.session import Session
from ising_core.ui.widgets import attempt, bound

KINDS = {"lattice": "Lattice", "named": "Named graph", "draw": "Draw your own", "file": "Your own file"}
_SIZES = {"chain": 64, "square": 16, "triangular": 16, "honeycomb": 10, "kagome": 8, "cubic": 10}


def sidebar(session: Session, *, with_dials: bool) -> None:
    st.markdown("**Ising Worlds**")
    bound(
        st.selectbox,
        "Graph",
        session.kind,
        lambda kind: _choose(session, kind),
        options=KINDS,
        format_func=KINDS.get,
    )
    source, graph = session.movie.setup.source, session.graph
    with st.container():
        if session.kind == "draw":
            from ising_core.ui.editor import editor  # these two need pandas, which is slow to import

            editor(session)
        elif session.kind == "file":
            from ising_core.ui.upload import upload

            upload(session)
        elif isinstance(source, Recipe):
            _recipe_controls(session, source)
    with st.container():
        if graph.layers > 1:
            bound(
                st.slider,
                "Slice",
                session.layer,
                lambda layer: setattr(session, "layer", layer),
                max_value=graph.layers - 1,
            )
        if with_dials:
            _dials(session)
        if session.kind != "draw":
            st.caption(f"{counted(graph.n, 'node')}, {counted(len(graph.edges), 'edge')}")
            if is_editable(graph):
                st.button("Edit this graph", on_click=attempt, args=(_edit, session), width="stretch")
    _saved_setups(session)


def _choose(session: Session, kind: str) -> None:
    if kind in ("lattice", "named"):
        session.open(session.recipes[kind])
    elif kind == "draw" and session.drawing.graph:
        session.open(session.drawing.graph)
    session.kind = kind


def _edit(session: Session) -> None:
    graph = on_board(session.graph)
    session.change(source=graph, layer=0)
    session.drawing.record(graph)
    session.kind = "draw"


def _recipe_controls(session: Session, recipe: Recipe) -> None:
    def control(widget: Any, label: str, name: str, **options: Any) -> None:
        bound(
            widget,
            label,
            getattr(recipe, name),
            lambda value: _adjust(session, recipe, name, value),
            **options,
        )

    if recipe.is_lattice:
        control(st.selectbox, "Lattice", "name", options=CELLS, format_func=str.capitalize)
        row = st.container(horizontal=True, vertical_alignment="bottom", wrap=False)
        size = "×".join(map(str, recipe.size)) if isinstance(recipe.size, tuple) else str(recipe.size)
        apply = lambda text: _adjust(session, recipe, "size", read_size(text.strip(), "The size"))  # noqa: E731
        bound(row.text_input, "Size", size, apply, help="Unit cells along each axis: 32, or 16x48.")
        control(row.checkbox, "Periodic", "periodic")
    else:
        control(st.selectbox, "Name", "name", options=named.NAMES, format_func=named.NAMES.get)
        if recipe.name in named.SIZED:
            control(
                st.number_input,
                "Nodes",
                "size",
                min_value=1,
                step=2 if recipe.name == "random-regular" else 1,
            )
        if recipe.name in named.RANDOM:
            control(
                st.number_input,
                "Degree" if recipe.name == "random-regular" else "Mean degree",
                "degree",
                min_value=0,
            )
        if recipe.name in named.WEIGHTED:
            control(st.checkbox, "Use its weights", "weighted")
    control(st.selectbox, "Couplings", "couplings", options=COUPLINGS, format_func=COUPLINGS.get)
    if recipe.name in named.RANDOM or recipe.couplings in ("uneven", "glass"):
        control(st.number_input, "Graph’s seed", "graph_seed", min_value=0)


def _adjust(session: Session, recipe: Recipe, name: str, value: Any) -> None:
    if name == "name":
        session.open(
            Recipe(value, _SIZES.get(value, Recipe.size), recipe.periodic, couplings=recipe.couplings)
        )
    elif name == "size":
        session.open(replace(recipe, size=value))
    else:  # the nodes are the same, so the chain carries on
        session.change(source=replace(recipe, **{name: value}))


def _dials(session: Session) -> None:
    def dial(place: Any, label: str, name: str) -> None:
        text = number_text(getattr(session.setup, name))
        bound(
            place.text_input,
            label,
            text,
            lambda typed: session.change(**read_setting(name, typed, session.setup)),
        )

    row = st.container(horizontal=True, wrap=False)
    dial(row, "β", "beta")
    dial(row, "Field", "field")


def _saved_setups(session: Session) -> None:
    def open_file() -> None:
        if file := st.session_state["set-up file"]:
            session.load(from_json(file.getvalue()))

    row = st.container(horizontal=True, wrap=False, gap="xsmall")
    row.download_button(
        "Save set-up",
        lambda: to_json(session.setup),
        "ising-setup.json",
        "application/json",
        on_click="ignore",
        width="stretch",
    )
    with row.popover("Open"):
        st.file_uploader("A saved set-up", "json", key="set-up file", on_change=attempt, args=(open_file,))
    if address(session.setup).get("drawing") == TOO_LARGE:
        st.caption("This graph is too large for a link, so a reload loses it. Save the set-up to keep it.")
