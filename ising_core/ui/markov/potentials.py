"""The spin law's potentials on its graph, and β and B read back from the probabilities."""

from collections import Counter
from collections.abc import Sequence

import networkx as nx
import numpy as np
import streamlit as st

from ising_core.exact.markov import Potentials
from ising_core.figures.frames import Frame, Mark, Panel
from ising_core.inputs import Floats
from ising_core.model import Model
from ising_core.ui.jobs import remember
from ising_core.ui.markov.parts import html_table, joined_pairs, signed, spin_law, strangers, terms_of
from ising_core.ui.player import picture
from ising_core.ui.session import Session

_HOW = r"""
Let $f_S$ be the log probability of the state that is up on $S$ and down elsewhere. Möbius inversion gives
$\Psi_A = \sum_{S \subseteq A} (-1)^{|A \setminus S|} f_S$, and these add up to the log probability. For
spins, $\Psi_{ij} = 4\beta_{ij}$ and $\Psi_i = 2B_i - 2\sum_j \beta_{ij}$. Averaging over fair coins in place
of “down elsewhere” is Hoeffding's decomposition, which gives $\beta_{ij}$ and $B_i$ themselves. By the
Hammersley–Clifford theorem, a positive law is Markov on a graph exactly when every set that is not a clique
has $\Psi_A = 0$.
"""


def show(session: Session) -> None:
    st.markdown(
        "**Can the graph be read from the probabilities alone?** Yes: only its cliques have a potential."
    )
    model, logs = spin_law(session)
    frame, text = remember("potentials", model, lambda: _frame(model, logs))
    left, right = st.columns([3, 1])
    with left:
        picture("potentials", frame, reserve=260)
    right.html(text)
    st.expander("How").markdown(_HOW)


def _frame(model: Model, logs: Floats) -> tuple[Frame, str]:
    from_down, centred = terms_of(logs), terms_of(logs, "uniform")
    sets = [(node,) for node in range(model.n)] + [tuple(sorted(pair)) for pair in model.graph.edges.tolist()]
    recovered = _values(centred, sets)
    truth = np.concatenate([model.fields, model.couplings[: len(model.graph.edges)]])
    panels = [
        Panel("Potentials Ψ", "of each set, all up", marks=[_mark(model, _values(from_down, sets), "focus")]),
        Panel("Recovered", "β on edges, B on nodes", marks=[_mark(model, recovered, "good")]),
    ]
    return Frame(model, panels), (
        f"<p>From the exact probabilities of all {logs.size:,} states:</p>{_census(model, from_down)}"
        f"<p>The recovered β and B are within {np.abs(recovered - truth).max():.1g} of the model's.</p>"
    )


def _values(terms: Potentials, sets: Sequence[tuple[int, ...]]) -> Floats:
    return np.array([terms[axes].flat[-1] if axes in terms else 0 for axes in sets])


def _mark(model: Model, values: Floats, colour: str) -> Mark:
    sizes = np.abs(values) / (np.abs(values).max() or 1) * 0.3
    texts = [signed(value) for value in values]
    texts[: model.n] = [f"{model.node_name(node)[:12]}: {texts[node]}" for node in range(model.n)]
    return Mark(colour, range(model.n), range(len(model.graph.edges)), sizes=sizes.tolist(), texts=texts)


def _census(model: Model, terms: Potentials) -> str:
    """How many cliques and other sets there are, and how many of them have a potential."""
    joined = joined_pairs(model)
    cliques = Counter(min(len(clique), 3) for clique in nx.enumerate_all_cliques(nx.Graph(list(joined))))
    cliques[1] = model.n
    found = Counter(0 if strangers(axes, joined) else min(len(axes), 3) for axes in terms if axes)
    cliques[0] = 2**model.n - 1 - cliques.total()
    kinds = {1: "Nodes", 2: "Edges", 3: "Larger cliques", 0: "Not cliques"}
    rows = [(name, f"{cliques[kind]:,}", found[kind] or "none") for kind, name in kinds.items()]
    return html_table(["Sets", "All", "Ψ ≠ 0"], rows)
