"""The exact law goes through the real maps over every outcome of their coins, and must come out exact."""

import itertools
import math
from functools import cache

import numba
import numpy as np
import pytest

import ising_core as ic
from ising_core.exact.enumeration import enumerate_law
from ising_core.kernels import layout, reductions
from ising_core.kernels.forest import grow
from ising_core.sampling.frames import fitting_spins
from ising_core.sampling.packed import Packed
from ising_core.worlds import WORLDS

VARIANTS = ["plain", "field", "balanced signs", "antiferromagnet", "mixed field", "lock", "pin"]


@numba.njit
def apply(source, target, slots, negative, forest, room, spins, edges, coins):
    """The map, on each row of ``spins`` or ``edges`` with that row of coins."""
    for row in range(len(coins)):
        if source == 0:
            reductions.spins_to_bonds(slots, negative, spins[row], coins[row])
        elif source == 2:
            reductions.subgraph_to_bonds(edges[row], coins[row])
        else:
            bridges = grow(slots, edges[row], forest)
            if target == 0:
                reductions.bonds_to_spins(forest.above, coins[row], spins[row])
            else:
                reductions.bonds_to_subgraph(slots, edges[row], forest, bridges, room, coins[row])


def variant_of(n, edges, variant):
    weights, field = np.linspace(0.3, 1.1, len(edges)), np.zeros(n)
    gauge = np.array([1, -1, -1, 1])[:n]
    if variant in ("field", "balanced signs", "mixed field"):
        field = np.linspace(0.2, 0.7, n) * (1 if variant == "field" else gauge)
    if variant == "balanced signs":
        weights *= [gauge[i] * gauge[j] for i, j in edges]
    if variant == "antiferromagnet":
        weights = -weights
    if variant == "lock":
        weights[-1:] = math.inf
    if variant == "pin":
        field[0], field[-1] = -0.4, -math.inf
    return ic.Graph(n, edges, weights=weights, fields=field)


@cache
def cases(variant):
    """Every labelled graph of up to four nodes, with its law in each world."""
    found = []
    for n in range(1, 5):
        pairs = list(itertools.combinations(range(n), 2))
        for chosen in itertools.product([False, True], repeat=len(pairs)):
            model = ic.Model(variant_of(n, list(itertools.compress(pairs, chosen)), variant), beta=0.7)
            worlds = WORLDS[: 2 if model.frustrated else 3]
            found.append((model.graph, {world: enumerate_law(model, world=world) for world in worlds}))
    return found


def histogram(states, weights):
    return np.bincount((states > 0) @ 2 ** np.arange(states.shape[1]), weights, 2 ** states.shape[1])


def pushed(model, law, source, target, chances):
    """The law of the map's result."""
    packed, count = Packed(model), len(chances)
    outcomes = np.arange(2**count)[:, None] >> np.arange(count) & 1 > 0
    weights = law.probabilities[:, None] * np.where(outcomes, chances, 1 - chances).prod(axis=1)
    states = packed.pack(source, law.states)
    spins = (
        fitting_spins(packed, states)
        if target == "spins"
        else states
        if source == "spins"
        else packed.frames("spins", 0)
    )
    edges = packed.frames("bonds", 0) if source == "spins" else states
    coins = (
        np.pad(outcomes, ((0, 0), (0, 1))).view(np.uint8)
        if target == "spins"
        else packed.pack(target, outcomes)
    )
    spins, edges, coins = (
        spins.repeat(2**count, 0),
        edges.repeat(2**count, 0),
        np.tile(coins, (len(states), 1)),
    )
    room = packed.layout, packed.negative, packed.spanning_forest, packed.peeling
    apply(WORLDS.index(source), WORLDS.index(target), *room, spins, edges, coins)
    return histogram(packed.unpack(target, spins if target == "spins" else coins), weights.ravel())


def chances_of(model, source, target):
    if source == "bonds":
        return np.full(model.n if target == "spins" else len(model.edges), 0.5)
    return model.bond_probability if source == "spins" else model.tanh_beta


@pytest.mark.parametrize("shortest_band", [2, 99], ids=["with bands", "all loose"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_each_map_carries_the_exact_law_to_the_exact_law(variant, shortest_band, monkeypatch):
    monkeypatch.setattr(layout, "SHORTEST_BAND", shortest_band)
    monkeypatch.setattr(layout, "FEWEST_SORTED", 3)
    for graph, laws in cases(variant):
        model = ic.Model(graph.replace(), beta=0.7)  # a new graph, which is laid out anew
        for source, target in itertools.permutations(laws, 2):
            if "bonds" in (source, target):
                result = pushed(model, laws[source], source, target, chances_of(model, source, target))
                expected = histogram(laws[target].states, laws[target].probabilities)
                assert np.abs(result - expected).max() < 1e-12, (graph.edges, source, target)


def test_the_check_sees_a_coin_that_is_slightly_wrong():
    graph, laws = cases("plain")[-1]
    model = ic.Model(graph, beta=0.7)
    result = pushed(model, laws["subgraph"], "subgraph", "bonds", model.tanh_beta * (1 + 1e-9))
    assert np.abs(result - histogram(laws["bonds"].states, laws["bonds"].probabilities)).max() > 1e-12


def test_the_variants_include_frustrated_models():
    assert any("subgraph" not in laws for _, laws in cases("antiferromagnet"))
    assert any("subgraph" not in laws for _, laws in cases("mixed field"))
    assert all("subgraph" in laws for _, laws in cases("balanced signs"))
