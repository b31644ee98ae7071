import json
import math

import numpy as np
import pandas as pd
import pytest

import ising_core as ic
from ising_core.analysis.checking.planted import FAULTS, SHOWCASE
from ising_core.analysis.checking.references import exact_main
from ising_core.analysis.checking.statistics import Rows
from ising_core.exact.enumeration import enumerate_law
from ising_core.formats.checking import case_json

TORUS = ic.lattice("square", 6, periodic=True)
WARM, IN_FIELD = ic.Model(TORUS, 0.35), ic.Model(TORUS, 0.35, field=0.1)
GLASS = ic.lattice("triangular", 3).replace(weights=-1)
LOCKED = ic.Graph(
    4, [(0, 1), (1, 2), (2, 0), (2, 3)], weights=[math.inf, 1, 2, 1], fields=[0, 0, 0, math.inf]
)


def draws(model, world="spins", count=2000, rng=0):
    return getattr(ic.sample(model, count, rng=rng), world)


def chain(model, method, sweeps, world="spins", rng=0, start="hot"):
    walker = ic.Chain(model, method, start=start, rng=rng)
    walker.advance(300)
    return getattr(walker.states(sweeps), world)


def check(model, states, world="spins"):
    return ic.check_samples(model, states, world=world, rng=0)


@pytest.mark.parametrize("world", ["spins", "bonds", "subgraph"])
@pytest.mark.parametrize(
    "model",
    [
        IN_FIELD,
        ic.Model(LOCKED, 0.4),
        ic.Model(TORUS, 0),
        ic.Model(ic.lattice("square", 3), math.inf),
        ic.Model(ic.Graph(1), 1),
    ],
    ids=str,
)
def test_perfect_draws_pass(model, world):
    report = check(model, draws(model, world), world)
    assert (report.verdict, report.exit_code) == ("pass", 0) and report.resolution < 0.15


@pytest.mark.parametrize(
    ("model", "world"),
    [
        (ic.Model(GLASS, 0.5), "spins"),
        (ic.Model(GLASS, 0.5), "bonds"),
        (ic.Model(ic.lattice("square", 48), 0.3), "spins"),
    ],
    ids=str,
)
def test_chains_pass_on_frustrated_and_large_models(model, world):
    assert check(model, chain(model, "heat-bath", 4000, world), world).verdict == "pass"


@pytest.mark.parametrize("world", ["spins", "bonds", "subgraph"])
def test_the_exact_mean_of_the_main_summary_is_that_of_enumeration(world):
    model = ic.Model(ic.lattice("square", 3).replace(weights=np.linspace(0, -2, 12)), 0.4, field={0: 0.3})
    law = enumerate_law(model, world=world)
    rows = Rows(model, world, law.states, law.probabilities)
    assert exact_main(model, world) == pytest.approx(rows.mean(rows.main), abs=1e-8)


def test_right_samples_seldom_fail_though_they_are_correlated():
    verdicts = [
        check(SHOWCASE, chain(SHOWCASE, "metropolis", 20_000, rng=seed)).verdict for seed in range(20)
    ]
    assert verdicts.count("pass") >= 19


@pytest.mark.parametrize("name", FAULTS)
def test_every_planted_fault_is_caught(name):
    fault = FAULTS[name]
    report = check(SHOWCASE, fault.samples(rng=0), fault.target)
    assert (report.verdict, report.exit_code) == ("fail", 1)


def test_beta_off_by_one_percent_is_caught_on_the_critical_torus():
    torus = ic.lattice("square", 16, periodic=True)
    report = check(ic.Model(torus, torus.critical_beta), draws(ic.Model(torus, 1.01 * torus.critical_beta)))
    assert report.verdict == "fail" and "β off by a factor of 1.01" in report.cause
    assert report.beta_resolution < 0.01


@pytest.mark.parametrize(
    ("model", "truth", "world", "words"),
    [
        (IN_FIELD, ic.Model(TORUS, 0.35, field=0.05), "bonds", "the field off by a factor of 0.5"),
        (IN_FIELD, ic.Model(TORUS, 0.35, field=0.035), "spins", "not multiplied by β"),
        (IN_FIELD, ic.Model(TORUS, 0.35, field=-0.1), "spins", "sign of the field"),
        (
            IN_FIELD,
            ic.Model(TORUS, 0.175, field=0.05),
            "spins",
            "both β and the field off by a factor of 0.5",
        ),
        (WARM, ic.Model(TORUS, 0.7), "subgraph", "β off by a factor of 2"),
        (WARM, ic.Model(TORUS.replace(weights=-1), 0.35), "spins", "sign of the couplings"),
        (WARM, ic.Model(ic.lattice("square", 6), 0.35), "spins", "wrap-around edges are missing"),
    ],
)
def test_the_cause_is_named(model, truth, world, words):
    report = check(model, draws(truth, world), world)
    assert report.verdict == "fail" and words in report.cause


