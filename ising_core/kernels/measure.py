"""Measurements on stacks of states. Sums are of integers, so they are the same on every machine."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Floats, Spins
from ising_core.kernels.compiling import kernel
from ising_core.kernels.flags import Bytes
from ising_core.kernels.forest import Forest, grow
from ising_core.kernels.layout import Layout, band_slots


@kernel
def sum_unlike(layout: Layout, weights: NDArray[Any], spins: Spins, sums: Floats) -> None:
    """The total weight of the edges whose ends differ."""
    loose, ends = weights[layout.loose :], layout.ends[layout.loose :]
    for row in range(len(spins)):
        state, total = spins[row], 0
        for band in range(len(layout.offsets)):
            weight, above = weights[band_slots(layout, band)], state[layout.offsets[band] :]
            for low in range(len(weight)):
                total += weight[low] * (state[low] != above[low])
        for i in range(len(loose)):
            total += loose[i] * (state[ends[i, 0]] != state[ends[i, 1]])
        sums[row] = total


@kernel
def sum_products(signs: Spins, values: Spins, sums: Floats) -> None:
    """``values @ signs``, for entries of −1, 0 or 1."""
    for row in range(len(values)):
        state, total = values[row], np.int32(0)
        for i in range(len(signs)):
            total = np.int32(total + state[i] * signs[i])
        sums[row] = total


@kernel
def largest_clusters(layout: Layout, forest: Forest, bonds: Bytes, sizes: Floats) -> None:
    """The most nodes in one cluster, not counting the ghost itself."""
    size = forest.parent
    for row in range(len(bonds)):
        grow(layout, bonds[row], forest)
        largest = np.uint32(0)
        for node in range(layout.nodes - 1):
            size[node] = 0
            size[forest.root[node]] += 1
        for node in range(layout.nodes - 1):
            largest = max(largest, size[node])
        sizes[row] = largest
