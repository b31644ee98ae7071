"""Measurements on stacks of states. Sums are of integers, so they are the same on every machine."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Floats, Spins
from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import Numbers
from ising_core.kernels.layout import Layout, band_slots

RUN = 2**14  # bytes that can be summed in 16 bits, of which a vector holds four times as many as of 64


@kernel
def sum_products(
    layout: Layout, weights: NDArray[Any], zero: Any, spins: Spins, roots: Numbers | None, sums: Floats
) -> None:
    """``Σ weight x_i x_j`` over all edges or, given the roots, over those between clusters.

    ``zero`` has a type that is wide enough for the sum of a run of weights.
    """
    loose, ends = weights[layout.loose :], layout.ends[layout.loose :]
    for row in range(len(spins)):
        state, total = spins[row], 0
        for band in range(len(layout.offsets)):
            weight, offset = weights[band_slots(layout, band)], layout.offsets[band]
            for start in range(0, len(weight), RUN):
                run, low, high = weight[start : start + RUN], np.uint64(start), np.uint64(start + offset)
                part = zero
                for i in range(len(run)):
                    sign = _product(state, roots, row, low + np.uint64(i), high + np.uint64(i))
                    part = type(zero)(part + run[i] * sign)
                total += part
        for i in range(len(loose)):
            total += loose[i] * _product(state, roots, row, np.uint64(ends[i, 0]), np.uint64(ends[i, 1]))
        sums[row] = total


@helper
def _product(spins: Spins, roots: Numbers | None, row: int, low: int, high: int) -> np.int8:
    product = np.int8((spins[low] ^ spins[high]) | 1)
    if roots is not None:
        return np.int8(product & -np.int8(roots[row, low] != roots[row, high]))
    return product


@kernel
def project(signs: Spins, values: Spins, sums: Floats) -> None:
    """``values @ signs``, for entries of −1, 0 or 1."""
    for row in range(len(values)):
        total = 0
        for start in range(0, len(signs), RUN):
            run, state, part = signs[start : start + RUN], values[row, start:], np.int16(0)
            for i in range(len(run)):
                part = np.int16(part + state[i] * run[i])
            total += int(part)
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
