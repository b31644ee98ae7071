"""Two ways to put nodes and strokes on an axes. Inks index a list of colours. Lengths are in spacings."""

import math
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection
from matplotlib.colors import to_rgba_array
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from ising_core.figures.scene import Scene
from ising_core.inputs import Floats, Indices

PIXELS = 1200  # across the image of a crowded panel, roughly
MOST_DOTS = 2 * 10**7  # that make up its strokes


class PathPen:
    """Vector shapes, for tens of thousands of items. ``scale`` is points to a spacing."""

    def __init__(self, ax: Axes, scene: Scene, colours: list[str], scale: float) -> None:
        self.ax, self.scene, self.colours, self.scale = ax, scene, colours, scale
        self.points = scene.points[: len(scene.nodes)]
        self.rgba = to_rgba_array(colours)

    def discs(self, inks: Indices, radius: float) -> None:
        across = 2 * radius
        discs = EllipseCollection(
            across, across, 0, units="xy", offsets=self.points, offset_transform=self.ax.transData
        )
        discs.set(facecolor=self.rgba[inks], linewidth=0, zorder=2)
        self.ax.add_collection(discs, autolim=False)

    def tiles(self, inks: Indices) -> None:
        x, y = self.points.round().astype(int).T
        image = np.zeros((y.max() + 1, x.max() + 1), np.uint8)
        image[y, x] = inks
        self.show(image, (-0.5, x.max() + 0.5, -0.5, y.max() + 0.5))

    def strokes(self, strokes: Indices, inks: Indices | int, width: float) -> None:
        styles = 2 * inks + self.scene.negative[strokes]
        for style in np.unique(styles).tolist():
            first, second = self.scene.points[self.scene.strokes[strokes[styles == style]].T]
            dashes = (0, (max(1.6, 2.5 / (width * self.scale)), max(0.7, 1.5 / (width * self.scale))))
            self.lines(first, second, self.colours[style // 2], width, linestyle=dashes if style % 2 else "-")

    def ticks(self, nodes: Indices, tick: Floats, ink: int, width: float) -> None:
        diamond = {"marker": "D", "markevery": (1, 3), "markersize": 2 * width * self.scale, "mew": 0}
        self.lines(self.points[nodes], self.points[nodes] + tick, self.colours[ink], width, **diamond)

    def lines(
        self, first: NDArray[Any], second: NDArray[Any], colour: str, width: float, **style: Any
    ) -> None:
        """Many segments as one broken line, which keeps a vector file small."""
        if len(first):
            x, y = np.hstack([first, second, np.full_like(first, np.nan)]).reshape(-1, 2).T
            style |= {"color": colour, "linewidth": width * self.scale, "solid_capstyle": "butt"}
            self.ax.add_artist(Line2D(x, y, zorder=2, snap=False, **style))

    def show(self, inks: NDArray[np.uint8], extent: tuple[float, float, float, float]) -> None:
        """An image of inks, in which 255 is clear. A vector file gets its very pixels."""
        table = np.zeros((256, 4), np.uint8)
        table[: len(self.rgba)] = np.round(255 * self.rgba)
        limits = self.ax.axis()
        image = table.view(np.uint32)[inks].view(np.uint8)
        self.ax.imshow(
            image, origin="lower", extent=extent, interpolation="none" if len(image) < 300 else "auto"
        )
        self.ax.axis(limits)

    def finish(self) -> None:
        """Nothing is left to do."""


class PixelPen(PathPen):
    """Bare pixels, for a million."""

    def __init__(self, ax: Axes, scene: Scene, colours: list[str], scale: float) -> None:
        super().__init__(ax, scene, colours, scale)
        self.corner = self.points.min(axis=0) - 1
        extent = self.points.max(axis=0) + 1 - self.corner
        self.density = PIXELS / float(extent.max())
        if scene.tiled:  # a whole number of pixels a node keeps a lattice free of moiré
            self.density = max(2, round(self.density))
        self.image = np.full((extent[::-1] * self.density).astype(int) + 1, 255, np.uint8)
        self.used = False

    def discs(self, inks: Indices, radius: float) -> None:
        self._dots(self.points, inks, 1.8 * radius)

    def strokes(self, strokes: Indices, inks: Indices | int, width: float) -> None:
        first, second = self.scene.points.take(self.scene.strokes.take(strokes, axis=0).T, axis=0)
        self._trace(first, second - first, inks, width)

    def ticks(self, nodes: Indices, tick: Floats, ink: int, width: float) -> None:
        self._trace(self.points[nodes], tick, ink, width)

    def _trace(self, starts: NDArray[Any], spans: NDArray[Any], inks: Indices | int, width: float) -> None:
        if len(starts):
            dots = min(math.ceil(np.abs(spans).max() * self.density), MOST_DOTS // len(starts))
            for share in np.linspace(0, 1, max(dots, 2) + 1, dtype=np.float32):
                self._dots(starts + share * spans, inks, width)

    def _dots(self, points: NDArray[Any], inks: Indices | int, width: float) -> None:
        side = min(max(1, round(width * self.density)), 8)
        x, y = ((points - self.corner) * self.density + 0.5 - side // 2).astype(np.int32).T
        across = self.image.shape[1]
        for offset in (np.arange(side)[:, None] * across + np.arange(side)).flat:
            self.image.put(y * across + x + offset, inks, mode="clip")
        self.used = True

    def finish(self) -> None:
        if self.used:
            left, bottom = self.corner - 0.5 / self.density
            height, width = np.array(self.image.shape) / self.density
            self.show(self.image, (left, left + width, bottom, bottom + height))


def write(place: Any, x: float, y: float, text: str, **style: Any) -> None:
    """Text on an axes or a figure, exactly as it is: a dollar sign starts no formula."""
    shown = "".join(mark if mark.isprintable() else " " for mark in text)
    fonts = {} if shown.isascii() else {"family": _fonts()}
    place.text(x, y, shown, parse_math=False, usetex=False, **fonts, **style)


@cache
def _fonts() -> list[str]:
    """Matplotlib's own font, and then whichever of the usual fonts for other scripts are installed."""
    others = ("Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS", "WenQuanYi Zen Hei")
    return ["DejaVu Sans", *sorted(set(others) & set(fontManager.get_font_names()))]
