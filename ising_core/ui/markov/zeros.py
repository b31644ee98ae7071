"""Where the theorem stops: laws with zeros."""

import numpy as np
import streamlit as st

from ising_core.exact.enumeration import count_flips
from ising_core.exact.independence import MOUSSOURIS_GRAPH, MOUSSOURIS_TABLE, check_markov, unexplained_zero
from ising_core.figures.frames import Frame, Mark, Panel
from ising_core.graphs.graph import Graph
from ising_core.inputs import Indices
from ising_core.model import Model
from ising_core.ui.jobs import remember
from ising_core.ui.player import picture
from ising_core.ui.session import Session

_SQUARE = Model(Graph(4, MOUSSOURIS_GRAPH.edges, positions=[(0, 1), (1, 1), (1, 0), (0, 0)]), beta=1)


def show(session: Session) -> None:
    st.markdown("**Why does the theorem stop at zeros?** Its proof takes logs, and with zeros it can fail.")
    allowed, proof = remember("zeros", None, _frames)
    markov = "is" if check_markov(MOUSSOURIS_TABLE, MOUSSOURIS_GRAPH) else "is not"
    st.markdown(f"Moussouris's law has these eight states. By direct test, it **{markov} Markov** here.")
    picture("allowed", allowed)
    st.markdown(
        "But it **does not factorise**. Each edge of this impossible state also occurs in a possible one, "
        "so no edge's factor can be 0, and nor can their product."
    )
    left, right = st.columns([5, 3], gap="medium")
    with left:
        picture("proof", proof)
    right.markdown(_zeros_of(session.model))


def _frames() -> tuple[Frame, Frame]:
    states = np.argwhere(MOUSSOURIS_TABLE)
    zero = np.array(unexplained_zero(MOUSSOURIS_TABLE, MOUSSOURIS_GRAPH))

    def panel(title: str, state: Indices, *marks: Mark) -> Panel:
        return Panel(title, spins=(2 * state - 1).astype(np.int8), marks=marks)

    proof = [panel("Impossible", zero, Mark("alert", edges=range(4), style="glow"))]
    for edge, ends in enumerate(_SQUARE.edges):
        alike = states[(states[:, ends] == zero[ends]).all(axis=1)][0]
        proof.append(panel("Possible", alike, Mark("good", ends, [edge], "glow")))
    return Frame(_SQUARE, [panel("P = ⅛", state) for state in states]), Frame(_SQUARE, proof)


def _zeros_of(model: Model) -> str:
    subgraph = "A subgraph with an odd node has weight 0"
    if not model.frustrated:
        even = remember("even subgraphs", model, lambda: count_flips(model, world="subgraph"))
        subgraph += f": in your model only $2^{{{even}}}$ of the $2^{{{len(model.edges)}}}$ are possible"
    locks = int(np.isinf(model.couplings).sum())
    return (
        f"**The subgraph law has zeros.** {subgraph}.\n\n"
        f"**So do locks and pins**, which forbid some spin states. Your model has {locks or 'none'}.\n\n"
        "Such a law has no potentials, although it may still factorise."
    )
