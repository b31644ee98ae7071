"""Whether the signs on a graph's edges can all be satisfied, and a cycle that shows when they cannot.

Both questions are asked of the double cover, which has an up and a down copy of each node. A positive
edge joins like copies and a negative edge unlike ones, so a path between a node's own copies is a
contradiction.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, csgraph

from ising_core.graphs.graph import pair_keys
from ising_core.inputs import Flags, Indices, Spins


class Cycle(NamedTuple):
    """Edge k joins node k to the next one, and the last edge closes the cycle."""

    nodes: Indices
    edges: Indices


class Groups(NamedTuple):
    """For each node: its component's lowest node, and its spin when that one is up (0 if no spins fit)."""

    root: Indices
    sign: Spins


def signed_groups(n: int, edges: Indices, negative: Flags) -> Groups:
    """The components of a signed graph, and the spins that satisfy each."""
    _, labels = csgraph.connected_components(_double_cover(n, edges, negative), directed=False)
    up, down = labels[:n], labels[n:]
    _, lowest, component = np.unique(np.minimum(up, down), return_index=True, return_inverse=True)
    root = lowest[component]
    sign = np.sign(down - up).astype(np.int8)
    return Groups(root, sign * sign[root])


def contradiction(n: int, edges: Indices, negative: Flags, start: int) -> Cycle:
    """A short cycle with an odd number of negative edges, in the component of ``start``."""
    _, previous = csgraph.breadth_first_order(_double_cover(n, edges, negative), start, directed=False)
    walk: dict[int, int] = {}
    copy = start + n
    while copy % n not in walk:  # the first node met twice closes the cycle; what came before is a stem
        walk[copy % n] = len(walk)
        copy = int(previous[copy])
    nodes = np.array(list(walk)[walk[copy % n] :])
    keys, wanted = pair_keys(edges, n), pair_keys(np.column_stack([nodes, np.roll(nodes, -1)]), n)
    edge_of = {keys[edge]: edge for edge in np.flatnonzero(np.isin(keys, wanted))}
    return Cycle(nodes, np.array([edge_of[key] for key in wanted]))


def _double_cover(n: int, edges: Indices, negative: Flags) -> Any:
    first, second = edges.T
    across = negative * np.int32(n)
    ends = np.concatenate([first, first + n]), np.concatenate([second + across, second + n - across])
    return coo_array((np.ones(2 * len(edges), bool), ends), shape=(2 * n, 2 * n)).tocsr()
