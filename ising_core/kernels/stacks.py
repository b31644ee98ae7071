"""The reductions on stacks of states. Row ``r`` flips its coins from the stream ``word(key, first + r)``."""

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Spins
from ising_core.kernels.coins import Odds, flip, flip_fair, word
from ising_core.kernels.compiling import kernel
from ising_core.kernels.flags import Bytes, Numbers
from ising_core.kernels.forest import Forest, find_roots, grow
from ising_core.kernels.layout import Layout
from ising_core.kernels.reductions import (
    Peeling,
    bonds_to_spins,
    bonds_to_subgraph,
    spins_to_bonds,
    subgraph_to_bonds,
)


@kernel
def bonds_from_spins(
    key: int,
    first: int,
    layout: Layout,
    negative: Bytes,
    p: Odds,
    words: NDArray[np.int64],
    spins: Spins,
    bonds: Bytes,
) -> None:
    for row in range(len(bonds)):
        flip(word(key, first + row), p, words, bonds[row])
        spins_to_bonds(layout, negative, spins[row], bonds[row])


@kernel
def bonds_from_subgraph(
    key: int, first: int, tanh: Odds, words: NDArray[np.int64], subgraph: Bytes, bonds: Bytes
) -> None:
    for row in range(len(bonds)):
        flip(word(key, first + row), tanh, words, bonds[row])
        subgraph_to_bonds(subgraph[row], bonds[row])


@kernel
def from_bonds(
    spins_key: int,
    subgraph_key: int,
    first: int,
    layout: Layout,
    forest: Forest,
    room: Peeling,
    heads: Bytes,
    bonds: Bytes,
    spins: Spins,
    subgraph: Bytes,
    roots: Numbers,
) -> None:
    """Fill whichever of the last three stacks have rows, all from one forest."""
    for row in range(len(bonds)):
        bridges = grow(layout, bonds[row], forest)
        if len(spins):
            flip_fair(word(spins_key, first + row), heads)
            bonds_to_spins(forest.above, heads, spins[row])
        if len(subgraph):
            flip_fair(word(subgraph_key, first + row), subgraph[row])
            bonds_to_subgraph(layout, bonds[row], forest, bridges, room, subgraph[row])
        if len(roots):
            find_roots(forest.above, roots[row])
