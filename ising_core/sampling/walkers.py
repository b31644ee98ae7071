"""Each chain's kernel, bound to a model.

A walker is called with the clock, the state that it moves, the frames to fill, and a log or None.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from numpy.typing import NDArray

from ising_core.kernels.clock import Clock, Log
from ising_core.kernels.loop_cluster import loop_cluster
from ising_core.kernels.single_bond import single_bond
from ising_core.kernels.swendsen_wang import swendsen_wang
from ising_core.sampling.frames import Frames, world_key
from ising_core.sampling.packed import Packed

Walker: TypeAlias = Callable[[Clock, NDArray[Any], Frames, Log], None]


def _swendsen_wang(packed: Packed) -> Walker:
    rules = packed.layout, packed.negative, packed.p, packed.words, packed.forest, packed.heads
    return lambda clock, spins, frames, _: swendsen_wang(
        clock, *rules, spins, frames["spins"], frames["bonds"]
    )


def _loop_cluster(packed: Packed) -> Walker:
    rules = packed.layout, packed.tanh, packed.words, packed.forest, packed.peeling, packed.heads
    no_spins = packed.frames("spins", 0)

    def walk(clock: Clock, subgraph: NDArray[Any], frames: Frames, _: Log) -> None:
        stacks = frames.get("spins", no_spins), frames["bonds"], frames["subgraph"]
        loop_cluster(clock, *rules, world_key(frames.key, "spins"), subgraph, *stacks)

    return walk


def _single_bond(packed: Packed) -> Walker:
    rules = packed.bond_rules()
    return lambda clock, bonds, frames, log: single_bond(clock, rules, bonds, frames["bonds"], log)


WALKERS: dict[str, Callable[[Packed], Walker]] = {
    "swendsen-wang": _swendsen_wang,
    "loop-cluster": _loop_cluster,
    "single-bond": _single_bond,
}
