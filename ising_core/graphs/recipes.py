"""A lattice or a named graph as a few settings, which a link or a command line can carry."""

from dataclasses import dataclass
from weakref import WeakValueDictionary

import numpy as np

from ising_core.graphs.graph import Graph
from ising_core.graphs.lattices import CELLS, lattice
from ising_core.inputs import require_choice, require_count

COUPLINGS = {
    "ferro": "Ferromagnet",
    "antiferro": "Antiferromagnet",
    "uneven": "Uneven, ½ to 1½",
    "glass": "Spin glass, ±1",
}


@dataclass(frozen=True)
class Recipe:
    """The arguments of ``lattice`` or ``named_graph``, and what to do to the weights."""

    name: str = "square"
    size: int | tuple[int, ...] = 16
    periodic: bool = False
    degree: int = 3
    weighted: bool = False
    couplings: str = "ferro"
    graph_seed: int = 0

    def __str__(self) -> str:
        if self.is_lattice:
            return str(self.build().lattice)
        from ising_core.graphs.named import NAMES

        return f"{NAMES[self.name]} graph"

    @property
    def is_lattice(self) -> bool:
        return self.name in CELLS

    def build(self) -> Graph:
        """The graph. Equal recipes share one, for as long as it is in use."""
        return _built.get(self) or _built.setdefault(self, _build(self))


_built: WeakValueDictionary[Recipe, Graph] = WeakValueDictionary()


def with_couplings(graph: Graph, couplings: str, *, seed: int = 0) -> Graph:
    """The graph with its weights kept, negated, or multiplied by random factors or signs."""
    if require_choice(couplings, COUPLINGS, "couplings") == "ferro":
        return graph
    uniform = np.random.default_rng(require_count(seed, "The graph's seed")).random(len(graph.edges))
    factors = {"antiferro": np.array(-1), "uneven": uniform + 0.5, "glass": np.where(uniform < 0.5, -1, 1)}
    return graph.replace(weights=graph.weights * factors[couplings])


def largest_beta(graph: Graph) -> float:
    """Where a slider for β ends: a round number, well past where a graph with such weights orders."""
    weights = np.abs(graph.weights[np.isfinite(graph.weights) & (graph.weights != 0)])
    if not weights.size:
        return 1.0
    degree = max(2.0, 2 * len(weights) / graph.n)
    return float(f"{4 / degree / weights.clip(1e-290, 1e290).mean():.1g}")


def _build(recipe: Recipe) -> Graph:
    if recipe.is_lattice:
        graph = lattice(recipe.name, recipe.size, periodic=recipe.periodic)
    else:
        from ising_core.graphs.named import named_graph  # NetworkX is slow to import

        size = require_count(recipe.size, "The number of nodes", least=1)
        graph = named_graph(
            recipe.name, size, degree=recipe.degree, weighted=recipe.weighted, seed=recipe.graph_seed
        )
    return with_couplings(graph, recipe.couplings, seed=recipe.graph_seed)
