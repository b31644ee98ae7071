"""Where a graph orders: Binder crossings over sizes, or the susceptibility's peak for a single graph."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ising_core.analysis.errors import Estimate
from ising_core.analysis.fitting import POINTS, Finding, close_in, fit, open_stages
from ising_core.analysis.sweeps import Sweeper
from ising_core.analysis.sweeps.ranges import ordering_beta, rounded, spaced
from ising_core.graphs.recipes import Recipe
from ising_core.inputs import IsingError
from ising_core.model import Model

_AROUND_CROSSING = (
    (0.55, 0.645),
    (0.36, 0.56),
)  # the cumulants cross at 0.61 in the plane, and at 0.47 in space
_WIDENINGS = 4


def default_sizes(name: str) -> tuple[int, ...]:
    """Sizes that place the critical point of a lattice to a part in a thousand in under a minute."""
    if name == "cubic":
        return 6, 9, 14, 20
    return (6, 12, 24, 48) if name in ("honeycomb", "kagome") else (8, 16, 32, 64)  # by the sites in a cell


def critical_point(lattice: str | Recipe, sizes: ArrayLike | None = None, **settings: Any) -> Finding:
    """β_c, from where Binder's cumulants of periodic lattices of several sizes cross.

    The answer is the crossing of the two largest sizes. Its error includes how far the crossing has yet to
    move, judged by the sizes before. ``details`` has each crossing and the exponents 1/ν and γ/ν.
    The settings are those of ``sweep``.
    """
    recipe = replace(lattice if isinstance(lattice, Recipe) else Recipe(lattice), periodic=True)
    if not isinstance(lattice, str | Recipe) or not recipe.is_lattice or recipe.name == "chain":
        raise IsingError(
            "Crossings need a lattice that orders, by name: square, triangular, honeycomb, kagome or cubic. "
            "For any other graph, find the susceptibility's peak."
        )
    sizes = default_sizes(recipe.name) if sizes is None else sizes
    sweeper = Sweeper(recipe, {"find": "critical"}, sizes=sizes, **settings)
    ordered = sorted(sweeper.graphs)
    if len(ordered) < 3 or ordered[0] < 4:
        raise IsingError("Crossings need three sizes or more, from 4 up, such as 8, 16 and 32.")
    for graph in sweeper.graphs.values():
        Model(graph, 1).require_balanced("Its cumulants need not cross. Find the susceptibility's peak.")
    details: dict[str, Estimate] = {}
    stages, last = open_stages(0.1, 0.5), list[float]()

    def crossing(betas: list[float]) -> Estimate:
        last[:] = betas
        window = sweeper.measure(betas, [0.0], stage=next(stages))
        details.update(_read_window(window))
        return _with_drift([details[f"crossing of {a} and {b}"] for a, b in pairwise(ordered)], ordered)

    answer = close_in(crossing, *_binder_window(sweeper), least=0)
    if answer.reliable:  # as many points again, all close to the crossing, halve its error
        reach = (last[-1] - last[0]) / 12
        close = spaced(*rounded(answer.value - reach, answer.value + reach), POINTS).tolist()
        answer = crossing(sorted({*last, *close}))
    if recipe.couplings == "uneven" and answer.reliable:
        answer = replace(
            answer, problem="each size has random weights of its own, which the error leaves out"
        )
    return Finding(answer, sweeper.table(), details)


def susceptibility_peak(graph: Any, *, field: float = 0.0, **settings: Any) -> Finding:
    """The β at which the susceptibility of one graph is highest. The settings are those of ``sweep``.

    A network that orders piece by piece may have no such peak, because of the susceptibility's factor β.
    The answer is then the peak without that factor, and ``details`` names it "fluctuation".

    Examples
    --------
    >>> from ising_core import named_graph
    >>> round(susceptibility_peak(named_graph("karate"), rng=0).answer.value, 1)
    0.3
    """
    sweeper = Sweeper(graph, {"find": "peak", "field": field}, **settings)
    step, stages = float(f"{ordering_beta(sweeper.largest) / 4:.1g}"), open_stages()

    def measure(betas: list[float]) -> pd.DataFrame:
        return with_fluctuation(sweeper.measure(betas, [field], stage=next(stages)))

    def has_peak(name: str) -> bool:
        return bool(rows[name].iloc[-1] < 0.8 * rows[name].max())

    betas: list[float] = []
    for widening in range(_WIDENINGS):  # each stretch reaches twice as far as the last
        betas += spaced(max(betas, default=0), 12 * step * 2**widening, 7 if widening else 13).tolist()[1:]
        rows = measure(betas)
        if has_peak("susceptibility"):
            break
    name = next(filter(has_peak, ("susceptibility", "fluctuation")), None)
    if name is None:
        answer = Estimate(math.nan, math.nan, problem=f"no peak up to β = {betas[-1]:g}")
        return Finding(answer, sweeper.table())
    # The window reaches to where the curve has clearly fallen, so that noise cannot hide a flat top.
    heights, places = np.append(0, rows[name]), np.append(betas[0] / 2, betas)
    fallen, top = np.flatnonzero(heights < 0.9 * heights.max()), heights.argmax()
    window = float(places[fallen[fallen < top][-1]]), float(places[fallen[fallen > top][0]])
    answer = close_in(lambda near: fit(measure(near), "beta", name).peak(), *window, least=window[0] / 4)
    return Finding(answer, sweeper.table(), {name: answer})


def with_fluctuation(table: pd.DataFrame) -> pd.DataFrame:
    """The table with the susceptibility over β, which is ``n`` times the magnetization's variance."""
    return table.assign(
        **{f"fluctuation{end}": table[f"susceptibility{end}"] / table["beta"] for end in ("", "_error")}
    )


