import networkx as nx
import numpy as np
import pytest

import ising_core as ic
from ising_core.graphs.convert import from_networkx
from ising_core.graphs.named import NAMES
from ising_core.graphs.recipes import Recipe

DEGREES = {"chain": 2, "square": 4, "triangular": 6, "honeycomb": 3, "kagome": 4, "cubic": 6}


@pytest.mark.parametrize("periodic", [False, True])
@pytest.mark.parametrize("kind", DEGREES)
def test_a_lattice_joins_exactly_its_nearest_neighbours(kind, periodic):
    graph = ic.lattice(kind, 5, periodic=periodic)
    pairs = np.column_stack(np.triu_indices(graph.n, 1))
    nearest = pairs[np.isclose(np.linalg.norm(graph.lattice.displacements(pairs), axis=1), 1)]
    assert sorted(np.sort(graph.edges).tolist()) == nearest.tolist()
    degrees = np.bincount(graph.edges.ravel())
    assert degrees.max() == DEGREES[kind]
    assert (degrees.min() == DEGREES[kind]) == periodic
    drawn = graph.positions[graph.edges[:, 1]] + graph.shifts - graph.positions[graph.edges[:, 0]]
    assert np.linalg.norm(drawn, axis=1).max() == pytest.approx(1, abs=1e-5)


def test_nodes_are_in_row_major_order():
    assert ic.lattice("square", (2, 3)).edges.tolist() == [
        [0, 1],
        [0, 3],
        [1, 2],
        [1, 4],
        [2, 5],
        [3, 4],
        [4, 5],
    ]


def test_small_tori_add_doubled_edges_and_drop_loops():
    assert ic.lattice("square", 2, periodic=True).weights.tolist() == [2] * 4
    assert len(ic.lattice("square", 1, periodic=True).edges) == 0


def test_parallel_edges_add_and_a_pair_listed_both_ways_is_one_edge():
    edges = [("a", (1, 2), {"weight": 2}), ((1, 2), "a", {"weight": 2}), ("a", "a", {})]
    assert from_networkx(nx.MultiGraph(edges)).weights.tolist() == [4]
    assert from_networkx(nx.DiGraph(edges)).weights.tolist() == [2]
    assert from_networkx(nx.DiGraph(edges)).nodes == ("a", (1, 2))


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: from_networkx(nx.Graph()), "empty"),
        (
            lambda: from_networkx(nx.DiGraph([("a", "b", {"weight": 2}), ("b", "a")])),
            "a–b has weight 2.0 one way",
        ),
        (lambda: from_networkx(nx.Graph([("a", "b", {"weight": "heavy"})])), "edge a–b"),
        (lambda: from_networkx(nx.path_graph(2), weight="cost"), "'cost'"),
        (lambda: from_networkx("friends.csv"), "read_graph"),
        (lambda: ic.Graph("aba"), "labelled 'a'"),
        (lambda: ic.Graph(2, [(0, 2)]), "node 2"),
        (lambda: ic.Graph(2, [(0, 1), (1, 0)], weights=[np.inf, -np.inf]), "locked both"),
        (lambda: ic.lattice("hexagon", 3), "honeycomb"),
        (lambda: ic.lattice("square", 2.5), "whole number"),
        (lambda: ic.lattice("square", (2, 3, 4)), "2 axes"),
        (lambda: ic.lattice("cubic", 10**6), "too large"),
        (lambda: ic.named_graph("random-regular", 5), "even"),
        (lambda: ic.named_graph("complete", 10**5), "at most"),
    ],
)
def test_bad_graphs_name_their_cause(build, message):
    with pytest.raises(ic.IsingError, match=message):
        build()


@pytest.mark.parametrize("name", NAMES)
def test_named_graphs_are_unweighted_and_can_be_drawn(name):
    graph = ic.named_graph(name)
    assert (graph.weights == 1).all()
    assert len(np.unique(graph.positions, axis=0)) == graph.n


def test_the_critical_point_is_known_only_where_the_lattice_orders():
    assert Recipe("square", couplings="antiferro").build().critical_beta == pytest.approx(0.4406868)
    assert Recipe("triangular", couplings="antiferro").build().critical_beta is None
    assert Recipe("square", couplings="uneven").build().critical_beta is None
