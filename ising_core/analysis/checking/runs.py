"""One call of a user's reduction, with its coins under our control."""

import ctypes
import random
import re
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Progress
from ising_core.model import Model

Reduction: TypeAlias = Callable[[Model, Any, Callable[[float], bool]], Any]
T = TypeVar("T")

MAX_COINS = 200_000  # in one run, on a graph of a few edges
MOST_WATCHED = 2000  # coins
PATIENCE = 3.0  # seconds for one run
_POLL = 0.05
_ROUNDING = 1e-12


class Stop(BaseException):
    """Ends a run from outside. The function's own ``except Exception`` cannot catch it."""


@dataclass(eq=False)
class Run:
    """A start, each coin's probability and outcome, and what came of them.

    ``places`` holds the file and line that asked for each coin, and after ``play``, ``numbers`` holds that
    function's numeric variables just then. ``fault`` is None, "exception", "illegal",
    "randomness" or "endless", and ``trouble`` then says what happened.
    """

    model: Model
    start: NDArray[Any]
    chances: list[float] = field(default_factory=list)
    heads: list[bool] = field(default_factory=list)
    places: list[tuple[str, int]] = field(default_factory=list)
    numbers: list[dict[str, Any]] = field(default_factory=list)
    result: Any = None
    fault: str | None = None
    trouble: str = ""

    def __repr__(self) -> str:
        return f"<Run: from {self.start.astype(int).tolist()}, {len(self.heads):,} coins, to {self.result}>"


class Runner(Generic[T]):
    """Calls a function from a thread of its own, so that a call that never returns can be given up."""

    def __init__(self, fn: Reduction, *, seed: int = 0, watch: bool = False) -> None:
        self.fn, self.watch = fn, watch
        self.random = random.Random(seed)
        self.done = 0.0  # the job's share, for the waiting thread to pass on
        self.current: Run | None = None
        self._abandoned = False

    def run(self, model: Model, start: NDArray[Any], forced: Sequence[bool] = ()) -> Run:
        """Call the function. Its first coins fall as forced, where they can, and the rest at random."""
        if self._abandoned:
            raise Stop
        run = self.current = Run(model, start)
        try:
            run.result = _snapshot(self.fn(model, start.copy(), self._coin(run, forced)))
        except BaseException as error:  # sys.exit() too is the function's fault, and no reason to quit
            if not run.fault:
                frames = traceback.extract_tb(error.__traceback__)
                run.fault, run.trouble = "exception", f"{type(error).__name__}: {error}{self._place(frames)}"
        self.current = None
        return run

    def _coin(self, run: Run, forced: Sequence[bool]) -> Callable[[float], bool]:
        chances, heads, places, uniform = run.chances, run.heads, run.places, self.random.random

        def coin(p: float) -> bool:
            caller, chance, count = sys._getframe(1), _as_chance(p), len(heads)
            if chance is None or count >= MAX_COINS:
                run.fault = "illegal" if chance is None else "endless"
                run.trouble = (
                    f"coin() takes one probability from 0 to 1, and was given {p!s:.60}"
                    if chance is None
                    else f"It was still going after {MAX_COINS:,} coins"
                ) + self._place(traceback.extract_stack(caller))
                raise Stop
            outcome = forced[count] if count < len(forced) and 0 < chance < 1 else uniform() < chance
            chances.append(chance)
            heads.append(outcome)
            places.append((caller.f_code.co_filename, caller.f_lineno))
            if self.watch and count < MOST_WATCHED:
                values = caller.f_locals.items()
                run.numbers.append({name: value for name, value in values if isinstance(value, Real)})
            return outcome

        return coin

    def supervise(self, job: Callable[[], T], progress: Progress = None) -> T | Run:
        """The result of a job that calls ``run``, or else the run that never ended."""
        outcome: Future[T] = Future()
        worker = threading.Thread(target=_fulfil, args=(outcome, job), daemon=True)
        worker.start()
        watched, waited = None, 0.0
        try:
            while not wait([outcome], _POLL).done:
                if progress:
                    progress(self.done)
                run, frame = self.current, sys._current_frames().get(worker.ident or 0)
                frames = traceback.extract_stack(frame) if frame and run is watched else []
                watched, waited = run, waited + _POLL if frames and not _is_excused(frames) else 0.0
                if run and waited > PATIENCE:
                    run.fault = "endless"
                    run.trouble = f"It was still going after {PATIENCE:g} seconds{self._place(frames)}"
                    return run
            return outcome.result()
        finally:
            self._abandoned = True
            if not outcome.done():  # Python has no other way to stop a thread that is in a loop
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(worker.ident or 0), ctypes.py_object(Stop)
                )

    def _place(self, frames: Sequence[traceback.FrameSummary]) -> str:
        """The innermost line in the function's own file."""
        file = getattr(getattr(self.fn, "__code__", None), "co_filename", None)
        for frame in reversed(frames):
            if frame.filename == file:
                return f", at line {frame.lineno} in {frame.name}" + (
                    f" ({frame.line})" if frame.line else ""
                )
        return ""


def play(
    fn: Reduction, model: Model, start: NDArray[Any], forced: Sequence[bool] = (), *, seed: int = 0
) -> Run:
    """One run to be watched, which is given up if it does not end."""
    runner: Runner[Run] = Runner(fn, seed=seed, watch=True)
    return runner.supervise(lambda: runner.run(model, start, forced))


def _fulfil(outcome: Future[T], job: Callable[[], T]) -> None:
    try:
        outcome.set_result(job())
    except BaseException as error:
        outcome.set_exception(error)


def _is_excused(frames: Sequence[traceback.FrameSummary]) -> bool:
    """An import, a compilation or a stop in the debugger is slow, but it is no loop."""
    return any(
        re.search(r"importlib._bootstrap|[/\\](numba[/\\]|bdb\.py)", frame.filename) for frame in frames
    )


def _as_chance(p: Any) -> float | None:
    if not isinstance(p, float | int | np.number | np.bool_) and (np.ndim(p) or not hasattr(p, "__float__")):
        return None
    chance = float(p)
    return min(max(chance, 0.0), 1.0) if -_ROUNDING <= chance <= 1 + _ROUNDING else None


def _snapshot(result: Any) -> Any:
    """A sequence as a tuple, which a later call cannot change. True, 1 and 1.0 are then all the same."""
    if isinstance(result, np.ndarray) and result.ndim:
        return tuple(result.tolist())
    return (
        tuple(result) if hasattr(result, "__iter__") and not isinstance(result, set | dict | str) else result
    )
