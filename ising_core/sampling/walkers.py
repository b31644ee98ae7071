"""Each chain's kernel, bound to a model."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ising_core.kernels.clock import STEP_WORK, Clock, Log
from ising_core.kernels.jerrum_sinclair import jerrum_sinclair
from ising_core.kernels.layout import list_neighbours
from ising_core.kernels.loop_cluster import loop_cluster
from ising_core.kernels.single_bond import single_bond
from ising_core.kernels.swendsen_wang import swendsen_wang
from ising_core.kernels.worm import worm
from ising_core.sampling.frames import Frames, world_key
from ising_core.sampling.pacing import Paced, Walker
from ising_core.sampling.packed import Packed
from ising_core.sampling.spin_walkers import heat_bath_walker, metropolis_walker, wolff_walker


def _swendsen_wang(packed: Packed) -> Walker:
    rules = packed.layout, packed.negative, packed.p, packed.words, packed.forest, packed.heads
    no_roots = packed.frames("roots", 0)

    def walk(clock: Clock, spins: NDArray[Any], frames: Frames, _: Log) -> None:
        swendsen_wang(clock, *rules, spins, frames["spins"], frames["bonds"], frames.get("roots", no_roots))

    return walk


def _loop_cluster(packed: Packed) -> Walker:
    rules = packed.layout, packed.tanh, packed.words, packed.spanning_forest, packed.peeling, packed.heads
    no_spins, no_roots = packed.frames("spins", 0), packed.frames("roots", 0)

    def walk(clock: Clock, subgraph: NDArray[Any], frames: Frames, _: Log) -> None:
        stacks = (
            frames.get("spins", no_spins),
            frames["bonds"],
            frames["subgraph"],
            frames.get("roots", no_roots),
        )
        loop_cluster(clock, *rules, world_key(frames.key, "spins"), subgraph, *stacks)

    return walk


def _single_bond(packed: Packed) -> Walker:
    rules = packed.bond_rules()
    return lambda clock, bonds, frames, log: single_bond(clock, rules, bonds, frames["bonds"], log)


def _worm(packed: Packed) -> Walker:
    empty, steps = np.zeros(len(packed.layout.ends), np.uint8), max(len(packed.model.edges), packed.model.n)
    return Paced(
        worm, (list_neighbours(packed.layout), packed.tanh), "subgraph", empty, work=STEP_WORK * steps
    )


def _jerrum_sinclair(packed: Packed) -> Walker:
    rules = packed.layout, packed.tanh, np.empty(packed.layout.nodes, np.uint8)
    return lambda clock, subgraph, frames, log: jerrum_sinclair(
        clock, *rules, subgraph, frames["subgraph"], log
    )


WALKERS: dict[str, Callable[[Packed], Walker]] = {
    "swendsen-wang": _swendsen_wang,
    "loop-cluster": _loop_cluster,
    "wolff": wolff_walker,
    "heat-bath": heat_bath_walker,
    "metropolis": metropolis_walker,
    "single-bond": _single_bond,
    "worm": _worm,
    "jerrum-sinclair": _jerrum_sinclair,
}
