"""How many moves make a sweep, for the chains whose moves vary in size.

The number must not depend on the chain's own path, or measurements would be biased. It comes from a pilot
run with its own fixed coins and start, so it depends on the model alone.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from numpy.typing import NDArray

from ising_core.kernels.clock import BUDGET, Clock, Log, new_clock
from ising_core.sampling.frames import Frames

# A kernel bound to a model. It takes the clock, the state to move, the frames to fill, and a log or None.
Walker: TypeAlias = Callable[[Clock, NDArray[Any], Frames, Log], None]

PILOT_SWEEPS = 4  # to settle, and as many again to count
LEAST_PILOT = 2**13


class Paced:
    """A walker whose sweep has as many moves as cost about ``work``. Its first calls run the pilot."""

    def __init__(
        self, kernel: Any, rules: tuple[Any, ...], world: str, start: NDArray[Any], work: int
    ) -> None:
        self.kernel, self.rules, self.world, self.work = kernel, rules, world, work
        self.moves = 0
        self._state, self._clock = start.copy(), new_clock(0)
        self._clock["until"] = 1
        self._half = max(PILOT_SWEEPS * work, LEAST_PILOT)
        self._calls = -(-self._half // BUDGET)  # in each half
        self._marks = [(0, 0)]  # the work and the moves so far, after each call

    def __call__(self, clock: Clock, state: NDArray[Any], frames: Frames, log: Log) -> None:
        if self.moves:
            self.kernel(clock, self.moves, *self.rules, state, frames[self.world], log)
        elif len(self._marks) <= 2 * self._calls:
            self._pilot()
        else:
            (work_before, before), (work, moves) = self._marks[self._calls], self._marks[-1]
            self.moves = max(1, self.work * (moves - before) // (work - work_before))

    def _pilot(self) -> None:
        clock = self._clock
        clock["budget"] = budget = self._half // self._calls
        try:
            self.kernel(clock, 2**62, *self.rules, self._state, self._state[None], None)
        finally:
            if spent := budget - int(clock["budget"]):
                self._marks.append((self._marks[-1][0] + spent, int(clock["move"])))
