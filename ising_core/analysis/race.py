"""A race of the chains: how fast each forgets, in sweeps and in seconds."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ising_core.analysis.errors import FROZEN, autocorrelation, estimate
from ising_core.analysis.sweeps.sources import as_source, as_values, graphs_by_size
from ising_core.analysis.sweeps.tasks import Row, sampler_for
from ising_core.analysis.sweeps.twins import Tick
from ising_core.graphs.graph import Graph
from ising_core.inputs import (
    Floats,
    IsingError,
    Progress,
    Seed,
    Spins,
    part,
    require_choice,
    require_number,
    require_rng,
)
from ising_core.model import Model
from ising_core.sampling.chain import Chain
from ising_core.sampling.methods import METHODS

RUNNERS = ("swendsen-wang", "loop-cluster", "wolff", "metropolis")
SECONDS = 0.1
LAGS = 60
COLUMNS = [
    *(
        "method",
        "size",
        "beta",
        "field",
        "tau",
        "tau_error",
        "samples_per_second",
        "samples_per_second_error",
    ),
    *("sweeps", "seconds", "reliable", "problem", "autocorrelation"),
]
_BURN_IN = 200
_ENOUGH = 10**6  # sweeps
_OVERTIME = 8  # a run that is too short to judge may take this many times as long


class _OutOfTime(Exception):
    pass


def race(
    graph: Any,
    betas: ArrayLike,
    *,
    field: float = 0.0,
    sizes: ArrayLike | None = None,
    periodic: bool = False,
    methods: Sequence[str] = RUNNERS,
    seconds: float = SECONDS,
    rows: dict[Any, Row] | None = None,
    rng: Seed = None,
    progress: Progress = None,
) -> pd.DataFrame:
    """Give each chain so many seconds of CPU time at each size and β, from one settled state.

    A row has the energy's τ_int in sweeps, its effective ``samples_per_second``, and its ``autocorrelation``
    by lag. A chain that cannot run on a frustrated model has no row there. The rest is as in ``sweep``.
    """
    methods = [require_choice(name, METHODS, "method") for name in np.atleast_1d(methods).tolist()]
    if not 0 < (seconds := require_number(seconds, "seconds")) <= 3600:
        raise IsingError(f"Each chain can have from 0 to 3,600 seconds, not {seconds:g}.")
    graphs, generator = graphs_by_size(as_source(graph, sizes, periodic), sizes), require_rng(rng)
    courses = list(product(graphs, as_values(betas, "betas")))
    rows, tick = {} if rows is None else rows, progress or bool
    for k, (size, beta) in enumerate(courses):
        model, leg = Model(graphs[size], beta, field=field), part(tick, k, len(courses))
        able = [name for name in methods if METHODS[name].runs_frustrated or not model.frustrated]
        if not able:
            model.require_balanced("None of these chains can run on it. Add one that moves in the spins.")
        if waiting := [name for name in able if (size, beta, name) not in rows]:
            start = _settled(model, generator, part(leg, 0, len(waiting) + 1))
        for lane, name in enumerate(waiting, 1):
            chain = Chain(model, name, start=start, rng=generator)
            result = _run(chain, seconds, part(leg, lane, len(waiting) + 1))
            rows[size, beta, name] = {"method": name, "size": size, "beta": beta, "field": field} | result
    return pd.DataFrame(list(rows.values()), columns=COLUMNS)


def _settled(model: Model, rng: np.random.Generator, tick: Tick) -> Spins:
    sampler = sampler_for([model], rng)
    sampler.advance(_BURN_IN, tick)
    return sampler.spins(1, lambda _: tick(1))[1, 0, 0]


def _run(chain: Chain, seconds: float, tick: Tick) -> Row:
    """The time is this thread's own, so a busy machine does not slow the clock."""
    Chain(Model(Graph(2, [(0, 1)]), 0.5), chain.method, rng=0).run(1)  # compiling is not part of the race
    stretches: list[Floats] = []
    spent, count, began = 0.0, 1, time.thread_time()

    def watch(_: float) -> None:
        elapsed = time.thread_time() - began
        tick(min(elapsed / seconds, 1))
        if elapsed > 2 * _OVERTIME * seconds + 1:  # one sweep of a slow chain can take hours
            raise _OutOfTime

    with suppress(_OutOfTime):
        chain.run(1, watch)  # nor is setting up
        while sum(map(len, stretches)) < _ENOUGH and (
            spent < seconds or _needs_longer(stretches, spent / seconds)
        ):
            before = time.thread_time()
            stretches.append(chain.run(count, watch).energy)
            spent += time.thread_time() - before
            count = sum(map(len, stretches))
            if spent < seconds:
                count = min(8 * count, math.ceil(count * (1.05 * seconds / max(spent, 1e-6) - 1)))
    if not stretches:
        return {"sweeps": 0, "seconds": 0.0, "reliable": False, "problem": "too slow", "autocorrelation": []}
    energy = np.concatenate(stretches)
    found = estimate(energy)
    rate = found.effective_samples / spent
    return {
        "tau": found.tau,
        "tau_error": found.tau_error,
        "samples_per_second": rate,
        "samples_per_second_error": rate * found.tau_error / found.tau if found.tau else math.nan,
        "sweeps": len(energy),
        "seconds": spent,
        "reliable": found.reliable,
        "problem": found.problem,
        "autocorrelation": autocorrelation(energy[:50_000], LAGS).round(4).tolist(),
    }


def _needs_longer(stretches: list[Floats], share_of_time: float) -> bool:
    return share_of_time < _OVERTIME and estimate(np.concatenate(stretches)).problem not in ("", FROZEN)
