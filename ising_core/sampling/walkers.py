"""The chains that move one edge at a time, bound to a model, and the list of all the walkers."""

from collections.abc import Callable

import numpy as np

from ising_core.kernels.clock import Clock, Log
from ising_core.kernels.flags import Bytes
from ising_core.kernels.jerrum_sinclair import jerrum_sinclair
from ising_core.kernels.layout import list_neighbours
from ising_core.kernels.single_bond import single_bond
from ising_core.kernels.worm import worm
from ising_core.sampling.cluster_walkers import Walker, loop_cluster_walker, swendsen_wang_walker
from ising_core.sampling.frames import Frames
from ising_core.sampling.pacing import Paced, worm_steps
from ising_core.sampling.packed import Packed
from ising_core.sampling.spin_walkers import heat_bath_walker, metropolis_walker, wolff_walker


def _single_bond(packed: Packed) -> Walker:
    rules = packed.bond_rules()
    return lambda clock, bonds, frames, log: single_bond(clock, rules, bonds, frames["bonds"], log)


def _worm(packed: Packed) -> Walker:
    rules = list_neighbours(packed.layout), packed.tanh

    def sweep(visits: int, clock: Clock, subgraph: Bytes, frames: Frames, log: Log) -> None:
        worm(clock, visits, *rules, subgraph, frames["subgraph"], log)

    return Paced(packed, sweep, worm_steps, work=max(len(packed.model.edges), packed.model.n))


def _jerrum_sinclair(packed: Packed) -> Walker:
    rules = packed.layout, packed.tanh, np.empty(packed.layout.nodes, np.uint8)

    def walk(clock: Clock, subgraph: Bytes, frames: Frames, log: Log) -> None:
        jerrum_sinclair(clock, *rules, subgraph, frames["subgraph"], log)

    return walk


WALKERS: dict[str, Callable[[Packed], Walker]] = {
    "swendsen-wang": swendsen_wang_walker,
    "loop-cluster": loop_cluster_walker,
    "wolff": wolff_walker,
    "heat-bath": heat_bath_walker,
    "metropolis": metropolis_walker,
    "single-bond": _single_bond,
    "worm": _worm,
    "jerrum-sinclair": _jerrum_sinclair,
}
