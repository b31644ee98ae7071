"""Variable elimination: sum out the spins one at a time. The graph must have small treewidth."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import expit

from ising_core.exact import tables
from ising_core.exact.network import Network, merge_locks
from ising_core.exact.ordering import MAX_ENTRIES, MAX_WIDTH, Order, find_order
from ising_core.inputs import Floats, Indices, IsingError
from ising_core.model import Model

_NOTHING = np.empty(0)
_plans: WeakKeyDictionary[Model, "Plan | None"] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Plan:
    """A network and the order in which to sum it out. It holds no table.

    *Terms* have a row for each pair of the network: a value for its ends unequal, and one for them equal.
    """

    network: Network
    order: Order

    def log_z_bonds(self) -> float:
        """The log of the sum of the network's weights."""
        return self.network.constant + self._sum_out(self._log_weights(), _NOTHING, _NOTHING)

    def odds(self) -> Floats:
        """For each entry, the log odds that the step's node is up given its scope."""
        odds = np.empty(self.order.entries)
        self._sum_out(self._log_weights(), odds, _NOTHING)
        return odds

    def chances(self, odds: Floats) -> tuple[Floats, Floats, Floats]:
        """The probability of each entry; of each pair unequal and equal; and of each node down and up."""
        entries, slots, steps = np.zeros(len(odds)), *self._no_terms()
        tables.spread(self.tree, odds, entries, slots, steps)
        return entries, np.vstack([slots, steps])[self._rows], steps[self.step_of[:-1]]

    def variance(self, odds: Floats, entries: Floats, pair_values: Floats, node_values: Floats) -> float:
        """The variance of ``Σ pair_values x_i x_j + Σ node_values x_i``.

        Drawing each node moves the expected sum by a step of mean zero, and these steps' variances add.
        """
        gaps = np.empty(len(odds))
        self._sum_out(np.outer(pair_values, [-1, 1]), gaps, odds, np.outer(node_values, [-1, 1]))
        gaps *= gaps
        for way in (1, -1):
            gaps *= expit(way * odds)
        return float(gaps @ entries)

    @cached_property
    def step_of(self) -> Indices:
        """The step at which each node is summed out. The ghost's is after the last."""
        steps = np.full(self.network.n + 1, self.network.n)
        steps[self.order.nodes] = np.arange(self.network.n)
        return steps

    @cached_property
    def tree(self) -> tables.Tree:
        """The order, in the form that the compiled passes read."""
        starts, n = self.order.starts, self.network.n
        widths = np.diff(starts)
        scopes = n - self._slot_keys % (n + 1)
        linked = np.flatnonzero(widths)
        parents = scopes[starts[linked + 1] - 1]
        slot_parents = np.repeat(parents, widths[linked])
        return tables.Tree(
            starts,
            scopes,
            np.append(0, np.cumsum(1 << widths)),
            np.append(0, np.cumsum(np.bincount(parents, minlength=n))),
            linked[np.argsort(parents, kind="stable")],
            self._slot(slot_parents, scopes) - starts[slot_parents],
        )

    @cached_property
    def _slot_keys(self) -> Indices:
        owners = np.repeat(np.arange(self.network.n), np.diff(self.order.starts))
        return np.sort(self._key(owners, self.step_of[self.order.scopes]))

    def _key(self, step: Indices, later: Indices) -> Indices:
        return step * (self.network.n + 1) + self.network.n - later

    def _slot(self, step: Indices, later: Indices) -> Indices:
        return np.searchsorted(self._slot_keys, self._key(step, later))

    @cached_property
    def _rows(self) -> Indices:
        """Each pair's slot. A pair with the ghost has its node's step, counted on from the last slot."""
        ends = self.step_of[self.network.pairs.T]
        step, later = np.minimum(*ends), np.maximum(*ends)
        return np.where(later == self.network.n, len(self.order.scopes) + step, self._slot(step, later))

    def _no_terms(self) -> tuple[Floats, Floats]:
        return np.zeros((len(self.order.scopes), 2)), np.zeros((self.network.n, 2))

    def _log_weights(self) -> Floats:
        return 2 * np.minimum(np.outer(np.clip(self.network.couplings, -1e300, 1e300), [-1, 1]), 0)

    def _sum_out(self, terms: Floats, gaps: Floats, odds: Floats, node_terms: Floats | None = None) -> float:
        rows, totals = np.vstack(self._no_terms()), np.empty(self.network.n)
        rows[self._rows] = terms
        slots, steps = np.split(rows, [len(self.order.scopes)])
        if node_terms is not None:
            steps += node_terms[self.order.nodes]
        tables.sum_out(self.tree, slots, steps, np.empty(self.order.entries), gaps, odds, totals)
        return float(totals.sum())


def plan_elimination(model: Model) -> Plan | None:
    """How to sum out a model, or None if it is too wide. The answer is kept as long as the model."""
    if model not in _plans:
        _plans[model] = None if _is_wide_lattice(model) else _plan(merge_locks(model))
    return _plans[model]


def _plan(network: Network) -> Plan | None:
    order = find_order(network.n, network.inner_pairs)
    return None if order is None else Plan(network, order)


def can_eliminate(model: Model, *, most: int = MAX_ENTRIES) -> bool:
    """Whether elimination reaches the model with at most ``most`` table entries."""
    plan = plan_elimination(model)
    return plan is not None and plan.order.entries <= most


def require_plan(model: Model) -> Plan:
    """The plan for a model, or an error that states the limits."""
    if plan := plan_elimination(model):
        return plan
    raise IsingError(
        f"The graph is too wide for elimination, whose limits are {MAX_WIDTH} nodes in one table and "
        f"{MAX_ENTRIES:,} entries in all. Use a smaller graph, or a Chain."
    )


def _is_wide_lattice(model: Model) -> bool:
    """A lattice with all its edges is at least as wide as its cross-section."""
    block = model.graph.lattice
    whole = not model.has_locks and model.couplings.all()
    return bool(block and whole and np.prod(sorted(block.shape)[:-1]) > MAX_WIDTH)
