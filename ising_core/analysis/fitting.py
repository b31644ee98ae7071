"""Smooth curves through measured points, and the error of anything that is read off them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count, pairwise

import numpy as np
import pandas as pd
from numpy.polynomial.polynomial import polyvander
from scipy.special import chdtrc

from ising_core.analysis.errors import Estimate
from ising_core.analysis.sweeps.ranges import spaced
from ising_core.analysis.sweeps.tempering import Ladders
from ising_core.inputs import Floats

POINTS = 9  # in a window
DEGREE = 4
_DRAWS, _GRID = 400, 401
_ZOOMS = 6
ROUGH, LOST = "no smooth curve fits its points", "lost in the noise"


@dataclass(frozen=True)
class Finding:
    """An answer, and the table of all that was measured on the way. ``details`` has its parts by name."""

    answer: Estimate
    table: pd.DataFrame = field(repr=False)
    details: dict[str, Estimate] = field(default_factory=dict)


@dataclass(frozen=True)
class Fit:
    """Curves on a fine grid. The first fits best, and the rest stray from it as the errors allow."""

    x: Floats
    curves: Floats
    problem: str

    def read(self, places: Floats) -> Estimate:
        """A place on the axis, as each curve has it: NaN if a curve has none."""
        if np.isnan(places[0]) or np.isnan(places).mean() > 0.05:
            return Estimate(float(places[0]), math.nan, problem=self.problem or LOST)
        return Estimate(float(places[0]), float(np.nanstd(places[1:])), problem=self.problem)

    def zero(self, curves: Floats) -> Estimate:
        """Where curves on this grid cross zero, nearest the middle."""
        crosses = (curves[:, :-1] < 0) != (curves[:, 1:] < 0)
        cell = np.where(crosses, np.abs(np.arange(_GRID - 1) - _GRID / 2), np.inf).argmin(axis=1)
        left, right = (curves[np.arange(len(curves)), cell + side] for side in (0, 1))
        share = np.divide(left, left - right, out=np.full(len(curves), np.nan), where=crosses.any(axis=1))
        return self.read(self.x[cell] + share * (self.x[1] - self.x[0]))

    def peak(self) -> Estimate:
        """Where the curves are highest, if that is not at an end."""
        top = self.curves.argmax(axis=1)
        return self.read(np.where((top > 0) & (top < _GRID - 1), self.x[top], np.nan))


def fit(rows: pd.DataFrame, along: str, quantity: str) -> Fit:
    """A polynomial through a window of a sweep's rows."""
    x, y, error = (rows[name].to_numpy(float) for name in (along, quantity, f"{quantity}_error"))
    problem = next((f"some of its points are {one}" for one in rows["problem"] if one), "")
    usable = error > 0
    # An exact point pins the curve, and one with no error to speak of must not.
    error = np.where(usable, error, np.where(error == 0, 1e-2, 1) * np.max(error[usable], initial=1e-12))
    design = polyvander(np.interp(x, (x.min(), x.max()), (-1, 1)), DEGREE) / error[:, None]
    solve = np.linalg.pinv(design)
    scaled, spare = np.nan_to_num(y) / error, len(x) - DEGREE - 1
    misfit = np.square(design @ solve @ scaled - scaled).sum()
    widen = math.sqrt(max(misfit / spare, 1))
    if along == "beta" and (rows["method"] == Ladders.method).any():
        widen *= math.sqrt(len(x) / 3)  # the rungs of a ladder share their states, and so their errors
    # Each size has noise of its own, which must not cancel where two curves are compared.
    noise = np.random.default_rng(int(rows["size"].iloc[0])).normal(0, widen, (_DRAWS + 1, len(x)))
    noise[0] = 0
    curves = (scaled + noise) @ solve.T @ polyvander(np.linspace(-1, 1, _GRID), DEGREE).T
    # Frozen points lie far out in the cold, and a narrower window leaves them behind.
    if "frozen" in problem or (not problem and chdtrc(spare, misfit) < 0.002):
        problem = ROUGH
    return Fit(np.linspace(x.min(), x.max(), _GRID), curves, problem)


def close_in(
    read: Callable[[list[float]], Estimate], low: float, high: float, *, least: float = -math.inf
) -> Estimate:
    """Halve a window around what ``read`` finds until a curve fits it, or double it until there is something.

    Each window starts on a point of the last, so that five of its nine points are known already.
    """
    narrowed = widened = False
    for _ in range(_ZOOMS):
        found, step = read(spaced(low, high, POINTS).tolist()), (high - low) / (POINTS - 1)
        if found.problem == ROUGH and not widened:
            centre = POINTS // 2 if math.isnan(found.value) else round((found.value - low) / step)
            low, width, narrowed = max(low + (centre - 2) * step, least), 4 * step, True
        elif found.problem == LOST and not narrowed and not widened:
            low, width, widened = max(low - 4 * step, least), 16 * step, True
        else:
            break
        high = low + width
    return found


def open_stages(start: float = 0.0, shrink: float = 0.35) -> Iterator[tuple[float, float]]:
    """Ever shorter stretches of a progress bar, for steps whose number is not known ahead."""
    return pairwise(1 - (1 - start) * shrink**k for k in count())
