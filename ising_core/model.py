"""The Ising model on a graph: its couplings, its ghost node, and whether it is frustrated."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ising_core.graphs.graph import Graph, one_each
from ising_core.graphs.signs import Cycle, Groups, contradiction, signed_groups
from ising_core.inputs import Flags, Floats, Indices, IsingError, Spins, frozen, require_number


class Model:
    """The law with weight ``exp(Σ beta J_e x_i x_j + Σ B_i x_i)``. It never changes.

    The field is a ghost: node ``n``, always up, with an edge to each node whose field is not zero.

    Parameters
    ----------
    graph
        A ``Graph``, or any NetworkX graph.
    beta
        The inverse temperature, from 0 to infinity.
    field
        ``B``, not multiplied by β: a number, an array, or a mapping by label. It adds to the graph's own.
    weight
        The NetworkX attribute that holds ``J``, or None for 1 on every edge.

    Attributes
    ----------
    edges, couplings
        The graph's edges in its own order and then the ghost edges ``(i, n)``, with ``β_e`` for each.
    fields
        The whole field on each node.

    Examples
    --------
    >>> Model(Graph(2, [(0, 1)]), beta=0.4, field={1: 0.1}).couplings
    array([0.4, 0.1])
    """

    def __init__(
        self,
        graph: Graph | Any,
        beta: float,
        *,
        field: ArrayLike | Mapping[Any, float] = 0.0,
        weight: str | None = "weight",
    ) -> None:
        self.graph = as_graph(graph, weight)
        self.n = self.graph.n
        self.beta = require_beta(beta)
        self.fields = _whole_field(self.graph, field)
        self.edges: Indices = self.graph.edges
        self.couplings = _couplings(self.beta, self.graph.weights)
        if self.fields.any():
            touched = np.flatnonzero(self.fields).astype(np.int32)
            self.edges = frozen(
                np.vstack([self.edges, np.column_stack([touched, np.full_like(touched, self.n)])])
            )
            self.couplings = frozen(np.concatenate([self.couplings, self.fields[touched]]))
        self.has_locks = bool(np.isinf(self.couplings).any())
        if self.has_locks and not self.locked_groups.sign.all():
            cycle = self.cycle_name(self._cycle(np.isinf(self.couplings), self.locked_groups))
            remedy = "Lower beta from infinity" if np.isinf(self.beta) else "Release one of them"
            raise IsingError(f"The locks and pins on the cycle {cycle} contradict each other. {remedy}.")

    @property
    def has_field(self) -> bool:
        """Whether there are ghost edges."""
        return len(self.edges) > len(self.graph.edges)

    @property
    def bond_probability(self) -> Floats:
        """``p_e = 1 − exp(−2|β_e|)`` for each edge."""
        return -np.expm1(-2 * np.minimum(np.abs(self.couplings), 1e300))

    @property
    def tanh_beta(self) -> Floats:
        """``λ_e = tanh|β_e|`` for each edge."""
        return np.tanh(np.abs(self.couplings))

    @cached_property
    def locked_groups(self) -> Groups:
        """The nodes that locks and pins tie together, the ghost included."""
        return self._groups(np.isinf(self.couplings))

    @cached_property
    def satisfying_state(self) -> Spins | None:
        """Spins that satisfy every coupling, or None if the model is frustrated."""
        aligned = (self.couplings[: len(self.graph.edges)] >= 0).all()
        for spin in (1, -1):  # the two uniform states are quick to test
            if aligned and (self.fields * spin >= 0).all():
                return frozen(np.full(self.n, spin, np.int8))
        root, sign = self._groups(self.couplings != 0)
        return frozen(np.where(root == root[-1], sign * sign[-1], sign)[:-1]) if sign.all() else None

    @property
    def frustrated(self) -> bool:
        """Whether no spins satisfy every coupling, so that there is no subgraph law."""
        return self.satisfying_state is None

    @cached_property
    def frustrated_cycle(self) -> Cycle | None:
        """A cycle whose edges cannot all be satisfied. It may pass through the ghost."""
        present = self.couplings != 0
        return self._cycle(present, self._groups(present)) if self.frustrated else None

    def require_balanced(self, remedy: str) -> None:
        """Refuse a frustrated model, naming a cycle and then the remedy."""
        if cycle := self.frustrated_cycle:
            name = self.cycle_name(cycle)
            raise IsingError(f"The model is frustrated: no spins satisfy all of the cycle {name}. {remedy}")

    def obey_locks(self, spins: Spins) -> Spins:
        """The spins, corrected so that each locked group follows its lowest node, or its pin."""
        if not self.has_locks:
            return spins
        root, sign = self.locked_groups
        leaders = with_ghost(spins)
        leaders[..., root[-1]] = sign[-1]
        return (leaders[..., root] * sign)[..., :-1]

    def energy(self, spins: Spins) -> Floats:
        """``−Σ J_e x_i x_j / n`` over the graph's finite edges, for one state or a stack."""
        ends, weights = spins.take(self.graph.edges, -1), self.graph.weights
        if self.has_locks:
            weights = np.where(np.isinf(weights), 0, weights)
        return np.einsum("...e,e", ends[..., 0] * ends[..., 1], weights) / -self.n

    def node_name(self, node: int | np.integer) -> str:
        """A node's label as text."""
        return "ghost" if node == self.n else str(self.graph.nodes[int(node)])

    def edge_name(self, edge: int | np.integer) -> str:
        """An edge by its nodes' labels."""
        return "–".join(self.node_name(end) for end in self.edges[edge])

    def cycle_name(self, cycle: Cycle) -> str:
        """A cycle by its nodes' labels, cut short if it is long."""
        names = [self.node_name(node) for node in cycle.nodes[:12]]
        return " – ".join([*names, *(["…"] if len(cycle.nodes) > 12 else []), names[0]])

    def _groups(self, chosen: Flags) -> Groups:
        return signed_groups(self.n + 1, self.edges[chosen], self.couplings[chosen] < 0)

    def _cycle(self, chosen: Flags, groups: Groups) -> Cycle:
        start = np.flatnonzero(groups.sign == 0)[0]
        nodes, edges = contradiction(self.n + 1, self.edges[chosen], self.couplings[chosen] < 0, int(start))
        return Cycle(nodes, np.flatnonzero(chosen)[edges])

    def __repr__(self) -> str:
        low, high = self.fields.min(), self.fields.max()
        field = f"{low:g}" if low == high else f"{low:g} to {high:g}"
        return (
            f"<Model: {self.n:,} nodes, {len(self.graph.edges):,} edges, beta {self.beta:g}, field {field}>"
        )


