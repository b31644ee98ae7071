"""Exact values of what a chain measures, wherever some exact method is quick."""

import math
from contextlib import suppress

import numpy as np

from ising_core.exact import kac_ward
from ising_core.exact.enumeration import can_enumerate, enumerate_law
from ising_core.exact.kaufman import kaufman
from ising_core.exact.marginals import Marginals, tempered
from ising_core.exact.partition import exact_method, log_partition
from ising_core.inputs import IsingError, Spins
from ising_core.model import Model

Values = dict[str, float]
_MOST_FLIPS = 16
# Five-point differences: the first and the second derivative.
_STENCILS = np.array([[1, -8, 0, 8, -1], [-1, 16, -30, 16, -1]]) / 12


def has_exact_values(model: Model, *, quick: bool = True) -> bool:
    """Whether some exact method applies. It does none of the sum."""
    return exact_method(model, quick=quick) is not None


def exact_values(model: Model, *, quick: bool = True) -> Values:
    """Whichever of these are known exactly, and are defined. Empty if no method applies.

    ``log_z`` is of the spins. ``energy``, ``specific_heat``, ``magnetization``, ``abs_magnetization``,
    ``susceptibility`` and ``binder`` are per node, and staggered, as a chain's are. ``bond_density`` and
    ``subgraph_density`` are means over ``model.edges``. With ``quick``, a method that would take more than
    a few seconds is not used.

    Examples
    --------
    >>> from ising_core import lattice
    >>> round(exact_values(Model(lattice("square", 4, periodic=True), beta=0.3))["energy"], 6)
    -0.844054
    """
    values: Values = {}
    if method := exact_method(model, quick=quick):
        with suppress(IsingError):  # digits lost at a huge β: what was found before that still holds
            values["log_z"] = log_partition(model, method=method)
            values |= {"kaufman": _of_torus, "kac-ward": _of_planar}.get(method, _of_narrow)(model)
            values |= _of_few_spins(model) if can_enumerate(model, most=_MOST_FLIPS) else {}
        if not model.has_field:
            values["magnetization"] = 0.0
    if math.isinf(model.beta):
        values.pop("specific_heat", None)
        values.pop("susceptibility", None)
    return {name: float(value) for name, value in values.items()}


def _of_torus(model: Model) -> Values:
    _, broken, variance = kaufman(model)
    k, share = abs(float(model.couplings[0])), broken / (2 * model.n)
    p = -math.expm1(-2 * k)
    return {
        "energy": -2 * abs(model.graph.weights[0]) * (1 - 2 * share),
        "specific_heat": variance / model.n * k * k * 4,
        "bond_density": p * (1 - share),
        "subgraph_density": max(p / 2 - (share and share * math.sinh(2 * k)), 0),
    }


def _of_narrow(model: Model) -> Values:
    marginals, m = Marginals(model), len(model.graph.edges)
    means, weights = marginals.means, model.graph.weights
    counted = np.isfinite(weights) & (weights != 0)
    values = {
        "energy": -weights[counted] @ means.correlations[:m][counted] / model.n,
        "specific_heat": marginals.energy_variance() / model.n,
        "magnetization": means.spins.mean(),
    }
    if model.has_field and math.isfinite(model.beta):
        values["susceptibility"] = model.beta * marginals.spin_variance(_signs(model)) / model.n
    for name, chances in (("bond_density", means.bonds), ("subgraph_density", means.subgraph)):
        if chances is not None and len(chances):
            values[name] = chances.mean()
    return values


def _of_planar(model: Model) -> Values:
    """Differences of the determinant in log β, good to about 1e-7."""
    if (
        model.beta == 0
        or model.has_locks
        or model.has_field
        or not 1e-3 < np.abs(model.couplings).max() < 1e3
    ):
        return {}
    embedding, step = kac_ward.embed(model), 0.03 / math.sqrt(model.n)
    assert embedding
    couplings = embedding.network.couplings
    logs = [
        embedding.log_z_bonds(couplings * (1 + k * step), frustrated=model.frustrated and k == 0)
        for k in range(-2, 3)
    ]
    slope, bend = _STENCILS @ (np.array(logs) - logs[2]) / (step, step**2) / model.n
    return {
        "energy": -(slope + np.abs(couplings).sum() / model.n) / model.beta,
        "specific_heat": max(bend, 0),
    }


def _of_few_spins(model: Model) -> Values:
    law = enumerate_law(tempered(model))
    m = np.abs(law.states @ _signs(model).astype(float)) / model.n
    first, second, fourth = (law.probabilities @ m**power for power in (1, 2, 4))
    values = {"abs_magnetization": first}
    if second > 1e-100:
        values["binder"] = 1 - fourth / (3 * second**2)
    if not model.has_field and math.isfinite(model.beta):
        values["susceptibility"] = model.beta * (law.probabilities @ (m - first) ** 2) * model.n
    return values


def _signs(model: Model) -> Spins:
    """A balanced model with no field is measured against its satisfying state."""
    staggered = None if model.has_field else model.satisfying_state
    return np.ones(model.n, np.int8) if staggered is None else staggered
