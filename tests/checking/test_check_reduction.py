import math
import random
import runpy
import sys
import threading
import time
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import ising_core as ic
from ising_core.analysis.checking import plain, runs
from ising_core.analysis.checking.planted import FAULTS

EXAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "examples/my_reduction.py"))
TRIANGLE = ic.Model(ic.Graph(3, [(0, 1), (1, 2), (0, 2)], weights=[1, 2, 3]), 0.4)


def in_place_and_backwards(model, subgraph, coin):
    for edge in reversed(range(len(subgraph))):
        subgraph[edge] |= coin(model.tanh_beta[edge])
    return subgraph


BUFFER = []


def into_one_buffer_as_floats(model, subgraph, coin):
    BUFFER[:] = [
        float(kept or not coin(1 - chance)) for kept, chance in zip(subgraph, model.tanh_beta, strict=True)
    ]
    return BUFFER


def by_cycle_basis(model, bonds, coin):
    graph, subgraph = nx.Graph(), np.zeros(len(bonds), int)
    graph.add_edges_from((*model.edges[edge], {"number": edge}) for edge in np.flatnonzero(bonds))
    for cycle in nx.cycle_basis(graph):
        if coin(0.5):
            subgraph[[graph.edges[pair]["number"] for pair in nx.utils.pairwise(cycle, cyclic=True)]] ^= 1
    return subgraph


def by_rejection(chance):
    def reduction(model, bonds, coin):
        while True:
            subgraph = [bool(is_open) and coin(chance) for is_open in bonds]
            if not (np.bincount(model.edges[subgraph].ravel()) % 2).any():
                return subgraph

    return reduction


def with_von_neumann_coins(model, bonds, coin):
    def fair(_):
        while (first := coin(0.3)) == coin(0.3):
            pass
        return first

    return plain.bonds_to_subgraph(model, bonds, fair)


def from_sixteen_bits(model, subgraph, coin):
    def biased(p):
        return sum(coin(0.5) << k for k in range(16)) + coin(p * 2**16 % 1) < math.floor(p * 2**16) + 1 - 1e-9

    return plain.subgraph_to_bonds(model, subgraph, biased)


@pytest.mark.parametrize(
    ("fn", "source", "target"),
    [
        (EXAMPLE["subgraph_to_bonds"], "subgraph", "bonds"),
        (EXAMPLE["bonds_to_subgraph"], "bonds", "subgraph"),
        (plain.spins_to_bonds, "spins", "bonds"),
        (plain.bonds_to_spins, "bonds", "spins"),
        (plain.subgraph_to_bonds, "subgraph", "bonds"),
        (plain.bonds_to_subgraph, "bonds", "subgraph"),
        (in_place_and_backwards, "subgraph", "bonds"),
        (into_one_buffer_as_floats, "subgraph", "bonds"),
        (by_cycle_basis, "bonds", "subgraph"),
    ],
)
def test_right_reductions_are_proved(fn, source, target):
    report = ic.check_reduction(fn, source=source, target=target)
    assert (report.verdict, report.counterexample, report.sampled) == ("pass", None, 0)
    assert report.distance < 1e-12 and report.models > 100


@pytest.mark.parametrize(
    ("fn", "source", "target"),
    [
        (by_rejection(0.5), "bonds", "subgraph"),
        (with_von_neumann_coins, "bonds", "subgraph"),
        (from_sixteen_bits, "subgraph", "bonds"),
    ],
)
def test_loops_that_end_pass_and_say_what_was_sampled(fn, source, target):
    report = ic.check_reduction(fn, source, target, models=[TRIANGLE])
    assert report.verdict == "pass" and report.sampled > 0
    assert ("no proof" in report.message) == (report.sampled > 1e-9)


def test_a_bias_inside_a_loop_is_caught():
    assert ic.check_reduction(by_rejection(0.4), "bonds", "subgraph", models=[TRIANGLE]).fault == "law"


@pytest.mark.parametrize(
    ("name", "fault", "nodes", "edges"),
    [
        ("half-ghost", "law", 1, 1),
        ("half-p", "law", 2, 1),
        ("p-for-lambda", "law", 2, 1),
        ("no-peeling", "illegal", 3, 3),
        ("biased-coin", "law", 3, 3),
        ("coin-per-node", "law", 2, 1),
    ],
)
def test_planted_faults_get_their_smallest_counterexample(name, fault, nodes, edges):
    planted = FAULTS[name]
    report = ic.check_reduction(planted.reduction, planted.source, planted.target)
    model = report.counterexample
    assert (report.verdict, report.fault, model.n, len(model.edges)) == ("fail", fault, nodes, edges)
    assert report.distance > 0.01


