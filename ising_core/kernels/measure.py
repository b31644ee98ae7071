"""Measurements on stacks of states. Sums are of integers, so they are the same on every machine."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Floats, Spins
from ising_core.kernels.compiling import kernel
from ising_core.kernels.flags import Numbers
from ising_core.kernels.layout import Layout, band_slots

RUN = 2**14  # bytes that can be summed in 16 bits, of which a vector holds four times as many as of 64


@kernel
def sum_products(
    layout: Layout, weights: NDArray[Any], spins: Spins, zero: Any, roots: Numbers, sums: Floats
) -> None:
    """``Σ weight x_i x_j`` over all edges or, given the roots, over those between clusters.

    ``zero`` has the type in which a run of weights can be summed.
    """
    between = roots.size > 0
    loose, ends = weights[layout.loose :], layout.ends[layout.loose :]
    for row in range(len(spins)):
        state, root, total = spins[row], roots[row if between else 0], 0
        for band in range(len(layout.offsets)):
            weight, offset = weights[band_slots(layout, band)], layout.offsets[band]
            for start in range(0, len(weight), RUN):
                run, low, high, part = (
                    weight[start : start + RUN],
                    state[start:],
                    state[start + offset :],
                    zero,
                )
                low_root, high_root = (root[start:], root[start + offset :]) if between else (root, root)
                for i in range(len(run)):
                    counts = not between or low_root[i] != high_root[i]
                    part = type(zero)(part + run[i] * np.int8(low[i] * high[i] * counts))
                total += part
        for i in range(len(loose)):
            counts = not between or root[ends[i, 0]] != root[ends[i, 1]]
            total += loose[i] * state[ends[i, 0]] * state[ends[i, 1]] * counts
        sums[row] = total


@kernel
def project(signs: Spins, values: Spins, sums: Floats) -> None:
    """``values @ signs``, for entries of −1, 0 or 1."""
    for row in range(len(values)):
        state, total = values[row], 0
        for start in range(0, len(signs), RUN):
            part = np.int16(0)
            for i in range(np.uint64(start), np.uint64(min(start + RUN, len(signs)))):
                part = np.int16(part + state[i] * signs[i])
            total += part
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
