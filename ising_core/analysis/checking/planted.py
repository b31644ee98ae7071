"""Well-known mistakes, each planted in a right program by changing one line of it."""

import inspect
import linecache
import random
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ising_core.analysis.checking import plain
from ising_core.analysis.checking.runs import Reduction
from ising_core.graphs.graph import Graph
from ising_core.inputs import IsingError, Progress, Seed, require_rng
from ising_core.model import Model
from ising_core.sampling.coupling import forward_draws
from ising_core.sampling.draws import sample

DRAWS = 10_000
_HOUSE = Graph(
    5,
    [(0, 1), (1, 2), (2, 3), (3, 0), (2, 4), (4, 3)],
    weights=[0.5, 0.5, 1, 1.5, 0.25, 1.5],
    positions=[(0, 0), (1, 0), (1, 1), (0, 1), (0.5, 1.7)],
)
# Small enough to list, and every fault shows on it. Coupling forward hides where the weights are even.
SHOWCASE = Model(_HOUSE, beta=0.8, field={0: 0.5, 3: 0.5})


@dataclass(frozen=True)
class Fault:
    """A program with one mistake. Without a ``source`` it is a whole sampler, not a reduction."""

    title: str
    why: str
    source: str | None
    target: str
    right: str = ""
    wrong: str = ""
    settles: tuple[float, float] = (1, 1)  # the factors on β and the field of the law that its chain reaches

    @cached_property
    def reduction(self) -> Reduction:
        """The faulty function, whose source can be shown like any other's."""
        text = inspect.getsource(plain).replace(self.right, self.wrong)
        file = f"<planted: {self.title}>"
        linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
        names: dict[str, Any] = {}
        exec(compile(text, file, "exec"), names)
        return names[f"{self.source}_to_{self.target}"]

    def samples(
        self, model: Model = SHOWCASE, count: int = DRAWS, *, rng: Seed = None, progress: Progress = None
    ) -> NDArray[Any]:
        """The program's output. A reduction is fed perfect draws from the law where it settles."""
        if (model.couplings < 0).any():
            raise IsingError(
                "The planted programs are for ferromagnets. Use a model with no negative coupling."
            )
        generator = require_rng(rng)
        if not self.source:
            return forward_draws(model, count, rng=generator, progress=progress).draws.bonds
        uniform, results = random.Random(int(generator.integers(2**62))).random, []
        fed = Model(model.graph.replace(fields=model.fields * self.settles[1]), model.beta * self.settles[0])
        for start in getattr(sample(fed, count, rng=generator, progress=progress), self.source):
            results.append(self.reduction(model, start, lambda p: uniform() < p))
            if progress and len(results) % 64 == 0:
                progress(len(results) / count)
        return np.array(results)


FAULTS = {
    "half-ghost": Fault(
        "The ghost at B/2",
        "The paper prints B/2 for a ghost edge's coupling. With its own weight exp(B x), it must be B.",
        "spins",
        "bonds",
        "beta = model.couplings[e]",
        "beta = model.couplings[e] / (2 if j == model.n else 1)",
        settles=(1, 0.5),
    ),
    "half-p": Fault(
        "p = 1 − exp(−β)",
        "Breaking an edge costs 2β, from +β to −β, so p is 1 − exp(−2β). The other is Potts's convention.",
        "spins",
        "bonds",
        "1 - exp(-2 * beta)",
        "1 - exp(-beta)",
        settles=(0.5, 0.5),
    ),
    "p-for-lambda": Fault(
        "p for λ in Algorithm 1",
        "An edge outside the subgraph opens with probability λ = tanh β. The larger p opens too many.",
        "subgraph",
        "bonds",
        "chance = tanh(beta)",
        "chance = 1 - exp(-2 * beta)",
    ),
    "no-peeling": Fault(
        "No peeling",
        "The free edges' coins leave odd nodes, and only peeling the forest makes them even.",
        "bonds",
        "subgraph",
        "in reversed(forest):",
        "in forest[:0]:",
    ),
    "biased-coin": Fault(
        "A biased free-edge coin",
        "Given the bonds, every even subgraph of them is equally likely, so a free edge's coin must be fair.",
        "bonds",
        "subgraph",
        "in_forest and coin(0.5)",
        "in_forest and coin(tanh(model.couplings[e] / 2))",
    ),
    "coin-per-node": Fault(
        "A coin per node, not per cluster",
        "Open edges join equal spins, so a cluster shares one coin. With one each, spins forget the bonds.",
        "bonds",
        "spins",
        "if parent is None:",
        "if parent != model.n:",
    ),
    "forward-coupling": Fault(
        "Coupling forward, not from the past",
        "Stopping when the two copies first meet favours the states in which they tend to meet.",
        None,
        "bonds",
    ),
}
