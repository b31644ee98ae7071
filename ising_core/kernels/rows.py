"""Neighbour lists for the chains that visit one spin at a time, with each repeated list stored once.

A list holds offsets, not nodes, so all the inner nodes of a lattice's row can share one. The lists then stay
in cache however large the lattice is. In an irregular graph each node simply has its own.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Floats, Indices
from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import Numbers
from ising_core.kernels.layout import Adjacency

LOOK_BACK = 3  # the most nodes in a unit cell


class Rows(NamedTuple):
    """Node ``i`` has the entries from ``start[row[i]]`` up to ``start[row[i] + 1]``. The ghost has none."""

    row: Numbers
    start: Numbers
    offset: Numbers  # see ``neighbour``
    edge: Numbers  # for the first node that has this row


def share_rows(adjacency: Adjacency, edge_in_slot: Indices, weights: Floats) -> Rows:
    """Nodes share a row if their edges have the same offsets and weights. This uses up the adjacency."""
    adjacency.slot[:] = edge_in_slot[adjacency.slot]
    rows = Rows(np.empty(len(adjacency.start) - 2, np.uint32), *adjacency)
    count = _share(rows, weights)
    entries = rows.start[count]
    return Rows(
        rows.row, rows.start[: count + 1].copy(), rows.offset[:entries].copy(), rows.edge[:entries].copy()
    )


@helper
def neighbour(rows: Rows, node: int, entry: int) -> int:
    """Offsets wrap around at 2³². The ghost's is so large that it reaches past the end from any node."""
    return min(np.uint32(node + rows.offset[entry]), np.uint32(len(rows.row)))  # type: ignore[return-value]


@kernel
def _share(rows: Rows, weights: Floats) -> int:
    ghost, count, end = len(rows.row), 0, 0
    for node in range(ghost):
        first, end, kept = end, np.int64(rows.start[node + 1]), rows.start[count]
        for entry in range(first, end):
            other, place = rows.offset[entry], kept + entry - first
            rows.offset[place], rows.edge[place] = ghost if other == ghost else other - node, rows.edge[entry]
        rows.row[node] = count
        for earlier in rows.row[max(0, node - LOOK_BACK) : node]:
            if rows.start[earlier + 1] - rows.start[earlier] == end - first and _same(
                rows, weights, earlier, kept
            ):
                rows.row[node] = earlier
        if rows.row[node] == count:
            count += 1
            rows.start[count] = kept + end - first
    return count


@helper
def _same(rows: Rows, weights: Floats, row: int, other: int) -> bool:
    for entry in range(rows.start[row], rows.start[row + 1]):
        if rows.offset[entry] != rows.offset[other] or weights[rows.edge[entry]] != weights[rows.edge[other]]:
            return False
        other += 1
    return True


@kernel
def colour_greedily(rows: Rows, colours: NDArray[np.int32], taken_by: NDArray[np.int32]) -> None:
    """Give each node the lowest colour that no lower neighbour has. ``taken_by`` comes filled with −1."""
    for node in range(len(rows.row)):
        for entry in range(rows.start[rows.row[node]], rows.start[rows.row[node] + 1]):
            other = neighbour(rows, node, entry)
            if other < node:
                taken_by[colours[other]] = node
        colours[node] = 0
        while taken_by[colours[node]] == node:
            colours[node] += 1
