"""Huber's chain: subgraph to bonds by Algorithm 1, and back by Algorithm 2."""

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Spins
from ising_core.kernels.clock import Clock, end_sweep, frame, running, sweep_key
from ising_core.kernels.coins import Odds, flip, flip_fair, word
from ising_core.kernels.compiling import kernel
from ising_core.kernels.flags import Bytes, Numbers
from ising_core.kernels.forest import Forest, find_roots, grow
from ising_core.kernels.layout import Layout
from ising_core.kernels.reductions import Peeling, bonds_to_spins, bonds_to_subgraph, subgraph_to_bonds


@kernel
def loop_cluster(
    clock: Clock,
    layout: Layout,
    tanh: Odds,
    words: NDArray[np.int64],
    forest: Forest,
    room: Peeling,
    heads: Bytes,
    spins_key: int,
    subgraph: Bytes,
    spin_frames: Spins,
    bond_frames: Bytes,
    subgraph_frames: Bytes,
    root_frames: Numbers,
) -> None:
    """Given frames for spins, draw them too while the forest is at hand. The chain never reads them."""
    while running(clock):
        key, bonds = sweep_key(clock), bond_frames[frame(clock, bond_frames)]
        flip(word(key, 0), tanh, words, bonds)
        subgraph_to_bonds(subgraph, bonds)
        bridges = grow(layout, bonds, forest)
        flip_fair(word(key, 1), subgraph)
        bonds_to_subgraph(layout, bonds, forest, bridges, room, subgraph)
        if len(spin_frames):
            flip_fair(word(spins_key, clock.sweep + 1), heads)
            bonds_to_spins(forest.above, heads, spin_frames[frame(clock, spin_frames)])
        if len(root_frames):
            find_roots(forest.above, root_frames[frame(clock, root_frames)])
        clock.budget -= len(bonds) + layout.nodes
        end_sweep(clock, subgraph, subgraph_frames)
