"""Clusters and a spanning forest, in two rounds.

First every node hangs from a lower neighbour, if an open edge leads to one. That takes no search, and
divides the nodes into *basins*. Then the few open edges between basins go through union–find, and those
that join two clusters are the *bridges*. The hanging edges and the bridges together span the clusters.
"""

from typing import NamedTuple

import numpy as np

from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import Bytes, Numbers, list_set
from ising_core.kernels.layout import Layout, band_slots


class Forest(NamedTuple):
    """What ``grow`` finds, and its room to work."""

    parent: Numbers  # the lower neighbour that a node hangs from, or the node itself
    basin: Numbers  # the node at the end of that line of parents
    root: Numbers  # the lowest node of the cluster
    bridges: Numbers  # slots
    crossing: Bytes


def new_forest(layout: Layout) -> Forest:
    """Room for the forest of any bonds."""
    parent, basin, root = (np.empty(layout.nodes, np.uint32) for _ in range(3))
    slots = len(layout.ends)
    return Forest(parent, basin, root, np.empty(slots, np.uint32), np.zeros(slots, np.uint8))


@kernel
def grow(layout: Layout, bonds: Bytes, forest: Forest) -> int:
    """Fill in the forest, and return the number of bridges."""
    parent, basin, root = forest.parent, forest.basin, forest.root
    loose = forest.bridges[: list_set(bonds, layout.loose, forest.bridges)]
    _hang(layout, bonds, loose, parent)
    for node in range(layout.nodes):  # parents come first, so one pass reaches the end of every line
        basin[node] = node
        root[node] = basin[node] = basin[parent[node]]
    count = _join(layout.ends, forest, _list_crossings(layout, bonds, loose, forest))
    for node in range(layout.nodes):
        root[node] = root[root[node]]
    return count


@helper
def _hang(layout: Layout, bonds: Bytes, loose: Numbers, parent: Numbers) -> None:
    for node in range(layout.nodes):
        parent[node] = node
    for band in range(len(layout.offsets)):
        is_open, above = bonds[band_slots(layout, band)], parent[layout.offsets[band] :]
        for low in range(len(is_open)):
            above[low] = min(above[low], np.uint32(np.uint32(low) | np.uint32(is_open[low] - 1)))
    for slot in loose:
        parent[layout.ends[slot, 1]] = layout.ends[slot, 0]


@helper
def _list_crossings(layout: Layout, bonds: Bytes, loose: Numbers, forest: Forest) -> int:
    """List the open edges between two basins, in place of the loose ones."""
    basin, count = forest.basin, 0
    for slot in loose:  # always write, and count only if wanted: a branch here would be unpredictable
        loose[np.uint32(count)] = slot
        count += basin[layout.ends[slot, 0]] != basin[layout.ends[slot, 1]]
    for band in range(len(layout.offsets)):
        is_open, crossing = bonds[band_slots(layout, band)], forest.crossing[band_slots(layout, band)]
        above = basin[layout.offsets[band] :]
        for low in range(len(is_open)):
            crossing[low] = is_open[low] & (basin[low] != above[low])
    return count + list_set(forest.crossing[: layout.loose], np.int64(0), forest.bridges[count:])


@helper
def _join(ends: Numbers, forest: Forest, crossings: int) -> int:
    """Unite the basins at each crossing, and keep in the list those that were apart."""
    root, bridges, count = forest.root, forest.bridges, 0
    for slot in bridges[:crossings]:
        one, other = _find(root, forest.basin[ends[slot, 0]]), _find(root, forest.basin[ends[slot, 1]])
        root[max(one, other)] = min(one, other)
        bridges[np.uint32(count)] = slot
        count += one != other
    return count


@helper
def _find(root: Numbers, start: int) -> int:
    node = root[
        root[root[start]]
    ]  # a few steps taken blindly are cheaper than a loop that may or may not run
    while root[node] != node:
        root[node] = root[root[node]]
        node = root[node]
    root[start] = node
    return node
