"""How many moves make a sweep, for the chains whose moves vary in size.

The number must not depend on the chain's own path, or measurements would be biased. It comes from the
clusters of a short Swendsen–Wang run with fixed coins, so it depends on the model alone.
"""

from collections.abc import Callable
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ising_core.kernels.clock import Clock, Log, new_clock
from ising_core.sampling.cluster_walkers import swendsen_wang_walker
from ising_core.sampling.frames import Frames
from ising_core.sampling.packed import Packed

SETTLING, MEASURED = 16, 4  # the pilot's sweeps


class Paced:
    """A walker that makes as many moves a sweep as cost ``work``. Its first calls each make a pilot sweep.

    ``sweep`` is the walker with the number of moves put first, and ``cost`` is that of a move in one frame.
    """

    def __init__(
        self, packed: Packed, sweep: Callable[..., None], cost: Callable[[Frames], float], work: int
    ) -> None:
        self._packed, self._sweep, self._cost, self._work = packed, sweep, cost, work
        self._pilot = new_clock(0), packed.ordered.copy()
        self._costs: list[float] = []

    def __call__(self, clock: Clock, state: NDArray[Any], frames: Frames, log: Log) -> None:
        if len(self._costs) == MEASURED:
            self._sweep(max(1, round(self._work / fmean(self._costs))), clock, state, frames, log)
        else:
            self._run_pilot()

    def _run_pilot(self) -> None:
        """Work on copies, so that Ctrl-C leaves the pilot as it was."""
        packed, (last, spins) = self._packed, self._pilot
        clock, spins = last.copy(), spins.copy()
        clock["until"], clock["budget"] = last["sweep"] + 1, 1
        frames = Frames(packed, 0, 0, {world: packed.frames(world, 1) for world in ("spins", "bonds")})
        swendsen_wang_walker(packed)(clock, spins, frames, None)
        costs = [self._cost(frames)] if clock["sweep"] > SETTLING else []
        self._pilot, self._costs = (clock, spins), self._costs + costs


def worm_steps(frames: Frames) -> float:
    """The mean steps between visits are the mean size of a random node's cluster, the ghost's too."""
    sizes = np.bincount(frames["roots"][0])
    return int(sizes @ sizes) / frames.packed.layout.nodes


def wolff_nodes(frames: Frames) -> float:
    """The mean size of a random node's cluster or, if the ghost joins it, of the part grown by then."""
    packed, [roots], [bonds] = frames.packed, frames["roots"], frames["bonds"]
    sizes = np.bincount(roots[:-1], minlength=len(roots))
    pinned, ghost_bonds = (
        int(sizes[roots[-1]]),
        bonds[packed.layout.slots[len(packed.model.graph.edges) :]].sum(),
    )
    graph = packed.model.graph
    grown = (int(sizes @ sizes) - pinned**2 + pinned**2 / max(int(ghost_bonds), 1)) / graph.n
    if not pinned or not len(graph.edges):
        return grown
    # A hub on the way to the ghost costs all of its edges, however few nodes have joined by then.
    degrees = np.bincount(graph.edges.ravel(), minlength=graph.n)
    hub = degrees[roots[:-1] == roots[-1]].max() / degrees.mean()
    return max(grown, float(hub) * pinned / graph.n)
