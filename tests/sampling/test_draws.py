import numpy as np
import pytest

import ising_core as ic
from ising_core.sampling import draws
from ising_core.sampling.clusters import cluster_labels
from ising_core.sampling.coupling import forward_draws, trace_from_the_past
from tests.known import SMALL_GRAPHS, SQUARE_TORUS, model_of
from tests.sampling.laws import AWKWARD, agrees, follows, same

UNEVEN = ic.Model(ic.Graph(3, [(0, 2), (0, 1), (1, 2)], weights=[0.8, 0.1, 1.2]), beta=1)
TORUS = ic.Model(ic.lattice("square", 8, periodic=True), beta=0.44, field=0.02)


@pytest.mark.parametrize("case", SMALL_GRAPHS, ids=lambda case: case["name"])
def test_draws_match_the_reference(case):
    model = model_of(case)
    stack = ic.sample(model, 100_000, rng=0)
    assert (stack.subgraph is None) == case["frustrated"]
    assert follows(model, stack)
    for world in ("spins",) if model.frustrated else ("spins", "bonds", "subgraph"):
        assert agrees(getattr(stack, world), case[world]["mean"])


@pytest.mark.parametrize("name", AWKWARD)
def test_draws_of_awkward_models(name):
    assert follows(AWKWARD[name], ic.sample(AWKWARD[name], 50_000, rng=0))


@pytest.mark.parametrize(
    "case", [case for case in SQUARE_TORUS if case["side"] == 16], ids=lambda case: case["beta"]
)
def test_draws_match_the_exact_torus(case):
    model = ic.Model(ic.lattice("square", 16, periodic=True), beta=case["beta"])
    stack = ic.sample(model, 2000, rng=0)
    values = np.column_stack(
        [model.energy(stack.spins), stack.bonds.mean(axis=1), stack.subgraph.mean(axis=1)]
    )
    assert agrees(values, [case["energy"], case["bond_density"], case["subgraph_density"]])


def test_the_same_test_rejects_forward_coupling():
    assert follows(UNEVEN, ic.sample(UNEVEN, 20_000, rng=0))
    assert not follows(UNEVEN, forward_draws(UNEVEN, 20_000, rng=0).draws)


def test_draws_are_independent():
    stack = ic.sample(UNEVEN, 100_001, rng=0)
    centred = stack.bonds - stack.bonds.mean(axis=0)
    assert agrees(np.hstack([centred[1:] * centred[:-1], stack.spins[1:] * stack.spins[:-1]]), 0)


def test_the_count_and_the_pauses_do_not_change_a_draw(monkeypatch):
    stack, forward, shares = ic.sample(TORUS, 20, rng=5), forward_draws(TORUS, 20, rng=5), []
    assert same(ic.sample(TORUS, rng=5), stack[0])
    assert ic.sample(TORUS, 0).bonds.shape == (0, len(TORUS.edges))
    monkeypatch.setattr(draws, "BUDGET", 50)
    assert same(ic.sample(TORUS, 10, rng=5, progress=shares.append), stack[:10])
    assert len(shares) > 100 and shares == sorted(shares) and shares[-1] == 1
    assert same(forward_draws(TORUS, 20, rng=5).draws, forward.draws)


def test_a_wide_frustrated_model_is_sent_to_a_chain():
    model = ic.Model(ic.lattice("triangular", 40, periodic=True).replace(weights=-1), beta=0.3)
    for call in (ic.sample, trace_from_the_past, lambda model: ic.Chain(model, start="perfect")):
        with pytest.raises(ic.IsingError, match=r"cycle \d+ – \d+.*Chain"):
            call(model)


@pytest.mark.parametrize("seed", range(3))
def test_the_trace_follows_the_update_rule_to_the_fast_draw(seed):
    model = ic.Model(ic.lattice("square", 4), beta=0.5, field=0.05)
    trace = trace_from_the_past(model, rng=seed)
    assert same(trace.draw, ic.sample(model, rng=seed))
    assert [attempt.met for attempt in trace.attempts] == [False] * (len(trace.attempts) - 1) + [True]
    for attempt in trace.attempts:
        assert (
            not attempt.lower[0].any() and attempt.upper[0].all() and (attempt.lower <= attempt.upper).all()
        )
        for states in attempt:
            for row, numbers in enumerate(trace.uniforms[: attempt.sweeps][::-1]):
                assert np.array_equal(swept(model, states[row], numbers), states[row + 1])


def swept(model, bonds, numbers):
    bonds = bonds.copy()
    for edge, ends in enumerate(model.edges):
        bonds[edge] = False
        joined = len(set(cluster_labels(model, bonds)[ends])) == 1
        bonds[edge] = numbers[edge] < (model.bond_probability if joined else model.tanh_beta)[edge]
    return bonds


def test_the_time_to_meet_is_that_of_the_past():
    sweeps = forward_draws(UNEVEN, 20_000, rng=0).sweeps
    once = np.array([len(trace_from_the_past(UNEVEN, rng=seed).attempts) == 1 for seed in range(1000)])
    assert 0.1 < (sweeps == 1).mean() < 0.9
    assert agrees(once, (sweeps == 1).mean())


def test_a_star_in_a_field_has_the_exact_means():
    """Its centre and the ghost are hubs, between which the search takes a short cut."""
    model = ic.Model(ic.Graph(201, [(0, leaf) for leaf in range(1, 201)]), beta=0.1, field=0.05)
    opened, exact = ic.sample(model, 20_000, rng=0).bonds.sum(axis=1), ic.exact_means(model).bonds.sum()
    error = opened.std() / len(opened) ** 0.5
    assert abs(opened.mean() - exact) < 5 * error < 0.01 * exact
