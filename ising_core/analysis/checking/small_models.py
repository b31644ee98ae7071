"""The models that a reduction is tried on, smallest first."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import networkx as nx
import numpy as np

from ising_core.graphs.graph import Graph
from ising_core.model import Model

# No two are equal, and neither β nor any weight is 1, so that a mix-up of any two of them shows.
BETA = 0.5
WEIGHTS = (0.8, 1.4, 0.5, 1.9, 1.1, 0.3, 1.6)
FIELDS = (0.45, 0.2, 0.65, 0.35)
MOST_EDGES = 6  # ghost edges included


@cache
def small_models(*, signs: bool = False) -> tuple[Model, ...]:
    """Every connected graph of up to 5 nodes and 6 edges, and a few more, with fields, locks and pins.

    With ``signs``, each comes a second time with some couplings and fields negative.
    """
    models = [model for shape in _shapes() for model in _variants(shape)]
    if signs:
        models += [signed for model in models for signed in _signed(model)]
    return tuple(sorted(models, key=_size))


def _size(model: Model) -> tuple[int, ...]:
    negative = bool((model.couplings < 0).any())
    return len(model.edges), model.n + model.has_field, negative, model.has_locks, model.has_field


def _shapes() -> Iterator[nx.Graph]:
    five_nodes = nx.graph_atlas_g()[1:53]
    yield from (shape for shape in five_nodes if nx.is_connected(shape) and shape.size() <= MOST_EDGES)
    node, edge, triangle = (nx.complete_graph(n) for n in (1, 2, 3))
    for parts in [(node, node), (node, edge), (edge, edge), (edge, triangle), (triangle, triangle)]:
        yield nx.disjoint_union(*parts)
    yield from (nx.path_graph(7), nx.cycle_graph(6), nx.ladder_graph(3))


def _variants(shape: nx.Graph) -> Iterator[Model]:
    n, m = len(shape), shape.size()
    edges, weights = np.array(shape.edges, int).reshape(m, 2), np.array(WEIGHTS[:m])
    # The same shape, with its nodes, its edges and their ends in no helpful order.
    rng = np.random.default_rng([n, m])
    mixed = rng.permuted(rng.permutation(rng.permutation(n)[edges]), axis=1)
    last, ends = np.arange(n) == n - 1, np.isin(np.arange(n), (0, n - 1))
    choices: list[tuple[Any, ...]] = (
        [(mixed, weights, FIELDS[:n])] if n + m <= MOST_EDGES + 1 and n <= len(FIELDS) else []
    )
    if m:
        choices += [(edges, weights, 0.0), (mixed, np.r_[weights[:-1], np.inf], 0.0)]
        choices += [(mixed, weights[::-1], 0.0)] if m > 1 else []
    if n > 2 and m + 2 <= MOST_EDGES:
        choices += [(edges, weights, np.where(ends, np.linspace(0.3, 0.6, n), 0))]
    if 1 < n <= 3:
        choices += [(edges, weights, np.where(last, np.inf, np.where(ends, FIELDS[0], 0)))]
    for pairs, strengths, fields in choices:
        yield Model(Graph(n, pairs, weights=strengths), BETA, field=fields)


def _signed(model: Model) -> Iterator[Model]:
    """The model with every other spin turned over, and if it has a cycle to frustrate, with that too."""
    turn, graph = (-1) ** np.arange(1, model.n + 1), model.graph
    weights = graph.weights * turn[graph.edges].prod(axis=1)
    yield Model(graph.replace(weights=weights), BETA, field=model.fields * turn)
    one_negative = graph.weights * np.where(np.arange(len(weights)), 1, -1)
    if (other := Model(graph.replace(weights=one_negative), BETA, field=model.fields)).frustrated:
        yield other
