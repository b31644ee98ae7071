"""Means of many columns at once, and how surprising the gap between two sets of them is."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtr

from ising_core.analysis.checking.statistics import Rows
from ising_core.inputs import Floats

BATCHES = 100


@dataclass(frozen=True, eq=False)
class Moments:
    """Each column's mean and variance. Draws also have the means of consecutive batches; a law has none."""

    mean: Floats
    variance: Floats
    batches: Floats | None = None
    count: float = np.inf

    @cached_property
    def memory(self) -> Floats:
        """The factor by which the likeness of neighbouring batches widens their mean's variance."""
        if self.batches is None:
            return np.ones_like(self.mean)
        gaps = self.batches - self.batches.mean(axis=0)
        likeness = _ratio((gaps[1:] * gaps[:-1]).sum(axis=0), (gaps * gaps).sum(axis=0)).clip(0, 0.99)
        return (1 + likeness) / (1 - likeness)

    @cached_property
    def inflation(self) -> Floats:
        """How many rows are worth one independent draw: 2τ, and at least 1."""
        if self.batches is None:
            return np.ones_like(self.mean)
        of_mean = self.batches.var(axis=0, ddof=1) / len(self.batches) * self.memory
        return _ratio(of_mean * self.count, self.variance).clip(1, self.count)

    @property
    def freedom(self) -> Floats:
        """The degrees of freedom of each column's error bar."""
        return np.maximum((np.inf if self.batches is None else len(self.batches)) / self.memory - 1, 1)


def batch_edges(count: int, batches: int = BATCHES) -> NDArray[Any]:
    """Where each batch starts, and where the last one ends."""
    return np.linspace(0, count, min(batches, count) + 1).astype(int)


def moments(rows: Rows, columns: Callable[[slice], NDArray[Any]], batches: int = BATCHES) -> Moments:
    """The moments of some columns, which are asked for a batch at a time."""
    edges, sums, squares = batch_edges(len(rows), batches), [], []
    for part in (slice(*ends) for ends in pairwise(edges)):
        values = columns(part)
        weights = np.ones(len(values)) if rows.weights is None else rows.weights[part]
        sums.append(np.einsum("rc,r", values, weights))
        squares.append(sums[-1] if values.dtype == bool else np.einsum("rc,rc,r->c", values, values, weights))
    total = len(rows) if rows.weights is None else 1
    mean = np.sum(sums, axis=0) / total
    variance = (np.sum(squares, axis=0) / total - mean**2).clip(0)
    if rows.weights is not None:
        return Moments(mean, variance)
    return Moments(mean, variance, np.array(sums) / np.diff(edges)[:, None], len(rows))


def frequencies(which: NDArray[Any], kinds: int) -> Moments:
    """The moments of being each of several kinds, where every row is one of them."""
    edges = batch_edges(len(which))
    counts = np.array([np.bincount(which[start:stop], minlength=kinds) for start, stop in pairwise(edges)])
    mean = counts.sum(axis=0) / len(which)
    return Moments(mean, mean * (1 - mean), counts / np.diff(edges)[:, None], len(which))


@dataclass(frozen=True, eq=False)
class Gaps:
    """A family of statistics, observed beside expected. ``sigmas`` is each gap on the normal law's scale."""

    expected: Floats
    observed: Floats
    errors: Floats
    sigmas: Floats


def gaps(observed: Moments, expected: Moments, *, least: float, slowest: float) -> Gaps:
    """Compare two sets of means, erring on the side of wide error bars.

    Each column takes the larger of its two variances, which keeps rare events from looking like many
    sigmas. ``least`` is an inflation that all columns have. One that has moved too little to show its own
    takes ``slowest``.
    """
    variance = np.maximum(observed.variance, expected.variance)
    floor = np.where(observed.variance < variance / 2, max(least, slowest), least)
    inflation = np.maximum(observed.inflation, floor).clip(max=observed.count)
    errors = np.sqrt(variance * (inflation / observed.count + expected.inflation / expected.count))
    gap = observed.mean - expected.mean
    t = gap / np.maximum(errors, 1e-7)  # below that, a gap is rounding
    tail = stdtr(np.minimum(observed.freedom, expected.freedom), -np.abs(t))
    return Gaps(expected.mean, observed.mean, errors, -np.sign(t) * ndtri(tail.clip(1e-300)))


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 1e-20)
