"""Positions for a graph that has none: each component alone, and then all of them packed in rows.

A small component is drawn so that distances on the page follow those in the graph (Gansner, Koren and
North, "Graph drawing by stress majorization"). A large one fills a disc evenly, neighbours together, so
that every node shows. Both start from Brandes and Pich's pivot MDS.
"""

import math

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial.distance import cdist

from ising_core.inputs import Floats, Indices

SMALL = 400  # nodes of a component that is laid out by stress
DRAWN = 200  # the largest components are laid out; any others are little spirals
ROOM = 0.62  # that a node keeps from the others, in edge lengths
GAP = 1.0  # between components


def layout(n: int, edges: Indices) -> Floats:
    """An (x, y) for each node. One graph always gets one layout."""
    links = coo_array((np.ones(len(edges)), tuple(edges.T)), (n, n)).tocsr()
    _, component = connected_components(links, directed=False)
    sizes = np.bincount(component)
    order = np.lexsort((component, -sizes[component]))  # by component, the largest first
    links = (links + links.T)[order][:, order]
    sizes = np.sort(sizes)[::-1]
    starts = np.cumsum(sizes) - sizes
    places = _spiral(np.arange(n) - np.repeat(starts, sizes))

    drawn = [(start, size) for start, size in zip(starts[:DRAWN], sizes[:DRAWN], strict=True) if size > 2]
    stress_work = sum(int(size) ** 2 + 5000 for _, size in drawn if size <= SMALL)
    rng = np.random.default_rng(0)
    for start, size in drawn:
        part = slice(start, start + size)
        if size <= SMALL:
            places[part] = _by_stress(links[part, part], _afford(4e7, stress_work, 300), rng)
        else:
            places[part] = _by_spreading(links[part, part], _afford(4e6, n + len(edges) // 8, 80), rng)
    return _packed(places, starts, sizes)[np.argsort(order)]


def _afford(budget: float, cost: int, most: int) -> int:
    """How many rounds fit a budget of work. Counting work, not time, keeps the layout the same everywhere."""
    return int(np.clip(budget // cost, 3, most))


def _spiral(rank: Indices) -> Floats:
    """A sunflower's seeds."""
    angle = rank * math.pi * (3 - math.sqrt(5))
    return 0.6 * np.sqrt(rank + 0.5)[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])


def _pivot_mds(distances: Floats, rng: np.random.Generator) -> Floats:
    """The plane that best keeps each node's distances to some pivots, with twins nudged apart."""
    squares = distances.T**2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    places = squares @ np.linalg.eigh(squares.T @ squares)[1][:, :-3:-1]
    return places * (distances.mean() / places.std()) / 2 + rng.normal(0, 0.05, places.shape)


def _by_stress(links: csr_array, rounds: int, rng: np.random.Generator) -> Floats:
    wanted = dijkstra(links, unweighted=True)
    # An edge between hubs is longer, which leaves room for their neighbours.
    reach = np.maximum(np.diff(links.indptr), 2) ** 0.5 / 2**1.5
    wanted = dijkstra(np.where(wanted == 1, reach[:, None] + reach, 0))
    pull = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    places = _pivot_mds(wanted[:: math.ceil(len(wanted) / 24)], rng)
    for _ in range(rounds):
        push = pull * (wanted / np.maximum(cdist(places, places), 1e-9) - 1)
        places += _moves(push, places) / pull.sum(axis=1)[:, None]
    for _ in range(rounds // 3):  # part the nodes that crowd each other
        push = np.maximum(ROOM / np.maximum(cdist(places, places), 1e-9) - 1, 0)
        np.fill_diagonal(push, 0)
        places += _moves(push, places) / 2
    return places


def _moves(push: Floats, places: Floats) -> Floats:
    """For each node, the sum of the pushes times its offsets from the others."""
    return push.sum(axis=1)[:, None] * places - push @ places


def _by_spreading(links: csr_array, rounds: int, rng: np.random.Generator) -> Floats:
    """In turn, move each node towards its neighbours and spread all the nodes evenly."""
    distances = [dijkstra(links, unweighted=True, indices=0)]
    for _ in range(min(rounds, 16)):  # each pivot is the node farthest from the others
        distances.append(dijkstra(links, unweighted=True, indices=np.min(distances, axis=0).argmax()))
    places = _spread(_pivot_mds(np.array(distances), rng))
    degrees = np.diff(links.indptr)[:, None]
    for _ in range(rounds):
        places = _spread(0.4 * places + 0.6 * (links @ places) / degrees)
    return places


def _spread(places: Floats) -> Floats:
    """The points of a grid inside a disc, dealt to the nodes by x and then, within a column, by y."""
    n = len(places)
    radius = math.sqrt(n / math.pi)
    across = np.arange(0.5 - math.ceil(radius), radius)
    chords = np.sqrt(np.maximum(radius**2 - across**2, 0))
    ends = np.round(np.cumsum(chords) * n / chords.sum()).astype(int)
    heights = np.diff(ends, prepend=0)
    column = np.repeat(np.arange(len(ends)), heights)
    by_x = np.argsort(places[:, 0], kind="stable")
    spread = np.empty_like(places)
    height = np.arange(n) - (ends - heights / 2)[column]
    spread[by_x[np.lexsort((places[by_x, 1], column))]] = np.column_stack([across[column], height])
    return spread


def _packed(places: Floats, starts: Indices, sizes: Indices) -> Floats:
    """The components in rows, the tallest first, so that together they are about square."""
    lows, highs = np.minimum.reduceat(places, starts), np.maximum.reduceat(places, starts)
    boxes = highs - lows + GAP
    width = max(boxes[:, 0].max(), math.sqrt(boxes.prod(axis=1).sum()))
    order = np.argsort(-boxes[:, 1], kind="stable")
    corners = []
    x = y = row_height = 0.0
    for box_width, box_height in boxes[order].tolist():
        if x and x + box_width > width * 1.05:
            x, y, row_height = 0.0, y - row_height, 0.0
        corners.append((x, y - box_height))
        x, row_height = x + box_width, max(row_height, box_height)
    return places + np.repeat(np.array(corners)[np.argsort(order)] - lows, sizes, axis=0)
