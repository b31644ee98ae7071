"""Hide a node or add a three-spin term, and a new clique appears."""

import math
from html import escape
from itertools import combinations

import numpy as np
import streamlit as st
from scipy.special import logsumexp

from ising_core.exact.independence import check_markov_logs
from ising_core.exact.markov import Potentials, implied_graph
from ising_core.figures.frames import Frame, Mark, Panel, counted
from ising_core.graphs.graph import Graph
from ising_core.inputs import Flags, Floats
from ising_core.model import Model
from ising_core.ui.jobs import remember
from ising_core.ui.markov import parts
from ising_core.ui.player import picture
from ising_core.ui.session import Session

_CHANGES = {"hide": "Hide a node", "add": "Add a three-spin term"}
_STRENGTH = 0.5
_MOST_HIDDEN = 3


def show(session: Session) -> None:
    st.markdown("**What makes a new clique?** A node that is summed out, or a term on three spins at once.")
    model, logs = parts.spin_law(session, least=3)
    names = parts.node_names(model)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        change = st.radio(
            "Change", list(_CHANGES), format_func=_CHANGES.__getitem__, horizontal=True, key="markov_change",
            label_visibility="collapsed", persist_state="session",
        )  # fmt: skip
        key = f"markov_{change}"
        if change == "hide":
            busiest = int(np.bincount(model.graph.edges.ravel(), minlength=1).argmax())
            nodes = parts.pick("Hidden:", key, names, lambda: [busiest], min(_MOST_HIDDEN, model.n - 1))
        else:
            nodes = parts.pick("On:", key, names, lambda: [0, model.n - 2, model.n - 1], 3)
    frame = remember("cliques", (model, change, tuple(nodes)), lambda: _frame(model, logs, change, nodes))
    picture("cliques", frame, beside=True, reserve=300, on_click=lambda click: parts.toggle(key, click.node))


def _changed(logs: Floats, change: str, nodes: list[int]) -> Floats:
    """A hidden node keeps its axis, with one value, so that the others keep their numbers."""
    if change == "hide":
        return logsumexp(logs, axis=tuple(nodes), keepdims=True)
    spins = [2 * axis - 1 for axis in np.indices(logs.shape, sparse=True)]
    return logs + _STRENGTH * math.prod(spins[node] for node in nodes) if len(nodes) == 3 else logs


def _frame(model: Model, logs: Floats, change: str, nodes: list[int]) -> Frame:
    names, graph, joined = parts.node_names(model), model.graph, parts.joined_pairs(model)
    changed = _changed(logs, change, nodes)
    before, after = parts.terms_of(logs), parts.terms_of(changed)
    fresh = [axes for axes in after if len(axes) > 1 and axes not in before]
    added = sorted({pair for axes in fresh for pair in combinations(axes, 2)} - joined)
    pairs = [*(tuple(sorted(pair)) for pair in graph.edges.tolist()), *added]
    shifts = np.vstack([graph.shifts, np.zeros((len(added), 2))])
    shown = Graph(graph.nodes, graph.edges.tolist() + added, positions=graph.positions, shifts=shifts)

    def edges_of(terms: Potentials) -> Flags:
        implied = set(map(tuple, implied_graph(terms, model.n).edges.tolist()))
        return np.array([pair in implied for pair in pairs], bool)

    largest = [axes for axes in fresh[::-1][:20] if not any(set(axes) < set(other) for other in fresh)]
    chosen = Mark(
        "alert" if change == "hide" else "focus", nodes, style="dashed" if change == "hide" else "solid"
    )
    marks = [
        *(Mark("focus", axes, style="hull") for axes in largest),
        Mark("focus", edges=range(len(joined), len(pairs))),
        chosen,
    ]
    panels = [
        Panel("Before", subgraph=edges_of(before), marks=[chosen]),
        Panel("After", counted(len(added), "new edge"), subgraph=edges_of(after), marks=marks),
    ]
    if change == "add" and len(nodes) < 3:
        return Frame(Model(shown, 1), panels, aside="<p>Pick three nodes.</p>")
    rows = [(parts.set_name(names, axes), parts.signed(after[axes].flat[-1])) for axes in fresh[::-1][:6]]
    what = (
        "Summing a node out ties its neighbours together."
        if change == "hide"
        else f"The log weight gains {_STRENGTH} times the product of the three spins."
    )
    table = (
        parts.html_table([f"New potentials: {len(fresh):,}", "Ψ, all up"], rows)
        if rows
        else "<p>No set gains a potential.</p>"
    )
    witness = check_markov_logs(changed, Graph(model.n, graph.edges), atol=parts.tolerance(logs)).witness
    verdict = (
        "It is not Markov on the old graph. "
        + parts.witness_text(witness, names, [("down", "up")[:size] for size in changed.shape])
        if witness
        else "The law is still Markov on the old graph."
    )
    return Frame(Model(shown, 1), panels, aside=f"<p>{what}</p>{table}<p>{escape(verdict)}</p>")
