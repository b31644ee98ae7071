"""Where the kernels keep each edge: the one description that serves every lattice, and every other graph.

In a lattice most edges join nodes whose numbers differ by one of a few offsets. The edges of one offset
form a *band*, with a slot for each node ``i`` that holds the edge from ``i − offset``. Loops over a band
look nothing up and run on vectors. The other edges (wrap-around edges, ghost edges, and all those of an
irregular graph) are *loose*, and follow the bands. A slot with no edge has probability 0.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Indices
from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import Numbers, padded

SHORTEST_BAND = 32


class Layout(NamedTuple):
    """The slots of a graph. An array over slots is as long as ``ends``."""

    nodes: int  # the ghost included, last
    stride: int  # the slots in a band
    loose: int  # the first slot after the bands
    offsets: NDArray[np.int64]  # of each band, ascending
    ends: Numbers  # of each slot, the lower node first; an empty slot has (0, 0)
    slots: Numbers  # of each edge


class Adjacency(NamedTuple):
    """Node ``i`` has the entries from ``start[i]`` up to ``start[i + 1]``."""

    start: Numbers
    neighbour: Numbers
    slot: Numbers


def lay_out(nodes: int, edges: Indices) -> Layout:
    """Give each edge a slot. An offset makes a band if that would be at least a quarter full."""
    offset = np.abs(edges[:, 0] - edges[:, 1])
    offsets = np.flatnonzero(np.bincount(offset) >= max(nodes // 4, SHORTEST_BAND))
    stride = padded(nodes)
    loose = len(offsets) * stride
    band_start = np.full(nodes, -nodes, np.int32)
    band_start[offsets] = np.arange(0, loose, stride)
    high = np.maximum(edges[:, 0], edges[:, 1])
    slots = band_start[offset] + high
    others = np.flatnonzero(slots < 0)
    slots[others] = np.arange(loose, loose + len(others))
    ends = np.zeros((loose + padded(len(others)), 2), np.uint32)
    ends[slots, 0], ends[slots, 1] = high - offset, high
    return Layout(nodes, stride, loose, offsets, ends, slots.view(np.uint32))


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
def band_slots(layout: Layout, band: int) -> slice:
    """A band's part of an array over slots. Entry ``i`` is the edge from node ``i`` to ``i + offset``."""
    start = band * layout.stride
    return slice(start + layout.offsets[band], start + layout.nodes)
