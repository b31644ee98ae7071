"""The exact log partition function, by whichever method reaches the model.

Every method finds ``log Z_bonds``, which stays small as β grows. The other worlds differ by constants.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from ising_core.exact import kac_ward
from ising_core.exact.elimination import can_eliminate, require_plan
from ising_core.exact.enumeration import can_enumerate, enumerate_law, log_ceiling
from ising_core.exact.kaufman import is_uniform_torus, kaufman
from ising_core.inputs import IsingError, require_choice
from ising_core.model import Model, require_model
from ising_core.worlds import NO_SUBGRAPH, WORLDS

_FEW_FLIPS = 10  # listing so few states is quicker than loading compiled code
_QUICK_ENTRIES = 2**24
_QUICK_EDGES = 2**15


def log_partition(model: Model, *, world: str = "spins", method: str | None = None) -> float:
    """The exact log of the sum of the weights of all states of one world.

    Parameters
    ----------
    world
        ``"spins"``, ``"bonds"`` or ``"subgraph"``.
    method
        ``"kaufman"``, ``"enumeration"``, ``"elimination"`` or ``"kac-ward"``. By default, the one that
        ``partition_method`` names.

    Examples
    --------
    >>> from ising_core import lattice
    >>> round(log_partition(Model(lattice("square", 32, periodic=True), beta=0.3)), 6)
    809.532489
    """
    log_constant(model, world)  # a world that has no sum is refused before the work
    if method is None:
        method = partition_method(model)
    elif not METHODS[require_choice(method, METHODS, "method")].applies(model):
        raise IsingError(f"The method {method!r} needs {METHODS[method].needs}. Leave the method out.")
    return in_world(model, METHODS[method].log_z_bonds(model), world)


def in_world(model: Model, log_z_bonds: float, world: str) -> float:
    """``log Z`` of any world, from that of the bonds."""
    log_z = log_z_bonds + log_constant(model, world)
    if not math.isfinite(log_z):
        raise IsingError(
            "The couplings are so large that even log Z is past 1e308. Lower beta, or make it inf."
        )
    return log_z


def partition_method(model: Model) -> str:
    """The name of the method that ``log_partition`` would use, or an error that points to the estimate."""
    if method := exact_method(model):
        return method
    remedy = (
        "It is frustrated, so estimate_log_partition cannot serve either: use a smaller graph."
        if model.frustrated
        else "Use estimate_log_partition."
    )
    raise IsingError(
        "No exact method reaches this model: it is too wide for elimination, is not a uniform square torus, "
        f"and is not a planar graph of up to {kac_ward.MAX_EDGES:,} edges with no field. {remedy}"
    )


def exact_method(model: Model, *, quick: bool = False) -> str | None:
    """The best method for a model, or None. If ``quick``, only one that takes under about a second."""
    if is_uniform_torus(require_model(model)):
        return "kaufman"
    if can_enumerate(model, most=_FEW_FLIPS):
        return "enumeration"
    size = len(model.edges)
    if (not quick or size <= 8 * _QUICK_EDGES) and can_eliminate(model, most=_QUICK_ENTRIES):
        return "elimination"
    if quick:
        return "kac-ward" if size <= _QUICK_EDGES and kac_ward.embed(model) else None
    # The determinant is the quicker, but can lose its digits on a frustrated model.
    slower = ("elimination", "kac-ward") if model.frustrated else ("kac-ward", "elimination")
    return next((name for name in slower if METHODS[name].applies(model)), None)


def log_constant(model: Model, world: str) -> float:
    """``log Z_world − log Z_bonds``, by Huber's Theorems 1 and 3."""
    require_model(model)
    if require_choice(world, WORLDS, "world") == "spins":
        return log_ceiling(model)
    if world == "subgraph":
        model.require_balanced(NO_SUBGRAPH)
        return -model.n * math.log(2) - float(np.log1p(-model.bond_probability / 2).sum())
    return 0.0


def _enumerate(model: Model) -> float:
    return float(logsumexp(enumerate_law(model).log_ratios))


class Method(NamedTuple):
    needs: str
    applies: Callable[[Model], object]
    log_z_bonds: Callable[[Model], float]


METHODS = {
    "kaufman": Method(
        "an unfrustrated square torus with sides from 3 up, one coupling and no field",
        is_uniform_torus,
        lambda model: kaufman(model).log_z_bonds,
    ),
    "enumeration": Method("at most 20 free spins", can_enumerate, _enumerate),
    "elimination": Method(
        "a graph of small treewidth", can_eliminate, lambda model: require_plan(model).log_z_bonds()
    ),
    "kac-ward": Method(
        f"a graph of 1 to {kac_ward.MAX_EDGES:,} edges that is planar, ghost included",
        kac_ward.embed,
        kac_ward.kac_ward,
    ),
}
