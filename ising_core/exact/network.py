"""A model cut down to what a sum over spins needs, and the searches that the exact methods share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csgraph

from ising_core.graphs.graph import pair_keys
from ising_core.inputs import Floats, Indices, Spins
from ising_core.model import Model

# In a balanced model an edge this strong breaks with a probability under 1e-21, whatever surrounds it.
AS_GOOD_AS_LOCKED = 25.0
_REGIONS = 1500


@dataclass(frozen=True, eq=False)
class Network:
    """A model with each locked group merged into one node, and no absent edge. The ghost is node ``n``.

    A state weighs ``exp(constant − 2 Σ|coupling|)``, summed over the pairs that it does not satisfy.
    These weights add up to ``Z_bonds``, which neither overflows nor cancels as β grows.
    """

    n: int
    pairs: Indices
    couplings: Floats
    constant: float
    # Each node of the model, the ghost included, has the spin of ``node`` times ``sign``.
    node: Indices
    sign: Spins
    # The pair that each edge of the model became, or −1.
    pair_of: Indices

    @cached_property
    def inner_pairs(self) -> Indices:
        """The pairs that do not touch the ghost."""
        return self.pairs[(self.pairs[:, 0] < self.n) & (self.pairs[:, 1] < self.n)]


def recoupled(model: Model, couplings: Floats) -> Model:
    """The model with another ``β_e`` on each of its edges. A ghost edge set to 0 is dropped."""
    m, fields = len(model.graph.edges), np.zeros(model.n)
    fields[model.edges[m:, 0]] = couplings[m:]
    return Model(model.graph.replace(weights=couplings[:m], fields=fields), beta=1)


def merge_locks(model: Model) -> Network:
    """The network of a model."""
    kept = model.couplings != 0
    if not model.has_locks:
        nodes, pair_of = np.arange(model.n + 1), np.where(kept, np.cumsum(kept) - 1, -1)
        pairs, couplings = model.edges.compress(kept, axis=0), model.couplings[kept]
        return Network(model.n, pairs, couplings, 0.0, nodes, np.ones(model.n + 1, np.int8), pair_of)
    root, sign = model.locked_groups
    groups, node = np.unique(np.where(root == root[-1], model.n, root), return_inverse=True)
    sign = np.where(root == root[-1], sign * sign[-1], sign)
    ends, couplings = node[model.edges], model.couplings * sign[model.edges].prod(axis=1)
    within = ends[:, 0] == ends[:, 1]
    kept &= ~within
    keys, pair = np.unique(pair_keys(ends[kept], len(groups)), return_inverse=True)
    pull, push = (np.bincount(pair, np.maximum(way * couplings[kept], 0)).astype(float) for way in (1, -1))
    always_broken = np.minimum(pull, push).sum() - np.minimum(couplings[within], 0).sum()
    pair_of = np.full(len(ends), -1)
    pair_of[kept] = pair
    pairs = np.column_stack(np.divmod(keys, len(groups))).astype(np.int32)
    return Network(len(groups) - 1, pairs, pull - push, -2 * float(always_broken), node, sign, pair_of)


def adjacency(n: int, pairs: Indices) -> Any:
    """A sparse matrix with each pair listed one way."""
    return coo_array((np.ones(len(pairs)), pairs.T), shape=(n, n)).tocsr()


def search(n: int, pairs: Indices, starts: Indices | None = None) -> tuple[Indices, Indices]:
    """The nodes in breadth-first order, and each node's parent: itself, for a start or a node not reached.

    By default the search starts from the lowest node of every component.
    """
    if starts is None:
        labels = csgraph.connected_components(adjacency(n, pairs), directed=False)[1]
        starts = np.unique(labels, return_index=True)[1]
    source = np.column_stack([np.full_like(starts, n), starts]).astype(pairs.dtype)
    order, parent = csgraph.breadth_first_order(adjacency(n + 1, np.vstack([pairs, source])), n, False)
    return order[1:], np.where((parent < 0) | (parent == n), np.arange(n + 1), parent)[:n]


def small_minor(n: int, pairs: Indices) -> tuple[int, Indices] | None:
    """A large graph with whole regions contracted to nodes, or None if it is small already.

    A minor is never wider than its graph, and is planar if its graph is. So it allows a quick refusal.
    """
    if n < 2 * _REGIONS or not len(pairs):
        return None
    centres = np.unique(np.random.default_rng(0).choice(pairs.ravel(), _REGIONS))
    centre = search(n, pairs, centres)[1]
    while (centre != (further := centre[centre])).any():
        centre = further
    number = np.full(n, -1, np.int32)
    number[centres] = np.arange(len(centres))
    first, second = number[centre][pairs.T]
    touching = np.zeros((len(centres) + 1,) * 2, bool)  # the last row takes what no region reached
    touching[first, second] = True
    return len(centres), np.argwhere(np.triu(touching | touching.T, 1)[:-1, :-1]).astype(np.int32)
