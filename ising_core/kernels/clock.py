"""What all chains share: a clock that lets a kernel stop anywhere and carry on, and a log of its moves.

A chain's kernel sweeps until ``clock.until`` or until its budget of work is spent. It copies the state
after each sweep into a stack of frames, whose last row takes all those that come too late to have their own.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ising_core.kernels.coins import word
from ising_core.kernels.compiling import helper
from ising_core.kernels.flags import copy

Clock: TypeAlias = (
    Any  # a NumPy record, passed by reference: clock.sweep in a kernel, clock["sweep"] in Python
)
Log: TypeAlias = NDArray[np.void] | None  # with None, Numba compiles the logging away

BUDGET = 2**21  # edges looked at in one call: a few hundredths of a second
STEP_WORK = 4  # what one random step on a subgraph counts for

_CLOCK = np.dtype(
    [
        ("key", "i8"),
        ("sweep", "i8"),  # the sweeps that are complete
        ("first", "i8"),  # the sweep whose result goes in the first frame
        ("until", "i8"),
        ("budget", "i8"),
        ("move", "i8"),  # how far the sweep in hand has got
        ("coin", "i8"),  # and how many words it has used
        ("head", "i8"),  # what else a kernel must remember; each says what it keeps here
        ("tail", "i8"),
        ("odd", "i8"),
        ("swept", "i8"),
        ("flips", "i8"),
        ("logged", "i8"),
    ]
)
MOVE = np.dtype(
    [("kind", "i8"), ("node", "i8"), ("other", "i8"), ("chance", "f8"), ("result", "?")], align=True
)
KINDS = ("seed", "grow", "cluster", "set", "flip", "coin", "search", "place", "step", "toggle")
SEED, GROW, CLUSTER, SET, FLIP, COIN, SEARCH, PLACE, STEP, TOGGLE = np.arange(len(KINDS))


def new_clock(key: int) -> Clock:
    """A clock at sweep 0."""
    clock = np.zeros(1, _CLOCK)[0]
    clock["key"] = key
    return clock


@helper
def running(clock: Clock) -> bool:
    return clock.sweep < clock.until and clock.budget > 0


@helper
def sweep_key(clock: Clock) -> int:
    return word(clock.key, clock.sweep)


@helper
def frame(clock: Clock, frames: NDArray[Any]) -> int:
    """The row for the result of the sweep in hand."""
    return min(clock.sweep - clock.first, len(frames) - 1)


@helper
def end_sweep(clock: Clock, state: NDArray[Any], frames: NDArray[Any]) -> None:
    copy(state, frames[frame(clock, frames)])
    clock.sweep += 1
    clock.move = clock.coin = 0
    clock.budget -= 16 + len(state) // 16


@helper
def note(clock: Clock, log: Log, kind: int, node: int, other: int, chance: float, result: bool) -> None:
    """Log a move if there is room, and count it in any case."""
    if log is not None:
        if clock.logged < len(log):
            move = log[clock.logged]
            move.kind, move.node, move.other, move.chance, move.result = kind, node, other, chance, result
        clock.logged += 1
