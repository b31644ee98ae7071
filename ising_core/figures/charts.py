"""A chart of measured curves or of a map, described once for the app and for Matplotlib."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

# From Paul Tol's and Okabe and Ito's schemes. Each series also has a shape of its own.
SERIES_COLOURS = ("#2f7de1", "#ee7733", "#12a39a", "#cc5fb0", "#9db52c", "#d43d2a", "#45c0f0", "#a9744f")
BAND = 1.96  # standard errors: a band is a 95% interval
UNRELIABLE = "unreliable"


@dataclass(frozen=True, eq=False)
class Chart:
    """``points`` has x, y, error, series and problem, and the beta, field and size of each point's model.

    With a ``colour_label`` it is a map: ``value`` is the colour at each x and y, and ``error`` is its error.
    """

    points: pd.DataFrame
    x_label: str
    y_label: str
    exact: pd.DataFrame = field(default_factory=pd.DataFrame)  # x, y and series
    series: tuple[str, ...] = ("",)
    x_range: tuple[float, float] | None = None
    log_x: bool = False
    log_y: bool = False
    x_mark: float | None = None
    y_mark: float | None = None
    colour_label: str = ""

    def shown(self) -> pd.DataFrame:
        """The points that the axes have a place for, in order, with the ``low`` and ``high`` of each band."""
        points = self.points.sort_values(["x", "y"], kind="stable")
        fits = np.isfinite(points["x"].astype(float)) & np.isfinite(points["y"].astype(float))
        points = points[
            fits & ((points["x"] > 0) | (not self.log_x)) & ((points["y"] > 0) | (not self.log_y))
        ]
        if self.colour_label:
            return points.assign(**_cells(points, "x"), **_cells(points, "y"))
        reach = BAND * points["error"].astype(float).fillna(0)
        floor = points["y"] / 3 if self.log_y else -np.inf
        return points.assign(low=np.maximum(points["y"] - reach, floor), high=points["y"] + reach)

    @property
    def is_signed(self) -> bool:
        """Whether a map's colours should part at zero."""
        values = self.points["value"]
        return bool(values.min() < -0.25 * values.max() and values.max() > -0.25 * values.min() > 0)


def _cells(points: pd.DataFrame, axis: str) -> dict[str, pd.Series]:
    """A cell reaches halfway to its neighbours. The grid is in ``attrs``, since a map may be half done."""
    grid = np.unique([value for value in points.attrs.get(axis, points[axis]) if np.isfinite(value)])
    gaps = np.diff(grid) / 2 if len(grid) > 1 else np.full(len(grid), 0.05)
    bounds = np.concatenate([grid[:1] - gaps[:1], grid[:-1] + gaps[: len(grid) - 1], grid[-1:] + gaps[-1:]])
    place = np.searchsorted(grid, points[axis].astype(float))
    return {f"{axis}_from": bounds[place], f"{axis}_to": bounds[place + 1]}
