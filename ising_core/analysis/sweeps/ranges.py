"""Where on the β axis a graph is worth a look."""

import math

import numpy as np

from ising_core.graphs.graph import Graph
from ising_core.graphs.lattices import lattice
from ising_core.inputs import Floats, IsingError, require_count
from ising_core.model import Model

POINTS, MAX_POINTS = 21, 20_000
_STEPS = 4


def ordering_beta(graph: Graph, *, known: bool = True) -> float:
    """Roughly where the graph orders: the ``known`` value of a lattice, or as if it had no short cycles.

    An edge passes on ``tanh β|J|`` of a disturbance, or its square in a glass. Order sets in when a
    disturbance grows as it spreads.

    Examples
    --------
    >>> from ising_core import named_graph
    >>> round(ordering_beta(named_graph("random-regular", 100, degree=3)), 2)  # atanh ½
    0.55
    """
    if known and graph.critical_beta:
        return graph.critical_beta
    if graph.lattice and graph.n > 50_000:  # a small block tells as much
        block = lattice(graph.lattice.kind, [min(side, 24) for side in graph.lattice.shape])
        graph = block.replace(weights=graph.weights[: len(block.edges)])
    free = np.isfinite(graph.weights) & (graph.weights != 0)
    if not free.any():
        return 1.0
    weights, ends = graph.weights[free], np.ascontiguousarray(graph.edges[free].T, np.intp)
    power = 2 if Model(graph.replace(fields=0), 1).frustrated else 1
    typical = float(np.median(np.abs(weights)))
    strengths = np.minimum(np.abs(weights), typical * 1e12) / typical

    def branches(beta: float) -> bool:
        passed = np.tanh(beta * strengths) ** power
        flow, totals = np.stack([passed, passed]), []  # along each edge, towards its first and its second end
        for _ in range(_STEPS):
            arrived = np.bincount(ends.ravel(), flow.ravel(), graph.n)
            flow = passed * (arrived[ends] - flow)[::-1]  # nothing goes back the way it came
            totals.append(flow.sum())
        return bool(totals[-1] > totals[-3] > 1e-9 * totals[0])

    low, high = 1e-5, 1.0  # a path or a star never does, and is given the β at which a typical edge is strong
    for _ in range(10):
        middle = math.sqrt(low * high)
        low, high = (low, middle) if branches(middle) else (middle, high)
    return math.sqrt(low * high) / typical


def suggested_range(graph: Graph) -> tuple[float, float]:
    """Round values of β that take in the change from disorder to order."""
    beta = ordering_beta(graph)
    # Short cycles and finite size both put off order. On a small or uneven graph they do so by a lot.
    low, high = (0.5, 1.6) if graph.critical_beta else (0.25, 2.25 if graph.lattice else 3.25)
    # A network's core orders first, and its typical node only once its own edges hold it.
    weights = np.abs(np.where(np.isfinite(graph.weights), graph.weights, 0))
    held = np.zeros(0) if graph.lattice else np.bincount(graph.edges.ravel(), np.repeat(weights, 2))
    typical = 1.6 / float(np.median(held[held > 0])) if held.any() else 0
    return rounded(low * beta, max(high * beta, typical))


def rounded(low: float, high: float) -> tuple[float, float]:
    """Nearly the same range, such that its ends and its quarters are round numbers."""
    step = 10.0 ** math.floor(math.log10(max(high - low, 1e-9 * high, 1e-300) / 16))
    low = round(low / step) * step
    return tidy(low), tidy(low + max(1, round((high - low) / step / 4)) * 4 * step)


def spaced(low: float, high: float, count: int = POINTS) -> Floats:
    """Evenly spaced values, free of the stray last digits of binary arithmetic."""
    scale = max(abs(low), abs(high)) * 1e-12
    return np.array([tidy(value) if abs(value) > scale else 0.0 for value in np.linspace(low, high, count)])


def tidy(value: float) -> float:
    return float(f"{value:.12g}")


def read_values(text: str) -> tuple[float, ...]:
    """Numbers as they are typed: a list, whose items may be ranges.

    Examples
    --------
    >>> read_values("0:1:3, 5, inf")
    (0.0, 0.5, 1.0, 5.0, inf)
    """
    values: list[float] = []
    for item in text.replace("−", "-").replace(",", " ").split() or [""]:
        try:
            numbers = [float(part) for part in item.split(":")]
        except ValueError:
            numbers = []
        if len(numbers) == 3 and np.isfinite(numbers).all():
            count = require_count(numbers[2], f"The count in {item}", least=2, most=MAX_POINTS)
            values += spaced(numbers[0], numbers[1], count).tolist()
        elif len(numbers) == 1:
            values += numbers
        else:
            raise IsingError(
                f"Cannot read {item!r:.40}. Give numbers like 0.3,0.4, or FROM:TO:COUNT like 0:1:11."
            )
    return tuple(values)
