"""One contract for all eight chains."""

import copy
import math
import pickle

import networkx as nx
import numpy as np
import pytest

import ising_core as ic
from ising_core.exact.marginals import exact_means
from ising_core.graphs.lattices import CELLS
from ising_core.sampling import chain as chain_module
from ising_core.sampling.clusters import cluster_labels
from ising_core.sampling.methods import METHODS
from ising_core.worlds import odd_nodes, satisfied
from tests.known import SMALL_GRAPHS, SQUARE_TORUS, model_of
from tests.sampling.laws import AWKWARD, agrees, follows, same

MODELS = {**{case["name"]: model_of(case) for case in SMALL_GRAPHS}, **AWKWARD}
TORUS = ic.Model(ic.lattice("square", 8, periodic=True), beta=0.42, field=0.01)
EXTRAS = ["staggered", "bonds", "subgraph", "largest_cluster", "across", "pull"]

pytestmark = pytest.mark.parametrize("method", METHODS)


class StopError(Exception):
    pass


def stop(_):
    raise StopError


def settled(model, method):
    chain = ic.Chain(model, method, rng=0)
    chain.advance(2000)
    return chain


@pytest.mark.parametrize("name", MODELS)
def test_the_law_is_exact_in_every_world(method, name):
    model = MODELS[name]
    if model.frustrated and not METHODS[method].runs_frustrated:
        with pytest.raises(ic.IsingError, match=r"frustrated.* cycle \w+ – \w+.*swendsen-wang"):
            ic.Chain(model, method)
    else:
        assert follows(model, settled(model, method).states(40_000))


def test_the_law_test_rejects_a_beta_that_is_5_percent_off(method):
    graph = AWKWARD["side-2 torus"].graph
    assert not follows(
        ic.Model(graph, beta=0.3), settled(ic.Model(graph, beta=0.315), method).states(200_000)
    )


@pytest.mark.parametrize(
    "case",
    [case for case in SQUARE_TORUS if case["side"] in (5, 8)],
    ids=lambda case: f"{case['side']} {case['beta']:.2f}",
)
def test_the_torus_has_its_exact_energy_and_densities(method, case):
    if method == "jerrum-sinclair" and case["side"] > 5:
        case = next(
            other for other in SQUARE_TORUS if (other["side"], other["beta"]) == (4, case["beta"])
        )  # it is slow
    model = ic.Model(ic.lattice("square", case["side"], periodic=True), beta=case["beta"])
    series = settled(model, method).run(50_000 if method == "jerrum-sinclair" else 15_000, observe=EXTRAS)
    values = np.column_stack([series[name] for name in ("energy", "bonds", "subgraph", "across")])
    edges = len(model.edges)
    assert agrees(values, [case["energy"], case["bond_density"] * edges, case["subgraph_density"] * edges, 0])


@pytest.mark.parametrize("kind", CELLS)
def test_every_lattice_has_its_exact_energy_in_a_field(method, kind):
    size = {"chain": 40, "cubic": (6, 3, 3), "square": (10, 4), "triangular": (10, 4)}.get(kind, (9, 4))
    model = ic.Model(ic.lattice(kind, size, periodic=kind != "cubic"), beta=0.15, field=0.1)
    means, series = (
        exact_means(model),
        settled(model, method).run(40_000 if method == "jerrum-sinclair" else 5000),
    )
    expected = -means.correlations[: len(model.graph.edges)].sum() / model.n, means.spins.mean()
    assert agrees(np.column_stack([series.energy, series.magnetization]), expected)


def test_one_seed_gives_one_path_however_it_is_split_or_watched(method):
    path = ic.Chain(TORUS, method, rng=1).states(30)
    chain = ic.Chain(TORUS, method, rng=1)
    for move in (
        chain.advance,
        chain.run,
        chain.states,
        lambda count: [chain.record() for _ in range(count)],
    ):
        for count in (0, 1, 5):
            move(count)
            assert not chain.sweeps or same(chain.state(), path[chain.sweeps - 1])
            assert same(chain.state(), chain.state())
    blind = ic.Chain(TORUS, method, rng=1)
    blind.advance(30)
    assert same(blind.state(), path[-1])
    assert not same(ic.Chain(TORUS, method, rng=2).states(30), path)


def test_a_copy_and_a_pickle_carry_on_along_the_same_path(method):
    chain = ic.Chain(TORUS, method, rng=1)
    chain.advance(3)
    twins = copy.copy(chain), pickle.loads(pickle.dumps(chain))
    path = chain.states(5)
    assert all(same(twin.states(5), path) for twin in twins)


def test_an_interrupted_chain_shows_a_whole_sweep_and_carries_on(method, monkeypatch):
    reference = ic.Chain(TORUS, method, rng=1)
    path = [reference.state(), *reference.states(12)]
    monkeypatch.setattr(chain_module, "BUDGET", 7)
    chain, stops = ic.Chain(TORUS, method, rng=1), 0
    while chain.sweeps < 12:
        with pytest.raises(StopError):
            chain.advance(12 - chain.sweeps, stop)
        stops += 1
        if stops == 5 and chain.sweeps < 12:
            chain.record()
        assert same(chain.state(), path[chain.sweeps])
    assert stops >= 11


