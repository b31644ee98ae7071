"""Graphs that no kernel was tuned on, with uneven weights and a field."""

import networkx as nx
import numpy as np

import ising_core as ic
from ising_core.graphs.recipes import largest_beta

FIELD = 0.05
SHAPES = {
    "scale-free": lambda edges: nx.barabasi_albert_graph(edges // 2, 2, seed=0),
    "star": nx.star_graph,
    "path": nx.path_graph,
    "dense": lambda edges: nx.gnp_random_graph(int(2 * edges**0.5), 0.5, seed=0),
}


def edge_list(shape: str, edges: int) -> str:
    """The text of a CSV file with about this many edges."""
    pairs = SHAPES[shape](edges).edges
    weights = np.random.default_rng(0).uniform(0.5, 1.5, len(pairs))
    return "from,to,weight\n" + "".join(
        f"{a},{b},{w:.3f}\n" for (a, b), w in zip(pairs, weights, strict=True)
    )


def middling_beta(graph: ic.Graph) -> float:
    """Near where such a graph orders."""
    return 0.3 * largest_beta(graph)
