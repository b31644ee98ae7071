"""A reduction coin by coin. The coins and the maps are those of the fast call, and so is the result."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ising_core.inputs import Flags, Floats, Indices, IsingError, Seed, require_choice, require_count
from ising_core.kernels import reductions
from ising_core.kernels.coins import flip, flip_fair, uniforms, word
from ising_core.kernels.flags import Bytes
from ising_core.kernels.forest import find_roots, grow
from ising_core.model import Model
from ising_core.sampling.frames import fitting_spins, world_key
from ising_core.sampling.packed import Packed, draw_key
from ising_core.sampling.reductions import require_source
from ising_core.worlds import WORLDS, satisfied

# Heads or tails for some coins, each named by the world being drawn and by its edge or, for spins, its node.
Forced: TypeAlias = Mapping[tuple[str, int], bool]


class Peel(NamedTuple):
    """A leaf of the spanning forest goes, and keeps its edge if its degree was odd."""

    leaf: int
    edge: int
    kept: bool


@dataclass(frozen=True, eq=False)
class Steps:
    """What one of the four basic reductions did. There is a coin for each edge or, for spins, each node."""

    source: str
    target: str
    before: NDArray[Any]
    after: NDArray[Any]
    probabilities: Floats  # of heads
    heads: Flags
    used: Flags  # the coins on which the result depends
    uniforms: Floats | None = (
        None  # an unforced coin is heads if this is below its probability; fair ones have none
    )
    roots: Indices | None = None  # from bonds: each node's cluster by its lowest node, the ghost's last
    forest: Flags | None = None  # from bonds: the edges that span the clusters
    peels: tuple[Peel, ...] = ()


def record_reduction(
    model: Model, state: ArrayLike, source: str, target: str, *, rng: Seed = None, force: Forced | None = None
) -> list[Steps]:
    """The steps of any of the six reductions: one record, or two if it goes through bonds.

    Examples
    --------
    >>> from ising_core import lattice
    >>> ring = Model(lattice("chain", 3, periodic=True), beta=1)
    >>> [steps] = record_reduction(ring, [1, 1, 1], "bonds", "subgraph", force={("subgraph", 2): True})
    >>> steps.used, steps.after
    (array([False, False,  True]), array([ True,  True,  True]))
    """
    if require_choice(source, WORLDS, "world") == require_choice(target, WORLDS, "world"):
        raise IsingError(f"A reduction leads from one world to another, but both are {source}.")
    current = require_source(model, state, source, target)
    if current.ndim != 1:
        raise IsingError(f"Steps are recorded for one state, not for a stack of {len(current):,}.")
    packed, key, records = Packed(model), draw_key(rng), []
    for world in (target,) if "bonds" in (source, target) else ("bonds", target):
        records.append(
            record_steps(packed, current, source, world, word(world_key(key, world), 0), force or {})
        )
        source, current = world, records[-1].after
    return records


def record_steps(
    packed: Packed, state: NDArray[Any], source: str, target: str, key: int, force: Forced
) -> Steps:
    """One basic reduction, with its coins from the stream ``key``."""
    model, before = packed.model, packed.pack(source, state)
    coins, probabilities, numbers = _flip(packed, source, target, key)
    places = np.arange(model.n, dtype=np.uint32) if target == "spins" else packed.layout.slots
    for (world, place), heads in force.items():
        if require_choice(world, WORLDS, "world") == target:
            if probabilities[require_count(place, "A coin's number", most=len(places) - 1)] == (not heads):
                raise IsingError(
                    f"Coin {place} cannot be forced: it is never {'heads' if heads else 'tails'}."
                )
            coins[places[place]] = bool(heads)
    flipped = coins[places].view(bool)
    steps = Steps(source, target, state.copy(), state, probabilities, flipped, flipped, numbers)
    if source == "bonds":
        return _from_bonds(packed, steps, before, coins)
    if source == "spins":
        reductions.spins_to_bonds(packed.layout, packed.negative, before, coins)
    else:
        reductions.subgraph_to_bonds(before, coins)
    used = satisfied(model, state) if source == "spins" else ~state
    return replace(steps, after=packed.unpack(target, coins), used=used)


def edge_uniforms(packed: Packed, key: int) -> Floats:
    """The uniform number behind each edge's coin."""
    numbers = np.empty(len(packed.layout.ends))
    uniforms(key, numbers)
    return numbers[packed.layout.slots]


def _flip(packed: Packed, source: str, target: str, key: int) -> tuple[Bytes, Floats, Floats | None]:
    model = packed.model
    coins = packed.heads if target == "spins" else packed.frames(target, 1)[0]
    if source == "bonds":
        flip_fair(key, coins)
        return coins, np.full(model.n if target == "spins" else len(model.edges), 0.5), None
    flip(key, packed.p if source == "spins" else packed.tanh, packed.words, coins)
    return coins, model.bond_probability if source == "spins" else model.tanh_beta, edge_uniforms(packed, key)


def _from_bonds(packed: Packed, steps: Steps, bonds: Bytes, coins: Bytes) -> Steps:
    layout, forest = packed.layout, packed.spanning_forest
    bridges = grow(layout, bonds, forest)
    low, high = layout.ends.T
    spanning = bonds.view(bool) & (forest.parent[high] == low)
    spanning[forest.bridges[:bridges]] = True
    roots = np.empty(layout.nodes, np.int32)
    find_roots(forest.above, roots.view(np.uint32))
    steps = replace(steps, roots=roots, forest=packed.unpack("bonds", spanning))
    if steps.target == "spins":
        spins = fitting_spins(packed, bonds[None])[0]
        reductions.bonds_to_spins(forest.above, coins, spins)
        used = (roots == np.arange(layout.nodes)) & (roots != roots[-1])
        return replace(steps, after=packed.unpack("spins", spins), used=used[:-1])
    reductions.bonds_to_subgraph(layout, bonds, forest, bridges, packed.peeling, coins)
    # The map peels whole basins at a stroke. Any order gives the same edges, so the same routine is
    # asked for an order with each node on its own.
    room, alone = packed.peeling, np.arange(layout.nodes, dtype=np.uint32)
    leaves = room.leaves[
        : reductions.peel(layout.ends, alone, np.flatnonzero(spanning).astype(np.uint32), room)
    ]
    slots = room.last_edge[leaves]
    peels = map(Peel, leaves.tolist(), packed.edge_in_slot[slots].tolist(), coins.view(bool)[slots].tolist())
    free = packed.unpack("bonds", bonds.view(bool) & ~spanning)
    return replace(steps, after=packed.unpack("subgraph", coins), used=free, peels=tuple(peels))
