"""Neighbour lists for the chains that visit one spin at a time, with each repeated list stored once.

A list holds offsets, not nodes, so all the inner nodes of a lattice can share a few. The lists then stay
in cache however large the lattice is. In an irregular graph each node simply has its own.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Floats, Indices
from ising_core.kernels.coins import word
from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import Numbers
from ising_core.kernels.layout import Adjacency

REMEMBERED = 1021  # rows that a node's own may be found among, by a hash of its offsets


class Rows(NamedTuple):
    """Node ``i`` has an entry for each neighbour but the ghost, from ``start[row[i]]`` up to an offset of 0.

    A loop that ends on a mark is not unrolled, which for so few neighbours costs more than it saves.
    """

    row: NDArray[np.unsignedinteger[Any]]
    start: Numbers
    offset: Numbers  # of each entry, modulo 2³²
    edge: Numbers  # of each entry, for the row's first node
    node: Numbers  # each row's first


def share_rows(adjacency: Adjacency, edge_in_slot: Indices, weights: Floats, fields: Floats) -> Rows:
    """Nodes share a row if their fields, offsets and weights are the same. This uses up the adjacency."""
    rows = Rows(np.empty(len(fields), np.uint32), *adjacency, np.empty(len(fields), np.uint32))
    count = _share(rows, edge_in_slot, weights.copy(), fields.copy(), np.zeros(REMEMBERED, np.uint32))
    start = rows.start[: count + 1]
    offset, edge = (
        np.insert(entries[: start[-1]], start[1:].astype(int), 0) for entries in (rows.offset, rows.edge)
    )
    row = rows.row.astype(np.uint8) if count <= 256 else rows.row
    return Rows(row, start + np.arange(count + 1, dtype=np.uint32), offset, edge, rows.node[:count].copy())


@kernel
def _share(rows: Rows, edge_in_slot: Indices, weights: Floats, fields: Floats, recent: Numbers) -> int:
    """Rewrite the adjacency in place. Each node writes a row, and takes it back if there is one like it."""
    count, end = 0, np.int64(0)
    for node in range(len(fields)):
        first, end, place, digest = (
            end,
            np.int64(rows.start[node + 1]),
            np.int64(rows.start[count]),
            np.int64(0),
        )
        for entry in range(first, end):
            if rows.offset[entry] != len(fields):
                rows.offset[place], rows.edge[place] = (
                    rows.offset[entry] - node,
                    edge_in_slot[rows.edge[entry]],
                )
                digest = word(digest, np.int64(rows.offset[place]))
                place += 1
        rows.start[count + 1], rows.node[count] = place, node
        known = recent[digest % REMEMBERED]
        if known == count or not _same(rows, weights, fields, known, count):
            known = recent[digest % REMEMBERED] = count
            count += 1
        rows.row[node] = known
    return count


@helper
def _same(rows: Rows, weights: Floats, fields: Floats, row: int, other: int) -> bool:
    first, second, length = rows.start[row], rows.start[other], rows.start[row + 1] - rows.start[row]
    if length != rows.start[other + 1] - second or fields[rows.node[row]] != fields[rows.node[other]]:
        return False
    for i in range(np.int64(length)):
        if rows.offset[first + i] != rows.offset[second + i]:
            return False
        if weights[rows.edge[first + i]] != weights[rows.edge[second + i]]:
            return False
    return True


@kernel
def colour_greedily(rows: Rows, colours: NDArray[np.int32], taken_by: NDArray[np.int32]) -> None:
    """Give each node the lowest colour that no lower neighbour has. ``taken_by`` comes filled with −1."""
    for node in range(len(rows.row)):
        for offset in rows.offset[rows.start[rows.row[node]] : rows.start[rows.row[node] + 1]]:
            if np.uint32(node + offset) < node:
                taken_by[colours[np.uint32(node + offset)]] = node
        colours[node] = 0
        while taken_by[colours[node]] == node:
            colours[node] += 1
