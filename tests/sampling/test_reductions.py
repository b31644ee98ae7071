"""The public reductions, their step records, and the clusters."""

import itertools

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ising_core as ic
from ising_core.exact.enumeration import enumerate_law
from ising_core.graphs.lattices import CELLS
from ising_core.graphs.signs import signed_groups
from ising_core.sampling.clusters import cluster_labels
from ising_core.sampling.steps import record_reduction
from ising_core.worlds import WORLDS, odd_nodes, satisfied
from tests.sampling.laws import AWKWARD, agrees

PAIRS = list(itertools.permutations(WORLDS, 2))
SIGNED = AWKWARD["signs, a lock and a pin"]
FRUSTRATED = AWKWARD["frustrated through a lock"]
GRAPHS = {
    **{
        kind: ic.lattice(kind, {1: 99, 2: 9, 3: 5}[len(cell.axes)], periodic=True)
        for kind, cell in CELLS.items()
    },
    "open kagome": ic.lattice("kagome", 8),
    "star": nx.star_graph(70),
    "complete": nx.complete_graph(50),
    "scale-free": nx.barabasi_albert_graph(200, 2, seed=0),
}


def reduce(model, state, source, target, rng):
    return getattr(ic, f"{source}_to_{target}")(model, state, rng=rng)


@pytest.mark.parametrize(
    ("model", "source", "target"),
    [*((SIGNED, *pair) for pair in PAIRS), (FRUSTRATED, "spins", "bonds"), (FRUSTRATED, "bonds", "spins")],
)
def test_a_stack_of_exact_draws_stays_exact(model, source, target):
    law, rng = enumerate_law(model, world=source), np.random.default_rng(0)
    result = reduce(model, rng.choice(law.states, 50_000, p=law.probabilities), source, target, rng)
    assert agrees(result, enumerate_law(model, world=target).mean)
    assert np.isfinite(ic.log_weight(model, result, world=target)).all()


@pytest.mark.parametrize("field", [0, 0.1])
@pytest.mark.parametrize("name", GRAPHS)
def test_the_record_ends_where_the_fast_call_does(name, field):
    model = ic.Model(GRAPHS[name], beta=0.04 if name == "complete" else 0.45, field=field)
    draw = ic.sample(model, rng=1)
    for source, target in PAIRS:
        records = record_reduction(model, getattr(draw, source), source, target, rng=2)
        assert np.array_equal(records[-1].after, reduce(model, getattr(draw, source), source, target, 2))
        for steps in records:
            assert np.array_equal(replayed(model, steps), steps.after)


def replayed(model, steps):
    """The result, by the paper's words, from the coins that the record says were used."""
    heads = steps.heads & steps.used
    if steps.target == "bonds":
        assert np.array_equal(steps.heads, steps.uniforms < steps.probabilities)
        return heads | steps.before if steps.source == "subgraph" else heads
    clusters = len(set(steps.roots))
    if steps.target == "spins":
        assert steps.used.sum() == clusters - 1
        return np.where(np.append(heads, True)[steps.roots] | (steps.roots == steps.roots[-1]), 1, -1)[:-1]
    assert steps.used.sum() == steps.before.sum() - (model.n + 1) + clusters
    forest = steps.forest.copy()
    for leaf, edge, kept in steps.peels:
        assert np.flatnonzero(forest & (model.edges == leaf).any(axis=1)).tolist() == [edge]
        assert kept == heads[(model.edges == leaf).any(axis=1)].sum() % 2
        forest[edge], heads[edge] = False, kept
    assert not forest.any()
    return heads


@pytest.mark.parametrize(("source", "target"), [pair for pair in PAIRS if "bonds" in pair])
def test_forcing_a_coin_changes_that_coin_alone(source, target):
    model = ic.Model(ic.lattice("square", 5), beta=0.5)
    state = getattr(ic.sample(model, rng=0), source)
    [free] = record_reduction(model, state, source, target, rng=0)
    for place in np.flatnonzero(free.used):
        [forced] = record_reduction(
            model, state, source, target, rng=0, force={(target, place): not free.heads[place]}
        )
        assert np.flatnonzero(forced.heads != free.heads).tolist() == [place]
        assert forced.after[place] != free.after[place]
        assert np.isfinite(ic.log_weight(model, forced.after, world=target))
    assert free.used.any()


def test_an_impossible_coin_cannot_be_forced():
    spins = SIGNED.satisfying_state
    with pytest.raises(ic.IsingError, match="never tails"):
        record_reduction(SIGNED, spins, "spins", "bonds", force={("bonds", 0): False})
    with pytest.raises(ic.IsingError, match="at most 6"):
        record_reduction(SIGNED, spins, "spins", "bonds", force={("bonds", 7): False})


@given(st.integers(1, 300), st.integers(0, 3), st.floats(0, 1), st.integers(0, 2**32))
def test_invariants_on_random_graphs(n, bands, share, seed):
    rng = np.random.default_rng(seed)
    banded = [
        (i, i + offset)
        for offset in rng.integers(1, 20, bands)
        for i in range(n - offset)
        if rng.random() < 0.8
    ]
    graph, gauge = (
        ic.Graph(n, [*banded, *rng.integers(n, size=(rng.integers(4 * n), 2))]),
        rng.choice([-1, 1], n),
    )
    graph = graph.replace(weights=gauge[graph.edges].prod(axis=1))
    model = ic.Model(graph, beta=1, field=gauge * (rng.random(n) < rng.choice([0, 0.1, 0.7, 1])))
    bonds = rng.random(len(model.edges)) < share
    subgraph, spins = ic.bonds_to_subgraph(model, bonds, rng=rng), ic.bonds_to_spins(model, bonds, rng=rng)
    assert (subgraph <= bonds).all() and (bonds <= satisfied(model, spins)).all()
    assert not odd_nodes(model, subgraph).any()
    roots = signed_groups(n + 1, model.edges[bonds], np.zeros(bonds.sum(), bool)).root
    assert np.array_equal(cluster_labels(model, bonds), roots)


def test_the_input_is_left_alone_and_an_empty_stack_works():
    draws = ic.sample(SIGNED, 5, rng=0)
    for source, target in PAIRS:
        state = getattr(draws, source)
        state.flags.writeable = False
        assert reduce(SIGNED, state, source, target, 0).shape == getattr(draws, target).shape
        assert reduce(SIGNED, state[:0], source, target, 0).shape == getattr(draws[:0], target).shape


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ic.spins_to_bonds(SIGNED, [10, 1, 1, 1]), "spin 10"),
        (lambda: ic.spins_to_bonds(SIGNED, [1, 1, 1, -1]), "lock"),
        (lambda: ic.subgraph_to_spins(SIGNED, [1, 0, 0, 0, 0, 0, 0]), "odd degree"),
        (lambda: ic.bonds_to_spins(SIGNED, [0] * 7), "always open"),
        (lambda: ic.bonds_to_spins(FRUSTRATED, [1] * 8), "frustrated cycle"),
        (lambda: ic.spins_to_subgraph(FRUSTRATED, [1, -1, 1, 1]), "no subgraph law"),
        (lambda: ic.bonds_to_spins(SIGNED.graph, []), "Expected a Model"),
        (lambda: ic.spins_to_bonds(SIGNED, SIGNED.satisfying_state, rng=-1), "seed"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ic.IsingError, match=message):
        call()
