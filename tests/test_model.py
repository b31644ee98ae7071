import itertools

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ising_core as ic
from ising_core.worlds import satisfied

PATH = ic.Graph("abc", [(0, 1), (1, 2)])


def test_ghost_edges_follow_the_graphs_and_fields_add():
    model = ic.Model(PATH.replace(fields=[0.1, 0, 0]), beta=0.5, field={"a": 0.2, "c": -1})
    assert model.edges.tolist() == [[0, 1], [1, 2], [0, 3], [2, 3]]
    assert model.couplings == pytest.approx([0.5, 0.5, 0.3, -1])


@pytest.mark.parametrize("beta", [0, np.inf])
def test_locks_and_absent_edges_outlast_extreme_betas(beta):
    assert ic.Model(PATH.replace(weights=[-np.inf, 0]), beta).couplings.tolist() == [-np.inf, 0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"beta": np.nan}, "beta is NaN"),
        ({"beta": -1}, "cannot be negative"),
        ({"beta": "warm"}, "real numbers"),
        ({"beta": 1j}, "real numbers"),
        ({"beta": [1, 2]}, "one number"),
        ({"beta": 1, "field": [1, 2]}, "3 nodes"),
        ({"beta": 1, "field": [1, np.nan, 2]}, "position 1"),
        ({"beta": 1, "field": {"z": 1}}, "'z'"),
        ({"beta": np.inf, "field": [np.inf, 0, -np.inf]}, "ghost.* contradict"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(ic.IsingError, match=message):
        ic.Model(PATH, **arguments)


def test_a_node_cannot_be_pinned_both_ways():
    with pytest.raises(ic.IsingError, match="Node b is pinned both"):
        ic.Model(PATH.replace(fields=[0, np.inf, 0]), 1, field=-np.inf)


@given(st.lists(st.sampled_from([0, 0, 0, 1, 1, -1]), min_size=15, max_size=15))
def test_balance_agrees_with_a_search_of_all_spins(signs):
    graph = ic.Graph(5, list(itertools.combinations(range(5), 2)), weights=signs[:10])
    model = ic.Model(graph, beta=1, field=signs[10:])
    present = model.couplings != 0
    every = np.array(list(itertools.product((-1, 1), repeat=5)), np.int8)
    assert model.frustrated != satisfied(model, every)[:, present].all(1).any()
    if model.frustrated:
        nodes, edges = model.frustrated_cycle
        assert model.couplings[edges].prod() == -1
        assert list(map(set, model.edges[edges])) == list(
            map(set, zip(nodes, np.roll(nodes, -1), strict=True))
        )
    else:
        assert satisfied(model, model.satisfying_state)[present].all()


def test_spins_are_corrected_to_obey_locks_and_pins():
    graph = ic.Graph(5, [(0, 1), (2, 3)], weights=-np.inf, fields=[0, np.inf, 0, 0, 0])
    assert ic.Model(graph, 1).obey_locks(np.array([1, -1, -1, -1, -1], np.int8)).tolist() == [
        -1,
        1,
        -1,
        1,
        -1,
    ]


def test_energy_leaves_out_locks_and_the_field():
    model = ic.Model(PATH.replace(weights=[np.inf, 3]), beta=2, field=1)
    assert model.energy(np.array([[1, 1, -1], [1, 1, 1]], np.int8)).tolist() == [1, -1]


def test_networkx_weights_can_be_ignored():
    assert ic.Model(nx.karate_club_graph(), 1).couplings.max() == 7
    assert ic.Model(nx.karate_club_graph(), 1, weight=None).couplings.max() == 1
