"""Exact means in all three worlds, and exact spin draws, by variable elimination."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ising_core.exact import tables
from ising_core.exact.elimination import plan_elimination, require_plan
from ising_core.exact.network import AS_GOOD_AS_LOCKED, recoupled
from ising_core.inputs import Floats, Indices, IsingError, Progress, Seed, Spins, require_count, require_rng
from ising_core.model import Model, require_model

# Past this cost of its lightest state, rounding would blur a frustrated model's ties by more than 1e-7.
_MOST_COST = 1e9
_COINS_AT_ONCE = 2**21


@dataclass(frozen=True, eq=False)
class Means:
    """The mean of each spin and of each ``x_i x_j`` along ``model.edges``, and each edge's probabilities.

    ``subgraph`` is None if the model is frustrated, or is narrow enough only because of its locks. An
    edge of weight 0 is no part of the sum, and its correlation may be NaN.
    """

    spins: Floats
    correlations: Floats
    bonds: Floats
    subgraph: Floats | None


class Marginals:
    """One elimination of a model, with its tables kept for several questions."""

    def __init__(self, model: Model) -> None:
        require_plan(require_model(model))
        self.model = model
        self._same_law = tempered(model) if model.frustrated else _unlocked(model)
        self._plan = require_plan(self._same_law)
        self._odds = self._plan.odds()
        self._entries, self._pairs, self._nodes = self._plan.chances(self._odds)

    @cached_property
    def means(self) -> Means:
        """Every mean in the three worlds."""
        model, network = self._same_law, self._plan.network
        spins = np.append(self._nodes @ [-1, 1], 1)[network.node] * network.sign
        flipped = network.sign[model.edges].prod(axis=1) < 0
        chances = np.vstack([self._pairs, [0, 1]])[network.pair_of]  # row −1: ends locked together
        unequal, equal = np.where(flipped[:, None], chances[:, ::-1], chances).T
        correlations, absent = equal - unequal, model.couplings == 0
        correlations[absent] = self._absent_correlations(spins, model.edges[absent])
        satisfied, broken = np.where(model.couplings > 0, [equal, unequal], [unequal, equal])
        subgraph = None
        if not model.frustrated and not model.has_locks:
            subgraph = (model.bond_probability / 2 - broken * np.sinh(2 * np.abs(model.couplings))).clip(0, 1)
        return Means(spins[:-1], correlations, model.bond_probability * satisfied, subgraph)

    def _absent_correlations(self, spins: Floats, edges: Indices) -> Floats:
        """At β = 0 the locked groups are independent. Otherwise no table need hold both ends."""
        if not len(edges):
            return np.empty(0)
        root, sign = self.model.locked_groups
        apart = spins[edges].prod(axis=1) if self.model.beta == 0 else np.nan
        return np.where(root[edges[:, 0]] == root[edges[:, 1]], sign[edges].prod(axis=1), apart)

    def energy_variance(self) -> float:
        """The variance of ``Σ β_e x_i x_j`` over the graph's edges."""
        network = self._plan.network
        edges = np.flatnonzero(network.pair_of[: len(self.model.graph.edges)] >= 0)
        signed = self._same_law.couplings[edges] * network.sign[self.model.edges[edges]].prod(axis=1)
        pairs = np.bincount(network.pair_of[edges], signed, len(network.pairs))
        return self._plan.variance(self._odds, self._entries, pairs.astype(float), np.zeros(network.n))

    def spin_variance(self, signs: Spins) -> float:
        """The variance of ``Σ signs_i x_i``."""
        network = self._plan.network
        nodes = np.bincount(network.node[:-1], signs * network.sign[:-1], network.n + 1)[:-1]
        return self._plan.variance(
            self._odds, self._entries, np.zeros(len(network.pairs)), nodes.astype(float)
        )


def exact_means(model: Model) -> Means:
    """Exact magnetizations, and edge probabilities in the other two worlds, on a graph of small treewidth.

    Examples
    --------
    >>> from ising_core import Graph
    >>> exact_means(Model(Graph(3, [(0, 1), (1, 2), (0, 2)]), beta=0.4)).subgraph.round(4)
    array([0.052, 0.052, 0.052])
    """
    return Marginals(model).means


def exact_spins(model: Model, count: int, *, rng: Seed = None, progress: Progress = None) -> Spins:
    """Independent exact draws of the spins, for any signs and fields, on a graph of small treewidth."""
    require_plan(require_model(model))
    count, generator = require_count(count, "The number of draws"), require_rng(rng)
    plan = require_plan(tempered(model))
    odds, network = plan.odds(), plan.network
    spins, rows = np.empty((count, model.n), np.int8), max(_COINS_AT_ONCE // model.n, 1)
    for first in range(0, count, rows):
        ups = np.ones((min(rows, count - first), network.n + 1), np.int8)  # the ghost's stays
        tables.draw(plan.tree, odds, generator.random((len(ups), network.n)), ups)
        spins[first : first + rows] = (2 * ups[:, plan.step_of[network.node[:-1]]] - 1) * network.sign[:-1]
        if progress:
            progress((first + len(ups)) / count)
    return spins


def _unlocked(model: Model) -> Model:
    """A balanced model with strong edges for locks, since the subgraph's law looks inside a locked group."""
    if np.abs(model.couplings).max(initial=0) <= AS_GOOD_AS_LOCKED:
        return model
    strong = model.couplings.clip(-AS_GOOD_AS_LOCKED, AS_GOOD_AS_LOCKED)
    if plan_elimination(softened := recoupled(model, strong)):
        return softened
    return recoupled(model, np.where(np.isinf(model.couplings), model.couplings, strong))


def tempered(model: Model) -> Model:
    """The same law, with couplings small enough that rounding does not decide between tied states."""
    sizes = np.where(np.isinf(model.couplings), 0, np.abs(model.couplings))
    huge = sizes > _MOST_COST / 1e4
    if not model.frustrated or not huge.any():
        return model
    # If the huge ones are multiples of one unit, any unit that outweighs all else gives the same law.
    multiples = model.couplings[huge] / sizes[huge].min()
    enough = sizes[~huge].sum() + model.n + AS_GOOD_AS_LOCKED
    if enough < sizes[huge].min() and np.allclose(multiples, multiples.round(), rtol=1e-15, atol=0):
        couplings = model.couplings.copy()
        couplings[huge] = multiples.round() * np.ceil(enough)
        model = recoupled(model, couplings)
    if require_plan(model).log_z_bonds() < -_MOST_COST:
        raise IsingError(
            f"With frustrated couplings as large as {sizes.max():.3g}, rounding would decide between the "
            "heaviest states. Lower beta."
        )
    return model
