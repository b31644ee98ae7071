"""What the views share."""

from typing import Any

from numpy.typing import NDArray

from ising_core.analysis.errors import with_error
from ising_core.exact.enumeration import can_enumerate
from ising_core.figures.frames import Panel, cluster_ranks
from ising_core.graphs.recipes import Recipe
from ising_core.model import Model

METHOD_TITLES = {
    "kaufman": "Kaufman's formula",
    "enumeration": "enumeration",
    "elimination": "variable elimination",
    "kac-ward": "the Kac–Ward determinant",
}
CHART_TEXT = {
    "axis": {"labelFontSize": 14, "titleFontSize": 15},
    "legend": {"labelFontSize": 15, "symbolType": "stroke", "symbolSize": 700},
}
SMALL_LATTICES = [
    ("a 3×3 lattice", Recipe("square", 3)),
    ("a 2×3 lattice", Recipe("square", (2, 3))),
]


def can_list(model: Model, world: str) -> bool:
    """Whether a world's states can be listed in about a second. Bonds are the slowest to weigh."""
    return can_enumerate(model, world=world, most=18 if world == "bonds" else 20)


def number(value: float, error: float = 0) -> str:
    """An exact value to nine places or ten digits, or an estimate with its error."""
    return (with_error(value, error) if error else f"{round(value, 9) + 0:.10g}").replace("-", "−")


def state_panel(model: Model, world: str, state: NDArray[Any], title: str, note: str = "") -> Panel:
    """A state of any one world."""
    if world == "bonds":
        return Panel(title, note, clusters=cluster_ranks(model, state)[0], bonds=state)
    return Panel(title, note, spins=state) if world == "spins" else Panel(title, note, subgraph=state)
