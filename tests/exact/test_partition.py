import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import chisquare

import ising_core as ic
from ising_core.exact.enumeration import enumerate_law
from ising_core.exact.marginals import exact_means, exact_spins
from ising_core.exact.observables import exact_values, has_exact_values
from ising_core.exact.partition import METHODS
from ising_core.worlds import WORLDS
from tests.known import SMALL_GRAPHS, SQUARE_TORUS, model_of

TRIANGLE = [(0, 1), (1, 2), (0, 2)]


def uneven(graph, beta, *, low=-1, field=0.0):
    rng = np.random.default_rng(1)
    weights, fields = rng.uniform(low, 1, len(graph.edges)), rng.uniform(low, 1, graph.n)
    return ic.Model(graph.replace(weights=weights), beta, field=field * fields)


def worlds_of(model):
    return WORLDS[:2] if model.frustrated else WORLDS


@st.composite
def models(draw):
    """Any signs, with absent edges, locks and pins."""
    n = draw(st.integers(1, 6))
    edges = draw(st.lists(st.tuples(*[st.integers(0, n - 1)] * 2), min_size=n, max_size=9))
    values = [0.0, 0.3, 1.1, 0.7, np.inf, *draw(st.sampled_from([[], [-0.4, -1.0, -np.inf]]))]
    weights = [draw(st.sampled_from(values)) for _ in edges]
    fields = [draw(st.sampled_from([0.0] * 4 + values)) for _ in range(n)]
    try:
        beta = draw(st.sampled_from([1, 0.5, 0, 40, np.inf]))
        return ic.Model(ic.Graph(n, edges, weights=weights), beta, field=fields)
    except ic.IsingError:  # locks that contradict each other
        assume(False)


@pytest.mark.parametrize("case", SMALL_GRAPHS, ids=lambda case: case["name"])
def test_every_method_matches_the_small_references(case):
    model = model_of(case)
    methods = [name for name, method in METHODS.items() if method.applies(model)]
    assert len(methods) == 3
    for world in filter(case.get, WORLDS):
        for method in methods:
            log_z = ic.log_partition(model, world=world, method=method)
            assert log_z == pytest.approx(case[world]["log_z"], abs=1e-12)
        assert getattr(exact_means(model), world) == pytest.approx(case[world]["mean"], abs=1e-12)


@pytest.mark.parametrize("case", SQUARE_TORUS, ids=lambda case: f"{case['side']}-{case['beta']:.2f}")
def test_the_torus_matches_its_references(case):
    graph = ic.lattice("square", case["side"], periodic=True)
    graphs = {"kaufman": graph} | ({"elimination": ic.Graph(graph.n, graph.edges)} if graph.n <= 64 else {})
    for method, version in graphs.items():
        model = ic.Model(version, case["beta"])
        values = exact_values(model)
        assert ic.partition_method(model) == method
        assert values["log_z"] / model.n == pytest.approx(case["log_z_per_node"], abs=1e-13)
        for name in ("energy", "specific_heat", "bond_density", "subgraph_density"):
            assert values[name] == pytest.approx(case[name], abs=1e-9)


@pytest.mark.parametrize("beta", [0, 1e-9, 2e-6, 0.2, math.asinh(1) / 2, 1.5, 4.9, 5.1, 500, 1e200])
@pytest.mark.parametrize(("shape", "weight"), [((3, 7), 1), ((6, 4), -0.5)])
def test_kaufman_matches_elimination_at_any_beta(shape, weight, beta):
    graph = ic.lattice("square", shape, periodic=True).replace(weights=weight)
    by_formula = exact_values(ic.Model(graph, beta))
    by_tables = exact_values(ic.Model(ic.Graph(graph.n, graph.edges, weights=weight), beta))
    assert len(by_formula) == 6
    assert by_formula == pytest.approx(by_tables, rel=1e-12, abs=1e-9)


@given(models())
def test_every_method_matches_each_worlds_own_sum(model):
    means = exact_means(model)
    for world in worlds_of(model):
        law = enumerate_law(model, world=world)
        assert getattr(means, world) == pytest.approx(law.mean, abs=1e-11)
        for name in ("enumeration", "elimination", "kac-ward"):
            if METHODS[name].applies(model) and not (name == "kac-ward" and model.beta == 40):
                assert ic.log_partition(model, world=world, method=name) == pytest.approx(
                    law.log_z, abs=1e-10
                )


@given(models())
def test_exact_values_match_enumeration(model):
    values, law = exact_values(model), enumerate_law(model)
    energy, m = model.energy(law.states), law.states.mean(axis=1)
    assert values["energy"] == pytest.approx(law.probabilities @ energy, abs=1e-11)
    assert values["magnetization"] == pytest.approx(law.probabilities @ m, abs=1e-11)
    if math.isinf(model.beta):
        assert "specific_heat" not in values
        return
    heat = model.beta**2 * model.n * law.probabilities @ (energy - values["energy"]) ** 2
    assert values["specific_heat"] == pytest.approx(heat, abs=1e-10)
    if model.has_field:
        spread = law.probabilities @ (m - values["magnetization"]) ** 2
        assert values["susceptibility"] == pytest.approx(model.beta * model.n * spread, abs=1e-10)


