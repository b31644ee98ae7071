"""A set-up: everything that decides what the main page shows."""

from dataclasses import dataclass
from functools import cached_property

from ising_core.graphs.graph import Graph
from ising_core.graphs.recipes import Recipe
from ising_core.model import Model

STARTS = ("perfect", "hot", "cold")
UNITS = ("reduction", "sweep")


@dataclass(frozen=True)
class Setup:
    """A model, a chain on it, and a step of that chain."""

    source: Recipe | Graph = Recipe(periodic=True)  # noqa: RUF009  (a Recipe is frozen)
    beta: float = 0.44
    field: float = 0.0
    method: str = "swendsen-wang"
    seed: int = 0
    start: str | tuple[int, ...] | None = (
        None  # one of STARTS, spins, or None for perfect where that is quick
    )
    start_sweep: int = 0  # the sweep at which the chain had those spins
    unit: str = "reduction"  # what one step is
    step: int = 0
    layer: int = 0  # the slice of a cubic lattice that is shown

    @cached_property
    def graph(self) -> Graph:
        return self.source.build() if isinstance(self.source, Recipe) else self.source

    @cached_property
    def model(self) -> Model:
        return Model(self.graph, self.beta, field=self.field)
