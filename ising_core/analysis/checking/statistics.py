"""What is measured on a stack of states, alike for the samples and for what they are held against."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from ising_core.analysis.checking.rules import rows_at_once
from ising_core.inputs import Flags, Floats, Indices
from ising_core.model import Model, with_ghost
from ising_core.sampling.clusters import cluster_labels

MOST_VARIABLES = 2**15  # on a larger graph, an even spread of the nodes and of the edges is tested one by one


@dataclass(frozen=True, eq=False)
class Rows:
    """States in one world: draws in their order or, with ``weights``, a whole law."""

    model: Model
    world: str
    states: NDArray[Any]
    weights: Floats | None = None
    exact_main: float | None = None  # the true mean of ``main``, for draws from a law where it is known

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, rows: Any) -> "Rows":
        weights = None if self.weights is None else self.weights[rows] / self.weights[rows].sum()
        return Rows(self.model, self.world, self.states[rows], weights)

    def mean(self, values: NDArray[Any]) -> Any:
        """The mean of something that has a value for each row."""
        return np.average(values, axis=0, weights=self.weights)

    @cached_property
    def keys(self) -> NDArray[np.void]:
        """Each state as one value that can be sorted."""
        packed = np.pad(np.packbits(np.greater(self.states, 0, order="C"), axis=1), ((0, 0), (0, 1))).copy()
        return packed.view(f"V{packed.shape[1]}").ravel()

    @cached_property
    def distinct(self) -> tuple[Indices, Indices]:
        """The first row of each distinct state, and for each row which of those it is."""
        return np.unique(self.keys, return_index=True, return_inverse=True)[1:]

    @property
    def main(self) -> Floats:
        """The summary that β acts on."""
        return self.summaries[main_name(self.world)]

    def middle(self, values: Floats) -> Floats:
        """The values that have a tenth of the weight below them, and a tenth above."""
        return np.quantile(values, (0.1, 0.9), weights=self.weights, method="inverted_cdf")

    @cached_property
    def summaries(self) -> dict[str, Floats]:
        """A few numbers for each row that between them see most faults."""
        (first, which), step = self.distinct, rows_at_once(self.model)
        measure = _of_spins if self.world == "spins" else _of_edges
        parts = [
            measure(self.model, self.states[first[k : k + step]], self.world)
            for k in range(0, len(first), step)
        ]
        # Rounded, so that equal values stay equal however they were summed.
        return {name: np.concatenate([p[name] for p in parts])[which].round(12) for name in parts[0]}

    def variables(self, rows: slice) -> Flags:
        """For spins, whether each edge's ends agree and then whether each node is up. Or else each edge."""
        edges, nodes = tested(self.model, self.world)
        if self.world != "spins":
            return self.states[rows].take(edges, axis=1)
        up = with_ghost(self.states[rows]) > 0
        first, second = (up.take(end, axis=1) for end in self.model.edges[edges].T)
        return np.hstack([first == second, up.take(nodes, axis=1)])


def tested(model: Model, world: str) -> tuple[Indices, Indices]:
    """The edges and the nodes that are tested one by one."""
    counts = (len(model.graph.edges), model.n) if world == "spins" else (len(model.edges), 0)
    edges, nodes = (np.linspace(0, n - 1, min(n, MOST_VARIABLES)).round().astype(int) for n in counts)
    return edges, nodes


def scores(model: Model, world: str) -> Floats:
    """For each edge, how fast its term in the log weight grows with log β. It is 0 for a lock."""
    size = np.abs(model.couplings)
    free = (size > 0) & (size < 300)
    twice = np.where(free, 2 * size, 1)
    if world == "spins":
        return np.where(free, model.couplings, 0)
    return np.where(free, twice / (-np.expm1(-twice) if world == "bonds" else np.sinh(twice)), 0)


def edge_mean(model: Model, states: NDArray[Any], world: str, weights: Floats) -> Floats:
    """For each row, the weighted mean over the edges of ``x_i x_j``, or of being chosen."""
    return _weighted(_on_edges(model, states, world), weights)


def is_ghost_edge(model: Model) -> Flags:
    return np.arange(len(model.edges)) >= len(model.graph.edges)


