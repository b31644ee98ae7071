"""Clusters and a spanning forest, in two rounds.

First every node hangs from a lower neighbour, if an open edge leads to one. That takes no search, and
divides the nodes into *basins*. Then the few open edges between basins go through union–find, and those
that join two clusters are the *bridges*. The hanging edges and the bridges together span the clusters.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import BLOCK, Bytes, Numbers, block_bits, copy, lowest_bit
from ising_core.kernels.layout import Layout, band_slots


class Forest(NamedTuple):
    """What ``grow`` finds, and its room to work."""

    above: Numbers  # a lower node of the same cluster, or the node itself if there is none
    parent: Numbers  # the lower neighbour that a node hangs from, or the node itself
    bridges: Numbers  # slots
    crossing: Bytes


def new_forest(layout: Layout) -> Forest:
    """Room for the clusters of any bonds."""
    none, bridges = np.empty(0, np.uint32), np.empty(len(layout.ends), np.uint32)
    crossing = np.zeros(max(layout.ghost - layout.stride, 0), np.uint8)
    return Forest(np.empty(layout.nodes, np.uint32), none, bridges, crossing)


def with_edges(forest: Forest) -> Forest:
    """The same room, and more for the parents, which only the spanning edges need."""
    return forest._replace(parent=np.empty_like(forest.above))


@kernel
def grow(layout: Layout, bonds: Bytes, forest: Forest) -> int:
    """Fill in the forest, and return the number of bridges."""
    above = forest.above
    _hang(layout, bonds, above)
    copy(above[: len(forest.parent)], forest.parent)
    _flatten(above)
    return _join(layout.pairs, above, forest.bridges[: _list_crossings(layout, bonds, forest)])


@kernel
def find_roots(above: Numbers, roots: Numbers) -> None:
    """Each node's cluster, named by its lowest node."""
    _flatten(above)
    copy(above, roots)


@helper
def _flatten(above: Numbers) -> None:
    """Follow each node up to the end. Lower nodes come first, so one pass does it."""
    for node in range(len(above)):
        above[node] = above[above[node]]


@helper
def _hang(layout: Layout, bonds: Bytes, parent: Numbers) -> None:
    """A node hangs by its edge in the last band where that is open or else by its last open edge."""
    for node in range(layout.nodes):
        parent[node] = node
    for block in range(layout.ghost, len(bonds), BLOCK):
        bits = _last_open(layout, bonds, block)
        while bits:
            slot = np.uint64(block + lowest_bit(bits))
            bits &= bits - 1
            parent[layout.ends[slot, 1]] = layout.ends[slot, 0]
    for band in range(len(layout.offsets)):
        is_open, of_high = bonds[band_slots(layout, band)], parent[layout.offsets[band] :]
        for low in range(len(is_open)):
            of_high[low] ^= (of_high[low] ^ np.uint32(low)) & np.uint32(-np.int32(is_open[low]))


@helper
def _last_open(layout: Layout, bonds: Bytes, block: int) -> np.int64:
    """The edges of a block that hang a node: from its last slot, a mark slides down the closed ones."""
    is_open = np.uint64(block_bits(bonds, block))
    marks, slides = np.uint64(block_bits(layout.last, block - layout.ghost)), ~is_open
    for power in range(6):
        marks |= (marks & slides) >> np.uint64(1 << power)
        slides &= slides << np.uint64(1 << power)
    return np.int64(marks & is_open)


@helper
def _list_crossings(layout: Layout, bonds: Bytes, forest: Forest) -> np.int64:
    """List the open edges between two basins. Nodes hang by all those of the last band."""
    basin, ends, count = forest.above, layout.ends, np.int64(0)
    for band in range(len(layout.offsets) - 1):
        is_open, crossing = bonds[band_slots(layout, band)], forest.crossing[band_slots(layout, band)]
        of_high = basin[layout.offsets[band] :]
        for low in range(len(is_open)):
            crossing[low] = is_open[low] & (basin[low] != of_high[low])
    for block in range(0, len(forest.crossing), BLOCK):
        count = _append(forest.bridges, count, block, block_bits(forest.crossing, block))
    for block in range(layout.ghost, len(bonds), BLOCK):
        bits = crossings = block_bits(bonds, block) ^ _last_open(layout, bonds, block)
        while bits:  # masks, since a branch would be unpredictable
            bit, slot = bits & -bits, np.uint64(block + lowest_bit(bits))
            bits ^= bit
            crossings ^= bit & -np.int64(basin[ends[slot, 0]] == basin[ends[slot, 1]])
        count = _append(forest.bridges, count, block, crossings)
    return count


@helper
def _append(slots: Numbers, count: np.int64, block: int, bits: int) -> np.int64:
    while bits:
        slots[np.uint64(count)] = block + lowest_bit(bits)
        bits, count = bits & (bits - 1), count + 1
    return count


@helper
def _join(pairs: NDArray[np.int64], above: Numbers, crossings: Numbers) -> int:
    """Unite the basins at each crossing, and keep in the list those that were apart."""
    if not len(crossings):
        return 0
    count, coming = 0, crossings[0]
    next_one, next_other = above[np.uint32(pairs[coming])], above[np.uint32(pairs[coming] >> 32)]
    for i in range(len(crossings)):
        # The next pair is fetched ahead of this one's stores, behind which a processor may make it wait.
        slot, one, other, coming = (
            coming,
            next_one,
            next_other,
            crossings[np.uint64(min(i + 1, len(crossings) - 1))],
        )
        next_one, next_other = above[np.uint32(pairs[coming])], above[np.uint32(pairs[coming] >> 32)]
        root, rival = above[above[one]], above[above[other]]
        while (above[root] != root) | (above[rival] != rival):  # one seldom-taken loop serves both
            above[root], above[rival] = above[above[root]], above[above[rival]]
            root, rival = above[root], above[rival]
        above[one] = above[other] = above[max(root, rival)] = min(root, rival)
        crossings[np.uint32(count)] = slot
        count += root != rival
    return count
