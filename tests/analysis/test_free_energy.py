import networkx as nx
import numpy as np
import pytest
from scipy.stats import chi2

import ising_core as ic
from ising_core.analysis.free_energy import CHAINS, METHODS, closing_in
from ising_core.analysis.randall_wilson import randall_wilson
from ising_core.exact.enumeration import enumerate_law

EDGES = [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (4, 0), (5, 6)]
MIXED = ic.Graph(8, EDGES, weights=[-np.inf, -1, 0.5, 0, 2, 1, -3], fields=[0.3, -0.1, 0, np.inf, 0, 0, 0, 1])
MODELS = {
    "torus": ic.Model(ic.lattice("square", 4, periodic=True), 0.44),
    "signs, locks, pins and components": ic.Model(MIXED, 0.6),
    "cold": ic.Model(nx.petersen_graph(), 1e6),
    "hot": ic.Model(nx.petersen_graph(), 1e-9),
    "one node": ic.Model(ic.Graph(1), 1, field=-0.7),
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", MODELS)
def test_the_estimate_meets_its_error_and_the_truth(name, method):
    found = ic.estimate_log_partition(MODELS[name], error=0.01, method=method, world="bonds", rng=0)
    assert found.reliable and 0 < found.error <= 0.01
    assert found.value == pytest.approx(ic.log_partition(MODELS[name], world="bonds"), abs=5 * found.error)


@pytest.mark.parametrize("chain", CHAINS[1:])
def test_annealing_takes_any_cluster_chain(chain):
    found = ic.estimate_log_partition(MODELS["torus"], error=0.02, chain=chain, rng=0)
    assert found.value == pytest.approx(ic.log_partition(MODELS["torus"]), abs=5 * found.error)


@pytest.mark.parametrize("method", METHODS)
def test_the_error_bars_are_the_right_size(method):
    model, runs = MODELS["torus"], 120
    found = [ic.estimate_log_partition(model, error=0.1, method=method, rng=seed) for seed in range(runs)]
    misses = sum(((one.value - ic.log_partition(model)) / one.error) ** 2 for one in found)
    low, high = chi2.ppf([1e-6, 1 - 1e-6], runs)
    assert low < misses < high
    assert misses * 4 > high and misses / 4 < low  # bars of half or twice the size would fail


@pytest.mark.parametrize("beta", [0, np.inf])
def test_nothing_is_left_to_estimate_at_the_extremes(beta):
    model = ic.Model(ic.lattice("cubic", 5), beta)
    found = ic.estimate_log_partition(model)
    assert (found.value, found.error) == (pytest.approx(ic.log_partition(model)), 0)


def test_the_estimate_closes_in_and_reports_progress():
    shares = []
    steps = list(closing_in(MODELS["torus"], error=0.01, rng=0, progress=shares.append))
    assert steps[0].error > 3 * steps[-1].error
    assert shares == sorted(shares) and shares[-1] == 1
    assert steps[-1] == ic.estimate_log_partition(MODELS["torus"], error=0.01, rng=0)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"error": 0}, "above 0"), ({"error": 1e-9}, "days"), ({"method": "guess"}, "Choose from")],
)
def test_a_bad_request_is_refused(options, message):
    with pytest.raises(ic.IsingError, match=message):
        ic.estimate_log_partition(MODELS["torus"], **options)


def test_a_frustrated_model_is_refused():
    model = ic.Model(ic.Graph(3, EDGES[:3], weights=-1), 1)
    for function in (ic.estimate_log_partition, randall_wilson):
        with pytest.raises(ic.IsingError, match="frustrated"):
            function(model)


def test_randall_and_wilsons_coins_approach_the_true_conditional_chances():
    model = MODELS["signs, locks, pins and components"]
    rough, fine = (randall_wilson(model, draws=draws, rng=0) for draws in (5, 10_000))
    law = enumerate_law(model, world="bonds")
    for edge in range(len(model.edges)):
        alike = (law.states[:, :edge] == fine.bonds[:edge]).all(axis=1)
        chance = np.average(law.states[alike, edge], weights=law.probabilities[alike])
        assert fine.exact[edge] == pytest.approx(chance)
    assert 0 < fine.error < 0.03 < rough.error
    assert fine.subgraph_draws >= 10_000 and ic.log_weight(model, fine.spins) > -np.inf
