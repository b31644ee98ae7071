"""Positions for a graph that has none."""

import networkx as nx
import numpy as np

from ising_core.inputs import Floats, Indices


def layout(n: int, edges: Indices) -> Floats:
    """An (x, y) for each node. One graph always gets one layout."""
    graph = nx.empty_graph(n)
    graph.add_edges_from(edges.tolist())
    return np.array(list(nx.spring_layout(graph, seed=0).values()), float)
