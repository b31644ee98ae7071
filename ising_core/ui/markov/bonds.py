"""The bond law's potentials, which sit on the 2-connected sets of edges."""

import math
from collections import Counter
from itertools import combinations

import networkx as nx
import streamlit as st

from ising_core.exact.markov import model_logs
from ising_core.figures.frames import Frame, Mark, Panel
from ising_core.inputs import counted
from ising_core.model import Model
from ising_core.ui.jobs import remember, with_progress
from ising_core.ui.markov import parts
from ising_core.ui.player import picture
from ising_core.ui.session import Session
from ising_core.ui.stand_in import model_or_stand_in

_KEY = "markov_edges"
_MOST_EDGES = 12
Census = tuple[dict[tuple[int, ...], float], list[tuple[int, ...]]]


def show(session: Session) -> None:
    st.markdown("**Why is the random cluster nonlocal?** Every cycle has a potential, however long it is.")
    needs = f"1 to {_MOST_EDGES} edges, and no impossible bonds"
    model = model_or_stand_in(session, _fits, needs, parts.SPARES)
    census = with_progress("bond potentials", model, lambda _: _census(model), "Inverting")
    if census is None:
        return
    blocks = census[1]
    names = [model.edge_name(edge) for edge in range(len(model.edges))]
    chosen = tuple(parts.pick("Pick edges:", _KEY, names, lambda: _longest_cycle(model, blocks), _MOST_EDGES))
    frame = remember("bonds", (model, chosen), lambda: _frame(model, census, chosen))
    picture("bonds", frame, beside=True, reserve=330, on_click=lambda click: parts.toggle(_KEY, click.edge))
    if blocks:
        following = blocks[(blocks.index(chosen) + 1) % len(blocks) if chosen in blocks else 0]
        st.button("Next 2-connected set", on_click=st.session_state.update, args=({_KEY: list(following)},))


def _fits(model: Model) -> bool:
    small = 0 < len(model.edges) <= _MOST_EDGES and model.n <= 64
    return small and bool(model.couplings.all()) and not (model.has_locks or model.frustrated)


def _census(model: Model) -> Census:
    """The potentials with every edge open, and, found separately, the 2-connected sets."""
    terms = parts.terms_of(model_logs(model, world="bonds"))
    pairs = model.edges.tolist()
    sets = (edges for size in range(2, len(pairs) + 1) for edges in combinations(range(len(pairs)), size))
    blocks = [edges for edges in sets if nx.is_biconnected(nx.Graph([pairs[edge] for edge in edges]))]
    return {edges: float(term.flat[-1]) for edges, term in terms.items()}, blocks


def _longest_cycle(model: Model, blocks: list[tuple[int, ...]]) -> tuple[int, ...]:
    cycles = [edges for edges in blocks if len(set(model.edges[list(edges)].flat)) == len(edges)]
    return cycles[-1] if cycles else tuple(range(min(2, len(model.edges))))


def _frame(model: Model, census: Census, chosen: tuple[int, ...]) -> Frame:
    values, blocks = census
    value = values.get(chosen, 0.0)
    if len(chosen) < 2:
        title, why = f"Ψ = {parts.signed(value)}", "Pick two or more edges to see whether they interact."
    elif value:
        title = f"Ψ = {parts.signed(round(value / math.log(2), 3))} × log 2"
        why = "The edge that closes a cycle merges no clusters. Only the whole cycle can tell which it is."
    else:
        title, why = (
            "Ψ = 0",
            "The set splits at a node or falls apart, so its clusters are counted piece by piece.",
        )
    kind = "" if len(chosen) < 2 else ", 2-connected" if chosen in blocks else ", not 2-connected"
    panel = Panel(
        title, counted(len(chosen), "edge") + kind, marks=[Mark("focus" if value else "info", edges=chosen)]
    )
    m, connected, present = len(model.edges), Counter(map(len, blocks)), Counter(map(len, values))
    rows = [(size, math.comb(m, size), connected[size], present[size]) for size in range(2, m + 1)]
    table = parts.html_table(["Edges", "Sets", "2-connected", "Ψ ≠ 0"], rows)
    return Frame(model, [panel], aside=f"<p>{why}</p>{table}")
