"""The four reductions. Each is a map from a state and its coins, and overwrites the coins with the result."""

from typing import NamedTuple

import numpy as np

from ising_core.inputs import Spins
from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import Bytes, Numbers
from ising_core.kernels.forest import Forest
from ising_core.kernels.layout import Layout, band_slots, ghost_slots


class Peeling(NamedTuple):
    """Room to peel a forest. A node keeps the XOR of its edges, so a leaf knows its last one."""

    degree: Numbers
    last_edge: Numbers
    last_neighbour: Numbers
    leaves: Numbers
    basin: Numbers
    odd: Bytes
    odd_basin: Bytes


def new_peeling(nodes: int) -> Peeling:
    """Room to peel any forest. Each peeling leaves the degrees at zero for the next."""
    degree, last_edge, last_neighbour, leaves, basin = np.zeros((5, nodes + 1), np.uint32)
    return Peeling(degree, last_edge, last_neighbour, leaves, basin, *np.zeros((2, nodes), np.uint8))


@kernel
def spins_to_bonds(layout: Layout, negative: Bytes, spins: Spins, heads: Bytes) -> None:
    """An edge opens if it is satisfied and its coin is heads."""
    for band in range(len(layout.offsets)):
        is_open, opposite = heads[band_slots(layout, band)], negative[band_slots(layout, band)]
        above = spins[layout.offsets[band] :]
        for low in range(len(is_open)):
            is_open[low] &= (spins[low] == above[low]) ^ opposite[low]
    is_open, opposite = heads[ghost_slots(layout)], negative[ghost_slots(layout)]
    for node in range(len(is_open)):
        is_open[node] &= (spins[node] == 1) ^ opposite[node]
    # Loose edges are bound by their loads. So both ends come in one, and each coin first gives way to the
    # XOR that the spins must have: 0 or −2 for heads, and for tails −1, which they never have.
    is_open, opposite, pairs = heads[layout.loose :], negative[layout.loose :], layout.pairs[layout.loose :]
    for i in range(len(is_open)):
        is_open[i] = (is_open[i] - 1) | (-2 * opposite[i])
    for i in range(len(is_open)):
        is_open[i] = is_open[i] == np.uint8(spins[np.uint32(pairs[i])] ^ spins[np.uint32(pairs[i] >> 32)])


@kernel
def bonds_to_spins(above: Numbers, heads: Bytes, spins: Spins) -> None:
    """Each cluster's root takes its coin, heads for +1, and the ghost stays +1.

    ``spins`` must come in satisfying the open edges. Clusters then turn over whole, which keeps the signs.
    """
    turn, ghost_root = heads, len(above) - 1
    for node in range(len(above)):  # 0 where the spin is as its coin says, or else −2, whose XOR negates ±1
        turn[node] = spins[node] ^ (2 * turn[node] - 1)
    while above[ghost_root] != ghost_root:
        ghost_root = above[ghost_root]
    turn[ghost_root] = 0
    for node in range(len(above)):
        turn[node] = turn[above[node]]
    for node in range(len(above)):
        spins[node] ^= turn[node]


@kernel
def subgraph_to_bonds(subgraph: Bytes, heads: Bytes) -> None:
    """Algorithm 1: an edge opens if it is in the subgraph or its coin is heads."""
    for slot in range(len(heads)):
        heads[slot] |= subgraph[slot]


@kernel
def bonds_to_subgraph(
    layout: Layout, bonds: Bytes, forest: Forest, bridges: int, room: Peeling, heads: Bytes
) -> None:
    """Algorithm 2: open edges outside the forest follow their coins, and the forest makes every degree even.

    Only one choice of the forest's edges does that, so neither their own coins nor the order of peeling
    matters. The bridges go first, with each basin as one node. A basin then peels from its highest node down.
    """
    basin, odd, odd_basin, ends = room.basin, room.odd, room.odd_basin, layout.ends
    for slot in range(len(heads)):
        heads[slot] &= bonds[slot]
    mark_odd(layout, heads, odd)
    for i in range(_number_basins(forest.parent, basin)):
        odd_basin[i] = 0
    for node in range(layout.nodes):
        odd_basin[basin[node]] ^= odd[node]
    for leaf in room.leaves[: peel(ends, basin, forest.bridges[:bridges], room)]:
        slot, toggle = room.last_edge[leaf], odd_basin[leaf]
        odd_basin[room.last_neighbour[leaf]] ^= toggle
        heads[slot] ^= toggle
        odd[ends[slot, 0]] ^= toggle
        odd[ends[slot, 1]] ^= toggle
    _peel_basins(layout, forest.parent, odd, heads)


