"""A graph that the user draws: its history, and its form in the editor."""

from typing import Any

import numpy as np

from ising_core.figures.scene import spacing
from ising_core.formats.saved import plain_numbers
from ising_core.graphs.graph import Graph
from ising_core.inputs import IsingError, parse_number

SIDE = 100  # the board is this wide and this high
MAX_NODES = 400
MAX_EDGES = 1500
HISTORY = 200


class Drawing:
    """The graphs drawn so far, for undo and redo. None is the empty board."""

    def __init__(self) -> None:
        self.graph: Graph | None = None
        self.past: list[Graph | None] = []
        self.future: list[Graph | None] = []

    def record(self, graph: Graph | None) -> None:
        if graph is not self.graph:
            self.past, self.graph, self.future = [*self.past[-HISTORY:], self.graph], graph, []

    def undo(self) -> None:
        self.future.append(self.graph)
        self.graph = self.past.pop()

    def redo(self) -> None:
        self.past.append(self.graph)
        self.graph = self.future.pop()


def is_editable(graph: Graph) -> bool:
    return graph.n <= MAX_NODES and len(graph.edges) <= MAX_EDGES


def is_drawing(graph: Graph) -> bool:
    """Whether a graph lies on the board as it is. One that came from a file has notes."""
    if not is_editable(graph) or not graph.has_positions or graph.lattice or graph.notes:
        return False
    places = graph.positions
    return bool(((places >= 0) & (places <= SIDE)).all() and (graph.n == 1 or spacing(places) >= 2))


def on_board(graph: Graph) -> Graph:
    """A copy of a graph, scaled to lie on the board with room to add to it."""
    low, high = graph.positions.min(axis=0), graph.positions.max(axis=0)
    extent = (high - low).max() or 1
    scale = min((0.9 if graph.n > 30 else 0.76) * SIDE / extent, 0.3 * SIDE / spacing(graph.positions))
    return Graph(
        graph.nodes,
        graph.edges,
        weights=graph.weights,
        fields=graph.fields,
        positions=np.round((graph.positions - (low + high) / 2) * scale + SIDE / 2, 2),
        shifts=np.round(graph.shifts * scale, 2),
    )


def to_sketch(graph: Graph | None) -> dict[str, list[dict[str, Any]]]:
    """The rows that the editor and the tables show. Labels are text."""
    if graph is None:
        return {"nodes": [], "edges": []}
    names = [str(label) for label in graph.nodes]
    nodes = zip(names, graph.positions.tolist(), plain_numbers(graph.fields), strict=True)
    edges = zip(graph.edges.tolist(), plain_numbers(graph.weights), graph.shifts.tolist(), strict=True)
    return {
        "nodes": [{"label": name, "x": x, "y": y, "field": field} for name, (x, y), field in nodes],
        "edges": [
            {"from": names[i], "to": names[j], "weight": weight, "shift": shift}
            for (i, j), weight, shift in edges
        ],
    }


def from_sketch(sketch: dict[str, list[dict[str, Any]]], before: Graph | None) -> Graph | None:
    """The inverse of ``to_sketch``. A node that the graph had before keeps its own label."""
    nodes, edges = sketch["nodes"], sketch["edges"]
    if len(nodes) > MAX_NODES or len(edges) > MAX_EDGES:
        raise IsingError(
            f"A drawing has at most {MAX_NODES} nodes and {MAX_EDGES:,} edges. Upload a larger graph."
        )
    if not nodes:
        return None
    known = {str(label): label for label in before.nodes} if before else {}
    names = [node["label"] for node in nodes]
    index = {name: i for i, name in enumerate(names)}
    return Graph(
        [
            known.get(name, int(name) if name.isdecimal() and str(int(name[:18])) == name else name)
            for name in names
        ],
        [(index[edge["from"]], index[edge["to"]]) for edge in edges],
        weights=[parse_number(str(e["weight"]), f"The weight of {e['from']}–{e['to']}") for e in edges],
        fields=[parse_number(str(node["field"]), f"The field of node {node['label']}") for node in nodes],
        positions=[(node["x"], node["y"]) for node in nodes],
        shifts=[edge.get("shift", (0, 0)) for edge in edges],
    )
