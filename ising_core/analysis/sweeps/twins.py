"""A model run twice, from a hot and from a cold start, so that each run checks the other."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ising_core.inputs import Floats, Spins, part
from ising_core.model import Model
from ising_core.sampling.chain import Chain

Record: TypeAlias = dict[str, Floats]  # series by name, with a row for each twin
Tick: TypeAlias = Callable[[float], object]  # called often, with the share of a call's work that is done
STARTS = ("hot", "cold")


def is_staggered(model: Model) -> bool:
    """Whether order is measured along a satisfying state that is not uniform."""
    state = None if model.has_field else model.satisfying_state
    return state is not None and bool(np.ptp(state))


def can_turn_over(model: Model) -> bool:
    """Whether there is a field, and no pin forbids the opposite of a state."""
    return model.has_field and bool(np.isfinite(model.fields).all())


class Twins:
    """Two Swendsen–Wang chains on a balanced model."""

    method = "swendsen-wang"

    def __init__(self, model: Model, rng: np.random.Generator) -> None:
        self.models = [model]
        self._chains = [Chain(model, self.method, start=start, rng=rng) for start in STARTS]

    def advance(self, sweeps: int, tick: Tick) -> None:
        for k, chain in enumerate(self._chains):
            chain.advance(sweeps, part(tick, k, 2))

    def run(self, sweeps: int, tick: Tick) -> list[Record]:
        """The series of each model."""
        model = self.models[0]
        names = ["bonds", "across", *["staggered"] * is_staggered(model), *["pull"] * can_turn_over(model)]
        # These two cost more than the sweeps themselves, so only one stretch of the run measures them.
        costly, first = ["subgraph", "largest_cluster"], min(sweeps, max(500, sweeps // 6))
        columns = []
        for k, chain in enumerate(self._chains):
            whole = part(tick, k, 2)
            full = chain.run(first, part(whole, 0, sweeps, first), observe=names + costly).columns
            rest = chain.run(
                sweeps - first, part(whole, first, sweeps, sweeps - first), observe=names
            ).columns
            columns.append({name: np.append(series, rest.get(name, ())) for name, series in full.items()})
        return [{name: np.stack([twin[name] for twin in columns]) for name in columns[0]}]

    def spins(self, count: int, tick: Tick) -> Spins:
        """So many states, one a sweep, with the shape (twin, model, count, node)."""
        stacks = [chain.states(count, part(tick, k, 2)).spins for k, chain in enumerate(self._chains)]
        return np.stack(stacks)[:, None]


def joined(records: list[Record]) -> Record:
    """Consecutive stretches as one."""
    return {name: np.hstack([record[name] for record in records]) for name in records[0]}
