"""What a sweep runs on: one graph, or a family of them by size."""

import hashlib
from collections.abc import Iterator, Set
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ising_core.graphs.graph import Graph
from ising_core.graphs.lattices import CELLS
from ising_core.graphs.recipes import Recipe
from ising_core.inputs import IsingError, require_choice, require_count, require_numbers
from ising_core.model import Model, as_graph

_SIZED = ("complete", "tree", "random-regular", "erdos-renyi")


def as_source(graph: Any, sizes: ArrayLike | None, periodic: bool = False) -> Recipe | Graph:
    """A graph, or the recipe for a lattice's name."""
    if isinstance(graph, Model):
        raise IsingError("A sweep sets β and the field itself, so it takes a graph. Give it model.graph.")
    if isinstance(graph, str):
        name = require_choice(graph, CELLS, "lattice")
        if sizes is None:
            raise IsingError(f"A lattice's name needs sizes, such as sizes=[8, 16], not only {name!r}.")
        return Recipe(name, periodic=bool(periodic))
    if periodic:
        raise IsingError("periodic goes with a lattice's name. A graph is taken as it is.")
    return graph if isinstance(graph, Recipe) else as_graph(graph)


def has_sizes(source: Recipe | Graph) -> bool:
    """Whether the graph can be made larger and smaller."""
    return isinstance(source, Recipe) and (source.is_lattice or source.name in _SIZED)


def graphs_by_size(source: Recipe | Graph, sizes: ArrayLike | None) -> dict[int, Graph]:
    """The size of a graph on its own is its longest side if it is a lattice, and otherwise its nodes."""
    if sizes is None:
        graph = source.build() if isinstance(source, Recipe) else source
        return {max(graph.lattice.shape) if graph.lattice else graph.n: graph}
    if not isinstance(source, Recipe) or not has_sizes(source):
        raise IsingError("This graph comes in one size only. Leave out sizes, or name a lattice.")
    counts = [require_count(size, "A size", least=1) for size in as_values(sizes, "sizes")]
    return {size: replace(source, size=size).build() for size in counts}


def as_values(values: Any, what: str) -> list[float]:
    """One number or several, each once, in the order given."""
    listed = list(values) if isinstance(values, Set | Iterator) else values
    numbers = np.atleast_1d(require_numbers(listed, what))
    if numbers.ndim > 1 or not numbers.size:
        raise IsingError(f"{what} must be a list of at least one number, not {values!r:.80}.")
    return list(dict.fromkeys((numbers + 0.0).tolist()))


def describe(source: Recipe | Graph) -> dict[str, Any]:
    """Enough to tell this source from any other."""
    if isinstance(source, Recipe):
        return asdict(source)
    digest = hashlib.sha256()
    for values in (source.edges.astype("<i4"), source.weights.astype("<f8"), source.fields.astype("<f8")):
        digest.update(values.tobytes())
    return {"nodes": source.n, "edges": len(source.edges), "sha256": digest.hexdigest()[:24]}
