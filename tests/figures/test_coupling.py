import re

import numpy as np

import ising_core as ic
from ising_core.analysis.meeting import time_to_meet
from ising_core.figures.coupling import coupling_reel, histogram_reel
from ising_core.sampling.coupling import trace_from_the_past
from ising_core.ui.perfect_page import UNEVEN_TRIANGLE


def test_the_reel_runs_from_the_extremes_to_the_perfect_draw():
    model = ic.Model(ic.lattice("square", 8), 0.44, field=0.05)
    reel, draw = coupling_reel(trace_from_the_past(model, rng=3)), ic.sample(model, rng=3)
    closed, _, opened = reel.frame(0).panels
    assert not closed.bonds.any()
    assert opened.bonds.all()
    assert not reel.frame(reel.last - 2).panels[1].subgraph.any()
    spins, bonds, subgraph = reel.frame(reel.last).panels
    assert np.array_equal(spins.spins, draw.spins)
    assert np.array_equal(bonds.bonds, reel.frame(reel.last - 2).panels[0].bonds)
    assert np.array_equal(subgraph.subgraph, draw.subgraph)


def test_the_histogram_shows_the_bias_of_stopping_early():
    reel = histogram_reel(UNEVEN_TRIANGLE, seed=0)
    perfect, biased = map(
        float, re.findall(r">Total-variation distance ([\d.]+)", reel.frame(reel.last).aside)
    )
    assert perfect < 0.012  # P < 1e-6 by McDiarmid's inequality
    assert biased > 0.08


def test_the_copies_take_longest_to_meet_near_the_critical_point():
    graph = ic.lattice("square", 16, periodic=True)
    hot, critical, cold = (time_to_meet(ic.Model(graph, beta), rng=0) for beta in (0.1, 0.44, 1))
    assert critical.value - 10 * critical.error > max(hot.value, cold.value)
