"""Measure a grid of points, and never measure one twice."""

import math
import threading
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import cpu_count
from numpy.typing import ArrayLike

from ising_core.analysis.sweeps.quantities import QUANTITIES
from ising_core.analysis.sweeps.ranges import MAX_POINTS, spaced, suggested_range
from ising_core.analysis.sweeps.saving import SavedTable
from ising_core.analysis.sweeps.sources import as_source, as_values, describe, graphs_by_size
from ising_core.analysis.sweeps.tasks import COLUMNS, MAX_SWEEPS, Effort, Row, Task, group_betas
from ising_core.analysis.sweeps.workers import on_dask, on_threads
from ising_core.graphs.graph import Graph
from ising_core.inputs import (
    IsingError,
    Progress,
    Seed,
    require_choice,
    require_count,
    require_number,
    require_rng,
)

Point = tuple[int, float, float]  # size, field, β
SWEEPS = 10_000
MAX_TEMPERED = 10**8  # sweeps times βs, whose series are all kept until the ladder ends


class Sweeper:
    """Holds a graph or a family of them, the settings of ``sweep``, and the rows measured so far.

    ``question`` is what the rows are for. It is saved with them, so that only the same question resumes.
    """

    def __init__(
        self,
        graph: Any,
        question: Mapping[str, Any],
        *,
        sizes: ArrayLike | None = None,
        periodic: bool = False,
        sweeps: int | None = None,
        error: float | None = None,
        error_of: str = "energy",
        workers: int = 1,
        scheduler: str | None = None,
        out: str | Path | None = None,
        rows: dict[Point, Row] | None = None,
        rng: Seed = None,
        progress: Progress = None,
    ) -> None:
        source = as_source(graph, sizes, periodic)
        self.graphs = graphs_by_size(source, sizes)
        self.effort, self.seed, self.progress = _effort(sweeps, error, error_of), _seed(rng), progress
        count = cpu_count() if workers == -1 else require_count(workers, "workers", least=1, most=1024)
        self._run = partial(on_dask, scheduler=scheduler) if scheduler else partial(on_threads, workers=count)
        self.settings = {"graph": describe(source), "sizes": list(self.graphs), **question}
        self.settings |= {"sweeps": self.effort.sweeps, "error": self.effort.error, "error_of": error_of}
        self.settings["seed"] = self.seed
        if out is not None and rng is None:
            raise IsingError("A sweep that is saved needs a seed to resume with. Give one, such as rng=0.")
        self.rows = {} if rows is None else rows
        self._saved = None if out is None else SavedTable(out, self.settings)
        if self._saved:
            self._keep(self._saved.read(COLUMNS))

    @property
    def largest(self) -> Graph:
        return self.graphs[max(self.graphs)]

    def measure(
        self,
        betas: Sequence[float],
        fields: Sequence[float],
        *,
        sizes: Sequence[int] | None = None,
        stage: tuple[float, float] = (0, 1),
    ) -> pd.DataFrame:
        """A row for each size, field and β, in that order. Progress moves across ``stage``."""
        sizes = sizes or list(self.graphs)
        require_count(len(sizes) * len(fields) * len(betas), "The number of points", most=MAX_POINTS)
        tasks = [task for size in sizes for field in fields for task in self._tasks(size, field, betas)]
        cost = {size: self.graphs[size].n + len(self.graphs[size].edges) for size in sizes}
        whole = sum(cost.values()) * len(fields) * len(betas)
        report = _Meter(
            {task: cost[task.size] * len(task.betas) / whole for task in tasks}, stage, self.progress
        )
        if tasks:
            with closing(self._run(self.graphs, _coarse_first(tasks), report)) as results:
                for task, rows in results:
                    self._keep(rows)
                    if self._saved:
                        self._saved.write(COLUMNS, (self.rows[point] for point in sorted(self.rows)))
                    report(task, 1.0)
        return self.table([(size, field, beta) for size in sizes for field in fields for beta in betas])

    def table(self, points: Sequence[Point] | None = None) -> pd.DataFrame:
        """These points, or all so far, with the settings in ``attrs``."""
        table = pd.DataFrame([self.rows[point] for point in points or sorted(self.rows)], columns=COLUMNS)
        table.attrs["settings"] = self.settings
        return table

    def _tasks(self, size: int, field: float, betas: Sequence[float]) -> list[Task]:
        missing = [beta for beta in dict.fromkeys(betas) if (size, field, beta) not in self.rows]
        groups = list(group_betas(self.graphs[size], field, missing)) if missing else []
        most = MAX_TEMPERED // max(map(len, groups), default=1)
        if not self.effort.error:
            require_count(self.effort.sweeps, "The number of sweeps, with so many βs to temper,", most=most)
        effort = replace(self.effort, sweeps=min(self.effort.sweeps, most))
        return [Task(size, field, group, effort, self.seed) for group in groups]

    def _keep(self, rows: list[Row]) -> None:
        self.rows.update({(row["size"], row["field"], row["beta"]): row for row in rows})