def test_tables_of_many_blocks_match_enumeration():
    model = uneven(ic.Model(nx.gnm_random_graph(16, 105, seed=0), 1).graph, 0.4, field=1)
    law, values = enumerate_law(model), exact_values(model)
    products = np.prod(law.states[:, model.graph.edges], axis=2, dtype=np.int8)
    assert ic.partition_method(model) == "elimination"
    assert values["log_z"] == pytest.approx(law.log_z, abs=1e-11)
    assert exact_means(model).spins == pytest.approx(law.mean, abs=1e-12)
    assert exact_means(model).correlations[:105] == pytest.approx(law.probabilities @ products, abs=1e-12)


@pytest.mark.parametrize("low", [0, -1])
@pytest.mark.parametrize("kind", ["square", "triangular", "honeycomb", "kagome"])
def test_kac_ward_matches_elimination(kind, low):
    block = ic.lattice(kind, (7, 9))
    kept = np.random.default_rng(0).random(len(block.edges)) < 0.7  # bridges, holes and several components
    for graph in (block, ic.Graph(block.n, block.edges[kept])):
        model = uneven(graph, 1.2, low=low)
        expected = ic.log_partition(model, method="elimination")
        assert ic.log_partition(model, method="kac-ward") == pytest.approx(expected, abs=1e-10)


def test_kac_ward_is_right_or_refuses_as_a_spin_glass_cools():
    graph = ic.lattice("square", 12)
    graph = graph.replace(weights=np.random.default_rng(0).choice([-1, 1], len(graph.edges)))
    answered = []
    for beta in (1, 1.5, 2, 2.5, 3, 4, 6, 10, 19, 50):
        model = ic.Model(graph, beta)
        try:
            log_z = ic.log_partition(model, method="kac-ward")
        except ic.IsingError as error:
            assert "loses its digits" in str(error)
        else:
            answered.append(beta)
            assert log_z == pytest.approx(ic.log_partition(model, method="elimination"), abs=1e-9)
    assert 1.5 in answered and 50 not in answered


def test_the_determinants_derivatives_match_elimination(monkeypatch):
    model = uneven(ic.lattice("square", 12), 0.8, low=0)
    expected = exact_values(model)
    monkeypatch.setattr("ising_core.exact.observables.exact_method", lambda *_, **__: "kac-ward")
    values = exact_values(model)
    for name in ("energy", "specific_heat"):
        assert values[name] == pytest.approx(expected[name], abs=1e-7)


@pytest.mark.parametrize("graph", [nx.path_graph(20_000), nx.star_graph(19_999), nx.balanced_tree(3, 8)])
def test_a_large_tree_has_one_even_subgraph(graph):
    model = uneven(ic.Model(graph, 1).graph, 2)
    assert ic.log_partition(model, world="subgraph") == pytest.approx(0, abs=1e-9)
    assert exact_means(model).correlations == pytest.approx(np.tanh(model.couplings), abs=1e-12)


@pytest.mark.parametrize(("beta", "log_z"), [(0, 27_000 * math.log(2)), (np.inf, math.log(2))])
def test_a_wide_graph_is_trivial_at_the_extremes(beta, log_z):
    assert ic.log_partition(ic.Model(ic.lattice("cubic", 30), beta)) == pytest.approx(log_z)


@pytest.mark.parametrize("beta", [30, 1e6, 1e20, 1e300])
def test_ties_survive_a_huge_beta(beta):
    graph = ic.Graph(3, TRIANGLE, weights=-1)
    expected = enumerate_law(ic.Model(graph, 30, field=[0.3, 0, 0])).mean
    assert exact_means(ic.Model(graph, beta, field=[0.3, 0, 0])).spins == pytest.approx(expected, abs=1e-9)
    assert ic.log_partition(ic.Model(ic.Graph(3, TRIANGLE), beta), world="subgraph") == pytest.approx(
        math.log(2)
    )


def test_what_rounding_would_decide_is_refused():
    model = ic.Model(ic.Graph(3, TRIANGLE, weights=[-1, -1.3, -1]), 1e20)
    with pytest.raises(ic.IsingError, match="rounding"):
        exact_spins(model, 1)
    with pytest.raises(ic.IsingError, match="past 1e308"):
        ic.log_partition(ic.Model(ic.Graph(3, TRIANGLE), 1e308))


def test_draws_follow_the_law_and_not_a_nearby_one():
    edges = [*TRIANGLE, (2, 3), (3, 4), (4, 0), (4, 5)]
    graph = ic.Graph(6, edges, weights=[-1, -1, -1, -np.inf, 0.5, 1, 1], fields=[0.3, 0, -0.2, 0, 0, -np.inf])
    law, nearby = (enumerate_law(ic.Model(graph, beta)) for beta in (0.6, 0.63))
    spins = exact_spins(ic.Model(graph, 0.6), 200_000, rng=0)
    counts = np.array([(spins == state).all(axis=1).sum() for state in law.states])
    assert chisquare(counts, law.probabilities * len(spins)).pvalue > 1e-6
    assert chisquare(counts, nearby.probabilities * len(spins)).pvalue < 1e-6


@pytest.mark.parametrize(
    "graph",
    [ic.lattice("cubic", 12), ic.lattice("triangular", 70, periodic=True), nx.complete_graph(60)],
    ids=["cubic", "torus", "dense"],
)
def test_a_model_out_of_reach_is_pointed_to_the_estimate(graph):
    model = ic.Model(graph, 0.2)
    assert not has_exact_values(model) and exact_values(model) == {}
    with pytest.raises(ic.IsingError, match="Use estimate_log_partition"):
        ic.log_partition(model)
    with pytest.raises(ic.IsingError, match="needs a graph of small treewidth"):
        ic.log_partition(model, method="elimination")