def test_the_report_agrees_with_a_sum_by_hand():
    fn = FAULTS["p-for-lambda"].reduction
    report = ic.check_reduction(fn)
    [beta] = report.counterexample.couplings
    p, tanh = 1 - math.exp(-2 * beta), math.tanh(beta)
    [over], [under] = report.overweighted, report.underweighted
    assert report.distance == pytest.approx(p - tanh, abs=1e-12)
    assert (over.state.tolist(), over.exact, over.observed) == ([True], pytest.approx(tanh), pytest.approx(p))
    assert under.state.tolist() == [False]
    assert runs.play(fn, report.counterexample, report.run.start, report.run.heads).result == (True,)


def test_a_tiny_bias_is_caught():
    def nearly(model, bonds, coin):
        return plain.bonds_to_subgraph(model, bonds, lambda p: coin(p + 1e-6))

    assert ic.check_reduction(nearly, "bonds", "subgraph").fault == "law"


def test_a_fault_that_needs_a_long_path_is_caught():
    def two_rounds_of_labels(model, bonds, coin):
        label = list(range(model.n + 1))
        for i, j in model.edges[bonds].tolist() * 2:
            label[i] = label[j] = max(label[i], label[j])
        up = {root: root == model.n or coin(0.5) for root in sorted(set(label))}
        return [1 if up[root] else -1 for root in label[:-1]]

    report = ic.check_reduction(two_rounds_of_labels, "bonds", "spins")
    assert report.fault == "law" and report.counterexample.n >= 3


def test_signs_are_tried_only_on_request():
    assert (
        ic.check_reduction(plain.bonds_to_spins, "bonds", "spins", signs=True).counterexample.couplings.min()
        < 0
    )
    assert ic.check_reduction(EXAMPLE["subgraph_to_bonds"], signs=True).verdict == "pass"


def spins_for_ever(model, state, coin):
    while True:
        pass


def tosses_for_ever(model, state, coin):
    while True:
        try:
            coin(0.5)
        except Exception:
            continue


@pytest.mark.parametrize(
    ("fn", "fault", "words"),
    [
        (lambda model, state, coin: state[9], "exception", "IndexError"),
        (lambda model, state, coin: sys.exit(0), "exception", "SystemExit"),
        (lambda model, state, coin: None, "illegal", "not None"),
        (lambda model, state, coin: [2] * len(state), "illegal", "Use 0 or 1"),
        (lambda model, state, coin: [*state, True], "illegal", "shape"),
        (lambda model, state, coin: [[0], [1]], "illegal", "stack"),
        (lambda model, state, coin: [coin(1.5)], "illegal", "given 1.5"),
        (lambda model, state, coin: [coin(math.nan)], "illegal", "given nan"),
        (lambda model, state, coin: coin(model.tanh_beta), "illegal", "one probability"),
        (lambda model, state, coin: [random.random() < p for p in model.tanh_beta], "randomness", "another"),
        (lambda model, state, coin: [coin(random.random())], "randomness", "other coins"),
        (ic.subgraph_to_bonds, "exception", "TypeError"),
        (lambda model, state, coin: ic.subgraph_to_bonds(model, state), "randomness", "outside coin"),
        (tosses_for_ever, "endless", "coins, at line"),
    ],
)
def test_each_kind_of_trouble_has_its_own_report(fn, fault, words):
    report = ic.check_reduction(fn)
    assert (report.verdict, report.fault) == ("fail", fault)
    assert words in report.message and report.message in str(report)


def test_a_loop_without_coins_is_given_up_and_stopped(monkeypatch):
    monkeypatch.setattr(runs, "PATIENCE", 0.2)
    before = set(threading.enumerate())
    report = ic.check_reduction(spins_for_ever)
    assert report.fault == "endless" and "in spins_for_ever" in report.message
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()


def test_progress_can_stop_the_check():
    def slow(model, state, coin):
        time.sleep(0.01)
        return plain.subgraph_to_bonds(model, state, coin)

    with pytest.raises(ZeroDivisionError):
        ic.check_reduction(slow, progress=lambda share: 1 / 0)


@pytest.mark.parametrize("options", [{"fn": "name"}, {"source": "bond"}, {"models": []}, {"models": [3]}])
def test_bad_arguments_are_refused(options):
    with pytest.raises(ic.IsingError):
        ic.check_reduction(**{"fn": plain.subgraph_to_bonds} | options)
