"""From NetworkX graphs to ours."""

from collections import defaultdict
from typing import Any

import networkx as nx
import numpy as np

from ising_core.graphs.graph import Graph, require_size
from ising_core.inputs import Floats, IsingError, require_number, require_numbers


def from_networkx(graph: Any, *, weight: str | None = "weight") -> Graph:
    """Any NetworkX graph, with weights from an edge attribute (1 where an edge lacks it).

    Parallel edges add their weights. In a directed graph a pair listed both ways is one edge.
    """
    if not isinstance(graph, nx.Graph):
        raise IsingError(
            f"Expected a Graph or a NetworkX graph, not a {type(graph).__name__}. "
            "Make one with lattice, named_graph or read_graph."
        )
    require_size(len(graph), graph.number_of_edges())
    listed = list(graph.edges(data=True))
    if weight not in (None, "weight") and listed and not any(weight in data for *_, data in listed):
        raise IsingError(
            f"No edge has the attribute {weight!r}. Name one that they have, or pass weight=None."
        )
    weights = _weights(listed, weight)
    pairs = [(first, second) for first, second, _ in listed]
    if graph.is_directed():
        pairs, weights = _undirected(pairs, weights)
    index = {label: i for i, label in enumerate(graph)}
    edges = [(index[first], index[second]) for first, second in pairs]
    return Graph(graph, edges, weights=weights, positions=_positions(graph))


def _weights(listed: list[Any], weight: str | None) -> Floats:
    values = [data.get(weight, 1.0) for *_, data in listed]
    try:
        return require_numbers(values, "The weight")
    except IsingError:
        for (first, second, _), value in zip(listed, values, strict=True):
            require_number(value, f"The weight of the edge {first}–{second}")
        raise


def _undirected(pairs: list[tuple[Any, Any]], weights: Floats) -> tuple[list[tuple[Any, Any]], Floats]:
    arcs: dict[tuple[Any, Any], float] = defaultdict(float)
    for pair, value in zip(pairs, weights.tolist(), strict=True):
        arcs[pair] += value
    edges: dict[tuple[Any, Any], float] = {}
    for (first, second), value in arcs.items():
        if (second, first) not in edges:
            edges[first, second] = value
        elif edges[second, first] != value:
            raise IsingError(
                f"The pair {second}–{first} has weight {edges[second, first]} one way and {value} the other. "
                "Make them equal, or pass weight=None."
            )
    return list(edges), np.array(list(edges.values()))


def _positions(graph: Any) -> Floats | None:
    """NetworkX's ``pos`` attribute, where every node has one in the plane."""
    places = [place for _, place in graph.nodes(data="pos")]
    usable = all(isinstance(place, tuple | list | np.ndarray) and len(place) == 2 for place in places)
    return np.array(places) if usable else None
