"""Well-known graphs and random ones, by name."""

import math

import networkx as nx
import numpy as np

from ising_core.graphs.convert import from_networkx
from ising_core.graphs.graph import Graph
from ising_core.inputs import Floats, IsingError, require_choice, require_count

NAMES = {
    "karate": "Karate club",
    "les-miserables": "Les Misérables",
    "petersen": "Petersen",
    "complete": "Complete",
    "tree": "Binary tree",
    "random-regular": "Random regular",
    "erdos-renyi": "Erdős–Rényi",
}
WEIGHTED = ("karate", "les-miserables")
RANDOM = ("random-regular", "erdos-renyi")
SIZED = ("complete", "tree", *RANDOM)
MAX_SIZE = 10**6
MAX_LINKS = 5 * 10**6


def named_graph(
    name: str, size: int = 20, *, degree: int = 3, weighted: bool = False, seed: int = 0
) -> Graph:
    """One of the graphs in ``NAMES``.

    ``size`` is the number of nodes, where the graph has a choice. The random graphs also take a
    (mean) ``degree`` and a ``seed``. The karate club and Les Misérables have weights, used if ``weighted``.

    Examples
    --------
    >>> named_graph("petersen")
    <Graph: 10 nodes, 15 edges>
    """
    require_choice(name, NAMES, "graph")
    if name in WEIGHTED:
        known = nx.karate_club_graph() if name == "karate" else nx.les_miserables_graph()
        return from_networkx(known, weight="weight" if weighted else None)
    if name == "petersen":
        return Graph(10, list(nx.petersen_graph().edges), positions=np.vstack([_ring(5), _ring(5) / 2]))
    size = require_count(size, "The number of nodes", least=1, most=MAX_SIZE)
    if name == "tree":
        children = np.arange(1, size)
        return Graph(size, np.column_stack([(children - 1) // 2, children]), positions=_fan(size))
    degree = size - 1 if name == "complete" else require_count(degree, "The degree", most=size - 1)
    require_count(size * degree // 2, f"The number of edges of a {name} graph", most=MAX_LINKS)
    if name == "complete":
        return Graph(size, np.column_stack(np.triu_indices(size, 1)), positions=_ring(size))
    random = _random(name, size, degree, require_count(seed, "The graph's seed"))
    return Graph(size, sorted(map(sorted, random.edges)))


def _random(name: str, size: int, degree: int, seed: int) -> nx.Graph:
    if name == "erdos-renyi":
        return nx.fast_gnp_random_graph(size, degree / max(size - 1, 1), seed=seed)
    if size * degree % 2:
        raise IsingError(
            f"No graph of {size} nodes has degree {degree} everywhere. Make one of the two even."
        )
    if 2 * degree > size:  # pairing stubs at random seldom succeeds in a dense graph
        return nx.complement(nx.random_regular_graph(size - 1 - degree, size, seed=seed))
    return nx.random_regular_graph(degree, size, seed=seed)


def _ring(n: int) -> Floats:
    angle = np.arange(n) * math.tau / n
    return np.column_stack([np.sin(angle), np.cos(angle)])


def _fan(n: int) -> Floats:
    """A binary tree with its root in the middle and each level on a circle."""
    number = np.arange(1, n + 1)
    level = np.floor(np.log2(number))
    angle = math.tau * (number + 0.5) / 2**level
    return level[:, None] * np.column_stack([np.sin(angle), np.cos(angle)])
