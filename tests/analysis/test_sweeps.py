import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import ising_core as ic
from ising_core.analysis.sweeps import tempering
from ising_core.analysis.sweeps.quantities import QUANTITIES
from ising_core.analysis.sweeps.ranges import ordering_beta, suggested_range
from ising_core.exact.enumeration import enumerate_law
from ising_core.exact.observables import exact_values
from ising_core.graphs.recipes import Recipe
from ising_core.sampling.clusters import cluster_labels

_RANDOM = np.random.default_rng(0)
_NETWORK = ic.Model(nx.barabasi_albert_graph(12, 2, seed=0), 1).graph
_GLASS = Recipe("square", 4, periodic=True, couplings="glass").build()
CASES = {
    "torus": (ic.lattice("square", 4, periodic=True), [0, 0.25, 0.44], 0),
    "weighted": (_NETWORK.replace(weights=_RANDOM.lognormal(0, 1, len(_NETWORK.edges))), [0.1, 0.4], 0.1),
    "antiferromagnet": (ic.lattice("square", 4).replace(weights=-1), [0.3, 0.6], 0),
    "uneven field": (_NETWORK.replace(fields=_RANDOM.random(12) / 5), [0.2, 0.5], 0),
    "opposite pins": (_NETWORK.replace(fields=[math.inf, -math.inf] + [0] * 10), [0.2, 0.6], 0),
    "locked edge": (
        ic.Graph(4, [(0, 1), (1, 2), (2, 0), (2, 3)], weights=[math.inf, 1, -2, 1]),
        [0, 0.7],
        0.2,
    ),
    "glass": (_GLASS, [0.3, 1.0], 0.2),
}


def scores(graph, table):
    """How many errors from its exact value each quantity of each row is."""
    found = []
    for row in table.to_dict("records"):
        exact = exact_values(ic.Model(graph, row["beta"], field=row["field"]))
        found += [
            (row[name] - exact[name]) / (row[f"{name}_error"] + 1e-12) for name in QUANTITIES.keys() & exact
        ]
    return np.array(found)


@pytest.mark.parametrize("case", CASES)
def test_every_quantity_agrees_with_its_exact_value(case):
    graph, betas, field = CASES[case]
    table = ic.sweep(graph, betas, fields=[field], sweeps=5000, rng=0)
    found = scores(graph, table)
    assert table["reliable"].all()
    assert len(found) >= 6 * len(betas)
    assert np.abs(found).max() < 5
    assert np.abs(scores(graph, table.assign(beta=table["beta"] * 1.2))).max() > 5  # the test can fail


def test_errors_are_neither_too_small_nor_too_large():
    graph = ic.lattice("square", 6, periodic=True)
    table = pd.concat([ic.sweep(graph, [0.42], sweeps=2500, rng=seed) for seed in range(40)])
    assert scores(graph, table).std() == pytest.approx(1, abs=0.4)
    exact = exact_values(ic.Model(graph, 0.42))["energy"]
    assert ((table["energy"] - exact) / table["energy_error"]).std() == pytest.approx(1, abs=0.55)


def test_largest_cluster_agrees_with_enumeration():
    model = ic.Model(ic.lattice("square", 3), 0.4)
    law = enumerate_law(model, world="bonds")
    largest = [np.bincount(labels[:-1]).max() for labels in cluster_labels(model, law.states)]
    [row] = ic.sweep(model.graph, [0.4], rng=0).itertuples()
    assert row.largest_cluster == pytest.approx(
        law.probabilities @ largest / 9, abs=5 * row.largest_cluster_error
    )


def test_susceptibility_counts_turns_too_rare_to_see():
    graph = ic.named_graph("complete", 16)
    table = ic.sweep(graph, [0.22], fields=[0.32], sweeps=12_000, rng=0)
    assert np.abs(scores(graph, table)).max() < 5
    assert table["susceptibility_error"][0] < table["susceptibility"][0] / 8


def test_tempering_adds_the_rungs_that_a_cold_glass_needs():
    table = ic.sweep(_GLASS, [1.3], rng=0)
    assert table[["method", "reliable"]].values.tolist() == [["parallel tempering", True]]
    assert np.abs(scores(_GLASS, table)).max() < 5
    assert len(tempering.rungs(_GLASS, [1.3])) > 3


@pytest.mark.parametrize(
    ("graph", "beta", "sweeps", "problem"),
    [
        (Recipe("square", 8, periodic=True), 4, 2000, "frozen"),
        (Recipe("square", 32, periodic=True), 0.44, 60, "too short"),
        (Recipe("square", 4), 0.4, 1, "too short"),
        (Recipe("square", 12, couplings="glass"), 3, 1000, ""),
    ],
)
def test_a_row_that_cannot_be_believed_says_so(graph, beta, sweeps, problem):
    [row] = ic.sweep(graph, [beta], sweeps=sweeps, rng=0).itertuples()
    assert not row.reliable
    assert row.problem and problem in row.problem


