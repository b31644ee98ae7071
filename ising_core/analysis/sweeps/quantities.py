"""From the series of one model to the quantities in its row of the table."""

import math
from typing import Any

import numpy as np

from ising_core.analysis.errors import BATCHES, SHORT, Estimate, batch_variance, estimate, jackknife
from ising_core.analysis.sweeps.twins import Record, is_staggered
from ising_core.inputs import Floats
from ising_core.model import Model

QUANTITIES = {
    "energy": "Energy per node",
    "magnetization": "Magnetization m",
    "abs_magnetization": "|m|",
    "specific_heat": "Specific heat",
    "susceptibility": "Susceptibility",
    "binder": "Binder’s cumulant",
    "bond_density": "Bond density",
    "subgraph_density": "Subgraph density",
    "largest_cluster": "Largest cluster",
    "tau": "τ_int of the energy",
}
UNDEFINED = Estimate(math.nan, math.nan)


def summarise(model: Model, record: Record) -> dict[str, Estimate]:
    """Every quantity. One that is not defined for the model is NaN.

    Only the energy and the magnetizations can have a problem. Higher moments rest on rare excursions, and to
    doubt the runs that had one would leave the very runs that are too low.
    """
    energy, m, tail = record["energy"], record["magnetization"], "probes" in record
    size = np.abs(record.get("staggered", m))
    fixed_energy, fixed_m, fixed_size = _fixed(model)
    overturning = np.zeros(1)
    if "pull" in record:
        # An ordered state turns over against a weak field too seldom to be seen, and yet that can make up
        # most of the susceptibility. So each state is averaged exactly with its opposite.
        m, overturning = m * np.tanh(record["pull"]), m**2 * (1 - np.tanh(record["pull"]) ** 2)
        fixed_m = fixed_m or (fixed_size and bool(np.ptp(m) < 1e-14))
    swaying, fixed_sway = (m, fixed_m) if model.has_field else (size, fixed_size)
    plain = _mean(energy, fixed_energy, tail)
    unsettled = tail and not _has_settled(record["probes"], len(model.graph.edges))
    return {
        "energy": _sharpened(model, record, plain),
        "magnetization": _mean(m, fixed_m, tail),
        "abs_magnetization": _mean(size, fixed_size, tail),
        "specific_heat": _response(model, energy, fixed_energy, tail, unit=model.beta),
        "susceptibility": _response(model, swaying, fixed_sway, tail, hidden=overturning),
        "binder": _binder(size, fixed_size, tail),
        "bond_density": _share(model, record["bonds"], len(model.edges), tail),
        "subgraph_density": _share(model, record.get("subgraph"), len(model.edges), tail),
        "largest_cluster": _share(model, record["largest_cluster"], model.n, tail),
        "tau": Estimate(plain.tau, plain.tau_error, problem=SHORT if unsettled else ""),
    }


def first_problem(found: dict[str, Estimate]) -> str:
    """Why a row cannot be believed, or nothing."""
    return next((one.problem for one in found.values() if one.problem), "")


def _fixed(model: Model) -> tuple[bool, bool, bool]:
    """Whether locks and pins leave no freedom to the energy, to m, and to |m|."""
    graph = model.graph
    if not model.has_locks:
        return not graph.weights.any(), False, model.n == 1
    root, sign = model.locked_groups
    loose = root[graph.edges[:, 0]] != root[graph.edges[:, 1]]
    along: Any = model.satisfying_state if is_staggered(model) else 1
    moments, aligned = (np.bincount(root[:-1], sign[:-1] * signs, model.n + 1) for signs in (1, along))
    free = np.arange(model.n + 1) != root[-1]
    fixed_size = np.count_nonzero(aligned) <= 1
    return not graph.weights[loose].any(), not moments[free].any(), bool(fixed_size)


