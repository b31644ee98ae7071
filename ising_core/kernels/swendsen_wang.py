"""Swendsen and Wang's chain: spins to bonds, and back."""

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Spins
from ising_core.kernels.clock import Clock, end_sweep, frame, running, sweep_key
from ising_core.kernels.coins import Odds, flip, flip_fair, word
from ising_core.kernels.compiling import kernel
from ising_core.kernels.flags import Bytes, Numbers
from ising_core.kernels.forest import Forest, find_roots, grow
from ising_core.kernels.layout import Layout
from ising_core.kernels.reductions import bonds_to_spins, spins_to_bonds


@kernel
def swendsen_wang(
    clock: Clock,
    layout: Layout,
    negative: Bytes,
    p: Odds,
    words: NDArray[np.int64],
    forest: Forest,
    heads: Bytes,
    spins: Spins,
    spin_frames: Spins,
    bond_frames: Bytes,
    root_frames: Numbers,
) -> None:
    while running(clock):
        key, bonds = sweep_key(clock), bond_frames[frame(clock, bond_frames)]
        flip(word(key, 0), p, words, bonds)
        spins_to_bonds(layout, negative, spins, bonds)
        grow(layout, bonds, forest)
        flip_fair(word(key, 1), heads)
        bonds_to_spins(forest.above, heads, spins)
        if len(root_frames):
            find_roots(forest.above, root_frames[frame(clock, root_frames)])
        clock.budget -= len(bonds) + len(spins)
        end_sweep(clock, spins, spin_frames)