def test_what_locks_fix_is_exact_and_what_is_undefined_is_nan():
    hot, cold = ic.sweep(ic.lattice("square", 3), [0, math.inf], sweeps=2000, rng=0).itertuples()
    assert (hot.specific_heat, hot.susceptibility, hot.bond_density, hot.bond_density_error) == (0, 0, 0, 0)
    assert (cold.energy, cold.energy_error, cold.abs_magnetization) == (pytest.approx(-12 / 9), 0, 1)
    assert np.isnan([cold.specific_heat, cold.susceptibility]).all()
    assert hot.reliable and cold.reliable


@pytest.mark.parametrize("graph", [ic.Graph(1), ic.Graph(3), ic.Graph(2, [(0, 1)], weights=0)])
def test_free_spins_follow_the_field(graph):
    table = ic.sweep(graph, [0.5], fields=[0, 0.4, math.inf], sweeps=2000, rng=0)
    assert table["reliable"].all()
    assert (
        np.abs(table["magnetization"] - np.tanh(table["field"])) <= 5 * table["magnetization_error"] + 1e-12
    ).all()


def test_a_target_error_is_met_without_waste_or_is_marked():
    table = ic.sweep("square", [0.44], sizes=[8], error=0.002, error_of="binder", rng=0)
    assert table["reliable"][0] and 0.001 < table["binder_error"][0] <= 0.002
    for limits in ({"error": 1e-3, "sweeps": 3000}, {"error": 1e-9}):
        [row] = ic.sweep("square", [0.44], sizes=[4], rng=0, **limits).itertuples()
        assert (row.reliable, row.problem, row.sweeps <= 3000) == (False, "error above its target", True)


def test_one_seed_gives_one_table_on_any_number_of_workers():
    def table(**settings):
        recipe = Recipe("square", couplings="antiferro")
        return ic.sweep(recipe, [0.5, 0.2], fields=[0, 0.5], sizes=[3, 4], sweeps=300, **settings)

    shares = []
    one = table(rng=1, progress=shares.append)
    pd.testing.assert_frame_equal(one, table(rng=1, workers=3), check_exact=True)
    assert one[["size", "field", "beta"]].values.tolist()[:3] == [[3, 0, 0.5], [3, 0, 0.2], [3, 0.5, 0.5]]
    assert one["staggered"].tolist() == (one["field"] == 0).tolist()
    assert not (one["energy"] == table(rng=2)["energy"]).all()
    assert shares == sorted(shares) and shares[-1] == pytest.approx(1)


def test_the_suggested_range_follows_the_weights_and_the_degrees():
    low, high = suggested_range(ic.lattice("honeycomb", 4))
    assert low < 0.6585 < high
    complete = ic.named_graph("complete", 100)
    assert ordering_beta(complete) == pytest.approx(0.01, rel=0.05)
    assert ordering_beta(complete.replace(weights=1e6)) == pytest.approx(1e-8, rel=0.05)


@pytest.mark.parametrize(
    ("graph", "settings", "cause"),
    [
        ("square", {}, "needs sizes"),
        ("sqare", {"sizes": [4]}, "Unknown lattice"),
        (ic.Graph(2), {"sizes": [4]}, "one size only"),
        (ic.Model(ic.Graph(2), 1), {}, "model.graph"),
        (ic.Graph(2), {"betas": []}, "at least one"),
        (ic.Graph(2), {"betas": [0.1, -1]}, "negative"),
        (ic.Graph(2), {"fields": [math.nan]}, "NaN"),
        (ic.Graph(2), {"sweeps": 0}, "at least 1"),
        (ic.Graph(2), {"error": 0}, "above 0"),
        (ic.Graph(2), {"workers": 0}, "workers"),
        (ic.Graph(2), {"betas": np.arange(200), "fields": np.arange(200)}, "number of points"),
        (_GLASS, {"betas": [1, math.inf]}, "Lower beta"),
        (Recipe("square", 600, couplings="glass"), {"betas": [0.5, 1]}, "smaller graph"),
    ],
)
def test_bad_input_is_refused_before_any_work(graph, settings, cause):
    with pytest.raises(ic.IsingError, match=cause):
        ic.sweep(graph, **settings, progress=pytest.fail)


def test_series_convert_to_arviz():
    model = ic.Model(ic.lattice("square", 3), 0.3)
    chains = [ic.Chain(model, rng=seed).run(50) for seed in range(2)]
    energy = ic.to_arviz(*chains).posterior["energy"]
    assert dict(energy.sizes) == {"chain": 2, "draw": 50}
    assert (energy.values[1] == chains[1].energy).all()
