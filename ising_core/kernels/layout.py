"""Where the kernels keep each edge: the one description that serves every lattice, and every other graph.

In a lattice most edges join nodes whose numbers differ by one of a few offsets. The edges of one offset
form a *band*, with a slot for each node ``i`` that holds the edge from ``i − offset``. Loops over a band
look nothing up and run on vectors. A field on many nodes makes a band too, with node ``i``'s ghost edge in
slot ``i``. The other edges (wrap-around edges, and all those of an irregular graph) are *loose*, and come
last. A slot with no edge has probability 0.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Indices
from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import Bytes, Numbers, padded

SHORTEST_BAND = 32
FEWEST_SORTED = 128  # fewer loose edges keep the model's order, which is easier to follow move by move


class Layout(NamedTuple):
    """The slots of a graph. An array over slots is as long as ``ends``."""

    nodes: int  # the ghost included, last
    stride: int  # the slots in a band
    ghost: int  # the first slot after the bands
    loose: int  # the first after the ghost's band, if it has one
    offsets: NDArray[np.int64]  # of each band, ascending
    ends: Numbers  # of each slot, the lower node first; an empty slot has (0, 0)
    pairs: NDArray[np.int64]  # the same memory, with both ends in one word
    slots: Numbers  # of each edge
    last: Bytes  # from ``ghost`` on: with no bands, marks the last sorted slot of each higher node


class Adjacency(NamedTuple):
    """Node ``i`` has the entries from ``start[i]`` up to ``start[i + 1]``."""

    start: Numbers
    neighbour: Numbers
    slot: Numbers


def lay_out(nodes: int, edges: Indices) -> Layout:
    """Give each edge a slot. An offset makes a band if that would be at least a quarter full."""
    low, high = np.minimum(edges[:, 0], edges[:, 1]), np.maximum(edges[:, 0], edges[:, 1])
    to_ghost = high == nodes - 1
    offset = np.where(to_ghost, np.int32(0), high - low)  # no edge has offset 0, so it stands for the ghost's
    full = np.bincount(offset, minlength=1) >= max(nodes // 4, SHORTEST_BAND)
    offsets, stride = np.flatnonzero(full[1:]) + 1, padded(nodes)
    ghost, loose = len(offsets) * stride, int(full.sum()) * stride
    band_start = np.full(nodes, -nodes, np.int32)
    band_start[offsets], band_start[0] = np.arange(0, ghost, stride), ghost if full[0] else -nodes
    slots = band_start[offset] + np.where(to_ghost, low, high)
    others = np.flatnonzero(slots < 0)
    is_sorted = len(others) >= FEWEST_SORTED
    if is_sorted:  # by the higher node, which then walks through memory in order
        others = others[np.argsort(high[others], kind="stable")]
    slots[others] = np.arange(loose, loose + len(others))
    ends = np.zeros((loose + padded(len(others)), 2), np.uint32)
    ends[slots, 0], ends[slots, 1] = low, high
    last = np.zeros(len(ends) - ghost, np.uint8)
    if is_sorted and not len(offsets):
        last[loose:] = np.diff(ends[loose:, 1], append=0) != 0
    pairs = ends.view(np.int64).ravel()
    return Layout(nodes, stride, ghost, loose, offsets, ends, pairs, slots.view(np.uint32), last)


def list_neighbours(layout: Layout) -> Adjacency:
    """Each node's edges, in the model's order."""
    start, entries = np.zeros(layout.nodes + 2, np.uint32), 2 * len(layout.slots)
    adjacency = Adjacency(start, np.empty(entries, np.uint32), np.empty(entries, np.uint32))
    _sort_by_node(layout, adjacency)
    return adjacency._replace(start=start[:-1])


@kernel
def _sort_by_node(layout: Layout, adjacency: Adjacency) -> None:
    """A counting sort. Each node's count starts two places on, so that its cursor ends as the next start."""
    start, ends = adjacency.start, layout.ends
    for slot in layout.slots:
        start[ends[slot, 0] + 2] += 1
        start[ends[slot, 1] + 2] += 1
    for node in range(layout.nodes):
        start[node + 2] += start[node + 1]
    for slot in layout.slots:
        for side in range(2):
            cursor = ends[slot, side] + 1
            adjacency.neighbour[start[cursor]], adjacency.slot[start[cursor]] = ends[slot, 1 - side], slot
            start[cursor] += 1


@kernel
def gather(slots: Numbers, by_slot: NDArray[Any], by_edge: NDArray[Any]) -> None:
    """``by_slot[:, slots]``, without the 64-bit copy of the indices that NumPy would make."""
    for row in range(len(by_edge)):
        source, target = by_slot[row], by_edge[row]
        for edge in range(len(target)):
            target[edge] = source[slots[edge]]


@kernel
def scatter(slots: Numbers, by_edge: NDArray[Any], by_slot: NDArray[Any]) -> None:
    """The reverse of ``gather``."""
    for row in range(len(by_edge)):
        source, target = by_edge[row], by_slot[row]
        for edge in range(len(source)):
            target[slots[edge]] = source[edge]


@helper
def ghost_slots(layout: Layout) -> slice:
    """The ghost's band, or nothing. Entry ``i`` is the edge from node ``i`` to the ghost."""
    return slice(layout.ghost, min(layout.loose, layout.ghost + layout.nodes - 1))


@helper
def band_slots(layout: Layout, band: int) -> slice:
    """A band's part of an array over slots. Entry ``i`` is the edge from node ``i`` to ``i + offset``."""
    start = band * layout.stride
    return slice(start + layout.offsets[band], start + layout.nodes)
