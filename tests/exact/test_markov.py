import itertools

import networkx as nx
import numpy as np
import pytest
from scipy.special import logsumexp

import ising_core as ic
from ising_core.exact import markov
from ising_core.exact.independence import MOUSSOURIS_GRAPH, MOUSSOURIS_TABLE, check_markov, unexplained_zero
from ising_core.exact.markov import gibbs_table, implied_graph, model_logs, potentials_of_logs
from ising_core.exact.mobius import alternating_terms, mobius_inverse, subset_sums

TABLE = np.random.default_rng(0).uniform(0.1, 5, (2, 3, 1, 4))
KITE = ic.Graph(5, [(0, 1), (1, 2), (0, 2), (2, 3), (0, 3), (3, 4)], weights=[1, -0.5, 2, 1, 0.3, 1])
MODEL = ic.Model(KITE, 0.4, field=[0.1, 0, -0.2, 0.3, 0])


def test_the_transforms_follow_their_definitions():
    values = np.random.default_rng(0).normal(size=32)
    sums = [sum(values[b] for b in range(32) if b & a == b) for a in range(32)]
    assert subset_sums(values) == pytest.approx(sums)
    assert mobius_inverse(np.reshape(sums, (2,) * 5).T).T.ravel() == pytest.approx(values)
    with pytest.raises(ic.IsingError, match="each subset"):
        subset_sums([1, 2, 3])


def test_potentials_are_the_alternating_sums():
    reference, logs = (1, 2, 0, 0), np.log(TABLE / TABLE.sum())
    terms = ic.potentials(TABLE, reference=reference)
    assert len(terms) == 8
    for (axes, term), point in itertools.product(terms.items(), np.ndindex(TABLE.shape)):
        expected = sum(t.sign * t.value for t in alternating_terms(logs, axes, point, reference))
        assert term[tuple(point[axis] for axis in axes)] == pytest.approx(expected, abs=1e-12)
    assert gibbs_table(terms, TABLE.shape) == pytest.approx(TABLE / TABLE.sum())


def test_hoeffdings_terms_have_mean_zero_and_add_up():
    measure = [[1, 3], [0, 2, 1], [1], [1, 1, 1, 1]]
    terms = ic.potentials(TABLE, measure=measure)
    for axes, term in terms.items():
        for place, axis in enumerate(axes):
            assert np.average(term, place, measure[axis]) == pytest.approx(0, abs=1e-12)
    total = sum(
        term.reshape([TABLE.shape[k] if k in axes else 1 for k in range(4)]) for axes, term in terms.items()
    )
    assert total == pytest.approx(np.log(TABLE / TABLE.sum()))


def test_the_spin_law_gives_back_its_couplings_and_fields():
    table, couplings = (
        np.exp(model_logs(MODEL)),
        dict(zip(map(tuple, KITE.edges), MODEL.couplings, strict=False)),
    )
    from_point, centred = ic.potentials(table), ic.potentials(table, measure="uniform")
    assert {axes for axes in from_point if len(axes) > 1} == set(couplings)
    for edge, coupling in couplings.items():
        assert from_point[edge] == pytest.approx(np.array([[0, 0], [0, 4 * coupling]]))
        assert centred[edge][1, 1] == pytest.approx(coupling)
    assert [centred.get((i,), [0, 0])[1] for i in range(5)] == pytest.approx(MODEL.fields)


def test_hiding_a_node_joins_its_neighbours():
    star = ic.Model(nx.star_graph(3), 0.5, field=0.2)
    terms = potentials_of_logs(logsumexp(model_logs(star), axis=0))
    assert (0, 1, 2) in terms
    assert len(implied_graph(terms, 3).edges) == 3


def test_bond_potentials_sit_on_the_2_connected_sets():
    model = ic.Model(KITE.replace(weights=np.abs(KITE.weights)), 0.4, field={4: 0.2, 1: 0.1})
    terms = potentials_of_logs(model_logs(model, world="bonds"))
    for size in range(2, 9):
        for edges in itertools.combinations(range(8), size):
            assert (edges in terms) == nx.is_biconnected(nx.Graph(model.edges[list(edges)].tolist()))
    multiples = np.array([term.flat[-1] for edges, term in terms.items() if len(edges) > 1]) / np.log(2)
    assert multiples == pytest.approx(multiples.round())


@pytest.mark.parametrize("missing", range(6))
def test_a_missing_edge_has_a_true_witness(missing):
    table = np.exp(model_logs(MODEL))
    assert check_markov(table, KITE)
    check = check_markov(table, ic.Graph(5, np.delete(KITE.edges, missing, axis=0)))
    witness = check.witness
    assert not check and {witness.node, *witness.differing} == set(KITE.edges[missing])
    given = table / table.sum(axis=witness.node, keepdims=True)
    assert (given[witness.first], given[witness.second]) == pytest.approx(witness[-2:])
    assert witness.first_chance > witness.second_chance + 1e-3


def test_a_law_built_from_cliques_is_markov():
    rng = np.random.default_rng(0)
    table = gibbs_table(
        {(2, 0, 1): rng.normal(size=(4, 2, 3)), (2, 3): rng.normal(size=(4, 2))}, (2, 3, 4, 2)
    )
    assert implied_graph(ic.potentials(table), 4).edges.tolist() == [[0, 1], [0, 2], [1, 2], [2, 3]]
    assert check_markov(table, nx.Graph([(3, 2), (2, 0), (0, 1), (1, 2)]))


def test_with_zeros_a_markov_law_need_not_factorise():
    assert check_markov(MOUSSOURIS_TABLE, MOUSSOURIS_GRAPH)
    assert not check_markov(MOUSSOURIS_TABLE, nx.path_graph(4))
    assert MOUSSOURIS_TABLE[unexplained_zero(MOUSSOURIS_TABLE, MOUSSOURIS_GRAPH)] == 0
    assert unexplained_zero(np.eye(2), nx.path_graph(2)) is None
    with pytest.raises(ic.IsingError, match="odd node"):
        model_logs(ic.Model(nx.cycle_graph(3), 1), world="subgraph")


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ([[1, 2], [0, 1]], {}, r"\(1, 0\) is 0"),
        ([[1, -2], [1, 1]], {}, r"\(0, 1\) is -2"),
        ([1, np.nan], {}, "NaN"),
        ([1, np.inf], {}, "finite"),
        ([], {}, "0 entries"),
        ([[1, 2], [1]], {}, "real numbers"),
        ([1, 2], {"reference": (2,)}, "at most 1"),
        ([1, 2], {"reference": (0, 0)}, "one entry for each"),
        ([1, 2], {"measure": [[0, 0]]}, "not all 0"),
        ([1, 2], {"measure": "uniform", "reference": (0,)}, "not both"),
    ],
)
def test_a_bad_table_is_named(table, options, message):
    with pytest.raises(ic.IsingError, match=message):
        ic.potentials(table, **options)


def test_a_result_too_large_to_hold_is_refused():
    table = np.random.default_rng(0).uniform(1, 2, (2,) * 17)
    assert markov.MAX_CELLS < 3**17
    with pytest.raises(ic.IsingError, match="too many to hold"):
        ic.potentials(table)