def sweep(
    graph: Any,
    betas: ArrayLike | None = None,
    *,
    fields: ArrayLike = (0.0,),
    sizes: ArrayLike | None = None,
    periodic: bool = False,
    sweeps: int | None = None,
    error: float | None = None,
    error_of: str = "energy",
    workers: int = 1,
    scheduler: str | None = None,
    out: str | Path | None = None,
    rows: dict[Point, Row] | None = None,
    rng: Seed = None,
    progress: Progress = None,
) -> pd.DataFrame:
    """Measure a graph at each β and field: a table with a row for each, and an error for every quantity.

    Each point runs from a hot and a cold start, on a chain and after a burn-in that are chosen for it.
    Where ``reliable`` is False, ``problem`` says why the row's errors cannot be believed.

    Parameters
    ----------
    graph
        A ``Graph``, a NetworkX graph, a ``Recipe``, or with ``sizes`` a lattice's name. That lattice is
        open unless ``periodic``.
    betas
        By default, a range around the β at which the graph orders.
    sweeps
        The measured sweeps of each start, 10,000 by default. With ``error``, the most that it may make.
    error
        Run each point until the standard error of the quantity ``error_of`` is no more than this.
    workers, scheduler
        The number of threads (−1 for one on each core), or the address of a Dask scheduler.
        One seed gives one table, whichever runs it.
    out
        A CSV file that takes each point as it ends. The same call resumes it, and any other is refused.
    rows
        A dictionary that takes each row as it ends, for another thread to watch.

    Examples
    --------
    >>> table = sweep("square", [0.3, 0.5], sizes=[8], periodic=True, rng=0)
    >>> table[["beta", "energy", "reliable"]].round(1)
       beta  energy  reliable
    0   0.3    -0.7      True
    1   0.5    -1.7      True
    """
    asked, fields = None if betas is None else as_values(betas, "betas"), as_values(fields, "fields")
    sweeper = Sweeper(
        graph,
        {"betas": asked, "fields": fields},
        sizes=sizes,
        periodic=periodic,
        sweeps=sweeps,
        error=error,
        error_of=error_of,
        workers=workers,
        scheduler=scheduler,
        out=out,
        rows=rows,
        rng=rng,
        progress=progress,
    )
    return sweeper.measure(asked or spaced(*suggested_range(sweeper.largest)).tolist(), fields)


class _Meter:
    """Adds up the progress of tasks that run side by side. What is not among them is done already."""

    def __init__(self, weights: dict[Task, float], stage: tuple[float, float], progress: Progress) -> None:
        self._weights, self._stage, self._progress = weights, stage, progress
        self._shares = dict.fromkeys(weights, 0.0)
        self._done = 1 - sum(weights.values())
        self._lock = threading.Lock()

    def __call__(self, task: Task, share: float) -> None:
        if self._progress:
            with self._lock:
                gain = max(share - self._shares[task], 0)
                self._shares[task] += gain
                self._done += gain * self._weights[task]
                self._progress(float(np.interp(self._done, (0, 1), self._stage)))


def _coarse_first(tasks: list[Task]) -> list[Task]:
    """Small graphs first, and far-flung points before those between, so that a curve soon takes shape."""
    order = sorted(range(len(tasks)), key=lambda k: (tasks[k].size, f"{k:020b}"[::-1]))
    return [tasks[k] for k in order]


def _effort(sweeps: int | None, error: float | None, of: str) -> Effort:
    require_choice(of, QUANTITIES, "quantity")
    if error is not None and not 0 < (error := require_number(error, "The target error")) < math.inf:
        raise IsingError(f"The target error must be a number above 0, not {error:g}.")
    if sweeps is None:
        sweeps = MAX_SWEEPS if error else SWEEPS
    return Effort(require_count(sweeps, "The number of sweeps", least=1, most=MAX_SWEEPS), error, of)


def _seed(rng: Seed) -> int:
    generator = require_rng(rng)
    return int(rng) if isinstance(rng, Integral) else int(generator.integers(2**53))
