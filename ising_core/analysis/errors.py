"""Means with error bars that allow for autocorrelation, and a verdict on whether to believe them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ising_core.inputs import Floats, IsingError, require_numbers

FEWEST_SAMPLES = 100  # effective ones: with fewer, the error of the error is above a fifth
FEWEST_EXCURSIONS = 12
BATCHES = 8
MOST_BINS = 4096  # a longer chain is averaged in bins first, which changes neither its mean nor its error
SIGMAS = 5  # how far apart two stretches of a run may be by chance
SHORT, FROZEN, DRIFTING, AT_ODDS = "too short", "frozen", "drifting", "at odds with its twin"


@dataclass(frozen=True)
class Estimate:
    """A value and its standard error. ``tau`` is ``τ_int = ½ + Σ ρ(t)``, in sweeps.

    ``problem`` says why the error cannot be believed, and is empty if it can.
    """

    value: float
    error: float
    tau: float = 0.5
    tau_error: float = 0.0
    effective_samples: float = math.inf
    problem: str = ""

    @property
    def reliable(self) -> bool:
        return not self.problem

    def __str__(self) -> str:
        return with_error(self.value, self.error) + (f" (unreliable: {self.problem})" if self.problem else "")


def estimate(series: ArrayLike, *, long_tail: bool = False) -> Estimate:
    """The mean of one value a sweep, or of several chains as rows, after their burn-in.

    It is not ``reliable`` if the run is too short, frozen or drifting, or if the chains disagree.
    With ``long_tail`` the error also allows for a slow mode too faint to show in ρ, as tempering has.

    Examples
    --------
    >>> noise = estimate(np.random.default_rng(0).normal(size=10_000))
    >>> round(noise.error, 2), round(noise.tau, 1), noise.reliable
    (0.01, 0.5, True)
    >>> estimate([1.0] * 10_000).problem
    'frozen'
    """
    chains = as_chains(series)
    value = float(chains.mean())
    if chains.shape[1] < 8:
        return Estimate(value, math.nan, math.nan, math.nan, math.nan, SHORT)
    spread = float(np.ptp(chains))
    if spread <= 4 * np.spacing(abs(value)):
        return Estimate(value, math.nan, math.nan, math.nan, math.nan, FROZEN)
    chains = (chains - value) / spread  # no square can now overflow or vanish
    length = _bin_length(chains, MOST_BINS)
    bins = _binned(chains, length)
    variance = _variance_of_mean(bins) * bins.size * length / chains.size
    if long_tail:  # so few batches call for Student's wider interval
        variance = max(variance, 1.18 * float(batch_variance(chains, BATCHES)))
    samples = float(chains.var(ddof=1) / variance) if variance else math.inf
    tau = chains.size / samples / 2
    # Madras and Sokal's variance of τ, for a window of about 4τ that is never less than a few bins.
    window = max(4 * tau, 2 * length)
    tau_error = tau * math.sqrt(2 * (2 * window + 1) / chains.size)
    problem = _problem(bins, samples) if variance else FROZEN
    return Estimate(value, spread * math.sqrt(variance), tau, tau_error, samples, problem)


def jackknife(function: Callable[..., Floats], *series: ArrayLike, long_tail: bool = False) -> Estimate:
    """A function of the means of some series, such as a variance or a ratio, with a jackknife error.

    The function takes one array for each series. The jackknife's pseudo-values, one for each bin left
    out, are judged as a series of their own, so that bins shorter than τ do no harm.

    Examples
    --------
    >>> x = np.random.default_rng(0).normal(size=10_000)
    >>> variance = jackknife(lambda first, second: second - first**2, x, x**2)
    >>> round(variance.value, 2), round(variance.error, 2)
    (1.0, 0.01)
    """
    chains = [as_chains(one) for one in series]
    length = _bin_length(chains[0], MOST_BINS // 4)
    bins = [_binned(one, length) for one in chains]
    count = bins[0].size
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(function(*(one.mean() for one in chains)))
        left_out = function(*((one.sum() - one) / (count - 1) for one in bins))
    if not np.isfinite(left_out).all():
        return Estimate(value, math.nan, math.nan, math.nan, math.nan, FROZEN if count > 1 else SHORT)
    judged = estimate(left_out, long_tail=long_tail)
    return replace(
        judged,
        value=value,
        error=judged.error * (count - 1),
        tau=judged.tau * length,
        tau_error=judged.tau_error * length,
    )


def batch_variance(chains: Floats, batches: int) -> Floats:
    """The variance of the mean, if each chain's batches are independent. Any further axes are kept."""
    means = np.concatenate([batch.mean(axis=1) for batch in np.array_split(chains, batches, axis=1)])
    return means.var(axis=0, ddof=1) / len(means)


