"""The route from subgraphs to spins that Huber's reduction replaces.

After Randall and Wilson, "Sampling spin configurations of an Ising system": settle the bonds one at a time,
each from the ratio of two partition functions, which are themselves estimated from draws of subgraphs.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ising_core.exact.enumeration import count_flips
from ising_core.exact.partition import log_constant, log_partition
from ising_core.graphs.graph import Graph
from ising_core.inputs import Flags, Floats, IsingError, Progress, Seed, Spins, require_count, require_rng
from ising_core.model import Model, require_model
from ising_core.sampling.draws import sample
from ising_core.sampling.reductions import bonds_to_spins
from ising_core.worlds import NO_SUBGRAPH

MAX_EDGES = 40


@dataclass(frozen=True, eq=False)
class Route:
    """One draw, its cost, and each edge's chance to open given the earlier ones, as used and in truth."""

    spins: Spins
    bonds: Flags
    subgraph_draws: int
    estimated: Floats
    exact: Floats

    @property
    def error(self) -> float:
        """The largest error in the probability of one of the coins."""
        return float(np.abs(self.estimated - self.exact).max(initial=0))


def randall_wilson(model: Model, *, draws: int = 100, rng: Seed = None, progress: Progress = None) -> Route:
    """One approximate draw of bonds and spins, with so many subgraph draws for each factor of each ``Z``.

    Examples
    --------
    >>> randall_wilson(Model(Graph(3, [(0, 1), (1, 2), (0, 2)]), beta=0.4), rng=0).error < 0.1
    True
    """
    require_model(model).require_balanced(NO_SUBGRAPH)
    if len(model.edges) > MAX_EDGES:
        raise IsingError(
            f"The model has {len(model.edges):,} edges, ghost edges included, and this route is for at most "
            f"{MAX_EDGES}. Use sample."
        )
    estimator = _Estimator(require_count(draws, "The number of draws", least=1, most=10**6), require_rng(rng))
    # The ghost becomes a node like any other, so that its edges can be locked and deleted in the same way.
    graph, couplings = Graph(model.n + 1, model.edges), np.abs(model.couplings)
    estimated, exact = model.bond_probability, model.bond_probability
    for edge in np.flatnonzero((couplings > 0) & (couplings < np.inf)):
        prior = 2 * couplings[edge] + math.log(estimated[edge])  # log(p / (1 − p))
        locked, deleted = (_with_edge(graph, couplings, edge, value) for value in (np.inf, 0))
        estimated[edge] = expit(prior + estimator.log_z_bonds(locked) - estimator.log_z_bonds(deleted))
        exact[edge] = expit(
            prior + log_partition(locked, world="bonds") - log_partition(deleted, world="bonds")
        )
        couplings[edge] = np.inf if estimator.rng.random() < estimated[edge] else 0
        if progress:
            progress((edge + 1) / len(couplings))
    bonds = couplings > 0
    return Route(bonds_to_spins(model, bonds, rng=estimator.rng), bonds, estimator.used, estimated, exact)


@dataclass
class _Estimator:
    draws: int
    rng: np.random.Generator
    used: int = 0

    def log_z_bonds(self, model: Model) -> float:
        """Delete edges until no cycle is left. Each takes from ``Z`` the share of draws that use it."""
        log_z = -log_constant(model, "subgraph")
        for edge in np.flatnonzero(model.couplings):
            smaller = _with_edge(model.graph, model.couplings, edge, 0)
            if count_flips(smaller, world="subgraph") < count_flips(model, world="subgraph"):
                subgraphs = sample(model, self.draws, rng=self.rng).subgraph
                assert subgraphs is not None
                log_z -= math.log(max(1 - subgraphs[:, edge].mean(), 0.25))  # truly it is at least ½
                self.used, model = self.used + self.draws, smaller
        return log_z


def _with_edge(graph: Graph, couplings: Floats, edge: np.integer, value: float) -> Model:
    return Model(graph.replace(weights=np.where(np.arange(len(couplings)) == edge, value, couplings)), beta=1)
