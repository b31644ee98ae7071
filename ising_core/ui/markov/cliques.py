"""Hide a node or add a three-spin term, and a new clique appears."""

from html import escape

import networkx as nx
import numpy as np
import streamlit as st
from scipy.special import logsumexp

from ising_core.exact.independence import check_markov_logs
from ising_core.exact.markov import Potentials, implied_graph
from ising_core.figures.frames import Frame, Mark, Panel
from ising_core.graphs.graph import Graph
from ising_core.inputs import Floats, counted
from ising_core.model import Model
from ising_core.ui.jobs import remember
from ising_core.ui.markov import parts
from ising_core.ui.player import picture
from ising_core.ui.session import Session

_CHANGES = {"hide": "Hide a node", "add": "Add a three-spin term"}
_STRENGTH = 0.5
_EFFECTS = {
    "hide": "Summing a node out ties its neighbours together.",
    "add": f"The log weight gains {_STRENGTH} times the product of the three spins.",
}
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
    frame, text = remember(
        "cliques", (model, change, tuple(nodes)), lambda: _view(model, logs, change, nodes)
    )
    left, right = st.columns([5, 2])
    with left:
        picture("cliques", frame, reserve=300, on_click=lambda click: parts.toggle(key, click.node))
    right.html(text)


def _changed(logs: Floats, change: str, nodes: list[int]) -> Floats:
    """A hidden node keeps its axis, with one value, so that the others keep their numbers."""
    if change == "hide":
        return logsumexp(logs, axis=tuple(nodes), keepdims=True)
    product = (2 * np.indices(logs.shape, np.int8)[nodes] - 1).prod(axis=0)
    return logs + _STRENGTH * product if len(nodes) == 3 else logs


def _view(model: Model, logs: Floats, change: str, nodes: list[int]) -> tuple[Frame, str]:
    changed, names = _changed(logs, change, nodes), parts.node_names(model)
    before, after = parts.terms_of(logs), parts.terms_of(changed)
    fresh = [axes for axes in after if len(axes) > 1 and axes not in before]
    frame = _frame(model, before, after, parts.ringed("alert", names, nodes))
    if change == "add" and len(nodes) < 3:
        return frame, "<p>Pick three nodes.</p>"
    rows = [(parts.set_name(names, axes), parts.signed(after[axes].flat[-1])) for axes in fresh[::-1][:5]]
    table = parts.html_table([f"{len(fresh):,} new", "Ψ"], rows) if rows else "<p>No potential is new.</p>"
    verdict = "The law is still Markov on the old graph."
    old = Graph(model.n, model.graph.edges)
    if witness := check_markov_logs(changed, old, atol=parts.tolerance(logs)).witness:
        values = [("down", "up")[:size] for size in changed.shape]
        verdict = f"The old graph no longer serves. {parts.witness_text(witness, names, values)}"
    return frame, f"<p>{_EFFECTS[change]}</p>{table}<p>{escape(verdict)}</p>"


def _frame(model: Model, before: Potentials, after: Potentials, chosen: Mark) -> Frame:
    """Both implied graphs, drawn on the model's graph with the new edges added."""
    graph = model.graph
    old, new = (nx.Graph(implied_graph(terms, model.n).edges.tolist()) for terms in (before, after))
    added = sorted({tuple(sorted(pair)) for pair in new.edges} - parts.joined_pairs(model))
    pairs, shifts = graph.edges.tolist() + added, np.vstack([graph.shifts, np.zeros((len(added), 2))])
    moved = {
        axes: term for axes, term in after.items() if not np.allclose(term, before.get(axes, 0), 0, 1e-9)
    }
    cliques = nx.find_cliques(nx.Graph(implied_graph(moved, model.n).edges.tolist()))
    marks = [Mark("focus", nodes, style="hull") for nodes in cliques]
    marks += [Mark("focus", edges=range(len(graph.edges), len(pairs))), chosen]
    was, now = (np.array([links.has_edge(*pair) for pair in pairs], bool) for links in (old, new))
    panels = [
        Panel("Before", subgraph=was, marks=[chosen]),
        Panel("After", counted(len(added), "new edge"), subgraph=now, marks=marks),
    ]
    return Frame(Model(Graph(graph.nodes, pairs, positions=graph.positions, shifts=shifts), beta=1), panels)