def autocorrelation(series: ArrayLike, lags: int) -> Floats:
    """``ρ(0)`` to ``ρ(lags)``, averaged over the chains. A frozen chain has ρ = 1 throughout."""
    from arviz_stats.base import array_stats

    chains = as_chains(series)
    covariance = array_stats.autocov(chains, axis=1).mean(axis=0)[: lags + 1]
    return covariance / covariance[0] if np.ptp(chains, axis=1).any() else np.ones_like(covariance)


def with_error(value: float, error: float) -> str:
    """A value to as many places as show two digits of its error.

    Examples
    --------
    >>> with_error(0.440712, 0.00023)
    '0.44071 ± 0.00023'
    """
    if not 0 < error < math.inf:
        return f"{value:.6g}" if error == 0 else f"{value:.6g} ± ?"
    places = min(max(1 - math.floor(math.log10(error)), 0), 15)
    return f"{value:.{places}f} ± {error:.{places}f}"


def as_chains(series: ArrayLike) -> Floats:
    """Finite numbers, with a row for each chain."""
    chains = np.atleast_2d(require_numbers(series, "The series"))
    if chains.ndim > 2 or not chains.size:
        raise IsingError(
            f"The series has shape {np.shape(series)}. Give one value a sweep, or a row for each chain."
        )
    if np.isinf(chains).any():
        raise IsingError("The series holds an infinite value, so it has no mean. Give finite numbers.")
    return chains


def _bin_length(chains: Floats, most_bins: int) -> int:
    return -(-chains.shape[1] // most_bins)


def _binned(chains: Floats, length: int) -> Floats:
    whole = chains[:, : chains.shape[1] // length * length]
    return np.einsum("cbs->cb", whole.reshape(len(chains), -1, length)) / length


def _variance_of_mean(bins: Floats) -> float:
    from arviz_stats.base import array_stats  # slow to import

    if np.ptp(bins) < 1e-12:
        return 0.0
    return float(bins.var(ddof=1) / array_stats.ess(bins, method="mean"))


def _problem(bins: Floats, samples: float) -> str:
    """Stretches of the run are compared by the noise within the later halves, which no offset inflates."""
    length = bins.shape[1]
    late = bins[:, length // 2 :]
    noise = _variance_of_mean(late - late.mean(axis=1, keepdims=True)) * late.size  # of the mean of one bin
    if not np.ptp(bins, axis=1).all() or not noise:
        return FROZEN
    if length < FEWEST_SAMPLES / 2 or late.var(axis=1).mean() / noise * bins.size < FEWEST_SAMPLES:
        return SHORT
    # Cochran's rule: a mean that rests on a few rare excursions is far from normal.
    if late.size * late.var() / noise < FEWEST_EXCURSIONS / 2 * _skewness(late) ** 2:
        return "nearly frozen" if np.mean(late == np.median(late)) > 0.5 else SHORT
    for early in (length // 10, length // 2):
        step = bins[:, :early].mean() - bins[:, early:].mean()
        if step**2 > SIGMAS**2 * noise * (1 / early + 1 / (length - early)) / len(bins):
            return DRIFTING
    if np.ptp(bins.mean(axis=1)) ** 2 > SIGMAS**2 * noise * 2 / length * max(1, math.log10(len(bins)) + 0.5):
        return AT_ODDS
    return SHORT if samples < FEWEST_SAMPLES else ""


def _skewness(values: Floats) -> float:
    centred = (values - values.mean()) / values.std()
    return float((centred * centred * centred).mean())
