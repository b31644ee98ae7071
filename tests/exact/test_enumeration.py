import itertools

import networkx as nx
import numpy as np
import pytest

import ising_core as ic
from ising_core.exact.enumeration import can_enumerate, count_flips, enumerate_law
from ising_core.exact.series import even_subgraph_counts
from ising_core.worlds import WORLDS
from tests.known import SMALL_GRAPHS, model_of


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("case", SMALL_GRAPHS, ids=lambda case: case["name"])
def test_enumeration_matches_the_reference(case, world):
    model = model_of(case)
    if world == "subgraph" and case["frustrated"]:
        with pytest.raises(ic.IsingError, match="frustrated"):
            enumerate_law(model, world=world)
    elif case.get(world):
        law = enumerate_law(model, world=world)
        assert law.log_z == pytest.approx(case[world]["log_z"], abs=1e-11)
        assert law.mean == pytest.approx(case[world]["mean"], abs=1e-11)


@pytest.mark.parametrize("world", WORLDS)
def test_exactly_the_states_of_positive_weight_are_listed(world):
    edges = [(0, 1), (1, 2), (0, 2), (2, 3), (0, 3), (4, 5)]
    graph = ic.Graph(6, edges, weights=[-np.inf, -0.5, 1, 0, 2, 1], fields=[0.3, 0, 0, np.inf, 0, 0])
    model = ic.Model(graph, beta=0.5)
    values, width = ((-1, 1), model.n) if world == "spins" else ((0, 1), len(model.edges))
    every = np.array(list(itertools.product(values, repeat=width)))
    possible = every[ic.log_weight(model, every, world=world) > -np.inf]
    assert sorted(enumerate_law(model, world=world).states.tolist()) == possible.tolist()
    assert len(possible) == 2 ** count_flips(model, world=world)


@pytest.mark.parametrize("world", WORLDS)
def test_one_node(world):
    law = enumerate_law(ic.Model(ic.Graph(1), beta=1), world=world)
    assert law.log_z == pytest.approx(0 if world == "subgraph" else np.log(2))


def test_even_subgraphs_reach_further_than_spins_or_bonds():
    model = ic.Model(ic.lattice("chain", 200, periodic=True), beta=2)
    assert [can_enumerate(model, world=world) for world in WORLDS] == [False, False, True]
    assert enumerate_law(model, world="subgraph").log_z == pytest.approx(np.log1p(np.tanh(2) ** 200))
    with pytest.raises(ic.IsingError, match="too large"):
        enumerate_law(model)


@pytest.mark.parametrize("graph", [ic.lattice("square", 3), nx.complete_graph(9), nx.empty_graph(2)])
@pytest.mark.parametrize("field", [0, 0.3])
def test_the_series_adds_up_to_the_subgraphs_sum(graph, field):
    model = ic.Model(graph, 0.3, field=field)
    counts = even_subgraph_counts(model)
    assert sum(counts) == 2 ** count_flips(model, world="subgraph")
    total = sum(count * np.tanh(0.3) ** edges for edges, count in enumerate(counts))
    assert np.log(total) == pytest.approx(ic.log_partition(model, world="subgraph"), abs=1e-12)
