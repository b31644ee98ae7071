import math

import numpy as np
import pytest
from scipy.optimize import brentq, minimize_scalar

import ising_core as ic
from ising_core.analysis import correlations as correlating
from ising_core.exact.observables import exact_values
from ising_core.graphs.recipes import Recipe

GRAPH = ic.named_graph("petersen").replace(weights=np.linspace(5, 30, 15))


def exact(quantity, beta, field=0.0):
    return exact_values(ic.Model(GRAPH, beta, field=field))[quantity]


def assert_near(found, truth, within):
    assert found.reliable
    assert found.error < within
    assert found.value == pytest.approx(truth, abs=5 * found.error)


def test_binder_crossings_find_the_critical_point():
    found = ic.critical_point("triangular", [6, 12, 24], sweeps=2500, rng=0)
    assert_near(found.answer, math.log(3) / 4, 0.003)
    assert found.details["1/ν"].value == pytest.approx(1, abs=0.4)
    assert found.details["γ/ν"].value == pytest.approx(1.75, abs=0.25)


def test_the_susceptibility_peak_of_a_weighted_graph():
    peak = minimize_scalar(
        lambda beta: -exact("susceptibility", beta), bounds=(0.005, 0.08), options={"xatol": 1e-7}
    )
    assert_near(ic.susceptibility_peak(GRAPH, sweeps=4000, rng=0).answer, peak.x, 0.001)


def test_a_network_that_orders_piece_by_piece_has_a_peak_of_its_fluctuations():
    found = ic.susceptibility_peak(ic.named_graph("les-miserables", weighted=True), sweeps=2000, rng=0)
    assert list(found.details) == ["fluctuation"] and found.answer.reliable
    table = found.table
    highest = table["beta"][(table["susceptibility"] / table["beta"]).idxmax()]
    assert found.answer.value == pytest.approx(highest, rel=0.3)


def test_a_graph_that_never_orders_has_no_peak():
    found = ic.susceptibility_peak(ic.Graph(5), sweeps=300, rng=0).answer
    assert math.isnan(found.value) and "no peak" in found.problem


@pytest.mark.parametrize(("quantity", "value"), [("energy", -12), ("abs_magnetization", 0.8)])
def test_solving_for_beta(quantity, value):
    truth = brentq(lambda beta: exact(quantity, beta) - value, 1e-4, 1)
    assert_near(ic.solve_for(GRAPH, quantity, value, sweeps=3000, rng=0).answer, truth, 0.001)


@pytest.mark.parametrize("value", [0.4, -0.9])
def test_solving_for_the_field(value):
    truth = brentq(lambda field: exact("magnetization", 0.03, field) - value, -5, 5)
    found = ic.solve_for(GRAPH, "magnetization", value, beta=0.03, sweeps=3000, rng=0)
    assert_near(found.answer, truth, 0.02)


@pytest.mark.parametrize(
    ("search", "cause"),
    [
        (lambda: ic.solve_for(GRAPH, "energy", -100, sweeps=100), "stayed between"),
        (lambda: ic.solve_for(GRAPH, "magnetization", 0.5), "Aim at"),
        (lambda: ic.solve_for(GRAPH, "abs_magnetization", 2), "between 0 and 1"),
        (lambda: ic.solve_for(GRAPH, "energy", -1, beta=1, field=0), "Leave one out"),
        (lambda: ic.critical_point(GRAPH), "peak"),
        (lambda: ic.critical_point("square", [8, 16]), "three sizes"),
        (lambda: ic.critical_point(Recipe("triangular", couplings="antiferro")), "frustrated"),
        (lambda: ic.correlations(ic.Model(ic.Graph(2), 1)), "no edges"),
        (lambda: ic.race(GRAPH, [0.1], methods=["gibbs"]), "Unknown method"),
    ],
)
def test_a_question_with_no_answer_is_refused(search, cause):
    with pytest.raises(ic.IsingError, match=cause):
        search()


@pytest.mark.parametrize("weight", [1, -1])
def test_correlations_and_cluster_sizes_of_a_path(weight):
    found = ic.correlations(ic.Model(ic.lattice("chain", 12).replace(weights=weight), 0.8), rng=0)
    table, passed = found.by_distance, math.tanh(0.8)
    assert table["distance"].tolist() == list(range(1, 12)) and table["agree"].all()
    for name in ("spins", "clusters"):
        assert (np.abs(table[name] - passed ** table["distance"]) < 5 * table[f"{name}_error"]).all()
    lone = found.cluster_sizes.iloc[0]  # on a tree the bonds are independent
    expected = (10 * (1 - passed) ** 2 + 2 * (1 - passed)) / 12
    assert lone["density"] == pytest.approx(expected, abs=5 * lone["density_error"])


def test_spins_and_clusters_agree_when_frustrated_and_not_when_bonds_are_wrong(monkeypatch):
    model = ic.Model(ic.lattice("triangular", 4).replace(weights=-1), 0.5, field=0.1)
    assert ic.correlations(model, sweeps=1000, rng=0).by_distance["agree"].all()
    colder = ic.Model(model.graph, 0.2, field=0.1)
    monkeypatch.setattr(
        correlating, "spins_to_bonds", lambda _, spins, rng: ic.spins_to_bonds(colder, spins, rng=rng)
    )
    assert not ic.correlations(model, sweeps=1000, rng=0).by_distance["agree"].all()


def test_the_race_shows_critical_slowing_down():
    methods = ["swendsen-wang", "metropolis"]
    table = ic.race("square", [0.44], sizes=[4, 16], periodic=True, methods=methods, seconds=0.15, rng=0)
    tau = table.pivot(index="size", columns="method", values="tau")
    assert tau["metropolis"][16] > 2 * max(tau["metropolis"][4], tau["swendsen-wang"][16])
    rates = table["sweeps"] / (2 * table["tau"]) / table["seconds"]
    assert table["samples_per_second"].tolist() == pytest.approx(rates.tolist())


def test_only_spin_chains_race_on_a_frustrated_model():
    table = ic.race(Recipe("triangular", 3, couplings="antiferro"), [0.3], seconds=0.002, rng=0)
    assert table["method"].tolist() == ["swendsen-wang", "wolff", "metropolis"]
