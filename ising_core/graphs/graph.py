"""The graph that a model lives on."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ising_core.inputs import Floats, Indices, IsingError, frozen, require_count, require_numbers

if TYPE_CHECKING:
    from ising_core.graphs.lattices import Lattice

MAX_NODES = 2**24
MAX_EDGES = 2**26


class Graph:
    """An undirected graph with a weight on each edge and a field on each node. It never changes.

    Parameters
    ----------
    nodes
        The nodes' labels, or their number.
    edges
        Pairs of indices into ``nodes``. Self-loops are dropped, and parallel edges add their weights.
    weights
        One for each edge, or one for all. ±inf locks an edge.
    fields
        One for each node, or one for all. ±inf pins a node.
    positions
        Where to draw each node. Without them the graph is laid out when it is first drawn.
    shifts
        For each edge, how far from its second node the edge seems to end. It is zero unless the
        edge wraps around.
    notes
        What a reader has to say about the file.

    Examples
    --------
    >>> Graph("abc", [(0, 1), (1, 2), (1, 0)]).weights
    array([2., 1.])
    """

    def __init__(
        self,
        nodes: int | Iterable[Hashable],
        edges: ArrayLike = (),
        *,
        weights: ArrayLike = 1.0,
        fields: ArrayLike = 0.0,
        positions: ArrayLike | None = None,
        shifts: ArrayLike | None = None,
        notes: Iterable[str] = (),
        lattice: Lattice | None = None,
    ) -> None:
        self.nodes = _labels(nodes)
        self.n = len(self.nodes)
        self.notes = tuple(notes)
        self.lattice = lattice
        self.fields = one_each(fields, self.n, "The field", "node")
        listed = _pairs(edges, self.n)
        self.edges: Indices = listed
        self.weights = one_each(weights, len(listed), "The weight", "edge")
        kept = slice(None) if lattice and lattice.is_simple else self._simplify()
        self.has_positions = positions is not None or lattice is not None
        if positions is not None:
            self.positions = _points(positions, self.n, "node")
        if shifts is not None:
            self.shifts = frozen(_points(shifts, len(listed), "edge")[kept])

    def _simplify(self) -> Indices:
        """Drop self-loops and merge parallel edges. Return where each edge was first listed."""
        proper = np.flatnonzero(self.edges[:, 0] != self.edges[:, 1])
        keys = pair_keys(self.edges[proper], self.n)
        if len(proper) == len(self.edges) and np.diff(np.sort(keys)).all():
            return proper
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        order = np.argsort(first)
        kept = proper[first[order]]
        self.weights = frozen(np.bincount(group, self.weights[proper])[order].astype(np.float64))
        self.edges = frozen(self.edges[kept])
        for edge in np.flatnonzero(np.isnan(self.weights)):
            raise IsingError(
                f"The edge {self.edge_name(edge)} is locked both equal and opposite. Keep one lock."
            )
        return kept

    @cached_property
    def positions(self) -> Floats:
        """Where each node is drawn, as (x, y) with y upwards."""
        from ising_core.graphs.layouts import layout

        return frozen(self.lattice.positions() if self.lattice else layout(self.n, self.edges))

    @cached_property
    def shifts(self) -> Floats:
        """For each edge, how far from its second node it seems to end: zero unless it wraps around."""
        if self.lattice and self.lattice.periodic:
            return frozen(self.lattice.shifts(self.edges, self.positions))
        return np.broadcast_to(0.0, self.edges.shape)

    @cached_property
    def index(self) -> dict[Hashable, int]:
        """Each label's place in ``nodes``."""
        return {label: i for i, label in enumerate(self.nodes)}

    @cached_property
    def critical_beta(self) -> float | None:
        """The critical β of the infinite lattice, where it is known."""
        if not self.lattice or not len(self.edges) or not (beta := self.lattice.cell.critical_beta):
            return None
        weight = float(self.weights[0])
        orders = weight > 0 or (weight < 0 and self.lattice.cell.bipartite)
        return (
            beta / abs(weight) if orders and np.isfinite(weight) and (self.weights == weight).all() else None
        )

    @property
    def layers(self) -> int:
        """How many slices there are to draw: one, unless this is a cubic lattice."""
        return self.lattice.shape[0] if self.lattice and len(self.lattice.shape) == 3 else 1

    def replace(self, *, weights: ArrayLike | None = None, fields: ArrayLike | None = None) -> Graph:
        """The same nodes and edges, with other weights or fields."""
        other = copy.copy(self)
        vars(other).pop("critical_beta", None)
        if weights is not None:
            other.weights = one_each(weights, len(self.edges), "The weight", "edge")
        if fields is not None:
            other.fields = one_each(fields, self.n, "The field", "node")
        return other

    def edge_name(self, edge: int | np.integer) -> str:
        """An edge by its nodes' labels."""
        return "–".join(str(self.nodes[end]) for end in self.edges[edge])

    def __repr__(self) -> str:
        kind = f"{self.lattice}, " if self.lattice else ""
        return f"<Graph: {kind}{self.n:,} nodes, {len(self.edges):,} edges>"