def as_graph(graph: Graph | Any, weight: str | None = "weight") -> Graph:
    """A ``Graph`` from a ``Graph`` or a NetworkX graph."""
    if isinstance(graph, Graph):
        return graph.replace(weights=1.0) if weight is None else graph
    from ising_core.graphs.convert import from_networkx  # NetworkX is slow to import

    return from_networkx(graph, weight=weight)


def require_beta(beta: object) -> float:
    """An inverse temperature, from 0 to infinity."""
    number = require_number(beta, "beta")
    if number < 0:
        raise IsingError(
            f"beta is {number}, and cannot be negative. For an antiferromagnet, negate the weights."
        )
    return number


def require_model(model: object) -> Model:
    """Refuse a graph, or anything else, that stands where a model should."""
    if not isinstance(model, Model):
        raise IsingError(
            f"Expected a Model, not a {type(model).__name__}. Make one with Model(graph, beta=...)."
        )
    return model


def with_ghost(spins: Spins) -> Spins:
    """One state or a stack, with the ghost's +1 after the last node."""
    return np.concatenate([spins, np.ones((*spins.shape[:-1], 1), spins.dtype)], axis=-1)


def _couplings(beta: float, weights: Floats) -> Floats:
    with np.errstate(invalid="ignore", over="ignore"):
        product = beta * weights
    # 0 × ∞: a lock outlasts beta = 0, and an absent edge outlasts beta = ∞.
    np.copyto(product, weights, where=np.isnan(product))
    return frozen(product)


def _whole_field(graph: Graph, field: ArrayLike | Mapping[Hashable, float]) -> Floats:
    if hasattr(field, "items"):  # a mapping, or a pandas Series
        values = np.zeros(graph.n)
        for label, value in field.items():
            if label not in graph.index:
                raise IsingError(f"The field names the node {label!r}, which is not in the graph.")
            values[graph.index[label]] = require_number(value, f"The field of node {label!r}")
        field = values
    added = one_each(field, graph.n, "The field", "node")
    if not graph.fields.any():
        return added
    with np.errstate(invalid="ignore", over="ignore"):
        whole = graph.fields + added
    for node in np.flatnonzero(np.isnan(whole)).tolist():
        raise IsingError(f"Node {graph.nodes[node]} is pinned both up and down. Release one of the pins.")
    return frozen(whole)
