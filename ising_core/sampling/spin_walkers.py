"""The chains that move the spins alone, bound to a model."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ising_core.graphs.graph import Graph
from ising_core.inputs import Floats, Spins, frozen
from ising_core.kernels.clock import Clock, Log
from ising_core.kernels.coins import odds_of
from ising_core.kernels.flags import padded
from ising_core.kernels.heat_bath import heat_bath
from ising_core.kernels.layout import list_neighbours
from ising_core.kernels.metropolis import metropolis
from ising_core.kernels.rows import Rows, colour_greedily, share_rows
from ising_core.kernels.single_spin import SpinRules
from ising_core.kernels.wolff import Wave, WolffRules, wolff
from ising_core.model import Model
from ising_core.sampling.cluster_walkers import Walker
from ising_core.sampling.frames import Frames
from ising_core.sampling.pacing import Paced, wolff_nodes
from ising_core.sampling.packed import Packed
from ising_core.sampling.stencils import vector_walker

STRONGEST = 1e290  # couplings are cut to this, so that their sums stay finite


def wolff_walker(packed: Packed) -> Walker:
    model, rows = packed.model, _rows(packed)
    couplings, fields = _couplings(model, rows)
    p, longest = _bond_probability(couplings), int(np.diff(rows.start).max())
    coins, strongest = padded(min(4 * model.n, 1024) + 2 * longest), np.abs(couplings).max()
    share = p / p.max() if p.any() else p
    rules = WolffRules(
        rows=rows,
        links=(rows.offset != 0) * (np.arange(len(p)) << 32) + rows.offset.view(np.int32),
        negate=np.where(couplings < 0, -2, 0).astype(np.int8),
        largest_p=odds_of(frozen(np.full(coins, strongest)), np.arange(coins, dtype=np.uint32), coins),
        even=bool((share[rows.offset != 0] == 1).all()),
        share=share,
        ghost_p=_bond_probability(fields),
        ghost_sign=np.sign(fields).astype(np.int8),
        longest=longest,
    )
    heads, satisfied = np.zeros((2, coins), np.uint8)
    wave = Wave(packed.words, heads, satisfied, np.empty(coins, np.int64), np.empty(model.n + 1, np.uint32))

    def sweep(clusters: int, clock: Clock, spins: Spins, frames: Frames, log: Log) -> None:
        wolff(clock, clusters, rules, wave, spins, frames["spins"], log)

    return Paced(packed, sweep, wolff_nodes, work=model.n)


def metropolis_walker(packed: Packed) -> Walker:
    free, rules = _spin_rules(packed)
    work = 2 + 2 * len(free.model.edges) // free.model.n
    return lambda clock, spins, frames, log: metropolis(clock, work, rules, spins, frames["spins"], log)


def heat_bath_walker(packed: Packed) -> Walker:
    free, rules = _spin_rules(packed)
    colours = free.shared("colours", lambda: _colours(rules.rows))
    order = free.shared("by colour", lambda: np.argsort(colours, kind="stable").astype(np.uint32))
    work, words = free.model.n + 2 * len(free.model.edges), packed.heads.view(np.int64)

    def walk(clock: Clock, spins: Spins, frames: Frames, log: Log) -> None:
        heat_bath(clock, work, rules, order, words, spins, frames["spins"], log)

    return vector_walker(packed, colours, walk)


def _rows(packed: Packed) -> Rows:
    model = packed.model

    def make() -> Rows:
        return share_rows(
            list_neighbours(packed.layout), packed.edge_in_slot, model.graph.weights, model.fields
        )

    return packed.shared("rows", make) if (model.fields == model.fields[0]).all() else make()


def _couplings(model: Model, rows: Rows) -> tuple[Floats, Floats]:
    """The coupling of each entry, and the field of each row."""
    couplings, real = np.zeros(len(rows.edge)), rows.offset != 0
    couplings[real] = model.couplings[rows.edge[real]]
    return couplings.clip(-STRONGEST, STRONGEST), model.fields[rows.node].clip(-STRONGEST, STRONGEST)


def _bond_probability(couplings: Floats) -> Floats:
    return -np.expm1(-2 * np.abs(couplings))


def _colours(rows: Rows) -> NDArray[Any]:
    colours = np.empty(len(rows.row), np.int32)
    colour_greedily(rows, colours, np.full(len(colours) + 1, -1, np.int32))
    return colours.astype(np.min_scalar_type(colours.max()))


def _spin_rules(packed: Packed) -> tuple[Packed, SpinRules]:
    """The model with its locked groups drawn together, which a single spin could never cross."""
    model = packed.model
    followers, leaders, signs = np.empty(0, np.uint32), np.empty(0, np.uint32), np.empty(0, np.int8)
    if model.has_locks:
        root, sign = model.locked_groups
        pinned = root == root[-1]
        leader, sign = np.where(pinned, model.n, root), np.where(pinned, sign * sign[-1], sign)
        followers = np.flatnonzero(leader != np.arange(model.n + 1)).astype(np.uint32)
        leaders, signs = leader[followers].astype(np.uint32), sign[followers]
        couplings = model.couplings.clip(-STRONGEST, STRONGEST) * sign[model.edges].prod(axis=1)
        packed = Packed(_model_on(model.n, np.sort(leader[model.edges]), couplings))
    rows = _rows(packed)
    couplings, fields = _couplings(packed.model, rows)
    return packed, SpinRules(rows, 2 * couplings, 2 * fields, followers, leaders, signs)


def _model_on(n: int, edges: NDArray[Any], couplings: NDArray[Any]) -> Model:
    """The model with these couplings, on edges that may repeat, loop, or end at the ghost."""
    inner = edges[:, 1] < n
    fields = np.bincount(edges[~inner, 0], couplings[~inner], n + 1)[:n]
    return Model(Graph(n, edges[inner], weights=couplings[inner]), beta=1, field=fields)
