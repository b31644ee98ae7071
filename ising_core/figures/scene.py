"""Where things go: the geometry of a graph's picture, for the canvas and for Matplotlib alike."""

from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree

from ising_core.graphs.graph import Graph
from ising_core.inputs import Flags, Floats, Indices, require_count
from ising_core.model import Model

STUB = 0.5  # how far a stub reaches, in node spacings
GHOST_TICK = (-0.3, 0.3)  # a ghost edge is a tick from its node, in this direction, that ends in a diamond
MAX_LABELS = 20_000


@dataclass(frozen=True, eq=False)
class Scene:
    """Points and strokes, scaled so that neighbouring nodes are about 1 apart.

    An edge is one stroke. If it wraps around or leaves the slice on show, it is a stub at each end on show.
    """

    nodes: range  # the graph's nodes that are on show
    points: NDArray[np.float32]  # (x, y) of those nodes, and then of the stubs' tips
    strokes: Indices  # pairs of points; the first is always a node
    stroke_edges: Indices  # the graph's edge for each stroke
    negative: Flags  # strokes that are dashed
    locked: Flags  # strokes that carry a bar
    pinned: Flags  # nodes that carry a box
    labels: list[str] | None  # None if the nodes go by their numbers
    radius: float  # of a node in the spins panel
    tiled: bool  # whether spins are squares that fill the plane

    def on_nodes(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each of the model's nodes to one for each node on show."""
        return values[self.nodes.start : self.nodes.stop]

    def on_strokes(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each of the model's edges to one for each stroke."""
        return values.take(self.stroke_edges)

    def on_ticks(self, model: Model, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each of the model's edges to one for each shown node's ghost edge, or 0."""
        by_node = np.zeros(model.n, values.dtype)
        by_node[model.fields != 0] = values[len(model.graph.edges) :]
        return self.on_nodes(by_node)

    def locate(self, model: Model, nodes: ArrayLike, edges: ArrayLike) -> tuple[Indices, Indices, Indices]:
        """Where some nodes and edges are shown: as nodes, strokes and ghost ticks.

        Each row is a place in the scene, and the item's place in the nodes followed by the edges.
        """
        nodes, edges = np.asarray(nodes, int), np.asarray(edges, int)
        by_node, by_edge = np.zeros(model.n + 1, np.int32), np.zeros(len(model.edges), np.int32)
        by_node[nodes] = 1 + np.arange(len(nodes))
        by_edge[edges] = 1 + len(nodes) + np.arange(len(edges))

        def rows(items: Indices) -> Indices:
            places = np.flatnonzero(items)
            return np.column_stack([places, items[places] - 1])

        return (
            rows(self.on_nodes(by_node)),
            rows(self.on_strokes(by_edge)),
            rows(self.on_ticks(model, by_edge)),
        )


_scenes: WeakKeyDictionary[Graph, tuple[int, Scene]] = WeakKeyDictionary()


def scene_of(graph: Graph, layer: int = 0) -> Scene:
    """The picture of a graph, or of one slice of a cubic lattice. Each graph remembers its last."""
    layer = require_count(layer, "The slice", most=graph.layers - 1)
    known = _scenes.get(graph)
    if known is None or known[0] != layer:
        known = _scenes[graph] = layer, _build(graph, layer)
    return known[1]


def _build(graph: Graph, layer: int) -> Scene:
    count = graph.n // graph.layers
    nodes = range(layer * count, (layer + 1) * count)
    ends = graph.edges - np.int32(nodes.start)
    shown = (ends >= 0) & (ends < count)
    whole = shown[:, 0] & shown[:, 1] & (graph.shifts[:, 0] == 0) & (graph.shifts[:, 1] == 0)
    stubs, side = np.nonzero(shown & ~whole[:, None])

    places = graph.positions[nodes.start : nodes.stop]
    places = (places - places.min(axis=0)) / (1 if graph.lattice else spacing(places))
    first, second = graph.edges[stubs].T
    towards = (graph.positions[second] + graph.shifts[stubs] - graph.positions[first]) * (
        1 - 2 * side[:, None]
    )
    tips = places[ends[stubs, side]] + STUB * towards / np.maximum(np.hypot(*towards.T), 1e-300)[:, None]

    stub_strokes = np.column_stack([ends[stubs, side], count + np.arange(len(stubs))])
    stroke_edges = np.concatenate([np.flatnonzero(whole), stubs])
    numbered = graph.nodes == range(graph.n) or graph.n > MAX_LABELS
    return Scene(
        nodes=nodes,
        points=np.vstack([places, tips], dtype=np.float32),
        strokes=np.vstack([ends.compress(whole, axis=0), stub_strokes], dtype=np.int32),
        stroke_edges=stroke_edges,
        negative=(graph.weights < 0)[stroke_edges],
        locked=np.isinf(graph.weights)[stroke_edges],
        pinned=np.isinf(graph.fields[nodes.start : nodes.stop]),
        labels=None if numbered else [str(label) for label in graph.nodes],
        radius=0.46 if graph.lattice else 0.36,
        tiled=graph.lattice is not None and graph.lattice.kind in ("square", "cubic") and graph.n > 64,
    )


def spacing(places: Floats) -> float:
    """The usual distance from a node to the nearest other."""
    distinct = np.unique(places, axis=0)
    if len(distinct) < 2:
        return 1.0
    some = distinct[:: max(1, len(distinct) // 2000)]
    return float(np.median(KDTree(distinct).query(some, k=2)[0][:, 1]))
