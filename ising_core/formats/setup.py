"""A set-up: everything that decides what the main page shows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ising_core.graphs.graph import Graph
from ising_core.graphs.recipes import Recipe
from ising_core.inputs import IsingError, Spins, require_choice, require_count, require_number
from ising_core.model import Model, require_beta
from ising_core.sampling.chain import STARTS
from ising_core.sampling.methods import METHODS
from ising_core.worlds import as_spins

VERSION = 1  # of links and of saved set-ups
UNITS = ("reduction", "sweep")
DEFAULT_RECIPE = Recipe(periodic=True)


@dataclass(frozen=True, eq=False)
class Setup:
    """A model, a chain on it, and a step of that chain."""

    source: Recipe | Graph = DEFAULT_RECIPE
    beta: float = 0.44
    field: float = 0.0
    method: str = "swendsen-wang"
    seed: int = 0
    start: str | Spins | None = None  # one of STARTS, spins, or None for a perfect draw where that is quick
    first_step: int = 0  # the number of the step that shows the start
    step: int = 0
    unit: str = "reduction"  # what one step is
    speed: float = 2.0  # steps a second
    layer: int = 0  # the slice of a cubic lattice that is shown

    def __post_init__(self) -> None:
        require_beta(self.beta)
        require_number(self.field, "The field")
        require_choice(self.method, METHODS, "method")
        require_choice(self.unit, UNITS, "unit")
        require_count(self.seed, "The seed")
        require_count(self.layer, "The slice")
        require_count(
            self.step, "The step", least=require_count(self.first_step, "The first step"), most=10**9
        )
        if not isinstance(self.start, np.ndarray | None):
            require_choice(self.start, STARTS, "start")
        if not 0.01 <= require_number(self.speed, "The speed") <= 1000:
            raise IsingError(f"The speed must be from 0.01 to 1,000 steps a second, not {self.speed}.")

    @cached_property
    def graph(self) -> Graph:
        return self.source.build() if isinstance(self.source, Recipe) else self.source

    @cached_property
    def model(self) -> Model:
        return Model(self.graph, self.beta, field=self.field)

    def checked(self) -> "Setup":
        """The set-up itself, once its graph and model are built and its start and slice fit them."""
        require_count(self.layer, "The slice", most=self.model.graph.layers - 1)
        if isinstance(self.start, np.ndarray):
            as_spins(self.model, self.start)
        return self
