"""The potentials of a positive law, after Pollard's note on Möbius inversion and Markov random fields.

A *table* has one axis for each variable, and one weight for each state. It need not be normalised.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp, softmax

from ising_core.exact.enumeration import enumerate_law
from ising_core.graphs.graph import Graph
from ising_core.inputs import (
    Flags,
    Floats,
    IsingError,
    require_choice,
    require_count,
    require_number,
    require_numbers,
)
from ising_core.model import Model, require_model

Potentials: TypeAlias = dict[tuple[int, ...], Floats]
MAX_CELLS = 2**26  # in a table, and in all of its potentials together
MAX_TERMS = 2**18
ZEROS = "The theorem needs a positive law, since it takes the log of every probability."


def potentials(
    table: ArrayLike,
    reference: Sequence[int] | None = None,
    *,
    measure: str | Sequence[ArrayLike] | None = None,
    atol: float = 1e-9,
) -> Potentials:
    """Split the log of a positive law into one term for each set of variables.

    Parameters
    ----------
    table
        Positive weights, with one axis for each variable.
    reference
        One index for each axis, all 0 by default. A term vanishes where any of its variables is at it.
    measure
        In place of a reference point, ``"uniform"`` or weights along each axis. Each term then has mean 0
        in each of its variables, which is Hoeffding's decomposition.
    atol
        Terms that are within this of zero everywhere are left out.

    Returns
    -------
    ``{sorted tuple of axes: array over those axes}``, adding up to the log of the normalised table.

    Examples
    --------
    >>> terms = potentials(np.exp([[0.4, -0.4], [-0.4, 0.4]]), measure="uniform")
    >>> list(terms), terms[0, 1][1, 1].round(9).item()
    ([(), (0, 1)], 0.4)
    """
    return potentials_of_logs(log_table(table), reference, measure=measure, atol=atol)


def potentials_of_logs(
    logs: Floats,
    reference: Sequence[int] | None = None,
    *,
    measure: str | Sequence[ArrayLike] | None = None,
    atol: float = 1e-9,
) -> Potentials:
    """``potentials`` from log weights, for a law whose probabilities would underflow."""
    if not 0 <= require_number(atol, "atol") < math.inf:
        raise IsingError(f"atol must be a finite number from 0 up, not {atol}.")
    measures = _measures(logs.shape, reference, measure)
    packed = np.array(logs - logsumexp(logs), order="C")
    # One pass for each variable. The mean takes the place of one centred value, which the others determine.
    for axis, weights in enumerate(measures):
        lines = packed.reshape(math.prod(logs.shape[:axis]), len(weights), -1)
        mean = np.einsum("avb,v->ab", lines, weights)
        lines -= mean[:, None]
        lines[:, weights.argmax()] = mean
    terms = _unpack(packed, _present(packed, measures, atol), measures, (), 0)
    kept = {axes: term for axes, term in terms if np.abs(term).max() > atol or not axes}
    return dict(sorted(kept.items(), key=lambda item: (len(item[0]), item[0])))


def _present(packed: Floats, measures: list[Floats], atol: float) -> Flags:
    """For each set of variables, whether its term may pass ``atol``. Refuses a result too large to hold."""
    largest, cells = np.abs(packed), np.ones(())
    for axis, weights in enumerate(measures):
        lines, pivot = np.moveaxis(largest, axis, 0), weights.argmax()
        others = np.delete(lines, pivot, axis=0).max(axis=0, initial=0) * max(1, 1 / weights[pivot] - 1)
        choices = min(len(weights), 2)  # a variable with one value is in no term
        largest = np.stack([lines[pivot], others][:choices], axis)
        cells = np.multiply.outer(cells, [1, len(weights)][:choices])
    present = np.array(largest > atol)
    present.flat[0] = True
    if present.sum() > MAX_TERMS or cells[present].sum() > MAX_CELLS:
        raise IsingError(
            f"This law has {present.sum():,} potentials with {cells[present].sum():,.0f} values, too many to "
            f"hold. The limits are {MAX_TERMS:,} and {MAX_CELLS:,}. Use fewer variables, or a larger atol."
        )
    return present


def _unpack(
    packed: Floats, present: Any, measures: list[Floats], chosen: tuple[int, ...], axis: int
) -> Iterator[tuple[tuple[int, ...], Floats]]:
    """Decide for each axis in turn whether it is in the term."""
    if axis == len(measures):
        yield chosen, packed
        return
    weights, place = measures[axis], len(chosen)
    pivot = weights.argmax()
    if present[0].any():
        yield from _unpack(np.asarray(packed.take(pivot, place)), present[0], measures, chosen, axis + 1)
    if present[1:].any():
        centred = packed.copy()
        lines = centred.reshape(math.prod(packed.shape[:place]), len(weights), -1)
        lines[:, pivot] = 0
        lines[:, pivot] -= np.einsum("avb,v->ab", lines, weights / weights[pivot])
        yield from _unpack(centred, present[1], measures, (*chosen, axis), axis + 1)


def _measures(shape: tuple[int, ...], reference: Any, measure: Any) -> list[Floats]:
    """One probability vector for each axis. A reference point is a product of point masses."""
    if reference is not None and measure is not None:
        raise IsingError("Give a reference point or a measure, not both.")
    if isinstance(measure, str):
        require_choice(measure, ["uniform"], "measure")
        return [np.full(size, 1 / size) for size in shape]
    given = measure if measure is not None else [0] * len(shape) if reference is None else reference
    if not hasattr(given, "__len__") or len(given) != len(shape):
        what = "reference" if measure is None else "measure"
        raise IsingError(f"The {what} needs one entry for each of the table's {len(shape)} axes.")
    one = _point_mass if measure is None else _probabilities
    return [one(entry, axis, shape[axis]) for axis, entry in enumerate(given)]


def _point_mass(index: Any, axis: int, size: int) -> Floats:
    return 1.0 * (
        np.arange(size) == require_count(index, f"The reference's index on axis {axis}", most=size - 1)
    )


def _probabilities(entry: Any, axis: int, size: int) -> Floats:
    weights = require_numbers(entry, f"The measure on axis {axis}")
    if weights.shape != (size,) or weights.min() < 0 or not 0 < weights.sum() < math.inf:
        raise IsingError(f"The measure on axis {axis} needs {size} finite weights from 0 up, not all 0.")
    return weights / weights.sum()


def log_table(table: ArrayLike, *, zeros: bool = False) -> Floats:
    """The log of each weight. An entry that cannot be a weight is named."""
    weights = require_numbers(table, "A table's weight")
    if not 0 < weights.size <= MAX_CELLS:
        raise IsingError(f"The table has {weights.size:,} entries. It needs from 1 to {MAX_CELLS:,}.")
    faults = (weights < 0) | np.isinf(weights) | ((weights == 0) & (not zeros or not weights.any()))
    if faults.any():
        state = tuple(map(int, np.unravel_index(faults.argmax(), faults.shape)))
        why = ZEROS if weights[state] == 0 else "A weight must be finite, and not negative."
        raise IsingError(f"The table's entry at {state} is {weights[state]:g}. {why}")
    with np.errstate(divide="ignore"):
        return np.log(weights)


def model_logs(model: Model, *, world: str = "spins") -> Floats:
    """The log weights of a small model's spins or bonds as a table. Index 0 is down, or closed."""
    require_model(model)
    law = enumerate_law(model, world=world)
    variables = law.states.shape[1]
    if len(law.states) < 2**variables:
        cause = {
            "spins": "a lock or a pin forbids some spins",
            "bonds": "a lock, a pin, a coupling of 0 or a frustrated cycle forbids some bonds",
            "subgraph": "every subgraph with an odd node has weight 0",
        }
        raise IsingError(f"This law has zeros: {cause[world]}. {ZEROS}")
    return law.log_ratios.reshape((2,) * variables)


