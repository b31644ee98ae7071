"""The reel of a set-up: its chain, step by step, with a sentence for each."""

import threading
import time

import numpy as np

from ising_core.figures.frames import Frame, three_worlds
from ising_core.figures.reels import Reel
from ising_core.formats.setup import Setup
from ising_core.inputs import Progress, Spins, require_count
from ising_core.sampling.chain import Chain
from ising_core.sampling.methods import METHODS
from ising_core.worlds import State

QUICK_EDGES = 33_000  # with no start named, a graph up to the 128² torus opens on a perfect draw
HISTORY_BYTES = 80 * 10**6
BLOCK_SECONDS = 0.003
SPINS, BONDS, SUBGRAPH = range(3)

_STARTS = {
    "perfect": "A perfect draw: bonds by coupling from the past, then spins and a subgraph from those bonds.",
    "hot": "A hot start: random spins, not yet a draw from the model. Play to let them settle.",
    "cold": "A cold start: ordered spins, not yet a draw from the model. Play to let them settle.",
    "carried": "The model or the chain changed. The spins carry on, and the rest is drawn from them.",
}
_HALVES = {
    "swendsen-wang": (
        ("Spins → bonds: each satisfied edge opens with probability p.", (SPINS, BONDS)),
        ("Bonds → spins: each cluster takes up or down on one fair coin.", (BONDS, SPINS)),
    ),
    "loop-cluster": (
        (
            "Subgraph → bonds: the subgraph’s edges open, and each other edge with probability λ.",
            (SUBGRAPH, BONDS),
        ),
        ("Bonds → subgraph: one of the even subgraphs of the bonds, all equally likely.", (BONDS, SUBGRAPH)),
    ),
}
_SWEEPS = {
    "swendsen-wang": ("Spins → bonds → spins, and a subgraph drawn from those bonds.", (BONDS, SPINS)),
    "loop-cluster": ("Subgraph → bonds → subgraph, and spins drawn from those bonds.", (BONDS, SUBGRAPH)),
    "wolff": ("Wolff flipped some clusters of spins. The rest is drawn from the spins.", (SPINS, BONDS)),
    "heat-bath": (
        "Each spin was redrawn given its neighbours. The rest is drawn from the spins.",
        (SPINS, BONDS),
    ),
    "metropolis": ("Random spins were offered a flip. The rest is drawn from the spins.", (SPINS, BONDS)),
    "single-bond": (
        "Each bond was redrawn given the others. The rest is drawn from the bonds.",
        (BONDS, SPINS),
    ),
    "worm": ("Worms rewrote the subgraph. The rest is drawn from the subgraph.", (SUBGRAPH, BONDS)),
    "jerrum-sinclair": ("Single edges were toggled. The rest is drawn from the subgraph.", (SUBGRAPH, BONDS)),
}


class Movie(Reel):
    """Any step of a set-up's chain. Recent sweeps are kept, and older ones are run again.

    ``Chain(model, method=movie.method, start=movie.start, rng=movie.rng)`` is the chain that it shows.
    """

    def __init__(self, setup: Setup) -> None:
        self.setup, self.model = setup, setup.model
        self.first, self.last, self.opening, self.speed = setup.first_step, None, setup.step, setup.speed
        self.window = min(240, max(4, HISTORY_BYTES // (2 * self.model.n + 4 * len(self.model.edges))))
        can_run = METHODS[setup.method].runs_frustrated or not self.model.frustrated
        self.method = setup.method if can_run else "swendsen-wang"
        self.halved = setup.unit == "reduction" and self.method in _HALVES
        self.start: str | Spins
        self.rng: int | tuple[int, int] = setup.seed
        if isinstance(setup.start, np.ndarray):
            self.start = self.model.obey_locks(setup.start)
            self.rng = (setup.seed, setup.first_step + 1)  # these spins came from the seed's own stream
        else:
            quick = len(setup.graph.edges) <= QUICK_EDGES and not self.model.frustrated
            self.start = setup.start or ("perfect" if quick else "hot")
        self._chain: Chain | None = None
        self._states: dict[int, State] = {}
        self._block = 1
        self._lock = threading.Lock()

    @property
    def notice(self) -> str:
        """Why the chain on show is not the one that was chosen, if it is not."""
        chosen, running = METHODS[self.setup.method].title, METHODS[self.method].title
        return (
            ""
            if chosen == running
            else f"{chosen} cannot run a frustrated model, so {running} runs until it can."
        )

    def position(self, step: int) -> tuple[int, bool]:
        """The sweep that a step belongs to, and whether the step stops halfway through it."""
        steps = require_count(step, "The step", least=self.first) - self.first
        return ((steps + 1) // 2, steps % 2 == 1) if self.halved else (steps, False)

    def frame(self, step: int, progress: Progress = None) -> Frame:
        state = self.state(step, progress)
        sweep, halfway = self.position(step)
        if sweep == 0:
            start = self.start if isinstance(self.start, str) else "carried"
            exact = start == "perfect" and self.model.frustrated
            return three_worlds(
                state, "A perfect draw: spins by elimination, then bonds." if exact else _STARTS[start]
            )
        caption, arrow = _HALVES[self.method][not halfway] if self.halved else _SWEEPS[self.method]
        if state.subgraph is None:
            caption = caption.replace(", and a subgraph drawn from those bonds", "")
        return three_worlds(state, caption, arrow)

    def state(self, step: int, progress: Progress = None) -> State:
        """The three worlds at a step."""
        if state := self.seen(step):
            return state
        with self._lock:
            self._run_to(self.position(step)[0], progress)
            state = self.seen(step)
        assert state is not None
        return state

    def seen(self, step: int) -> State | None:
        """The three worlds at a step, if they are at hand."""
        sweep, halfway = self.position(step)
        after, before = self._states.get(sweep), self._states.get(sweep - 1)
        if not halfway or after is None:
            return after
        if before is None:
            return None
        # The bonds are new, and the world that they were drawn from has yet to move.
        if self.method == "swendsen-wang":
            return State(self.model, before.spins, after.bonds, after.subgraph)
        return State(self.model, after.spins, after.bonds, before.subgraph)

    def _run_to(self, sweep: int, progress: Progress) -> None:
        if self._chain is None or (sweep - 1 < self._chain.sweeps and not self._has(sweep)):
            self._chain = Chain(
                self.model, method=self.method, start=self.start, rng=self.rng, progress=progress
            )
            self._states = {}
        chain = self._chain
        chain.advance(max(0, sweep - self.window - 1 - chain.sweeps), progress=progress)
        if chain.sweeps not in self._states:
            self._states[chain.sweeps] = chain.state()
        while (done := chain.sweeps) < sweep:
            began, count = time.thread_time(), self._block
            stack = chain.states(count, progress)
            self._states.update({done + 1 + row: stack[row] for row in range(count)})
            # Quick sweeps are made several at a time, since a call costs more than they do.
            quick = time.thread_time() - began < BLOCK_SECONDS
            self._block = min(2 * count, 32, self.window) if quick else max(1, count // 2)
        for old in [old for old in self._states if old < sweep - 2 * self.window - 2]:
            del self._states[old]

    def _has(self, sweep: int) -> bool:
        return sweep in self._states and (sweep == 0 or sweep - 1 in self._states)
