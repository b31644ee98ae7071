"""States as Matplotlib figures, and figures as files."""

import io
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ising_core.figures.frames import Frame, three_worlds
from ising_core.figures.painting import Painter
from ising_core.figures.palette import THEMES
from ising_core.figures.pens import write
from ising_core.figures.scene import scene_of
from ising_core.inputs import IsingError, require_choice, require_count
from ising_core.worlds import WORLDS, State

PICTURES = {"svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png"}
PANEL, HEADING, FOOTING = 2.4, 0.44, 0.24  # inches: three panels span a page's text
_saving = threading.Lock()  # Matplotlib's settings belong to the whole process


class Picture(Figure):
    """A figure that shows itself in a notebook, with or without pyplot."""

    def _repr_png_(self) -> bytes:
        return picture_bytes(self, "png", dpi=130)


def plot(
    state: State,
    world: str | None = None,
    *,
    ax: Axes | Sequence[Axes] | None = None,
    theme: str = "light",
    labels: bool | None = None,
    layer: int = 0,
) -> Figure:
    """A figure of a draw in its three worlds, or in one. Of a stack, it shows the first draw.

    Parameters
    ----------
    world
        "spins", "bonds" or "subgraph". By default all three, or the spins if ``ax`` is one axes.
    ax
        Axes of your own to draw on: one, or three.
    theme
        "light" or "dark".
    labels
        Whether to write the nodes' labels. By default, where there is room.
    layer
        The slice of a cubic lattice.

    Examples
    --------
    >>> import ising_core as ic
    >>> len(plot(ic.sample(ic.Model(ic.lattice("square", 4), beta=0.4), rng=0)).axes)
    3
    """
    if not isinstance(state, State):
        raise IsingError(f"Cannot plot a {type(state).__name__}. Give it sample(model) or chain.state().")
    if state.spins.ndim > 1 and not len(state.spins):
        raise IsingError("The stack holds no draws. Draw at least one.")
    frame = three_worlds(state[0] if state.spins.ndim > 1 else state)
    if ax is None:
        axes = new_figure(len(chosen_worlds(world)), theme).axes
    else:
        axes = list(np.ravel(np.array(ax, object)))
        world = world or ("spins" if len(axes) == 1 else None)
        if len(axes) != len(chosen_worlds(world)) or not all(isinstance(one, Axes) for one in axes):
            raise IsingError("ax must be one Matplotlib axes for one world, or three for all of them.")
    draw(frame, axes, world, theme=theme, labels=labels, layer=layer)
    return axes[0].get_figure(root=True)  # type: ignore[return-value]


def chosen_worlds(world: str | None) -> list[int]:
    """The panels that show one world, or all."""
    return [0, 1, 2] if world is None else [WORLDS.index(require_choice(world, WORLDS, "world"))]


def new_figure(panels: int, theme: str, *, footing: bool = False) -> Figure:
    """Square axes in a row, with room for their headings, and for a line of text below if ``footing``."""
    below = FOOTING if footing else 0.04
    width, height = panels * PANEL, below + PANEL + HEADING
    figure = Picture((width, height), facecolor=THEMES[require_choice(theme, THEMES, "theme")]["paper"])
    for panel in range(panels):
        figure.add_axes(((panel + 0.02) / panels, below / height, 0.96 / panels, PANEL / height))
    return figure


def draw(
    frame: Frame, axes: Sequence[Axes], world: str | None, *, theme: str, labels: bool | None, layer: int
) -> None:
    """Paint a frame's panels, each under its title and its note."""
    scene = scene_of(frame.model.graph, layer)
    ink = THEMES[require_choice(theme, THEMES, "theme")]["ink"]
    for ax, index in zip(axes, chosen_worlds(world), strict=True):
        panel = frame.panels[index]
        Painter(ax, frame.model, scene, theme, labels).paint(panel)
        ax.set_title(panel.title, y=1, pad=15, size=10, weight="bold", color=ink)
        write(ax, 0.5, 1.02, panel.note, transform=ax.transAxes, ha="center", va="bottom", size=8, color=ink)


def picture_bytes(figure: Figure, kind: str, *, dpi: int = 300) -> bytes:
    """A figure as SVG, PDF or PNG. A PDF embeds TrueType fonts, as journals ask."""
    require_choice(kind, PICTURES, "kind of picture")
    buffer = io.BytesIO()
    settings: Any = {"pdf.fonttype": 42, "agg.path.chunksize": 3000}
    with _saving, rc_context(settings):
        figure.savefig(buffer, format=kind, dpi=require_count(dpi, "The resolution", least=30, most=1200))
    return buffer.getvalue()
