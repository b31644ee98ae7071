"""The unit of a sweep's work: one point, or for a frustrated model all the βs at one field."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ising_core.analysis.errors import AT_ODDS, DRIFTING, Estimate
from ising_core.analysis.sweeps.quantities import QUANTITIES, first_problem, summarise
from ising_core.analysis.sweeps.tempering import Ladders, require_room, rungs
from ising_core.analysis.sweeps.twins import Record, Tick, Twins, is_staggered, joined
from ising_core.graphs.graph import Graph
from ising_core.inputs import part
from ising_core.model import Model

Row: TypeAlias = dict[str, Any]
COLUMNS = [
    *("size", "beta", "field"),
    *(name + suffix for name in QUANTITIES for suffix in ("", "_error")),
    *("reliable", "problem", "method", "sweeps", "burn_in", "staggered"),
]
MAX_SWEEPS = 10**7
FIRST_SWEEPS = 2_000  # on the way to a target error
PATIENCE = 64_000  # the sweeps that an unreliable point is given on that way
OFF_TARGET = "error above its target"


@dataclass(frozen=True)
class Effort:
    """How long to run. With a target ``error`` in the quantity named by ``of``, ``sweeps`` is the most."""

    sweeps: int
    error: float | None
    of: str


@dataclass(frozen=True)
class Task:
    size: int
    field: float
    betas: tuple[float, ...]
    effort: Effort
    seed: int

    def generator(self) -> np.random.Generator:
        """Random numbers that depend on the seed and the point, and not on who runs it or when."""
        point = np.array([self.size, self.field, *self.betas], "<f8").view("<u4")
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=point.tolist()))


def group_betas(graph: Graph, field: float, betas: Sequence[float]) -> Iterator[tuple[float, ...]]:
    """The βs of each task. A model that cannot be built is refused here, before any work is done."""
    for beta in betas:
        if not 0 < beta < math.inf:
            Model(graph, beta, field=field)
            yield (beta,)
    between = sorted(beta for beta in betas if 0 < beta < math.inf)
    if between and (model := Model(graph, between[-1], field=field)).frustrated:
        require_room(model, len(rungs(graph, between)))
        yield tuple(between)
    else:
        yield from ((beta,) for beta in between)


def sampler_for(models: Sequence[Model], rng: np.random.Generator) -> Twins | Ladders:
    """The chain that suits these models, which differ only in β."""
    return Ladders(models, rng) if models[-1].frustrated else Twins(models[0], rng)


def burn_in_for(sampler: Twins | Ladders, sweeps: int) -> int:
    """A first guess. States take long to travel down a ladder."""
    return 100 + sweeps // 25 if isinstance(sampler, Twins) else 500 + sweeps // 5


def run_task(graph: Graph, task: Task, tick: Tick = bool) -> list[Row]:
    """A row for each of the task's βs."""
    effort = task.effort
    sampler = sampler_for([Model(graph, beta, field=task.field) for beta in task.betas], task.generator())
    sweeps = min(effort.sweeps, FIRST_SWEEPS) if effort.error else effort.sweeps
    burn_in = burn_in_for(sampler, sweeps)
    whole = (burn_in + sweeps) * (4 if effort.error else 1)
    sampler.advance(burn_in, part(tick, 0, whole, burn_in))
    records = sampler.run(sweeps, part(tick, burn_in, whole, sweeps))
    found, restarts = _summaries(sampler, records), 0
    while True:
        if restarts < 2 and {first_problem(one) for one in found} & {DRIFTING, AT_ODDS}:
            burn_in, restarts = burn_in + sweeps, restarts + 1  # what was measured was still burn-in
            records = sampler.run(sweeps, part(tick, 0, 1, 0))
        elif (wanted := max(_wanted(one, sweeps, effort) for one in found)) > sweeps:
            more = sampler.run(wanted - sweeps, part(tick, sweeps, wanted, wanted - sweeps))
            records, sweeps = [joined(list(pair)) for pair in zip(records, more, strict=True)], wanted
        else:
            break
        found = _summaries(sampler, records)
    run = {"method": sampler.method, "sweeps": sweeps, "burn_in": burn_in}
    return [_row(task, model, one) | run for model, one in zip(sampler.models, found, strict=True)]


def _summaries(sampler: Twins | Ladders, records: list[Record]) -> list[dict[str, Estimate]]:
    return [summarise(*pair) for pair in zip(sampler.models, records, strict=True)]


def _wanted(found: dict[str, Estimate], sweeps: int, effort: Effort) -> int:
    """The sweeps to have made before the next look. It is no more than now if the point is done."""
    if not effort.error:
        return sweeps
    if first_problem(found):
        return min(2 * sweeps, PATIENCE, effort.sweeps)
    excess = found[effort.of].error / effort.error
    out_of_reach = effort.sweeps == MAX_SWEEPS and excess > math.sqrt(2 * MAX_SWEEPS / sweeps)
    if not excess > 1 or out_of_reach:  # an undefined quantity has a NaN error
        return sweeps
    return min(math.ceil(sweeps * 1.1 * min(excess, 4) ** 2), effort.sweeps)


def _row(task: Task, model: Model, found: dict[str, Estimate]) -> Row:
    row: Row = {"size": task.size, "beta": model.beta, "field": task.field}
    for name, one in found.items():
        row |= {name: one.value, f"{name}_error": one.error}
    missed = task.effort.error and found[task.effort.of].error > task.effort.error
    problem = first_problem(found) or (OFF_TARGET if missed else "")
    return row | {"reliable": not problem, "problem": problem, "staggered": is_staggered(model)}
