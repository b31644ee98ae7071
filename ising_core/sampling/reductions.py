"""The six reductions. Each turns an exact draw in one world into an exact draw in another, in linear time.

Each takes one state or a stack, and refuses a state whose weight is zero.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ising_core.inputs import Flags, Seed, Spins
from ising_core.model import Model, require_model
from ising_core.sampling.frames import Frames
from ising_core.sampling.packed import Packed, blank, draw_key
from ising_core.worlds import NO_SUBGRAPH, require_bonds, require_even, require_spins


def spins_to_bonds(model: Model, spins: ArrayLike, *, rng: Seed = None) -> Flags:
    """Open each satisfied edge with probability ``p = 1 − exp(−2|β|)``.

    Examples
    --------
    >>> from ising_core import lattice
    >>> spins_to_bonds(Model(lattice("chain", 3), beta=20), [1, 1, -1], rng=0)
    array([ True, False])
    """
    return _reduce(model, spins, "spins", "bonds", rng)


def bonds_to_spins(model: Model, bonds: ArrayLike, *, rng: Seed = None) -> Spins:
    """Give each cluster's lowest node a fair spin, and the ghost +1. Open edges pass it on, signed."""
    return _reduce(model, bonds, "bonds", "spins", rng)


def subgraph_to_bonds(model: Model, subgraph: ArrayLike, *, rng: Seed = None) -> Flags:
    """Huber's Algorithm 1: open the subgraph's edges, and each other edge with probability ``tanh|β|``."""
    return _reduce(model, subgraph, "subgraph", "bonds", rng)


def bonds_to_subgraph(model: Model, bonds: ArrayLike, *, rng: Seed = None) -> Flags:
    """Huber's Algorithm 2: a uniform even subgraph of the bonds.

    Each open edge outside a spanning forest is kept on a fair coin. The forest is then peeled leaf by leaf,
    and a leaf keeps its edge if its degree is odd.
    """
    return _reduce(model, bonds, "bonds", "subgraph", rng)


def spins_to_subgraph(model: Model, spins: ArrayLike, *, rng: Seed = None) -> Flags:
    """Spins to bonds, and on to an even subgraph."""
    return _reduce(model, spins, "spins", "subgraph", rng)


def subgraph_to_spins(model: Model, subgraph: ArrayLike, *, rng: Seed = None) -> Spins:
    """An even subgraph to bonds, and on to spins."""
    return _reduce(model, subgraph, "subgraph", "spins", rng)


def require_source(model: Model, state: ArrayLike, source: str, target: str) -> NDArray[Any]:
    """A state, or a stack, from which the target world can be reached."""
    if target == "subgraph":
        require_model(model).require_balanced(NO_SUBGRAPH)
    return {"spins": require_spins, "bonds": require_bonds, "subgraph": require_even}[source](model, state)


def _reduce(model: Model, state: ArrayLike, source: str, target: str, rng: Seed) -> NDArray[Any]:
    states = require_source(model, state, source, target)
    packed, key, stack = Packed(model), draw_key(rng), np.atleast_2d(states)
    result = blank(model, target, (len(stack),))
    for first in range(0, len(stack), packed.batch):
        rows = slice(first, first + packed.batch)
        Frames(packed, key, first, {source: packed.pack(source, stack[rows])}).unpacked(target, result[rows])
    return result if states.ndim == 2 else result[0]
