"""Facts about a model as short texts, for a lesson's answers. Each number says how it was found."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from ising_core.analysis.errors import Estimate, estimate, with_error
from ising_core.analysis.meeting import time_to_meet
from ising_core.exact.enumeration import enumerate_law
from ising_core.exact.markov import Potentials, model_logs, potentials_of_logs
from ising_core.exact.observables import exact_values
from ising_core.exact.partition import log_constant, log_partition
from ising_core.inputs import Floats, IsingError, Progress
from ising_core.model import Model
from ising_core.sampling.chain import Chain
from ising_core.worlds import count_clusters

Value = TypeVar("Value")
UPDATES = 3 * 10**7  # nodes × sweeps spent on a number that has no exact value


class Facts:
    """``facts[name]`` for each name in ``FACTS``."""

    def __init__(self, model: Model, method: str, seed: int, progress: Progress = None) -> None:
        self.model, self.method, self.seed, self.progress = model, method, seed, progress

    def __getitem__(self, name: str) -> str:
        return FACTS[name](self)

    @cached_property
    def exact(self) -> dict[str, float]:
        return exact_values(self.model)

    @cached_property
    def series(self) -> dict[str, Floats]:
        """What the chain measures, after a tenth of its run is thrown away."""
        model, edges = self.model, max(1, len(self.model.edges))
        sweeps = int(np.clip(UPDATES // model.n, 1000, 200_000))
        chain = Chain(model, self.method, start="cold", rng=self.seed)
        chain.advance(sweeps // 10, self.progress)
        extras = ("bonds", "largest_cluster", *(() if model.frustrated else ("subgraph",)))
        series = chain.run(sweeps, self.progress, observe=extras)
        return {
            "energy": series.energy,
            "magnetization": series.magnetization,
            "abs_magnetization": np.abs(series.magnetization),
            "largest_cluster": series["largest_cluster"] / model.n,
            "bond_density": series["bonds"] / edges,
        } | ({} if model.frustrated else {"subgraph_density": series["subgraph"] / edges})

    def mean(self, name: str) -> str:
        if name in self.exact:
            return _exact(self.exact[name])
        if name == "subgraph_density":
            self.model.require_balanced("It has no subgraph.")
        return f"{estimate(self.series[name])} (from a chain)"

    def tau(self) -> str:
        result = estimate(self.series["abs_magnetization"])
        doubt = f", unreliable: {result.problem}" if result.problem else ""
        return f"{with_error(result.tau, result.tau_error)} sweeps (from a chain{doubt})"

    def potentials(self, world: str) -> Potentials:
        return potentials_of_logs(model_logs(self.model, world=world))

    def first_edge(self, values: Floats) -> str:
        return _exact(_need(values[0] if len(self.model.graph.edges) else None, "has no edge"))

    def pair_potential(self) -> str:
        pair = _need(next(iter(self.model.graph.edges.tolist()), None), "has no edge")
        return _exact(self.potentials("spins").get(tuple(sorted(pair)), np.zeros((2, 2)))[1, 1])

    def time_to_meet(self) -> Estimate:
        return time_to_meet(self.model, rng=self.seed, progress=self.progress)

    def free_edges(self) -> int:
        """The edges outside a spanning forest of all that can be open."""
        present = self.model.couplings != 0
        return int(present.sum() - self.model.n + count_clusters(self.model, present)[0])

    def ground_states(self) -> str:
        logs = enumerate_law(self.model).log_ratios
        return f"{np.isclose(logs, logs.max(), rtol=0).sum():,}"


def _exact(value: float) -> str:
    return f"{value + 0:.6g} (exact)"


def _need(value: Value | None, lack: str) -> Value:
    if value is None:
        raise IsingError(f"The answer cannot be computed, because this model {lack}.")
    return value


_MEANS = (
    "energy",
    "magnetization",
    "abs_magnetization",
    "largest_cluster",
    "bond_density",
    "subgraph_density",
)
FACTS: dict[str, Callable[[Facts], str]] = {
    **{name: partial(Facts.mean, name=name) for name in _MEANS},
    "tau": Facts.tau,
    "p": lambda facts: facts.first_edge(facts.model.bond_probability),
    "lambda": lambda facts: facts.first_edge(facts.model.tanh_beta),
    "critical_beta": lambda facts: (
        f"{_need(facts.model.graph.critical_beta, 'has no known critical point'):.6g}"
    ),
    "log_z_spins": lambda facts: _exact(log_partition(facts.model)),
    "log_z_bonds": lambda facts: _exact(log_partition(facts.model, world="bonds")),
    "log_z_subgraph": lambda facts: _exact(log_partition(facts.model, world="subgraph")),
    "log_subgraph_constant": lambda facts: _exact(
        log_constant(facts.model, "spins") - log_constant(facts.model, "subgraph")
    ),
    "free_edges": lambda facts: f"{facts.free_edges():,}",
    "even_subgraphs": lambda facts: f"{2**free:,}" if (free := facts.free_edges()) < 40 else f"2^{free}",
    "ground_states": Facts.ground_states,
    "frustrated_cycle": lambda facts: facts.model.cycle_name(
        _need(facts.model.frustrated_cycle, "is balanced")
    ),
    "sweeps_to_meet": lambda facts: f"{facts.time_to_meet()} (from independent runs)",
    "pair_potential": Facts.pair_potential,
    "largest_spin_term": lambda facts: str(max(map(len, facts.potentials("spins")))),
    "largest_bond_term": lambda facts: str(max(map(len, facts.potentials("bonds")))),
}
