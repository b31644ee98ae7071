"""Samples against a reference: many statistics, and one chance of a false alarm for them all."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from ising_core.analysis.checking.habits import repeats
from ising_core.analysis.checking.moments import BATCHES, Gaps, Moments, frequencies, gaps, moments
from ising_core.analysis.checking.rules import state_name
from ising_core.analysis.checking.statistics import (
    Rows,
    is_ghost_edge,
    local_residuals,
    main_name,
    scores,
    tested,
)
from ising_core.analysis.errors import Estimate, estimate
from ising_core.inputs import Floats

FALSE_ALARM = 5e-4  # for all the statistics together
# Most of it goes to the statistic that β acts on, which most faults move. Five families share the rest.
MAIN_SHARE, OTHER_SHARE = 0.6, 0.08
_NINE_IN_TEN = 1.28  # sigmas past the threshold, for a fault to be seen nine times in ten
_LOCAL = ("its neighbours", "the field", "up or down")


class Finding(NamedTuple):
    """One statistic, with the standard error of the gap and the gap's size in sigmas."""

    name: str
    expected: float
    observed: float
    error: float
    sigmas: float

    def __str__(self) -> str:
        values = f"{self.observed:.4g} where {self.expected:.4g} ± {self.error:.2g} is expected"
        return f"{self.name} is {values} ({abs(self.sigmas):.1f}σ)"


class Family(NamedTuple):
    """Statistics of one kind, and how to name each."""

    gaps: Gaps
    name: Callable[[int], str]
    share: float = OTHER_SHARE  # of the false alarms

    @property
    def worst(self) -> Finding:
        k = int(np.abs(self.gaps.sigmas).argmax())
        return Finding(self.name(k), *(float(values[k]) for values in vars(self.gaps).values()))

    @property
    def chance(self) -> float:
        """Bonferroni's bound on the chance of a gap as large as the worst, over the family's share."""
        return float(2 * len(self.gaps.sigmas) * ndtr(-abs(self.worst.sigmas))) / self.share

    @property
    def threshold(self) -> float:
        """The sigmas past which one of these statistics fails."""
        return -float(ndtri(FALSE_ALARM * self.share / len(self.gaps.sigmas) / 2))

    def would_show(self) -> float:
        """The error in the noisiest of these statistics that would be seen nine times in ten."""
        return (self.threshold + _NINE_IN_TEN) * float(self.gaps.errors.max())


def estimates(rows: Rows) -> list[Estimate]:
    """The mean of each summary, with its autocorrelation."""
    return [estimate(values) for values in rows.summaries.values()]


def worth(found: list[Estimate], count: int) -> float:
    """How many independent draws the rows are worth, by their slowest summary."""
    return min([count, *(one.effective_samples for one in found if not math.isnan(one.tau))])