@pytest.mark.parametrize("weights", ["even", "uneven"])
def test_a_run_measures_the_states(method, weights):
    graph, rng = ic.lattice("square", 8, periodic=True), np.random.default_rng(0)
    sizes = 1.5 if weights == "even" else np.append(rng.uniform(0.1, 2, 127), math.inf)
    model = ic.Model(graph.replace(weights=-sizes), beta=0.3, field={0: 0.1, 1: -0.2})
    states = ic.Chain(model, method, rng=3).states(20)
    series, labels = (
        ic.Chain(model, method, rng=3).run(20, observe=EXTRAS),
        cluster_labels(model, states.bonds),
    )
    first, second = graph.edges.T
    between = (labels[:, first] != labels[:, second]) * states.spins[:, first] * states.spins[:, second]
    expected = {
        "energy": model.energy(states.spins),
        "magnetization": states.spins.mean(axis=1),
        "staggered": (states.spins * model.satisfying_state).mean(axis=1),
        "bonds": states.bonds.sum(axis=1),
        "subgraph": states.subgraph.sum(axis=1),
        "largest_cluster": [np.bincount(row[:-1]).max() for row in labels],
        "across": between @ np.nan_to_num(model.graph.weights, neginf=0) / -model.n,
        "pull": states.spins @ model.fields,
    }
    for name, values in expected.items():
        assert series[name] == pytest.approx(values, abs=1e-12), name
    assert list(series.to_pandas()) == list(expected)


def test_the_worlds_nest_in_every_frame(method):
    model = ic.Model(nx.karate_club_graph(), beta=0.1, field=-0.05)
    states = ic.Chain(model, method, rng=0).states(50)
    assert (states.subgraph <= states.bonds).all() and (states.bonds <= satisfied(model, states.spins)).all()
    assert not odd_nodes(model, states.subgraph).any()
    if method == "swendsen-wang":
        assert (states.bonds[1:] <= satisfied(model, states.spins[:-1])).all()
    if method == "loop-cluster":
        assert (states.subgraph[:-1] <= states.bonds[1:]).all()


def test_starts_and_set_spins(method):
    spins = ic.sample(TORUS, rng=0).spins
    chain = ic.Chain(TORUS, method, start=spins, rng=0)
    assert np.array_equal(chain.state().spins, spins)
    chain.advance(3)
    chain.spins = -spins
    assert np.array_equal(chain.state().spins, -spins) and chain.sweeps == 3
    assert (ic.Chain(TORUS, method, start="cold").spins == 1).all()
    assert abs(ic.Chain(TORUS, method, start="hot", rng=0).spins.mean()) < 0.6
    locked = AWKWARD["signs, a lock and a pin"]
    for start in ("hot", "cold", "perfect"):
        assert np.isfinite(ic.log_weight(locked, ic.Chain(locked, method, start=start, rng=0).spins))


def test_the_moves_replay_to_the_next_state(method):
    for model in (TORUS, AWKWARD["signs, a lock and a pin"]):
        chain, world = ic.Chain(model, method, rng=0), METHODS[method].world
        for _ in range(10):
            sweep = chain.record(most=100_000)
            assert sweep.complete
            assert np.array_equal(replayed(model, sweep, world), getattr(sweep.after, world))
            assert all(
                np.array_equal(steps.after, getattr(sweep.after, steps.target)) for steps in sweep.reductions
            )
    short = ic.Chain(TORUS, method, rng=0).record(most=1)
    assert len(short.moves) <= 1 and short.complete == bool(short.reductions)


def replayed(model, sweep, world):
    if sweep.reductions:
        return sweep.reductions[-1].after
    state, root, cluster = getattr(sweep.before, world).copy(), model.locked_groups.root[:-1], []
    for kind, node, other, edge, _, result in sweep.moves:
        if kind in ("seed", "grow"):
            cluster = [node] if kind == "seed" else cluster + [other] * result
        elif kind == "cluster" and result:
            state[cluster] *= -1
        elif (kind == "flip" and result) or (kind == "set" and result != (state[node] > 0)):
            state[root == node] *= -1
        elif kind in ("coin", "search"):
            state[edge] = result
        elif kind in ("step", "toggle"):
            state[edge] ^= result
    return state


def test_huge_and_tiny_couplings(method):
    graph = ic.lattice("square", 8, periodic=True)
    if method not in ("worm", "jerrum-sinclair"):  # which take long to close here, and measure nothing more
        assert (
            ic.Chain(ic.Model(graph, beta=1e308, field=1e308), method, start="cold").run(3).energy == -2
        ).all()
    assert not ic.Chain(ic.Model(graph, beta=1e-300), method, rng=0).states(3).bonds.any()
