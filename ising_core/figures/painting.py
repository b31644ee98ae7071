"""One panel on a Matplotlib axes, in the layers and the proportions of the player's canvas."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection
from matplotlib.patheffects import withStroke
from numpy.typing import NDArray

from ising_core.figures.frames import Mark, Panel
from ising_core.figures.palette import CLUSTERS, COLOURS, THEMES
from ising_core.figures.pens import PathPen, PixelPen, write
from ising_core.figures.scene import GHOST_TICK, Scene
from ising_core.inputs import Flags, Indices
from ising_core.model import Model

SIDE = 330  # the pixels across a panel of the player, in which the sizes below are given
MOST_SHAPES = 40_000  # with more nodes and strokes, a panel is an image


class Painter:
    """Paints panels of one model on one axes."""

    def __init__(self, ax: Axes, model: Model, scene: Scene, theme: str, labels: bool | None) -> None:
        self.ax, self.model, self.scene = ax, model, scene
        self.colours = COLOURS | THEMES[theme]
        self.ink = {name: i for i, name in enumerate(self.colours)}
        self.points = scene.points[: len(scene.nodes)]
        self.few = len(self.points) <= 100
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        extent = float((high - low).max())
        reach = max(extent + 1.2, extent * 1.2 if len(self.points) <= 64 else extent * 1.02, 1.5) / 2
        x, y = (low + high) / 2
        ax.set(xlim=(x - reach, x + reach), ylim=(y - reach, y + reach), aspect="equal")
        ax.set_axis_off()
        self.spacing = SIDE / (2 * reach)  # pixels between neighbours
        self.point = min(ax.bbox.size) * 72 / ax.figure.dpi / SIDE  # points to a pixel
        self.crowded = len(self.points) + len(scene.strokes) > MOST_SHAPES
        roomy = self.spacing >= (40 if scene.labels else 44) or len(self.points) <= 12
        self.labelled = roomy if labels is None else labels
        self.radius = self.size(scene.radius, 5 if self.few else 1.5, 19)
        length = self.radius + self.size(0.2, 7, 15) if self.few else self.size(0.42, 0, 34)
        self.tick = np.array(GHOST_TICK) / np.hypot(*GHOST_TICK) * length

    def size(self, spacings: float, least: float, most: float) -> float:
        """A length in node spacings, kept within bounds in pixels."""
        return min(max(spacings, least / self.spacing), most / self.spacing)

    def paint(self, panel: Panel) -> None:
        """The bare graph, then bonds, subgraph and nodes, then the marks."""
        inks, scale = [*self.colours.values(), *CLUSTERS], self.spacing * self.point
        self.pen = (PixelPen if self.crowded else PathPen)(self.ax, self.scene, inks, scale)
        nodes, radius = self._node_inks(panel), self._radius(panel)
        coloured = panel.spins is not None or panel.clusters is not None
        dense = self.spacing < 4.5 if self.model.graph.lattice else len(self.scene.strokes) > 200_000
        if self.scene.tiled and (panel.spins is not None or (dense and coloured)):
            self.pen.tiles(nodes)
        else:
            if not (dense and coloured):
                self._edges(panel, nodes, dense)
            if coloured or not (self.crowded or dense):
                self.pen.discs(nodes, self.scene.radius * 1.4 if dense else radius)
        self.pen.finish()
        self.pen = PathPen(self.ax, self.scene, inks, scale)
        if not self.crowded:
            self._signs(panel, radius)
        for mark in panel.marks:
            self._mark(mark, radius)
        if self.labelled:
            self._labels(radius)

    def _radius(self, panel: Panel) -> float:
        least = 3.5 if self.few else 0.5
        if panel.spins is not None:
            return self.radius
        return self.size(0.09, least * 0.8, 5.5) if panel.clusters is None else self.size(0.24, least, 12)

    def _node_inks(self, panel: Panel) -> Indices:
        ink = self.ink
        if panel.spins is not None:
            return np.array([ink["undecided"], ink["up"], ink["down"]])[self.scene.on_nodes(panel.spins)]
        if panel.clusters is None:
            return np.full(len(self.points), ink["undecided" if self.few else "faint"])
        later = len(ink) + 1 + np.arange(panel.clusters.max()) % (len(CLUSTERS) - 1)
        by_rank = np.concatenate([[ink["faint" if self.crowded else "lone"], ink["ghost"], len(ink)], later])
        return by_rank[self.scene.on_nodes(panel.clusters)]

    def _edges(self, panel: Panel, nodes: Indices, dense: bool) -> None:
        ink, tiled, thin = self.ink, self.scene.tiled, 1.5 if self.spacing > 10 else 0.5
        if not (self.crowded or dense):
            every = np.arange(len(self.scene.strokes))
            width = self.size(0.04, thin * 0.6, 2)
            self.pen.strokes(every, ink["faint" if panel.bonds is None else "grid"], width)
        if panel.bonds is not None and panel.clusters is not None:
            inks = nodes[self.scene.strokes[:, 0]]
            self._edge_set(panel.bonds, inks, ink["ghost"], self.size(0.3 if tiled else 0.14, thin, 7))
        elif panel.bonds is not None and not dense:
            self._edge_set(panel.bonds, ink["faint"], ink["faint"], self.size(0.11, thin, 4))
        if panel.subgraph is not None:
            width = self.size(0.2 if tiled else 0.14, thin * 1.2, 6)
            self._edge_set(panel.subgraph, ink[panel.ink], ink["ghost"], width)

    def _edge_set(self, chosen: Flags, inks: Indices | int, tick_ink: int, width: float) -> None:
        strokes = np.flatnonzero(self.scene.on_strokes(chosen))
        self.pen.strokes(strokes, inks if isinstance(inks, int) else inks[strokes], width)
        ticks = np.flatnonzero(self.scene.on_ticks(self.model, chosen))
        self.pen.ticks(ticks, self.tick, tick_ink, min(width, self.size(0.1, 0.3, 4)))

    def _signs(self, panel: Panel, radius: float) -> None:
        """Bars across locks, boxes around pins, and + or − on spins, so that colour is not the only cue."""
        width, ink = self.size(0.05, 1, 2), self.colours["ink"]
        if self.spacing >= 24:
            first, second = self.scene.points[self.scene.strokes[self.scene.locked]].transpose(1, 0, 2)
            along = (second - first) / np.maximum(np.hypot(*(second - first).T), 1e-9)[:, None]
            along *= self.size(0.12, 3, 8)
            for middle in ((first + second) / 2 + side * along for side in (-0.35, 0.35)):
                self._bars(middle, along[:, ::-1] * (-1, 1), ink, width)
        box = radius + 2 / self.spacing
        for side in np.array([(0, box), (box, 0), (0, -box), (-box, 0)]):
            self._bars(self.points[self.scene.pinned] + side, side[::-1], ink, width)
        if panel.spins is not None and radius * self.spacing >= 5:
            spins, arm = self.scene.on_nodes(panel.spins), radius * 0.45
            self._bars(self.points[spins < 0], (arm, 0), "#dbe6fa", arm / 2.6)
            for direction in ((arm, 0), (0, arm)):
                self._bars(self.points[spins > 0], direction, "#6b4a00", arm / 2.6)

    def _bars(self, middles: NDArray[Any], reach: Any, colour: str, width: float) -> None:
        self.pen.lines(middles - reach, middles + reach, colour, width)

    def _mark(self, mark: Mark, radius: float) -> None:
        nodes, strokes, ticks = (rows[:, 0] for rows in self.scene.locate(self.model, mark.nodes, mark.edges))
        self.pen.strokes(strokes, self.ink[mark.colour], self.size(0.22, 2.5, 6))
        self.pen.ticks(ticks, self.tick, self.ink[mark.colour], self.size(0.12, 2, 4))
        width = self.size(0.09, 1.5, 3.5)
        across = 2 * max(radius + width, self.size(0.2, 4, 11))
        rings = EllipseCollection(
            across, across, 0, units="xy", offsets=self.points[nodes], offset_transform=self.ax.transData
        )
        rings.set(
            facecolor="none", edgecolor=self.colours[mark.colour], linewidth=width * self.pen.scale, zorder=2
        )
        self.ax.add_collection(rings, autolim=False)

    def _labels(self, radius: float) -> None:
        labels: Iterable[object] = (self.model.graph.nodes[node] for node in self.scene.nodes)
        size = (12 if self.spacing >= 40 else 8) * self.point
        halo = [withStroke(linewidth=size / 3.5, foreground=self.colours["paper"])]
        for (x, y), label in zip(self.points, map(str, labels), strict=True):
            text = f"{label[:19]}…" if len(label) > 20 else label
            style = {"ha": "center", "va": "top", "size": size, "path_effects": halo}
            write(self.ax, x, y - radius - 2 / self.spacing, text, color=self.colours["ink"], **style)
