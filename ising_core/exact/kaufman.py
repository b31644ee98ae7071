"""The uniform square torus of any size, from Kaufman's "Crystal statistics II" (1949).

``Z = ½ (2 sinh 2K)^(n/2) (Z₁ + Z₂ + Z₃ + Z₄)``, where each ``Z`` is a product of ``2 cosh`` or ``2 sinh`` of
``rows · γ / 2`` over the odd or the even modes. Arrays of three rows hold a value and its two derivatives
in ``u = log sinh 2K``, which is 0 at the critical point.
"""

import math
from typing import NamedTuple

import numpy as np

from ising_core.inputs import Floats
from ising_core.model import Model

# Beyond these the formula's terms cancel, and the first term of a series is exact to rounding.
_HOT, _COLD = 1e-6, 5.0


class Torus(NamedTuple):
    """``log Z_bonds``, and the mean and variance of the number of edges that are not satisfied."""

    log_z_bonds: float
    broken: float
    variance: float


def is_uniform_torus(model: Model) -> bool:
    """Whether the model is a square torus with one finite coupling, no field and no frustration."""
    block = model.graph.lattice
    if not block or block.kind != "square" or not block.periodic or not block.is_simple or model.has_field:
        return False
    coupling = model.couplings[0]
    balanced = coupling >= 0 or not any(side % 2 for side in block.shape)
    return bool(balanced and np.isfinite(coupling) and (model.couplings == coupling).all())


def kaufman(model: Model) -> Torus:
    """The exact sums for a model that ``is_uniform_torus``."""
    assert model.graph.lattice
    k, n = abs(float(model.couplings[0])), model.n
    if k < _HOT:
        return Torus(n * (math.log(2) + k * k - 2 * k), n * (1 - k), n / 2)
    if k > _COLD:
        flipped = n * math.exp(-8 * k)
        return Torus(math.log(2) + flipped, 4 * flipped, 16 * flipped)
    u = math.log(math.sinh(2 * k))
    log_sum, slope, bend = _log_of_four_products(u, *sorted(model.graph.lattice.shape))
    slope += n / 2
    du, ddu = 2 / math.tanh(2 * k), -4 / math.sinh(2 * k) ** 2
    return Torus(
        log_sum + n / 2 * (math.log(2) + u - 4 * k) - math.log(2),
        max(n - slope * du / 2, 0),
        max((bend * du**2 + slope * ddu) / 4, 0),
    )


def _log_of_four_products(u: float, columns: int, rows: int) -> tuple[float, float, float]:
    angles = np.pi * np.arange(1, 2 * columns) / columns
    modes, zero_mode = rows / 2 * _modes(u, angles), rows / 2 * _zero_mode(u)
    logs, factors = [], []
    for way in (1, -1):
        logs += [_log_factors(modes[:, 0::2], way), _log_factors(modes[:, 1::2], way)]
        # The zero mode's sinh changes sign at the critical point, so it stays outside the logarithm.
        a, da, dda = zero_mode
        cosh, sinh = 1 + math.exp(-2 * abs(a)), math.copysign(math.expm1(-2 * abs(a)), a)
        this, other = (cosh, sinh)[::way]
        logs[-1][0] += abs(a)
        factors += [(1, 0, 0), (this, other * da, this * da**2 + other * dda)]
    (log, dlog, ddlog), (factor, dfactor, ddfactor) = np.transpose(logs), np.transpose(factors)
    weights = np.exp(log - log.max())
    total = weights @ factor
    slope = weights @ (factor * dlog + dfactor) / total
    off = dlog - slope
    bend = weights @ (factor * (ddlog + off**2) + 2 * dfactor * off + ddfactor) / total
    return float(log.max() + math.log(total)), float(slope), float(bend)


def _modes(u: float, angles: Floats) -> Floats:
    """``cosh γ = 2 cosh u − cos angle``, in a form that keeps its digits near the critical point."""
    gamma = 2 * np.arcsinh(np.sqrt(2 * math.sinh(u / 2) ** 2 + np.sin(angles / 2) ** 2))
    slope = 2 * math.sinh(u) / np.sinh(gamma)
    return np.array([gamma, slope, (2 * math.cosh(u) - slope**2 * np.cosh(gamma)) / np.sinh(gamma)])


def _zero_mode(u: float) -> Floats:
    half = math.asinh(math.sqrt(2) * math.sinh(u / 2))
    slope = math.sqrt(2) * math.cosh(u / 2) / math.cosh(half)
    return np.array([2 * half, slope, math.tanh(half) * (1 - slope**2) / 2])


def _log_factors(modes: Floats, way: int) -> Floats:
    """``Σ log(e^a + way · e^−a)`` over positive ``a``."""
    a, da, dda = modes
    slope = np.tanh(a) ** way
    return np.sum([a + np.log1p(way * np.exp(-2 * a)), slope * da, slope * dda + (1 - slope**2) * da**2], 1)
