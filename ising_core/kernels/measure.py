"""Measurements on stacks of states. Sums are of integers, so they are the same on every machine."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Floats, Spins
from ising_core.kernels.compiling import kernel
from ising_core.kernels.flags import Numbers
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
def sum_across(layout: Layout, weights: NDArray[Any], spins: Spins, roots: Numbers, sums: Floats) -> None:
    """``Σ J_e x_i x_j`` over the edges between clusters."""
    loose, ends = weights[layout.loose :], layout.ends[layout.loose :]
    for row in range(len(spins)):
        state, root, total = spins[row], roots[row], 0
        for band in range(len(layout.offsets)):
            weight, offset = weights[band_slots(layout, band)], layout.offsets[band]
            above, root_above = state[offset:], root[offset:]
            for low in range(len(weight)):
                total += weight[low] * np.int8(
                    (root[low] != root_above[low])
                    - 2 * ((root[low] != root_above[low]) & (state[low] != above[low]))
                )
        for i in range(len(loose)):
            low, high = ends[i, 0], ends[i, 1]
            total += loose[i] * state[low] * state[high] * (root[low] != root[high])
        sums[row] = total


@kernel
def largest_clusters(roots: Numbers, size: Numbers, largest: Floats) -> None:
    """The most nodes in one cluster, not counting the ghost itself."""
    for row in range(len(roots)):
        root, most = roots[row], np.uint32(0)
        for node in range(len(size)):
            size[node] = 0
            size[root[node]] += 1
        for node in range(len(size)):
            most = max(most, size[node])
        largest[row] = most
