"""Clusters and a spanning forest, in two rounds.

First every node hangs from a lower neighbour, if an open edge leads to one. That takes no search, and
divides the nodes into *basins*. Then the few open edges between basins go through union–find, and those
that join two clusters are the *bridges*. The hanging edges and the bridges together span the clusters.
"""

from typing import NamedTuple

import numpy as np

from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import Bytes, Numbers, copy, list_set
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
    crossing = np.zeros(max(layout.loose - layout.stride, 0), np.uint8)
    return Forest(np.empty(layout.nodes, np.uint32), none, bridges, crossing)


def with_edges(forest: Forest) -> Forest:
    """The same room, and more for the parents, which only the spanning edges need."""
    return forest._replace(parent=np.empty_like(forest.above))


@kernel
def grow(layout: Layout, bonds: Bytes, forest: Forest) -> int:
    """Fill in the forest, and return the number of bridges."""
    above = forest.above
    loose = forest.bridges[: list_set(bonds, layout.loose, forest.bridges)]
    _hang(layout, bonds, loose, above)
    copy(above[: len(forest.parent)], forest.parent)
    find_roots(above, above)
    return _join(layout.ends, above, forest.bridges[: _list_crossings(layout, bonds, loose, forest)])


@kernel
def find_roots(above: Numbers, roots: Numbers) -> None:
    """Follow each node up to the end. Lower nodes come first, so one pass does it."""
    for node in range(len(roots)):
        roots[node] = above[node] = above[above[node]]


@helper
def _hang(layout: Layout, bonds: Bytes, loose: Numbers, parent: Numbers) -> None:
    for node in range(layout.nodes):
        parent[node] = node
    for slot in loose:
        parent[layout.ends[slot, 1]] = layout.ends[slot, 0]
    for band in range(len(layout.offsets)):
        is_open, of_high = bonds[band_slots(layout, band)], parent[layout.offsets[band] :]
        for low in range(len(is_open)):
            of_high[low] ^= (of_high[low] ^ np.uint32(low)) & np.uint32(-np.int32(is_open[low]))


@helper
def _list_crossings(layout: Layout, bonds: Bytes, loose: Numbers, forest: Forest) -> int:
    """List the open edges between two basins, in place of the loose ones."""
    basin, count = forest.above, 0
    for i in range(len(loose)):  # always write, and count only if wanted: a branch would be unpredictable
        loose[np.uint32(count)] = slot = loose[i]
        count += basin[layout.ends[slot, 0]] != basin[layout.ends[slot, 1]]
    for band in range(len(layout.offsets) - 1):  # nodes hang from all the open edges of the last one
        is_open, crossing = bonds[band_slots(layout, band)], forest.crossing[band_slots(layout, band)]
        of_high = basin[layout.offsets[band] :]
        for low in range(len(is_open)):
            crossing[low] = is_open[low] & (basin[low] != of_high[low])
    return count + list_set(forest.crossing, np.int64(0), forest.bridges[count:])


@helper
def _join(ends: Numbers, above: Numbers, crossings: Numbers) -> int:
    """Unite the basins at each crossing, and keep in the list those that were apart."""
    if not len(crossings):
        return 0
    count, coming = 0, crossings[0]
    next_one, next_other = above[ends[coming, 0]], above[ends[coming, 1]]
    for i in range(len(crossings)):
        # The next pair is fetched ahead of this one's stores, behind which a processor may make it wait.
        slot, one, other, coming = coming, next_one, next_other, crossings[min(i + 1, len(crossings) - 1)]
        next_one, next_other = above[ends[coming, 0]], above[ends[coming, 1]]
        root, rival = above[above[one]], above[above[other]]
        while (above[root] != root) | (above[rival] != rival):  # one seldom-taken loop serves both
            above[root], above[rival] = above[above[root]], above[above[rival]]
            root, rival = above[root], above[rival]
        above[one] = above[other] = above[max(root, rival)] = min(root, rival)
        crossings[np.uint32(count)] = slot
        count += root != rival
    return count
