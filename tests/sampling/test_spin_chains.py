"""What is particular to one chain, and to the arguments of all."""

import math

import numpy as np
import pytest

import ising_core as ic
from ising_core.kernels.coins import word
from ising_core.sampling import spin_walkers
from tests.sampling.laws import AWKWARD, same

SQUARE = ic.lattice("square", 24, periodic=True)
SIGNS = np.random.default_rng(0).choice([-1.5, 0, 1.5], len(SQUARE.edges))


@pytest.mark.parametrize(
    "model",
    [
        ic.Model(SQUARE, beta=0.44),
        ic.Model(SQUARE, beta=0),
        ic.Model(SQUARE, beta=2, field=-0.3),
        ic.Model(SQUARE.replace(weights=SIGNS), beta=0.4, field=0.1),
        ic.Model(ic.lattice("square", 23, periodic=True), beta=0.44),
        ic.Model(ic.lattice("kagome", 12, periodic=True), beta=0.46),
    ],
)
def test_the_heat_baths_two_loops_take_one_path(model, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(spin_walkers, "heat_bath", None)  # the general loop must not be needed
        vectors = ic.Chain(model, "heat-bath", rng=0).states(40)
    monkeypatch.setattr(spin_walkers, "vector_walker", lambda _, __, general: general)
    assert same(ic.Chain(model, "heat-bath", rng=0).states(40), vectors)


def test_the_heat_baths_shortcut_is_the_comparison_with_the_whole_number():
    chain = ic.Chain(ic.Model(SQUARE, beta=0.3), "heat-bath", rng=0)
    for _ in range(10):
        key = word(chain._clock["key"], chain.sweeps)
        for move in chain.record().moves:
            first = word(key, move.node // 8) >> 8 * (move.node % 8) & 255
            assert move.result == ((first + word(key, -1 - move.node) % 2**53 / 2**53) / 256 < move.chance)


@pytest.mark.parametrize("method", ["metropolis", "wolff"])
def test_rare_moves_happen_as_often_as_they_should(method):
    """The chances here are below the first digits of a coin, so only the tie-break can decide them."""
    lone = ic.Model(ic.Graph(1), beta=1, field=3.3 if method == "metropolis" else 5.7)
    sweeps, down = 2_000_000, 1 / (1 + math.exp(2 * lone.fields[0]))
    seen = (ic.Chain(lone, method, start="cold", rng=0).run(sweeps).magnetization < 0).sum()
    assert seen > 0 and abs(seen - sweeps * down) < 5 * math.sqrt(sweeps * down)


def test_a_cold_worm_reports_back_within_a_sweep():
    calls = []
    chain = ic.Chain(ic.Model(ic.lattice("square", 512, periodic=True), beta=2), "worm", start="cold", rng=0)
    chain.advance(1, calls.append)
    assert calls.count(0) > 1 and calls[-1] == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: ic.Chain(model.graph), "Expected a Model"),
        (lambda model: ic.Chain(model, "gibbs"), "Choose from: swendsen-wang"),
        (lambda model: ic.Chain(model, start="warm"), "hot, cold, perfect"),
        (lambda model: ic.Chain(model, start=[1, 1]), "shape"),
        (lambda model: ic.Chain(model, start=[[1, -1, 1, 1]] * 2), "stack"),
        (lambda model: ic.Chain(model, start=[1, 1, 1, 1]), "lock"),
        (lambda model: ic.Chain(model).advance(-1), "at least 0"),
        (lambda model: ic.Chain(model).run(1.5), "whole number"),
        (lambda model: ic.Chain(model).run(10**12), "at most"),
        (lambda model: ic.Chain(model).states(10**12), "fewer"),
        (lambda model: ic.Chain(model).run(1, observe=["heat"]), "Choose from"),
        (lambda model: ic.Chain(model).run(1, observe="subgraph"), "no subgraph law"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ic.IsingError, match=message):
        call(AWKWARD["frustrated through a lock"])