class Comparison:
    """Every test of some samples against a law, or against draws from it.

    ``slowest`` is how many rows the samples' slowest summary needs for one independent draw.
    """

    def __init__(self, samples: Rows, reference: Rows, slowest: float) -> None:
        self.samples, self.reference = samples, reference
        self.model, self.world = samples.model, samples.world
        self._repeats = repeats(samples, reference)
        # An event that was never seen may come in longer bursts than any that was.
        self._floors = {"least": self._repeats, "slowest": slowest * min(slowest, 4)}
        self._slowest = max(slowest, self._repeats)
        self._variables = [moments(rows, rows.variables) for rows in (samples, reference)]
        # In the order in which they say most to a reader.
        self.families = {"main": self._main(), "summaries": self._summaries()}
        if self._variables[0].mean.size:
            self.families["variables"] = Family(self._gaps(*self._variables), self._variable_name)
        if reference.weights is not None:
            self.families["states"] = self._states(reference.weights)
        self.families["tails"] = self._tails()
        if "variables" in self.families and self._repeats < 1.1:  # copies would tie the two halves together
            self.families["pattern"] = self._pattern()

    @property
    def chance(self) -> float:
        """A bound on the chance that right samples look this wrong."""
        return min(1, *(family.chance for family in self.families.values()))

    @property
    def findings(self) -> list[Finding]:
        """The worst statistic of each family, with those that fail first."""
        families = sorted(self.families.values(), key=lambda family: max(family.chance, FALSE_ALARM))
        return [family.worst for family in families]

    @cached_property
    def worth(self) -> float:
        """How many independent draws the samples are worth."""
        return min(len(self.samples) / self._slowest, least_worth(self._variables[0]))

    @property
    def resolution(self) -> float:
        """The error in any one node's or edge's probability that would be seen nine times in ten."""
        return min(self.families["variables"].would_show(), 1) if "variables" in self.families else 0.0

    @property
    def beta_resolution(self) -> float:
        """The relative error in β that would be seen nine times in ten, to first order."""
        main = self.reference.main
        scale = np.abs(scores(self.model, self.world))[~is_ghost_edge(self.model)].sum()
        slope = float(scale * self.reference.mean((main - self.reference.mean(main)) ** 2))
        return self.families["main"].would_show() / slope if slope > 1e-20 else math.inf

    def _gaps(self, observed: Moments, expected: Moments) -> Gaps:
        return gaps(observed, expected, **self._floors)

    def _main(self) -> Family:
        """The sharpest test: as many batches as the rows can bear, and the exact mean if it is known."""
        batches = int(np.clip(len(self.samples) / self._slowest / 6, BATCHES, 4 * BATCHES))
        observed = moments(self.samples, self.samples.main[:, None].__getitem__, batches)
        expected = moments(self.reference, self.reference.main[:, None].__getitem__, batches)
        # The draws still give the variance, so they must have seen enough of it.
        if self.reference.exact_main is not None and len(np.unique(self.reference.main)) >= 20:
            expected = Moments(np.array([self.reference.exact_main]), expected.variance)
        return Family(self._gaps(observed, expected), lambda _: main_name(self.world), MAIN_SHARE)

    def _summaries(self) -> Family:
        return self._family(list(self.reference.summaries)[1:], lambda values: values[:, 1:])

    def _tails(self) -> Family:
        """Whether each summary has the right spread."""
        known = self.reference.summaries
        low, high = np.transpose([self.reference.middle(values) for values in known.values()])
        names = [
            f"the share of rows with {name} {side} {bound:.4g}"
            for side, bounds in (("under", low), ("over", high))
            for name, bound in zip(known, bounds, strict=True)
        ]
        return self._family(names, lambda values: np.hstack([values < low, values > high]))

    def _family(self, names: list[str], of_summaries: Callable[[Floats], NDArray[Any]]) -> Family:
        observed, expected = (
            moments(rows, of_summaries(np.column_stack(list(rows.summaries.values()))).__getitem__)
            for rows in (self.samples, self.reference)
        )
        return Family(self._gaps(observed, expected), names.__getitem__)

    def _pattern(self) -> Family:
        """Many small gaps as one: one half says which way each variable errs, and the other is tested."""
        (early, late), (known_early, known_late) = (_halves(rows) for rows in (self.samples, self.reference))
        gap = moments(early, early.variables).mean - moments(known_early, known_early.variables).mean
        direction = gap / (np.abs(gap).sum() or 1)

        def along(rows: Rows) -> Moments:
            return moments(rows, lambda part: np.einsum("rv,v", rows.variables(part), direction)[:, None])

        # What lingers from the first half into the second must not count as a pattern.
        floors = self._floors | {"least": self._slowest}
        name = "the lean of the second half of the rows towards the errors of the first"
        return Family(gaps(along(late), along(known_late), **floors), lambda _: name)

    def _states(self, law: Floats) -> Family:
        order = np.argsort(self.reference.keys)
        place = np.searchsorted(self.reference.keys, self.samples.keys, sorter=order).clip(max=len(law) - 1)
        states = self.reference.states
        return Family(
            self._gaps(frequencies(order[place], len(law)), Moments(law, law * (1 - law))),
            lambda k: f"the chance of the state {state_name(self.model, states[k], self.world)}",
        )

    def _variable_name(self, k: int) -> str:
        edges, nodes = tested(self.model, self.world)
        if k >= len(edges):
            return f"the chance that node {self.model.node_name(nodes[k - len(edges)])} is up"
        what = {"spins": "has equal ends", "bonds": "is open", "subgraph": "is in the subgraph"}[self.world]
        return f"the chance that edge {self.model.edge_name(edges[k])} {what}"


def least_worth(variables: Moments) -> float:
    """The slowest variable's worth in independent draws, doubled since the least of many is too low."""
    return 2 * variables.count / float(variables.inflation.max(where=variables.variance > 0.02, initial=1))


def local_test(spins: Rows, slowest: float, *, copies: bool) -> Family:
    """Whether each spin has the right law given its neighbours. It needs no reference.

    With ``copies``, equal rows count as one draw.
    """
    sums, variances = local_residuals(spins.model, spins.states)
    counts = np.bincount(spins.distinct[1])
    observed, expected = moments(spins, sums.__getitem__), Moments(np.zeros(len(_LOCAL)), variances)
    found = gaps(
        observed, expected, least=float(counts @ counts) / len(spins) if copies else 1, slowest=slowest
    )
    return Family(found, lambda k: f"the excess with which a spin follows {_LOCAL[k]}", 1)


def _halves(rows: Rows) -> tuple[Rows, Rows]:
    return (rows[: len(rows) // 2], rows[len(rows) // 2 :]) if rows.weights is None else (rows, rows)
