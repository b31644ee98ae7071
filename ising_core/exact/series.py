"""The high-temperature series: how many even subgraphs have each number of edges."""

import numpy as np

from ising_core.exact.enumeration import MAX_SIZE, can_enumerate, count_flips, enumerate_law
from ising_core.graphs.graph import Graph
from ising_core.inputs import IsingError
from ising_core.model import Model, require_model
from ising_core.worlds import satisfied


def even_subgraph_counts(model: Model) -> list[int]:
    """Entry ``k`` counts the even subgraphs of ``k`` edges, ghost edges included, for any β and signs.

    With one ``λ`` on every edge, ``Z_subgraph = Σ counts[k] λ^k``.

    Examples
    --------
    >>> from ising_core import lattice
    >>> even_subgraph_counts(Model(lattice("square", 3), beta=0.4))
    [1, 0, 0, 0, 4, 0, 4, 0, 7, 0, 0, 0, 0]
    """
    if not can_count_even_subgraphs(model):
        raise IsingError("The series needs at most 20 nodes, or 20 independent cycles. Use a smaller graph.")
    plain = _plain(model)
    m = len(plain.edges)
    if _by_cycles(plain):
        return np.bincount(
            enumerate_law(plain, world="subgraph").states.sum(axis=1), minlength=m + 1
        ).tolist()
    # Theorem 1 as a polynomial: Z_subgraph is the mean over the spins of Π(1 + λ x_i x_j).
    cuts = np.bincount(m - satisfied(plain, enumerate_law(plain).states).sum(axis=1), minlength=m + 1)
    total, rising = np.zeros(1, object), np.ones(1, object)
    for count in cuts[::-1].tolist():  # Horner's rule in 1 − λ, with whole numbers of any size
        total = np.convolve(total, [1, -1])[: len(rising)] + count * rising
        rising = np.convolve(rising, [1, 1])
    return (total // 2**plain.n).tolist()


def can_count_even_subgraphs(model: Model, *, most: int = 20) -> bool:
    """Whether it takes at most ``2**most`` states of the spins or of the subgraphs."""
    small = require_model(model).n + len(model.edges) <= MAX_SIZE
    return small and any(can_enumerate(_plain(model), world=w, most=most) for w in ("spins", "subgraph"))


def _by_cycles(plain: Model) -> bool:
    fewer = count_flips(plain, world="subgraph") <= plain.n or not can_enumerate(plain)
    return fewer and can_enumerate(plain, world="subgraph")


def _plain(model: Model) -> Model:
    graph = require_model(model).graph
    return Model(Graph(model.n, graph.edges[graph.weights != 0]), beta=1, field=1.0 * (model.fields != 0))
