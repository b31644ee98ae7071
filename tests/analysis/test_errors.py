import numpy as np
import pytest
from scipy.signal import lfilter

import ising_core as ic
from ising_core.analysis.errors import autocorrelation, jackknife


def correlated(tau, shape, rng):
    """A stationary normal series with mean 0, variance 1 and this τ_int."""
    rho = (2 * tau - 1) / (2 * tau + 1)
    noise = np.random.default_rng(rng).normal(size=shape)
    noise[..., 1:] *= np.sqrt(1 - rho**2)
    return lfilter([1], [1, -rho], noise)


@pytest.mark.parametrize("tau", [0.25, 0.5, 5, 50])
def test_error_and_tau_of_a_known_series(tau):
    found = ic.estimate(correlated(tau, (2, 200_000), 0))
    assert found.reliable
    assert found.tau == pytest.approx(tau, abs=5 * found.tau_error)
    assert found.tau_error < tau / 8
    assert found.error == pytest.approx(np.sqrt(2 * tau / 400_000), rel=0.15)


def test_intervals_cover_the_mean_and_the_variance():
    runs = correlated(5, (200, 2, 4000), 1)
    means = [ic.estimate(run) for run in runs]
    variances = [jackknife(lambda x, square: square - x**2, run, run**2) for run in runs]
    for found, truth in ((means, 0), (variances, 1)):
        assert np.std([(one.value - truth) / one.error for one in found]) == pytest.approx(1, abs=0.25)
        assert np.mean([one.reliable for one in found]) > 0.95


@pytest.mark.parametrize(
    ("series", "problem"),
    [
        ([0.3], "too short"),
        (correlated(0.5, 30, 0), "too short"),
        (correlated(200, 2000, 0), "too short"),
        (np.full(5000, 0.1), "frozen"),
        ([np.zeros(5000), correlated(1, 5000, 0)], "frozen"),
        (np.arange(5000) % 700 == 0, "nearly frozen"),
        (correlated(1, 20_000, 0) + np.linspace(0, 0.4, 20_000), "drifting"),
        (correlated(1, 20_000, 0) + 5 * np.exp(-np.arange(20_000) / 200), "drifting"),
        (correlated(1, (2, 20_000), 0) + np.array([[0], [0.15]]), "at odds with its twin"),
    ],
)
def test_a_bad_run_is_not_believed(series, problem):
    found = ic.estimate(series)
    assert (found.reliable, found.problem) == (False, problem)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_do_not_matter(unit):
    series = correlated(3, 5000, 0)
    assert ic.estimate(series * unit).error / unit == pytest.approx(ic.estimate(series).error)


def test_autocorrelation_decays_as_it_should():
    assert autocorrelation(correlated(4.5, 200_000, 0), 5) == pytest.approx(0.8 ** np.arange(6), abs=0.02)


@pytest.mark.parametrize("series", [[], [1, np.nan], [1, np.inf], np.zeros((2, 2, 2)), "abc", [[1, 2], [3]]])
def test_bad_series_are_refused(series):
    with pytest.raises(ic.IsingError, match="series"):
        ic.estimate(series)
