"""The two chains that are made of reductions, bound to a model."""

from collections.abc import Callable
from typing import Any, TypeAlias

from numpy.typing import NDArray

from ising_core.kernels.clock import Clock, Log
from ising_core.kernels.loop_cluster import loop_cluster
from ising_core.kernels.swendsen_wang import swendsen_wang
from ising_core.sampling.frames import Frames, world_key
from ising_core.sampling.packed import Packed

# A kernel bound to a model. It takes the clock, the state to move, the frames to fill, and a log or None.
Walker: TypeAlias = Callable[[Clock, NDArray[Any], Frames, Log], None]


def swendsen_wang_walker(packed: Packed) -> Walker:
    rules = packed.layout, packed.negative, packed.p, packed.words, packed.forest, packed.heads

    def walk(clock: Clock, spins: NDArray[Any], frames: Frames, _: Log) -> None:
        swendsen_wang(clock, *rules, spins, *_stacks(frames, "spins", "bonds", "roots"))

    return walk


def loop_cluster_walker(packed: Packed) -> Walker:
    rules = packed.layout, packed.tanh, packed.words, packed.spanning_forest, packed.peeling, packed.heads

    def walk(clock: Clock, subgraph: NDArray[Any], frames: Frames, _: Log) -> None:
        stacks = _stacks(frames, "spins", "bonds", "subgraph", "roots")
        loop_cluster(clock, *rules, world_key(frames.key, "spins"), subgraph, *stacks)

    return walk


def _stacks(frames: Frames, *names: str) -> list[NDArray[Any]]:
    """The stacks to fill, with an empty one for each that is not wanted."""
    return [frames[name] if name in frames else frames.packed.frames(name, 0) for name in names]