def implied_graph(terms: Mapping[tuple[int, ...], Any], variables: int) -> Graph:
    """The smallest graph on which the law is Markov: it joins any two variables that share a potential."""
    return Graph(variables, sorted({pair for axes in terms for pair in combinations(sorted(axes), 2)}))


def gibbs_table(terms: Mapping[tuple[int, ...], ArrayLike], shape: Sequence[int]) -> Floats:
    """The normalised law with these potentials. It is Markov on any graph in which each set is a clique.

    Examples
    --------
    >>> gibbs_table({(0, 1): np.log([[3, 1], [1, 3]])}, (2, 2))
    array([[0.375, 0.125],
           [0.125, 0.375]])
    """
    sizes = [require_count(size, "An axis's length", least=1) for size in shape]
    require_count(math.prod(sizes), "The number of states", most=MAX_CELLS)
    logs = np.zeros(sizes)
    for axes, term in terms.items():
        if not isinstance(axes, tuple) or len(set(axes) & set(range(len(sizes)))) < len(axes):
            raise IsingError(
                f"The key {axes!r} must be a tuple of different axes, from 0 to {len(sizes) - 1}."
            )
        values, wanted = require_numbers(term, f"The potential on {axes}"), tuple(sizes[k] for k in axes)
        if values.shape != wanted or not np.isfinite(values).all():
            raise IsingError(f"The potential on {axes} must be finite numbers of shape {wanted}.")
        np.moveaxis(logs, axes, range(-len(axes), 0))[...] += values
    return softmax(logs)