def _binder_window(sweeper: Sweeper) -> tuple[float, float]:
    """Follow the rise of the cumulant from size to size, as it narrows around the crossing."""
    sizes = sorted(sweeper.graphs)
    # The scale comes from the weights and degrees alone, so a known β_c cannot leak into the answer.
    low, high = 0.0, 2.4 * ordering_beta(sweeper.graphs[sizes[0]], known=False)
    for k, size in enumerate([sizes[0], *sizes[:-1]]):
        betas, stage = spaced(*rounded(low, high), POINTS), (0.1 * k / len(sizes), 0.1 * (k + 1) / len(sizes))
        binder = sweeper.measure(betas.tolist(), [0.0], sizes=[size], stage=stage)["binder"]
        rising = np.maximum.accumulate(binder.fillna(0))
        low, high = np.interp((0.15, 0.655), rising, betas)
    return rounded(*np.interp(_AROUND_CROSSING[sweeper.largest.layers > 1], rising, betas))


def _read_window(window: pd.DataFrame) -> dict[str, Estimate]:
    """The crossings of neighbouring sizes, and the exponents at the last."""
    sizes = sorted(set(window["size"]))
    binders, orders, heights = (
        [fit(window[window["size"] == size], "beta", name) for size in sizes]
        for name in ("binder", "abs_magnetization", "susceptibility")
    )
    found = {}
    for (small, below), (large, above) in pairwise(zip(sizes, binders, strict=True)):
        crossing = above.zero(above.curves - below.curves)
        found[f"crossing of {small} and {large}"] = replace(
            crossing, problem=crossing.problem or below.problem
        )
    at = np.abs(above.x - np.nan_to_num(crossing.value)).argmin()
    slopes = [(np.gradient(one.curves, axis=1) / one.curves)[:, at] for one in orders[-2:]]  # of log |m|
    for name, (first, second) in (("1/ν", slopes), ("γ/ν", [one.curves[:, at] for one in heights[-2:]])):
        powers = np.log(np.abs(second / first)) / math.log(large / small)
        found[name] = Estimate(float(powers[0]), float(powers.std()))
    return found


def _with_drift(crossings: list[Estimate], sizes: list[int]) -> Estimate:
    """Crossings approach β_c about as fast as L⁻², or faster. The last step shows how much may be left."""
    before, last = crossings[-2:]
    if math.isnan(before.value):
        return replace(last, problem=last.problem or "the smaller sizes do not cross")
    left = abs(last.value - before.value) / (sizes[-1] / sizes[-3] - 1)
    return replace(last, error=math.hypot(last.error, left))
