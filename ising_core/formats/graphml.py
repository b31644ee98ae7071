"""A graph with one state on it, as GraphML for Gephi, Cytoscape, igraph and NetworkX."""

import re
from typing import Any
from xml.sax.saxutils import quoteattr

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import IsingError
from ising_core.sampling.clusters import cluster_labels
from ising_core.worlds import State

_TYPES = {"b": "boolean", "i": "int", "u": "int", "f": "double"}
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def graphml_bytes(state: State) -> bytes:
    """Nodes carry spin, cluster, field, x and y, and edges carry weight, bond and subgraph.

    With a field, each node's ghost edge is its ``ghost_bond`` and ``ghost_subgraph``.
    """
    if state.spins.ndim > 1:
        raise IsingError("GraphML holds one state. Pick one from the stack, as in draws[0].")
    nodes, edges = _attributes(state)
    ids = [quoteattr(_NOT_XML.sub("\ufffd", str(label))) for label in state.model.graph.nodes]
    if len(set(ids)) < len(ids):
        raise IsingError(
            "Two nodes' labels are the same as text, so GraphML cannot tell them apart. Rename one."
        )
    keys = [
        f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{_TYPES[values.dtype.kind]}"/>'
        for owner, columns in (("graph", {"beta": np.zeros(1)}), ("node", nodes), ("edge", edges))
        for name, values in columns.items()
    ]
    sources, targets = np.array(ids, object)[state.model.graph.edges.T]
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *keys,
        f'<graph edgedefault="undirected"><data key="beta">{_texts(np.array([state.model.beta]))[0]}</data>',
        *_elements("<node id=%s>{}</node>", [ids], nodes),
        *_elements("<edge source=%s target=%s>{}</edge>", [sources, targets], edges),
        "</graph></graphml>\n",
    ]
    return "\n".join(lines).encode()


def _attributes(state: State) -> tuple[dict[str, NDArray[Any]], dict[str, NDArray[Any]]]:
    model, m = state.model, len(state.model.graph.edges)
    x, y = model.graph.positions.T
    clusters = cluster_labels(model, state.bonds)[: model.n]
    nodes = {"spin": state.spins, "cluster": clusters, "field": model.fields, "x": x, "y": y}
    edges: dict[str, NDArray[Any]] = {"weight": model.graph.weights}
    for name, chosen in (("bond", state.bonds), ("subgraph", state.subgraph)):
        if chosen is not None:
            edges[name] = chosen[:m]
            if model.has_field:
                nodes[f"ghost_{name}"] = ghost = np.zeros(model.n, bool)
                ghost[model.edges[m:, 0]] = chosen[m:]
    return nodes, edges


def _elements(form: str, ends: list[Any], columns: dict[str, NDArray[Any]]) -> list[str]:
    form = form.format("".join(f'<data key="{name}">%s</data>' for name in columns))
    return [form % row for row in zip(*ends, *map(_texts, columns.values()), strict=True)]


def _texts(values: NDArray[Any]) -> NDArray[Any]:
    """Values as Java reads them, which is what GraphML asks for."""
    distinct, places = np.unique(values, return_inverse=True)
    texts = [str(value).lower().replace("inf", "Infinity") for value in distinct.tolist()]
    return np.array(texts, object)[places]