def require_size(nodes: int, edges: int) -> None:
    """Refuse a graph that is past the limits, before anything is built."""
    if nodes > MAX_NODES or edges > MAX_EDGES:
        raise IsingError(
            f"A graph of {nodes:,} nodes and {edges:,} edges is too large. "
            f"The limits are {MAX_NODES:,} nodes and {MAX_EDGES:,} edges."
        )


def pair_keys(edges: Indices, n: int) -> Indices:
    """One integer for each unordered pair of nodes."""
    first, second = edges.T
    return np.minimum(first, second).astype(np.int64) * n + np.maximum(first, second)


def one_each(values: ArrayLike, count: int, what: str, owner: str) -> Floats:
    """A read-only value for each owner. A single number serves all, and takes no memory."""
    numbers = require_numbers(values, what)
    if numbers.shape not in ((), (count,)):
        raise IsingError(
            f"{what} has shape {numbers.shape}, but the graph has {count:,} {owner}s. "
            f"Give one number, or one for each {owner}."
        )
    return np.broadcast_to(numbers, count)


def _labels(nodes: int | Iterable[Hashable]) -> Sequence[Hashable]:
    labels: Sequence[Hashable]
    if isinstance(nodes, Iterable):
        labels = nodes if isinstance(nodes, range) else tuple(nodes)
    else:
        labels = range(require_count(nodes, "The number of nodes"))
    if not labels:
        raise IsingError("The graph is empty. It needs at least one node.")
    require_size(len(labels), 0)
    if isinstance(labels, tuple) and len(set(labels)) < len(labels):
        [(twice, _)] = Counter(labels).most_common(1)
        raise IsingError(f"Two nodes are labelled {twice!r}. Give each its own label.")
    return labels


def _pairs(edges: ArrayLike, n: int) -> Indices:
    malformed = IsingError(
        "Edges must be pairs of whole numbers that index the nodes, such as [(0, 1), (1, 2)]."
    )
    try:
        pairs = np.asarray(edges)
    except ValueError:
        raise malformed from None
    if not pairs.size:
        return frozen(np.empty((0, 2), np.int32))
    if pairs.ndim != 2 or pairs.shape[1] != 2 or pairs.dtype.kind not in "iu":
        raise malformed
    require_size(n, len(pairs))
    for end in (pairs.min(), pairs.max()):
        if not 0 <= end < n:
            raise IsingError(f"An edge ends at node {end}, but the nodes are numbered 0 to {n - 1}.")
    return frozen(pairs.astype(np.int32, order="C"))


def _points(points: ArrayLike, count: int, owner: str) -> Floats:
    numbers = require_numbers(points, "A position")
    if count == 0 == numbers.size:
        return numbers.reshape(0, 2)
    if numbers.shape != (count, 2) or not np.isfinite(numbers).all():
        raise IsingError(f"Positions must be a finite (x, y) for each of the {count:,} {owner}s.")
    return frozen(numbers)
