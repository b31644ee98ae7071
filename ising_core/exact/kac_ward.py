"""The Kac–Ward determinant, which sums the even subgraphs of a planar graph: ``Z_subgraph² = det(I − T)``.

``T`` steps from one *dart* (an edge with a direction) to the next without turning back. Kac and Ward give
each step the phase of half its turning angle. Here the phases are gauged to signs, as in Chelkak, Cimasoni
and Kassel's "Revisiting the combinatorics of the 2D Ising model". So the matrix is real, and needs only
the order of the edges around each node, not a drawing. Edge ``e`` has the darts ``2e`` and ``2e + 1``.
"""

import math
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import coo_array, csgraph, eye_array
from scipy.sparse.linalg import splu

from ising_core.exact.network import Network, adjacency, merge_locks, search, small_minor
from ising_core.graphs.graph import pair_keys
from ising_core.inputs import Floats, Indices, IsingError
from ising_core.model import Model

MAX_EDGES = 2**18
MAX_STEPS = 2**23  # entries of T: the sum of the squared degrees
_TOLERANCE = 1e-10

_embeddings: WeakKeyDictionary[Model, "Embedding | None"] = WeakKeyDictionary()


class Embedding:
    """A planar network, with the signs of ``T``. ``darts`` lists each node's darts in order around it."""

    def __init__(self, network: Network, darts: Indices) -> None:
        self.network = network
        tails = network.pairs.ravel()
        degrees = np.bincount(tails, minlength=network.n + 1)
        firsts, places = np.cumsum(degrees) - degrees, np.argsort(darts)
        back = np.arange(len(darts)) ^ 1
        # Having come along a dart, we stand at its reverse's place among the head's darts.
        place, first, degree = places[back], firsts[tails[back]], degrees[tails[back]]
        wraps = place == first + degree - 1
        signs = _dart_signs(darts[np.where(wraps, first, place + 1)], wraps)
        came = np.repeat(np.arange(len(darts)), degree)
        onward = first[came] + np.arange(len(came)) - np.repeat(np.cumsum(degree) - degree, degree)
        steps = signs[came] * np.sign(onward - place[came])
        self._steps = coo_array((steps, (came, darts[onward])), shape=(len(darts),) * 2).tocsr()
        self._steps.eliminate_zeros()

    def log_z_bonds(self, couplings: Floats, *, frustrated: bool) -> float:
        """The log of the sum of the network's weights, less its constant, with these couplings."""
        weights = np.repeat(np.tanh(couplings), 2)
        log_even = self._log_determinant(weights) / 2
        if frustrated:  # terms of both signs may cancel: see whether a change in the last bits shows
            nudges = 1 + 2**-51 * np.random.default_rng(0).choice([-1, 1], len(weights))
            doubt = abs(self._log_determinant(weights * nudges) / 2 - log_even)
            if not doubt < _TOLERANCE * max(1, self.network.n / 1000):
                raise IsingError(
                    "The Kac–Ward determinant loses its digits on this frustrated model at so large a beta, "
                    "and the graph is too wide for elimination. Lower beta, or use a narrower graph."
                )
        halves = np.log1p(np.expm1(-2 * np.minimum(np.abs(couplings), 1e300)) / 2)
        return log_even + self.network.n * math.log(2) + float(halves.sum())

    def _log_determinant(self, weights: Floats) -> float:
        matrix = (eye_array(len(weights)) - self._steps * weights[:, None]).tocsc()
        try:
            return float(np.log(np.abs(splu(matrix).U.diagonal())).sum())
        except RuntimeError:  # singular to rounding
            return math.nan


def embed(model: Model) -> Embedding | None:
    """The model in the plane, ghost included, or None if it is not planar or is past the limits."""
    if model not in _embeddings:
        _embeddings[model] = _embed(model) if np.count_nonzero(model.couplings) <= MAX_EDGES else None
    return _embeddings[model]


def kac_ward(model: Model) -> float:
    """``log Z_bonds`` for a model that can be embedded."""
    embedding = embed(model)
    assert embedding
    network = embedding.network
    return network.constant + embedding.log_z_bonds(network.couplings, frustrated=model.frustrated)


def _embed(model: Model) -> Embedding | None:
    network, block = merge_locks(model), model.graph.lattice
    n, pairs = network.n + 1, network.pairs
    if not 0 < len(pairs) <= 3 * n or (np.bincount(pairs.ravel()) ** 2).sum() > MAX_STEPS:
        return None
    if block and len(block.shape) == 2 and not (block.periodic or model.has_field or model.has_locks):
        x, y = (model.graph.positions[pairs[:, ::-1].ravel()] - model.graph.positions[pairs.ravel()]).T
        return Embedding(network, np.lexsort([np.arctan2(y, x), pairs.ravel()]))
    if (minor := small_minor(n, pairs)) and _darts_in_order(*minor) is None:
        return None
    darts = _darts_in_order(n, pairs)
    return None if darts is None else Embedding(network, darts)


def _darts_in_order(n: int, pairs: Indices) -> Indices | None:
    import networkx as nx  # slow to import

    planar, plane = nx.check_planarity(nx.Graph(pairs.tolist()))
    if not planar:
        return None
    dart = {
        (tail, head): k
        for k, (tail, head) in enumerate(np.hstack([pairs, pairs[:, ::-1]]).reshape(-1, 2).tolist())
    }
    return np.array([dart[node, head] for node in sorted(plane) for head in plane.neighbors_cw_order(node)])


def _dart_signs(following: Indices, wraps: Indices) -> Floats:
    """Opposite signs for each edge's darts, such that the steps around every face multiply to −1."""
    darts = np.arange(len(following))
    around = adjacency(len(darts), np.column_stack([darts, following]))
    faces, face = csgraph.connected_components(around, directed=False)
    wrong = (np.bincount(face, (darts % 2) ^ wraps) % 2 == 0).tolist()
    # Reversing an edge changes the faces on both sides: pass each fault up a spanning tree of the faces.
    sides = face.reshape(-1, 2)
    order, parent = search(faces, sides)
    for child, above in zip(order[::-1].tolist(), parent[order[::-1]].tolist(), strict=True):
        wrong[above] ^= wrong[child]
    keys, edges = np.unique(pair_keys(sides, faces), return_index=True)
    crossings = pair_keys(np.column_stack([np.arange(faces), parent])[wrong], faces)
    signs = np.tile([1.0, -1.0], (len(sides), 1))
    signs[edges[np.searchsorted(keys, crossings)]] *= -1
    return signs.ravel()
