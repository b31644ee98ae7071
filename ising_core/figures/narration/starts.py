"""What a click does to a starting state. The result is always a state of its world."""

from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Flags, IsingError, Spins
from ising_core.model import Model
from ising_core.worlds import require_bonds

HINTS = {
    "spins": "Click a node to flip it in the starting spins.",
    "bonds": "Click an edge to open or close it in the starting bonds.",
    "subgraph": "Click an edge to toggle a shortest cycle through it in the starting subgraph.",
}


def clicked(
    model: Model, state: NDArray[Any], world: str, node: int | None, edge: int | None
) -> NDArray[Any]:
    """The state after a click near this node and this edge."""
    if world == "spins":
        return state if node is None else _flipped(model, state, node)
    if edge is None:
        return state
    if not model.couplings[edge]:
        raise IsingError(f"Edge {model.edge_name(edge)} has coupling 0, so it is never chosen. Raise β.")
    if world == "bonds":
        return require_bonds(model, state ^ (np.arange(len(state)) == edge))
    return state ^ _shortest_cycle(model, edge)


def blank(model: Model, world: str) -> NDArray[Any]:
    """All up, or as few edges as the locks allow."""
    if world == "spins":
        return model.obey_locks(np.ones(model.n, np.int8))
    return np.isinf(model.couplings) & (world == "bonds")


def _flipped(model: Model, spins: Spins, node: int) -> Spins:
    root = model.locked_groups.root
    if root[node] == root[-1]:
        raise IsingError(f"Node {model.node_name(node)} is held by a pin. Click another.")
    return np.where(root[:-1] == root[node], -spins, spins)


def _shortest_cycle(model: Model, edge: int) -> Flags:
    others = nx.Graph()
    others.add_nodes_from(range(model.n + 1))
    for other in np.flatnonzero(model.couplings).tolist():
        if other != edge:
            others.add_edge(*model.edges[other].tolist(), number=other)
    try:
        path = nx.shortest_path(others, *model.edges[edge].tolist())
    except nx.NetworkXNoPath:
        raise IsingError(
            f"Edge {model.edge_name(edge)} is on no cycle, so no even subgraph holds it."
        ) from None
    cycle = [edge, *(others.edges[pair]["number"] for pair in nx.utils.pairwise(path))]
    return np.isin(np.arange(len(model.edges)), cycle)
