"""The β or the field that gives a wanted magnetization or energy."""

import math
from typing import Any

import numpy as np
import pandas as pd

from ising_core.analysis.errors import Estimate
from ising_core.analysis.fitting import POINTS, Finding, close_in, fit, open_stages
from ising_core.analysis.sweeps import Sweeper
from ising_core.analysis.sweeps.quantities import QUANTITIES
from ising_core.analysis.sweeps.ranges import ordering_beta, rounded, spaced
from ising_core.inputs import IsingError, require_choice, require_number

TARGETS = ("abs_magnetization", "magnetization", "energy")
_WIDENINGS = 4


def solve_for(
    graph: Any,
    quantity: str,
    value: float,
    *,
    beta: float | None = None,
    field: float | None = None,
    **settings: Any,
) -> Finding:
    """The β at which a quantity has this value, or with ``beta`` given, the field.

    Of several answers it finds the one nearest 0, and of two fields the positive one. The settings are those
    of ``sweep``.

    Examples
    --------
    >>> from ising_core import lattice
    >>> round(solve_for(lattice("chain", 100), "energy", -0.5, rng=0).answer.value, 2)  # atanh(50 / 99)
    0.56
    """
    require_choice(quantity, TARGETS, "target")
    value = require_number(value, "The target")
    if beta is not None and field is not None:
        raise IsingError("With both beta and field given, nothing is left to solve for. Leave one out.")
    if quantity != "energy" and not (-1 if quantity == "magnetization" else 0) < value < 1:
        least = "−1" if quantity == "magnetization" else "0"
        raise IsingError(f"{QUANTITIES[quantity]} lies between {least} and 1. Aim there, not at {value:g}.")
    along = "beta" if beta is None else "field"
    held = require_number(field or 0.0, "The field") if beta is None else require_number(beta, "beta")
    sweeper = Sweeper(graph, {"find": along, "target": [quantity, value], "at": held}, **settings)
    if quantity == "magnetization" and along == "beta" and not held and not sweeper.largest.fields.any():
        raise IsingError("With no field the magnetization is 0 at every β. Aim at |m|, or set a field.")
    stages = open_stages()

    def measure(values: list[float]) -> pd.DataFrame:
        grid = (values, [held]) if along == "beta" else ([held], values)
        return sweeper.measure(*grid, stage=next(stages))

    def root(values: list[float]) -> Estimate:
        found = fit(measure(values), along, quantity)
        return found.zero(found.curves - value)

    reach = rounded(0, 2 * ordering_beta(sweeper.largest))[1] if along == "beta" else 1.0
    for widening in range(_WIDENINGS):
        for direction in (1,) if along == "beta" else (1, -1):
            if bracket := _bracket(measure, quantity, value, direction * reach * 3**widening):
                answer = close_in(root, *bracket, least=0 if along == "beta" else -math.inf)
                return Finding(answer, sweeper.table())
    seen = sweeper.table()
    raise IsingError(
        f"No {'β' if along == 'beta' else 'field'} from {seen[along].min():g} to {seen[along].max():g} gives "
        f"{value:g}. {QUANTITIES[quantity]} stayed between {seen[quantity].min():.4g} and "
        f"{seen[quantity].max():.4g}: aim there."
    )


def _bracket(measure: Any, quantity: str, value: float, end: float) -> tuple[float, float] | None:
    """The first step between 0 and ``end`` that passes the value, narrowed until the curve is tame in it."""
    low, high = 0.0, end
    for _ in range(8):
        places = spaced(low, high, POINTS)
        rows = measure(places.tolist())
        misses = rows[quantity].to_numpy() - value
        passed = np.flatnonzero(np.diff(misses > 0))
        if not passed.size:
            return None
        step = int(passed[0])
        low, high = places[step], places[step + 1]
        if abs(misses[step + 1] - misses[step]) < np.ptp(misses) / 2:
            break
    width = high - low
    ends = low - width / 2, high + width / 2
    return (min(ends), max(ends)) if low or end < 0 else (0.0, 2 * width)
