"""The potentials of the viewer's own table, the graph that they imply, and a test of any other graph."""

from itertools import combinations, islice

import numpy as np
import pandas as pd
import streamlit as st

from ising_core.exact.independence import check_markov
from ising_core.exact.markov import Potentials, implied_graph, potentials
from ising_core.figures.frames import Frame, Mark, Panel
from ising_core.files import read_file
from ising_core.formats.laws import NamedLaw, read_law
from ising_core.graphs.graph import Graph
from ising_core.inputs import IsingError, counted
from ising_core.model import Model
from ising_core.ui.jobs import remember, with_progress
from ising_core.ui.markov import parts
from ising_core.ui.player import picture
from ising_core.ui.session import Session
from ising_core.ui.text import plain

EXAMPLE = """sky,street,shoes,weight
clear,dry,clean,81
clear,dry,muddy,9
clear,wet,clean,4
clear,wet,muddy,6
rain,dry,clean,9
rain,dry,muddy,1
rain,wet,clean,16
rain,wet,muddy,24
"""
_MEASURES = {"first": "From the first row", "uniform": "Averaged (Hoeffding)"}
_MOST_VARIABLES = 12
_MOST_ROWS = 5000  # of potentials on show
_KEY = "markov_graph"


def show(session: Session) -> None:
    st.markdown("**Which graph does your own law imply?** Give a row for each state, with its weight last.")
    left, right = st.columns([3, 7], gap="medium")
    with left:
        source = _source()
        measure = st.radio(
            "Potentials", list(_MEASURES), format_func=_MEASURES.__getitem__, key="markov_measure",
            label_visibility="collapsed", persist_state="session",
        )  # fmt: skip
    with right:
        if found := with_progress(
            "own table", (source, measure), lambda _: _analyse(*source, measure), "Inverting"
        ):
            _results(*found)


def _source() -> tuple[bytes, str]:
    """The upload is kept apart from its widget, which forgets it when the viewer looks elsewhere."""
    state = st.session_state

    def keep() -> None:
        upload = state["markov_upload"]
        state["markov_file"] = upload and (upload.getvalue(), upload.name)

    if kept := state.get("markov_file"):
        st.markdown(f"Showing {plain(kept[1])}")
        st.button("Go back to the typed table", on_click=state.pop, args=("markov_file", None))
        return kept
    text = st.text_area("Type a table", EXAMPLE, 270, key="markov_text", persist_state="session")
    st.file_uploader(
        "Or upload one (CSV, text or Excel)", key="markov_upload", on_change=keep, max_upload_size=10
    )
    return text.encode(), "the typed table"


def _analyse(data: bytes, name: str, measure: str) -> tuple[NamedLaw, Potentials, pd.DataFrame]:
    law = read_law(read_file(data, name=name))
    if len(law.names) > _MOST_VARIABLES:
        raise IsingError(
            f"The table has {len(law.names)} variables, and this page shows up to {_MOST_VARIABLES}. "
            "For more, use ising_core.potentials in Python."
        )
    terms = potentials(law.table, measure=None if measure == "first" else measure)
    rows = (
        (
            parts.set_name(law.names, axes),
            ", ".join(law.values[a][k] for a, k in zip(axes, place, strict=True)),
            term[place],
        )
        for axes, term in terms.items()
        for place in np.ndindex(term.shape)
        if abs(term[place]) > 1e-9
    )
    return law, terms, pd.DataFrame(islice(rows, _MOST_ROWS), columns=["Set", "At", "Ψ"])


def _results(law: NamedLaw, terms: Potentials, values: pd.DataFrame) -> None:
    n = len(law.names)
    pairs = list(combinations(range(n), 2))
    implied = [pairs.index(tuple(pair)) for pair in implied_graph(terms, n).edges.tolist()]
    top, names = st.container(), [f"{law.names[i]}–{law.names[j]}" for i, j in pairs]
    chosen = (
        parts.pick("Test a graph:", _KEY, names, lambda: implied, len(pairs), reset=implied) if pairs else []
    )
    witness = check_markov(law.table, Graph(n, [pairs[k] for k in chosen])).witness
    if witness:
        st.warning(
            f"**Not Markov on this graph.** {plain(parts.witness_text(witness, law.names, law.values))}"
        )
    else:
        st.success(
            "**Markov on this graph**, tested from the definition."
            + " Take an edge away, and see." * bool(chosen)
        )
    left, right = top.columns(2)
    with left:
        picture("own table", remember("own graph", law, lambda: _frame(law, terms)), reserve=390)
    right.dataframe(values, hide_index=True, height=350 if len(values) > 9 else "content")
    notes = [*law.notes, *[f"Only the first {_MOST_ROWS:,} values are listed."] * (len(values) == _MOST_ROWS)]
    if notes:
        st.caption(plain(" ".join(notes)))


def _frame(law: NamedLaw, terms: Potentials) -> Frame:
    edges, turns = implied_graph(terms, len(law.names)).edges, np.arange(len(law.names)) / len(law.names)
    circle = np.column_stack([np.sin(2 * np.pi * turns), np.cos(2 * np.pi * turns)])
    hulls = [Mark("focus", axes, style="hull") for axes in terms if len(axes) > 2][-3:]
    marks = [
        *hulls,
        Mark("info", edges=range(len(edges))),
        parts.ringed("info", law.names, range(len(turns))),
    ]
    panel = Panel("The implied graph", counted(len(edges), "edge"), marks=marks)
    return Frame(Model(Graph(law.names, edges, positions=circle), beta=1), [panel])
