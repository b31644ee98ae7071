"""Lattices, each described once: a unit cell, and the offsets at which its edges end."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ising_core.graphs.graph import Graph, require_size
from ising_core.inputs import Floats, Indices, IsingError, require_choice, require_count

_ROOT3 = math.sqrt(3)
_OBLIQUE = np.array([[1, 0], [0, 1], [0.37, 0.29]])  # depth is drawn up and to the right


@dataclass(frozen=True)
class Cell:
    """A unit cell. Every edge has length 1."""

    axes: tuple[tuple[float, ...], ...]  # one step along each axis, in space; the last axis varies fastest
    sites: tuple[tuple[float, ...], ...]  # each site's place, in steps along the axes
    links: tuple[tuple[int, int, tuple[int, ...]], ...]  # from a site, to a site, of the cell at this offset
    critical_beta: float | None
    bipartite: bool


CELLS = {
    "chain": Cell(((1,),), ((0,),), ((0, 0, (1,)),), None, True),
    "square": Cell(
        axes=((0, -1), (1, 0)),
        sites=((0, 0),),
        links=((0, 0, (0, 1)), (0, 0, (1, 0))),
        critical_beta=math.log(1 + math.sqrt(2)) / 2,
        bipartite=True,
    ),
    "triangular": Cell(
        axes=((-1 / 2, -_ROOT3 / 2), (1, 0)),
        sites=((0, 0),),
        links=((0, 0, (0, 1)), (0, 0, (1, 0)), (0, 0, (1, 1))),
        critical_beta=math.log(3) / 4,
        bipartite=False,
    ),
    "honeycomb": Cell(
        axes=((-_ROOT3 / 2, -3 / 2), (_ROOT3, 0)),
        sites=((0, 0), (2 / 3, 1 / 3)),
        links=((0, 1, (0, 0)), (1, 0, (1, 0)), (1, 0, (1, 1))),
        critical_beta=math.log(2 + _ROOT3) / 2,
        bipartite=True,
    ),
    "kagome": Cell(
        axes=((-1, -_ROOT3), (2, 0)),
        sites=((0, 0), (0, 1 / 2), (1 / 2, 1 / 2)),
        links=(
            (0, 1, (0, 0)),
            (0, 2, (0, 0)),
            (1, 2, (0, 0)),
            (1, 0, (0, 1)),
            (2, 1, (1, 0)),
            (2, 0, (1, 1)),
        ),
        critical_beta=math.log(3 + 2 * _ROOT3) / 4,
        bipartite=False,
    ),
    "cubic": Cell(
        axes=((0, 0, 1), (0, -1, 0), (1, 0, 0)),
        sites=((0, 0, 0),),
        links=((0, 0, (0, 0, 1)), (0, 0, (0, 1, 0)), (0, 0, (1, 0, 0))),
        critical_beta=0.2216546,
        bipartite=True,
    ),
}


@dataclass(frozen=True)
class Lattice:
    """A block of unit cells. Nodes go cell by cell in row-major order, and so do edges."""

    kind: str
    shape: tuple[int, ...]
    periodic: bool

    @property
    def cell(self) -> Cell:
        return CELLS[self.kind]

    @property
    def is_simple(self) -> bool:
        """Whether no edge wraps onto another or onto its own node."""
        return not self.periodic or min(self.shape) > 2

    def edges(self) -> Indices:
        """Every link of every cell, as a pair of nodes."""
        sites, links = len(self.cell.sites), self.cell.links
        first = np.arange(0, math.prod(self.shape) * sites, sites, dtype=np.int32).reshape(self.shape)
        pairs = np.empty((*self.shape, len(links), 2), np.int32)
        inside = np.zeros(pairs.shape[:-1], bool)
        for k, (here, there, offset) in enumerate(links):
            pairs[..., k, 0] = first + here
            pairs[..., k, 1] = np.roll(first, np.negative(offset), range(first.ndim)) + there
            inside[..., k][tuple(map(slice, np.subtract(self.shape, offset)))] = True
        return (
            pairs.reshape(-1, 2) if self.periodic else pairs.reshape(-1, 2).compress(inside.ravel(), axis=0)
        )

    def coordinates(self) -> Floats:
        """Each node's place in space, with a column for each dimension."""
        cells = np.indices(self.shape).reshape(len(self.shape), -1).T
        return (cells[:, None] + np.array(self.cell.sites, float)).reshape(
            -1, len(self.shape)
        ) @ self.cell.axes

    def displacements(self, pairs: Indices) -> Floats:
        """The vector in space from each pair's first node to its second, the short way round."""
        places = self.coordinates()
        vectors = places[pairs[:, 1]] - places[pairs[:, 0]]
        if self.periodic:
            periods = np.array(self.cell.axes) * np.array(self.shape)[:, None]
            vectors -= np.round(np.round(vectors @ np.linalg.inv(periods), 9)) @ periods
        return vectors

    def positions(self) -> Floats:
        """Each node's place on the page."""
        if len(self.shape) == 1:
            return _snake(self.shape[0])
        places = self.coordinates() @ _OBLIQUE[: len(self.shape)]
        if self.periodic and len(self.shape) == 2:  # cut a slanted torus so that it fills a rectangle
            places[:, 0] = (places[:, 0] + 0.25) % (self.shape[1] * self.cell.axes[1][0]) - 0.25
        return places

    def shifts(self, edges: Indices, positions: Floats) -> Floats:
        """How far from its second node each edge seems to end on the page."""
        drawn = positions[edges[:, 1]] - positions[edges[:, 0]]
        if len(self.shape) == 1:
            return np.where(edges[:, :1] > edges[:, 1:], (1, 0) - drawn, 0)
        return np.round(self.displacements(edges) @ _OBLIQUE[: len(self.shape)] - drawn, 6)

    def __str__(self) -> str:
        return (
            f"{'×'.join(map(str, self.shape))} {'periodic' if self.periodic else 'open'} {self.kind} lattice"
        )


def lattice(kind: str, size: int | Sequence[int], *, periodic: bool = False) -> Graph:
    """A chain, square, triangular, honeycomb, kagome or cubic lattice.

    ``size`` counts unit cells: one number for all axes, or one for each.

    Examples
    --------
    >>> lattice("square", 4, periodic=True)
    <Graph: 4×4 periodic square lattice, 16 nodes, 32 edges>
    """
    cell = CELLS[require_choice(kind, CELLS, "lattice")]
    sides = (
        list(size) if isinstance(size, Iterable) and not isinstance(size, str) else [size] * len(cell.axes)
    )
    if len(sides) != len(cell.axes):
        raise IsingError(f"A {kind} lattice has {len(cell.axes)} axes, but {len(sides)} sizes were given.")
    shape = tuple(require_count(side, "A lattice's size", least=1) for side in sides)
    nodes = math.prod(shape) * len(cell.sites)
    require_size(nodes, math.prod(shape) * len(cell.links))
    block = Lattice(kind, shape, bool(periodic))
    return Graph(nodes, block.edges(), lattice=block)


def _snake(n: int) -> Floats:
    """A long chain winds to and fro in an odd number of rows, so that it fills a square."""
    rows = 1 if n <= 12 else math.isqrt(n) | 1
    width = math.ceil(n / rows)
    row, column = np.divmod(np.arange(n), width)
    return np.column_stack([np.where(row % 2, width - 1 - column, column), -row]).astype(float)
