"""The Markov property, tested from its definition. Unlike the potentials, it makes sense with zeros."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from ising_core.exact.markov import log_table
from ising_core.graphs.graph import Graph
from ising_core.inputs import Floats, IsingError, frozen
from ising_core.model import as_graph

# From Moussouris, "Gibbs and Markov random systems with constraints": uniform on eight states of a square.
MOUSSOURIS_GRAPH = Graph(4, [(0, 1), (1, 2), (2, 3), (0, 3)])
MOUSSOURIS_TABLE = frozen(np.isin(np.arange(16), [0, 8, 12, 14, 15, 7, 3, 1]).reshape(2, 2, 2, 2) / 8)


class Witness(NamedTuple):
    """Two states that agree on a node and its neighbours, and the chance of its value given all the rest."""

    node: int
    first: tuple[int, ...]
    second: tuple[int, ...]
    first_chance: float
    second_chance: float

    @property
    def differing(self) -> list[int]:
        """Where the states differ: at one node, if the law is positive."""
        return np.flatnonzero(np.not_equal(self.first, self.second)).tolist()


@dataclass(frozen=True)
class MarkovCheck:
    """True if the law is Markov on the graph. If it is not, ``witness`` shows why."""

    witness: Witness | None

    @property
    def holds(self) -> bool:
        return self.witness is None

    def __bool__(self) -> bool:
        return self.holds


def check_markov(table: ArrayLike, graph: Graph | Any, *, atol: float = 1e-9) -> MarkovCheck:
    """Whether each variable, given all the others, depends only on its neighbours.

    Node ``i`` of the graph is axis ``i`` of the table, which may have zeros. ``atol`` is for the logs of
    the conditional probabilities.

    Examples
    --------
    >>> check_markov([[3, 1], [1, 3]], Graph(2)).witness.differing
    [1]
    """
    return check_markov_logs(log_table(table, zeros=True), graph, atol=atol)


def check_markov_logs(logs: Floats, graph: Graph | Any, *, atol: float = 1e-9) -> MarkovCheck:
    """``check_markov`` from log weights."""
    edges = _edges(graph, logs.ndim)
    for node in range(logs.ndim):
        near = {node, *edges[(edges == node).any(axis=1)].ravel().tolist()}
        if witness := _witness(logs, node, tuple(set(range(logs.ndim)) - near), atol):
            return MarkovCheck(witness)
    return MarkovCheck(None)


def _witness(logs: Floats, node: int, far: tuple[int, ...], atol: float) -> Witness | None:
    with np.errstate(invalid="ignore"):  # NaN where the other variables' state is impossible
        given = np.maximum(logs - logsumexp(logs, axis=node, keepdims=True), -1e300)
    lowest = np.fmin.reduce(given, axis=far, keepdims=True)
    excess = np.nan_to_num(given - lowest)
    if excess.max() <= atol:
        return None
    high = np.unravel_index(excess.argmax(), logs.shape)
    alike = given[tuple(slice(None) if axis in far else high[axis] for axis in range(logs.ndim))]
    low = dict(zip(sorted(far), np.unravel_index(np.nanargmin(alike), alike.shape), strict=True))
    # Walk from one state to the other, a variable at a time, and keep the steepest step.
    walk = [
        tuple(int(low[k] if k in far and k < done else x) for k, x in enumerate(high))
        for done in range(logs.ndim + 1)
    ]
    walk = [state for state in walk if not np.isnan(given[state])]
    step = int(np.diff([given[state] for state in walk]).argmin())
    first, second = walk[step : step + 2]
    return Witness(node, first, second, float(np.exp(given[first])), float(np.exp(given[second])))


def unexplained_zero(table: ArrayLike, graph: Graph | Any) -> tuple[int, ...] | None:
    """An impossible state that is possible on every clique. It proves that the law does not factorise.

    Examples
    --------
    >>> unexplained_zero(MOUSSOURIS_TABLE, MOUSSOURIS_GRAPH)
    (0, 0, 1, 0)
    """
    import networkx as nx  # slow to import

    possible = log_table(table, zeros=True) > -np.inf
    links = nx.empty_graph(possible.ndim)
    links.add_edges_from(_edges(graph, possible.ndim).tolist())
    unexplained = ~possible
    for clique in nx.find_cliques(links):
        unexplained &= possible.any(axis=tuple(set(links) - set(clique)), keepdims=True)
    return tuple(np.argwhere(unexplained)[0].tolist()) if unexplained.any() else None


def _edges(graph: Graph | Any, variables: int) -> Any:
    """A graph labelled 0 to n − 1 is read by its labels, in whatever order they were listed."""
    graph = as_graph(graph, None)
    if graph.n != variables:
        raise IsingError(f"The graph has {graph.n} nodes and the table {variables} axes. Give one for each.")
    return np.array(graph.nodes, int)[graph.edges] if set(graph.nodes) == set(range(graph.n)) else graph.edges
