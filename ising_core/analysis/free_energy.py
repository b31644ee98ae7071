"""``log Z`` of any unfrustrated model, estimated to a requested standard error."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from ising_core.analysis.errors import estimate, with_error
from ising_core.analysis.ladders import Rung, annealing, jerrum_sinclair
from ising_core.exact.network import AS_GOOD_AS_LOCKED, merge_locks
from ising_core.exact.partition import in_world
from ising_core.graphs.graph import Graph
from ising_core.inputs import Floats, IsingError, Progress, Seed, require_choice, require_number, require_rng
from ising_core.model import Model

METHODS = ("annealing", "jerrum-sinclair")
CHAINS = ("swendsen-wang", "loop-cluster", "wolff")
MAX_WORK = 1e13  # edges updated: about a day
_FIRST_ROWS, _MOST_ROWS = 256, 2048
_MOST_SWEEPS_AT_ONCE = 2**22
_ROWS_A_TAU = 100  # an error bar from a shorter run is not trusted


@dataclass(frozen=True)
class LogPartition:
    """``log Z`` with its standard error and its cost. ``reliable`` is False while some run is short."""

    value: float
    error: float
    sweeps: int
    rungs: int
    reliable: bool

    def __str__(self) -> str:
        return with_error(self.value, self.error)


def estimate_log_partition(
    model: Model,
    *,
    error: float = 0.05,
    method: str = "annealing",
    world: str = "spins",
    chain: str = "swendsen-wang",
    rng: Seed = None,
    progress: Progress = None,
) -> LogPartition:
    """Estimate ``log Z`` to a standard error of at most ``error``. Half the error is four times the work.

    Parameters
    ----------
    method
        ``"annealing"`` raises β from 0 under a cluster chain. ``"jerrum-sinclair"`` stays in the subgraph
        world and lowers the weight of odd nodes to 0. It is slow on large graphs.
    chain
        The chain for annealing: ``"swendsen-wang"``, ``"loop-cluster"`` or ``"wolff"``.

    Examples
    --------
    >>> from ising_core import lattice
    >>> found = estimate_log_partition(Model(lattice("cubic", 4), beta=0.2), error=0.1, rng=0)
    >>> found.error <= 0.1
    True
    """
    *_, last = closing_in(
        model, error=error, method=method, world=world, chain=chain, rng=rng, progress=progress
    )
    return last


def closing_in(
    model: Model,
    *,
    error: float = 0.05,
    method: str = "annealing",
    world: str = "spins",
    chain: str = "swendsen-wang",
    rng: Seed = None,
    progress: Progress = None,
) -> Iterator[LogPartition]:
    """Each estimate on the way to ``estimate_log_partition``'s, with at most twice the sweeps of the last."""
    constant, generator, done = in_world(model, 0, world), require_rng(rng), _Share(progress)
    require_choice(method, METHODS, "method")
    require_choice(chain, CHAINS, "chain")
    if not (error := require_number(error, "The error")) > 0:
        raise IsingError(f"The error must be above 0, not {error:g}. For an exact value use log_partition.")
    model.require_balanced("The estimates need an unfrustrated model. Try log_partition.")
    graph, offset = _ferromagnet(model)
    if not len(graph.edges):
        yield LogPartition(constant + offset + graph.n * math.log(2), 0.0, 0, 0, True)
        return
    _require_feasible(graph, error)
    steps = (
        annealing(graph, chain, generator, done)
        if method == "annealing"
        else jerrum_sinclair(graph, generator, done)
    )
    runs = []
    for rung, part in steps:
        runs.append(_Run(rung))
        offset += part
    while True:
        yield (found := _total(runs, constant + offset))
        if found.reliable and found.error <= error:
            break
        wanted = _sweeps_wanted(runs, error)
        for run, sweeps in zip(runs, wanted, strict=True):
            if sweeps > run.sweeps:
                run.extend(min(sweeps - run.sweeps, run.sweeps))
                done.reach(0.99 * min(sum(run.sweeps for run in runs) / wanted.sum(), 1))
    done.reach(1.0)