@kernel
def mark_odd(layout: Layout, subgraph: Bytes, odd: Bytes) -> None:
    """Find the nodes of odd degree."""
    for node in range(layout.nodes):
        odd[node] = 0
    for band in range(len(layout.offsets)):
        chosen, above = subgraph[band_slots(layout, band)], odd[layout.offsets[band] :]
        for low in range(len(chosen)):
            odd[low] ^= chosen[low]
        for low in range(len(chosen)):
            above[low] ^= chosen[low]
    chosen, parity = subgraph[ghost_slots(layout)], np.uint8(0)
    for node in range(len(chosen)):
        odd[node] ^= chosen[node]
        parity = np.uint8(parity ^ chosen[node])
    odd[-1] = parity
    chosen, ends = subgraph[layout.loose :], layout.ends[layout.loose :]
    for i in range(len(chosen)):
        odd[ends[i, 0]] ^= chosen[i]
        odd[ends[i, 1]] ^= chosen[i]


@kernel
def peel(ends: Numbers, group: Numbers, edges: Numbers, room: Peeling) -> int:
    """Take apart, leaf by leaf, a forest whose nodes are groups.

    Return the number of ``room.leaves``, in order. Each goes with its last edge and its last neighbour.
    """
    degree, last_edge, last_neighbour, leaves = room.degree, room.last_edge, room.last_neighbour, room.leaves
    for slot in edges:
        for side in range(2):
            node = group[ends[slot, side]]
            seen = np.uint32(-(degree[node] > 0))  # forget what an earlier peeling left
            last_edge[node] = (last_edge[node] & seen) ^ slot
            last_neighbour[node] = (last_neighbour[node] & seen) ^ group[ends[slot, 1 - side]]
            degree[node] += 1
    waiting = taken = peeled = 0
    for slot in edges:
        for side in range(2):
            leaves[np.uint32(waiting)] = node = group[ends[slot, side]]
            waiting += degree[node] == 1
    while taken < waiting:
        leaf = leaves[np.uint32(taken)]
        taken += 1
        if degree[leaf]:  # or else it is the last node of its tree
            node = last_neighbour[leaf]
            degree[leaf] = 0
            degree[node] -= 1
            last_edge[node] ^= last_edge[leaf]
            last_neighbour[node] ^= leaf
            leaves[np.uint32(peeled)], leaves[np.uint32(waiting)] = leaf, node
            peeled += 1
            waiting += degree[node] == 1
    return peeled


@helper
def _number_basins(parent: Numbers, basin: Numbers) -> int:
    """Number the basins without gaps, so that what is kept for them stays in cache. Return how many."""
    count = 0
    for node in range(len(parent)):
        basin[node] = count
        basin[node] = basin[parent[node]]
        count += parent[node] == node
    return count


@helper
def _peel_basins(layout: Layout, parent: Numbers, odd: Bytes, subgraph: Bytes) -> None:
    """A node that is odd when its turn comes toggles the edge that it hangs by."""
    for node in range(layout.nodes - 1, -1, -1):
        odd[parent[np.uint32(node)]] ^= odd[np.uint32(node)]
    for band in range(len(layout.offsets)):
        chosen, offset = subgraph[band_slots(layout, band)], layout.offsets[band]
        parent_above, odd_above = parent[offset:], odd[offset:]
        for low in range(len(chosen)):
            chosen[low] ^= odd_above[low] & (parent_above[low] == np.uint32(low))
    if odd[-1] and layout.loose > layout.ghost:
        subgraph[layout.ghost + parent[-1]] ^= 1
    chosen, ends = subgraph[layout.loose :], layout.ends[layout.loose :]
    for i in range(len(chosen)):
        chosen[i] ^= odd[ends[i, 1]] & (parent[ends[i, 1]] == ends[i, 0])