def test_too_little_burn_in_is_named():
    hot = draws(ic.Model(TORUS, 0), count=150)
    assert "burn-in" in check(WARM, np.vstack([hot, draws(WARM)])).cause


def test_right_marginals_are_not_enough():
    scrambled = np.random.default_rng(0).permuted(draws(WARM, "bonds"), axis=0)
    report = check(WARM, scrambled, "bonds")
    assert (report.verdict, report.cause) == ("fail", "")


def test_a_subgraph_that_never_winds_fails():
    model = ic.Model(TORUS, 0.44)
    subgraphs, seam = draws(model, "subgraph", 4000), np.abs(np.diff(model.edges // 6)).ravel() > 1
    assert check(model, subgraphs[subgraphs[:, seam].sum(axis=1) % 2 == 0], "subgraph").verdict == "fail"


def test_a_hard_rule_names_its_row():
    subgraphs = draws(WARM, "subgraph", 1000)
    subgraphs[812, 10] ^= True
    report = check(WARM, subgraphs, "subgraph")
    assert (report.verdict, report.row) == (
        "fail",
        812,
    ) and "Row 812: node 0 has odd degree" in report.message
    assert (report.state == subgraphs[812]).all()
    bits = (draws(WARM, count=50) > 0).astype(int)
    bits[7, 3] = 2
    assert "Row 7: node 3 has spin 2" in check(WARM, bits).message


@pytest.mark.parametrize(
    "rows",
    [
        [0],
        range(100),
        [0] * 5000,
        [0, 1] * 2500,
        list(range(50)) * 100,
        np.repeat(range(50), 100),
        np.random.default_rng(0).integers(50, size=5000),
    ],
)
def test_few_frozen_or_copied_rows_are_inconclusive(rows):
    report = check(WARM, draws(WARM)[list(rows)])
    assert (report.verdict, report.exit_code) == ("inconclusive", 3)


def test_copies_of_enough_draws_pass_at_their_true_worth():
    report = check(WARM, np.tile(draws(WARM, count=1000), (5, 1)))
    assert report.verdict == "pass" and 600 < report.effective_samples <= 1000


def test_a_cold_chain_that_keeps_its_sign_is_judged_within_it():
    cold = ic.Model(ic.lattice("square", 10, periodic=True), 0.65)
    spins = chain(cold, "heat-bath", 4000, start="cold")
    report = check(cold, spins)
    assert report.verdict == "inconclusive" and "sign" in report.message
    assert check(cold, spins * np.random.default_rng(0).choice([-1, 1], (4000, 1))).verdict == "pass"
    assert check(ic.Model(cold.graph, 0.55), spins).verdict == "fail"


def test_without_a_reference_nothing_passes_but_a_fault_still_fails():
    glass = ic.Model(ic.lattice("triangular", 24, periodic=True).replace(weights=-1), 2)
    assert check(glass, chain(glass, "heat-bath", 2000)).verdict == "inconclusive"
    assert check(glass, chain(ic.Model(glass.graph, 0.8), "heat-bath", 2000)).verdict == "fail"


def test_every_form_of_the_same_samples_gets_the_same_report(tmp_path):
    model = ic.Model(ic.Graph("abc", [(0, 1), (1, 2)], weights=[1, 2]), 0.4, field={"a": 0.5})
    spins = draws(model)
    named = pd.DataFrame(spins, columns=list("abc"))[["c", "a", "b"]]
    named.to_csv(tmp_path / "named.csv", index=False)
    np.save(tmp_path / "columns.npy", np.asfortranarray(spins))
    np.savetxt(tmp_path / "bits.txt", spins > 0, fmt="%d")
    reports = {
        str(check(model, form)) for form in [spins, spins > 0, spins.tolist(), named, *tmp_path.iterdir()]
    }
    assert len(reports) == 1 and reports.pop().startswith("PASS")


def test_the_test_case_holds_the_exact_law():
    case = json.loads(case_json(ic.Model(ic.Graph("ab", [(0, 1)]), 0.4, field={"b": math.inf})))
    assert (case["nodes"], case["edges"], case["couplings"]) == (["a", "b"], [[0, 1], [1, 2]], [0.4, "inf"])
    law = dict(zip(map(tuple, case["spins"]["states"]), case["spins"]["probabilities"], strict=True))
    assert law == pytest.approx({(1, 1): 1 / (1 + math.exp(-0.8)), (-1, 1): 1 / (1 + math.exp(0.8))})
    large = json.loads(case_json(WARM))
    assert "states" not in large["bonds"] and len(large["bonds"]["means"]) == 72