def seams(model: Model) -> list[Flags]:
    """The edges of a torus that wrap around, axis by axis."""
    if not (lattice := model.graph.lattice) or not lattice.periodic:
        return []
    cells = np.unravel_index(model.graph.edges // len(lattice.cell.sites), lattice.shape)
    ghosts = len(model.edges) - len(model.graph.edges)
    return [np.pad(np.abs(ends[:, 0] - ends[:, 1]) > 1, (0, ghosts)) for ends in cells]


def main_name(world: str) -> str:
    """The summary that β acts on."""
    return "the agreement of neighbours" if world == "spins" else f"the share of edges in the {world}"


def _on_edges(model: Model, states: NDArray[Any], world: str) -> NDArray[Any]:
    if world != "spins":
        return states
    spins = with_ghost(states)
    return spins.take(model.edges[:, 0], axis=1) * spins.take(model.edges[:, 1], axis=1)


def _weighted(values: NDArray[Any], weights: NDArray[Any]) -> Floats:
    return np.einsum("re,e", values, weights / (np.abs(weights).sum() or 1))


def _linear(model: Model, states: NDArray[Any], world: str) -> dict[str, Floats]:
    values, score, ghost = _on_edges(model, states, world), scores(model, world), is_ghost_edge(model)
    found = {main_name(world): _weighted(values, score * ~ghost)}
    if model.has_field:
        name = (
            "the agreement with the field" if world == "spins" else f"the share of ghost edges in the {world}"
        )
        found[name] = _weighted(values, score * ghost)
    if wraps := seams(model):
        found[f"{main_name(world)} across the wrap-around"] = _weighted(values, score * np.any(wraps, axis=0))
    return found


def _of_spins(model: Model, spins: NDArray[Any], world: str) -> dict[str, Floats]:
    order = np.ones(model.n) if model.satisfying_state is None else model.satisfying_state.astype(float)
    magnetization, kind = _weighted(spins, order), "staggered " * bool(np.ptp(order))
    return _linear(model, spins, world) | {
        f"the {kind}magnetization": magnetization * order[0],
        f"the size of the {kind}magnetization": np.abs(magnetization),
    }


def _of_edges(model: Model, chosen: Flags, world: str) -> dict[str, Floats]:
    labels = cluster_labels(model, chosen)
    rows, size = labels.shape
    sizes = np.bincount((labels + size * np.arange(rows)[:, None]).ravel(), minlength=labels.size)
    sizes = sizes.reshape(rows, size)
    found = _linear(model, chosen, world) | {
        "the number of clusters": (sizes > 0).sum(axis=1).astype(float),
        "the number of nodes that stand alone": (sizes == 1).sum(axis=1).astype(float),
        "the size of the largest cluster": sizes.max(axis=1).astype(float),
    }
    if world == "subgraph":  # a sampler that only flips faces never winds around a torus
        for axis, seam in enumerate(seams(model)):
            found[f"the chance of an odd winding along axis {axis}"] = chosen[:, seam].sum(axis=1) % 2.0
    return found


def local_residuals(model: Model, spins: NDArray[Any]) -> tuple[Floats, Floats]:
    """Sums of ``x_i − tanh(its local field)``, whose means are 0 on any graph, and their rough variances.

    They weigh each node by its neighbours' pull, by its field, and evenly. Nodes under a lock are left out.
    """
    first, second = model.graph.edges.T
    finite = np.nan_to_num(model.couplings, posinf=0, neginf=0).clip(-1e6, 1e6)
    links = coo_array((finite[: len(first)], (first, second)), shape=(model.n, model.n)).tocsr()
    free = ~np.isin(np.arange(model.n), model.edges[np.isinf(model.couplings)])
    field, step = model.fields.clip(-1e6, 1e6), rows_at_once(model)
    sums, variances = np.empty((2, len(spins), 3))
    for row in range(0, len(spins), step):
        block = spins[row : row + step]
        pull = block @ (links + links.T)
        expected = np.tanh(pull + field)
        for k, weight in enumerate((pull * free, field * free, free)):
            sums[row : row + step, k] = ((block - expected) * weight).sum(axis=1)
            variances[row : row + step, k] = ((1 - expected**2) * weight**2).sum(axis=1)
    return sums, variances.mean(axis=0)
