"""Every state of a small model, in any world, with its exact probability.

Each world's states are one base state with any choice of some flips: of a locked group of spins, of a
bond, or of a basic cycle. So the even subgraphs are listed without ever meeting an odd one.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csgraph
from scipy.special import logsumexp, softmax

from ising_core.inputs import Flags, Floats, IsingError, require_choice
from ising_core.model import Model, require_model
from ising_core.worlds import NO_SUBGRAPH, WORLDS, log_weight, satisfied

MAX_FLIPS = 20  # at most 2**20 states
MAX_CELLS = 2**28  # states × (nodes + edges)
MAX_SIZE = 2**12  # nodes + edges
_CELLS_AT_ONCE = 2**20


@dataclass(frozen=True, eq=False)
class Law:
    """The states whose weight is not zero, one to a row.

    Each log weight is ``log_ratios + log_scale``, kept apart so that a huge β does not round the ratios away.
    """

    states: NDArray[Any]
    log_ratios: Floats
    log_scale: float

    @property
    def log_weights(self) -> Floats:
        """The log of each state's weight."""
        return self.log_ratios + self.log_scale

    @cached_property
    def log_z(self) -> float:
        """The log of the sum of the weights."""
        return float(logsumexp(self.log_ratios)) + self.log_scale

    @cached_property
    def probabilities(self) -> Floats:
        """One for each state."""
        return softmax(self.log_ratios)

    @property
    def mean(self) -> Floats:
        """The mean of each spin, or the probability of each edge."""
        return np.einsum("s,sv", self.probabilities, self.states)


def enumerate_law(model: Model, *, world: str = "spins") -> Law:
    """Every state of a small model in one world, weighed in that world.

    Examples
    --------
    >>> from ising_core import Graph
    >>> enumerate_law(Model(Graph(3, [(0, 1), (1, 2), (0, 2)]), beta=0.4), world="subgraph").states
    array([[False, False, False],
           [ True,  True,  True]])
    """
    if require_choice(world, WORLDS, "world") == "subgraph":
        require_model(model).require_balanced(NO_SUBGRAPH)
    if not can_enumerate(model, world=world):
        raise IsingError(
            f"The {world} world of this model is too large to list. The limits are 2^{MAX_FLIPS} states, "
            f"{MAX_SIZE:,} nodes and edges, and 2^28 for the two multiplied. Use a smaller graph."
        )
    base, flips = {"spins": _spin_flips, "bonds": _bond_flips, "subgraph": _cycle_flips}[world](model)
    states: NDArray[Any] = _span(base, flips)
    if world == "spins":
        states = 2 * states.view(np.int8) - 1
    rows = _CELLS_AT_ONCE // _size(model)
    logs = np.hstack([_log_ratios(model, states[k : k + rows], world) for k in range(0, len(states), rows)])
    possible = logs > -np.inf
    return Law(states[possible], logs[possible], log_ceiling(model) if world == "spins" else 0.0)


def log_ceiling(model: Model) -> float:
    """``Σ|β_e|`` over the finite edges: the log weight of spins that satisfy them all."""
    with np.errstate(over="ignore"):
        return float(np.abs(model.couplings).sum(where=np.isfinite(model.couplings)))


def _log_ratios(model: Model, states: NDArray[Any], world: str) -> Floats | float:
    if world != "spins":
        return log_weight(model, states, world=world)
    return -2 * np.einsum("se,e", ~satisfied(model, states), np.minimum(np.abs(model.couplings), 1e300))


def can_enumerate(model: Model, *, world: str = "spins", most: int = MAX_FLIPS) -> bool:
    """Whether that world has a law with at most ``2**most`` states, within the limits of size."""
    if _size(require_model(model)) > MAX_SIZE or (world == "subgraph" and model.frustrated):
        return False
    flips = count_flips(model, world=world)
    return flips <= min(most, MAX_FLIPS) and 2**flips * _size(model) <= MAX_CELLS


def count_flips(model: Model, *, world: str = "spins") -> int:
    """The ``k`` such that the world has ``2**k`` states. Frustration rules out some of the bonds'."""
    present = model.couplings != 0
    if require_choice(world, WORLDS, "world") == "spins":
        return len(np.unique(model.locked_groups.root)) - 1 if model.has_locks else model.n
    if world == "bonds":
        return int(np.count_nonzero(present & np.isfinite(model.couplings)))
    links = coo_array((np.ones(present.sum(), bool), model.edges[present].T), shape=(model.n + 1,) * 2)
    return int(present.sum() - (model.n + 1) + csgraph.connected_components(links, directed=False)[0])


def _size(model: Model) -> int:
    return model.n + len(model.edges)


def _span(base: Flags, flips: Flags) -> Flags:
    """Row ``r`` has the flips of the bits of ``r``, the first flip's bit being the highest."""
    states = np.empty((2 ** len(flips), len(base)), bool)
    states[0] = base
    for k, flip in enumerate(flips[::-1]):
        np.not_equal(states[: 2**k], flip, out=states[2**k : 2 ** (k + 1)])
    return states


def _spin_flips(model: Model) -> tuple[Flags, Flags]:
    root = model.locked_groups.root
    free = np.setdiff1d(root, root[-1:])
    return model.obey_locks(np.full(model.n, -1, np.int8)) > 0, root[:-1] == free[:, None]


def _bond_flips(model: Model) -> tuple[Flags, Flags]:
    locked = np.isinf(model.couplings)
    free = np.flatnonzero(~locked & (model.couplings != 0))
    return locked, np.arange(len(locked)) == free[:, None]


def _cycle_flips(model: Model) -> tuple[Flags, Flags]:
    """Grow a forest edge by edge. An edge within one tree closes a basic cycle."""
    m = len(model.edges)
    tree = np.arange(model.n + 1)
    way_to_root = np.zeros((model.n + 1, m), bool)
    cycles = []
    for edge in np.flatnonzero(model.couplings):
        first, second = model.edges[edge]
        way_round = way_to_root[first] ^ way_to_root[second] ^ (np.arange(m) == edge)
        if tree[first] == tree[second]:
            cycles.append(way_round)
        else:
            joining = tree == tree[second]
            way_to_root[joining] ^= way_round
            tree[joining] = tree[first]
    return np.zeros(m, bool), np.array(cycles, bool).reshape(len(cycles), m)
