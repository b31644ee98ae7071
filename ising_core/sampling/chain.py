"""A Markov chain that shows all three worlds, whichever it moves in."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ising_core.inputs import IsingError, Progress, Seed, Spins, require_choice, require_count
from ising_core.kernels.clock import BUDGET, MOVE, Log, new_clock
from ising_core.kernels.coins import flip_fair, word
from ising_core.model import Model
from ising_core.sampling.draws import empty_stack, perfect_frames
from ising_core.sampling.frames import Frames
from ising_core.sampling.methods import METHODS
from ising_core.sampling.moves import Sweep, read_log
from ising_core.sampling.packed import Packed, draw_key
from ising_core.sampling.series import NEED_ROOTS, OBSERVABLES, Series
from ising_core.sampling.steps import record_steps
from ising_core.sampling.walkers import WALKERS
from ising_core.worlds import NO_SUBGRAPH, State, require_spins

STARTS = ("hot", "cold", "perfect")
MAX_MEASURED = 2**29
MAX_LOGGED = 2**22


class Chain:
    """A Markov chain whose stationary law is the model's.

    One seed gives one path, however the sweeps are split into calls and whether or not anyone looks. If
    ``progress`` raises an exception, the chain stays at its last whole sweep and can carry on from there.

    Parameters
    ----------
    method
        A name from ``METHODS``.
    start
        "hot" (random spins), "cold" (ordered spins), "perfect" (an exact draw), or the spins themselves.
    progress
        Called while a perfect start is drawn.

    Examples
    --------
    >>> from ising_core import lattice
    >>> chain = Chain(Model(lattice("square", 8), beta=0.44), "loop-cluster", rng=0)
    >>> chain.advance(100)
    >>> chain.run(1000)
    <Series: 1,000 sweeps of energy, magnetization>
    """

    def __init__(
        self,
        model: Model,
        method: str = "swendsen-wang",
        *,
        start: str | ArrayLike = "hot",
        rng: Seed = None,
        progress: Progress = None,
    ) -> None:
        self._packed = Packed(model)
        self.model = model
        self.method = require_choice(method, METHODS, "method")
        if not METHODS[method].runs_frustrated:
            able = ", ".join(name for name, other in METHODS.items() if other.runs_frustrated)
            model.require_balanced(f"The {method} chain cannot run on it. Use one of: {able}.")
        key = draw_key(rng)
        self._clock, self._view_key = new_clock(word(key, 0)), word(key, 1)
        self._walk = WALKERS[method](self._packed)
        self.spins = self._named_start(start, word(key, 2), progress) if isinstance(start, str) else start

    @property
    def sweeps(self) -> int:
        """How many sweeps are complete."""
        return int(self._clock["sweep"])

    @property
    def flips(self) -> int:
        """How many spins Wolff's clusters have turned over so far. The other chains do not count."""
        return int(self._clock["flips"])

    @property
    def spins(self) -> Spins:
        """The spins of ``state()``, at less cost. Set them, and the chain carries on from the new ones."""
        return self._shown.unpacked("spins")[0]

    @spins.setter
    def spins(self, spins: ArrayLike) -> None:
        state = require_spins(self.model, spins)
        if state.ndim != 1:
            raise IsingError(f"A chain holds one state of the spins, not a stack of {len(state):,}.")
        self._shown = self._frames(self.sweeps, {"spins": self._packed.pack("spins", state[None])})
        self._start_sweep_afresh()

    def state(self) -> State:
        """The state after the last whole sweep, in all three worlds."""
        stack = empty_stack(self.model, 1)
        self._shown.store(stack, 0)
        return stack[0]

    def advance(self, sweeps: int, progress: Progress = None) -> None:
        """Make this many sweeps, and measure nothing."""
        count = require_count(sweeps, "The number of sweeps")
        self._sweep(count, self._room(1, METHODS[self.method].worlds), progress, self.sweeps, count)

    def run(self, sweeps: int, progress: Progress = None, *, observe: Iterable[str] = ()) -> Series:
        """Make this many sweeps, and measure the energy and the magnetization per node after each.

        ``observe`` adds any of "staggered" (the magnetization along the satisfying state), "bonds" and
        "subgraph" (numbers of edges), "largest_cluster" (a number of nodes), "pull" (``Σ B_i x_i``) and
        "across" (the energy of the edges between clusters, a control variate with mean 0).
        """
        count = require_count(sweeps, "The number of sweeps to measure", most=MAX_MEASURED)
        names = ["energy", "magnetization", *([observe] if isinstance(observe, str) else observe)]
        for name in names:
            require_choice(name, OBSERVABLES, "observable")
        if "subgraph" in names:
            self.model.require_balanced(NO_SUBGRAPH)
        columns = {name: np.empty(count) for name in names}
        for row, frames in self._batches(count, progress, roots=not NEED_ROOTS.isdisjoint(names)):
            for name, column in columns.items():
                column[row : row + frames.rows] = OBSERVABLES[name](frames)
        return Series(columns.pop("energy"), columns.pop("magnetization"), columns)

    def states(self, sweeps: int, progress: Progress = None) -> State:
        """Make this many sweeps, and return a stack with the state after each."""
        count = require_count(sweeps, "The number of sweeps")
        stack = empty_stack(self.model, count)
        for row, frames in self._batches(count, progress):
            frames.store(stack, row)
        return stack

    def record(self, most: int = 10_000, progress: Progress = None) -> Sweep:
        """Make one sweep, the same as ``advance`` would, and return what it did, up to ``most`` moves."""
        log = np.zeros(require_count(most, "The number of moves to record", most=MAX_LOGGED), MOVE)
        self._start_sweep_afresh()
        before, worlds, key = self.state(), METHODS[self.method].worlds, word(self._clock["key"], self.sweeps)
        self._sweep(1, self._room(1, worlds), progress, self.sweeps, 1, log)
        after, logged = self.state(), int(self._clock["logged"])
        halves = [(before, *worlds), (after, *worlds[::-1])] if len(worlds) == 2 else []
        reductions = [
            record_steps(self._packed, getattr(state, source), source, target, word(key, half), {})
            for half, (state, source, target) in enumerate(halves)
        ]
        return Sweep(before, after, read_log(self.model, log[:logged]), logged <= len(log), reductions)

    def _start_sweep_afresh(self) -> None:
        """Drop a sweep that is under way. Unless the spins were set, it will repeat itself."""
        self._moving = self._shown[METHODS[self.method].world][0].copy()
        for name in ("move", "coin", "head", "tail", "odd", "logged"):
            self._clock[name] = 0

    def _named_start(self, start: str, key: int, progress: Progress) -> Spins:
        packed = self._packed
        if require_choice(start, STARTS, "start") == "cold":
            return packed.ordered[:-1]
        if start == "perfect":
            return next(perfect_frames(packed, 1, key, progress)).unpacked("spins")[0]
        flip_fair(key, packed.heads)
        return self.model.obey_locks(2 * packed.heads[: self.model.n].view(np.int8) - 1)

    def _frames(self, first: int, known: dict[str, NDArray[Any]]) -> Frames:
        return Frames(self._packed, self._view_key, first, known)

    def _room(self, rows: int, worlds: Iterable[str]) -> Frames:
        return self._frames(self.sweeps + 1, {world: self._packed.frames(world, rows) for world in worlds})

    def _batches(
        self, count: int, progress: Progress, *, roots: bool = False
    ) -> Iterator[tuple[int, Frames]]:
        """Sweep, and hand over the frames a batch at a time, with the number of each batch's first row."""
        origin, worlds = self.sweeps, METHODS[self.method].worlds
        if len(worlds) == 2:  # a cluster chain has the forest at hand, and with it the spins and the roots
            worlds = (*{*worlds, "spins"}, *["roots"] * roots)
        for row in range(0, count, self._packed.batch):
            frames = self._room(min(self._packed.batch, count - row), worlds)
            self._sweep(frames.rows, frames, progress, origin, count)
            yield row, frames

    def _sweep(
        self, count: int, frames: Frames, progress: Progress, origin: int, total: int, log: Log = None
    ) -> None:
        clock, first = self._clock, self.sweeps
        clock["first"], clock["until"] = first, first + count
        while self.sweeps < first + count:
            clock["budget"] = BUDGET
            try:
                self._walk(clock, self._moving, frames, log)
            finally:  # Ctrl-C arrives just as a kernel returns
                if row := min(self.sweeps - first, frames.rows):
                    self._shown = self._frames(
                        self.sweeps, {name: frames[name][row - 1 : row] for name in frames}
                    )
            if progress:
                progress((self.sweeps - origin) / total)

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle carries on along the same path, with room of its own to work in."""
        kept = {name: vars(self)[name] for name in ("model", "method", "_view_key")}
        return kept | {"_clock": self._clock.item(), "_shown": dict(self._shown)}

    def __setstate__(self, kept: dict[str, Any]) -> None:
        vars(self).update(kept, _packed=Packed(kept["model"]), _clock=new_clock(0))
        for name, value in zip(self._clock.dtype.names, kept["_clock"], strict=True):
            self._clock[name] = value
        self._walk = WALKERS[self.method](self._packed)
        self._shown = self._frames(self.sweeps, kept["_shown"])
        self._start_sweep_afresh()

    def __repr__(self) -> str:
        return f"<Chain: {self.method}, {self.sweeps:,} sweeps on {self.model.n:,} nodes>"