def _total(runs: list["_Run"], constant: float) -> LogPartition:
    return LogPartition(
        value=float(constant + sum(run.value for run in runs)),
        error=math.hypot(*(run.error for run in runs)),
        sweeps=sum(run.sweeps for run in runs),
        rungs=len(runs),
        reliable=all(run.reliable for run in runs),
    )


def _sweeps_wanted(runs: list["_Run"], error: float) -> Floats:
    """The cheapest way to the error gives each rung sweeps in proportion to the noise of one of them."""
    sweeps, errors = np.array([(run.sweeps, run.error) for run in runs]).T
    noise = errors * np.sqrt(sweeps)
    # A rung that has so far missed its rare states looks quiet, and to stop it for that would bias the
    # result. So each share is set by the rung's neighbours as much as by itself.
    shares = np.maximum(uniform_filter1d(noise, 5), noise.mean() / 2)
    best = 1.1 * shares * (noise**2 / shares).sum() / error**2
    return np.where([run.reliable for run in runs], np.maximum(best, sweeps), 2 * sweeps)


class _Run:
    """A rung's scores so far, and its term of ``log Z``. Rows are merged to bound the memory."""

    def __init__(self, rung: Rung) -> None:
        self._rung, self._rows, self._sweeps_a_row = rung, np.empty((0, 2)), rung.first_sweeps // _FIRST_ROWS
        self.sweeps = 0
        self.extend(rung.first_sweeps)

    def extend(self, sweeps: float) -> None:
        rows = 2 * math.ceil(min(sweeps, _MOST_SWEEPS_AT_ONCE) / self._sweeps_a_row / 2)
        self._rows = np.vstack([self._rows, self._rung.scores(rows, self._sweeps_a_row)])
        self.sweeps += rows * self._sweeps_a_row
        if len(self._rows) >= _MOST_ROWS and len(self._rows) % 2 == 0:
            self._rows, self._sweeps_a_row = self._rows.reshape(-1, 2, 2).mean(axis=1), 2 * self._sweeps_a_row
        self._judge(self._rows[len(self._rows) // 16 :])  # a rung starts from its neighbour's law

    def _judge(self, rows: Floats) -> None:
        forward, backward = rows.mean(axis=0)
        if forward == 0:  # no even subgraph yet
            self.value, self.error, self.reliable = 0.0, 1.0, False
            return
        self.value = math.log(forward / backward)
        # Whatever is rarer than once in the run may have been missed, so even a frozen chain has an error.
        self.error, self.reliable = 1 / self.sweeps, True
        influence = rows[:, 0] / forward - rows[:, 1] / backward
        if np.ptp(influence) > 1e-12:
            found = estimate(influence)
            self.error = math.hypot(self.error, found.error)
            self.reliable = len(rows) >= _ROWS_A_TAU * found.tau


class _Share:
    """Reports the share that is done, which never falls although the total is only a forecast."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._share = progress, 0.0

    def reach(self, share: float) -> None:
        self._share = max(self._share, float(share))
        self()

    def __call__(self) -> None:
        if self._progress:
            self._progress(self._share)


def _ferromagnet(model: Model) -> tuple[Graph, float]:
    """A graph with positive, finite weights and no field, and what to add to its ``log Z_bonds`` at β = 1."""
    if not model.has_field and not model.has_locks and model.couplings.all():  # a lattice stays one
        return model.graph.replace(weights=np.abs(model.couplings).clip(max=AS_GOOD_AS_LOCKED), fields=0), 0.0
    network = merge_locks(model)
    weights = np.abs(network.couplings).clip(max=AS_GOOD_AS_LOCKED)
    return Graph(network.n + 1, network.pairs, weights=weights), -math.log(2)  # the ghost is now free to flip


def _require_feasible(graph: Graph, error: float) -> None:
    """Refuse what would take days even with no autocorrelation."""
    rungs = min(float(np.linalg.norm(np.tanh(graph.weights))), math.sqrt(graph.n)) / 2
    least = rungs * math.sqrt((graph.n + len(graph.edges)) / MAX_WORK)
    if error < least:
        raise IsingError(
            f"An error of {error:g} would take days on this model. Ask for {2 * least:.2g} or more, "
            "or use a smaller graph."
        )