def _has_settled(probes: Floats, edges: int) -> bool:
    """Whether errors have stopped growing with the length of a batch. Many probes tell what one cannot."""
    if probes.shape[1] < 8 * BATCHES:
        return False
    long, short = (batch_variance(probes, batches).sum() for batches in (BATCHES, 4 * BATCHES))
    # By chance one probe's ratio is off by a third. On a few edges, the probes repeat each other.
    margin = math.sqrt(1 / probes.shape[2] + 1 / max(edges, 1))
    return bool(long <= (1 + margin) * short or not np.ptp(probes, axis=(0, 1)).any())


def _mean(series: Floats, fixed: bool, tail: bool) -> Estimate:
    return Estimate(float(series[0, 0]) + 0.0, 0.0) if fixed else estimate(series, long_tail=tail)


def _response(
    model: Model, series: Floats, fixed: bool, tail: bool, *, unit: float = 1.0, hidden: Any = 0.0
) -> Estimate:
    """``unit · β · n`` times the variance, of which a part may be ``hidden`` within each value."""
    if math.isinf(model.beta):
        return UNDEFINED
    if fixed or not model.beta:
        return Estimate(model.beta * model.n * float(np.mean(hidden)), 0.0)
    spread = float(np.ptp(series)) or 1.0
    centred = (series - series.mean()) / spread
    squares = centred**2 + hidden / spread / spread
    found = jackknife(lambda first, second: second - first**2, centred, squares, long_tail=tail)
    scale = (unit * spread) * (model.beta * spread) * model.n
    return Estimate(found.value * scale, found.error * scale)


def _binder(size: Floats, fixed: bool, tail: bool) -> Estimate:
    if fixed:
        return Estimate(2 / 3, 0.0) if size[0, 0] else UNDEFINED
    square = size**2
    found = jackknife(lambda second, fourth: 1 - fourth / (3 * second**2), square, square**2, long_tail=tail)
    return Estimate(found.value, found.error)


def _share(model: Model, counts: Floats | None, whole: int, tail: bool) -> Estimate:
    """A count as a share. It is a function of spins that are judged already, so it may well be rare."""
    if counts is None or not whole:
        return UNDEFINED
    found = estimate(counts, long_tail=tail)
    error = found.error
    if "frozen" in found.problem:
        # Allow for events that were never seen: two of them, each the size of a short cycle.
        certain = np.isin(model.bond_probability, (0, 1)).all()
        error = math.hypot(np.nan_to_num(error), 0 if certain else 2 * max(4, np.ptp(counts)) / counts.size)
    return Estimate(found.value / whole, error / whole)


def _sharpened(model: Model, record: Record, plain: Estimate) -> Estimate:
    """The energy, less the part of its noise that the chain's own coins explain.

    Each control has mean zero whatever came before, so subtracting it changes only the variance.
    """
    if "across" not in record or not plain.reliable or plain.tau < 1 or plain.effective_samples < 500:
        return plain
    energy = record["energy"]
    controls = [record["across"][:, 1:]]  # energy on edges between clusters, which fair coins decide
    strengths = np.abs(model.graph.weights)
    if not model.has_field and not model.has_locks and (strengths == strengths[0]).all():
        satisfied = (len(strengths) - energy[:, :-1] * model.n / strengths[0]) / 2
        controls.append(record["bonds"][:, 1:] - model.bond_probability[0] * satisfied)
    # The weights are fitted to sums over blocks, because a coin's effect lasts for about τ.
    columns = np.stack([energy[:, 1:] - plain.value, *controls], axis=-1)
    scales = np.abs(columns).max(axis=(0, 1))
    if not scales.all():
        return plain
    blocks = np.add.reduceat(
        columns / scales, np.arange(0, energy.shape[1] - 1, round(12 * plain.tau)), axis=1
    )
    blocks = blocks.reshape(-1, len(scales))
    weights = np.linalg.lstsq(blocks[:, 1:], blocks[:, 0])[0] * scales[0] / scales[1:]
    sharp = estimate(energy[:, 1:] - columns[..., 1:] @ weights)
    return sharp if sharp.reliable else plain
