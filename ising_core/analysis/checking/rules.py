"""The hard rules of each world, and a state in words."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ising_core.inputs import IsingError
from ising_core.model import Model
from ising_core.worlds import require_bonds, require_even, require_spins

_REQUIRE = {"spins": require_spins, "bonds": require_bonds, "subgraph": require_even}
_CELLS_AT_ONCE = 2**22


def as_states(model: Model, samples: ArrayLike, world: str) -> NDArray[Any]:
    """A stack with spins as ±1 and edges as 0/1, whichever way they came. Other values are left to be named."""
    try:
        values = np.asarray(samples)
    except ValueError:
        raise IsingError("The rows of the samples differ in length. Give each the same columns.") from None
    if values.dtype.kind not in "biuf":
        raise IsingError(f"The samples must be an array of numbers, not {samples!r:.80}.")
    width, units = (model.n, "nodes") if world == "spins" else (len(model.edges), "edges, ghost edges included")
    if values.shape[1:] and math.prod(values.shape[1:]) == width:  # each row may be a lattice's picture
        values = values.reshape(len(values), width)
    if values.shape[-1:] != (width,):
        raise IsingError(
            f"The samples have shape {values.shape}, but the model has {width:,} {units}. Give a row for each "
            "sample and a column for each of those, and check the world and the model's size and boundary."
        )
    values = values.reshape(math.prod(values.shape[:-1]), width)  # several chains, one after another
    has_minus, has_zero = (bool((values == value).any()) for value in (-1, 0))
    if world == "spins" and has_zero and not has_minus:
        return np.where(values == 0, np.int8(-1), values)
    return np.where(values == -1, 0, values) if world != "spins" and has_minus and not has_zero else values


def broken_rule(model: Model, state: Any, world: str) -> str:
    """Why something is not one state of that world, or "" if it is."""
    try:
        if _REQUIRE[world](model, state).ndim > 1:
            return "It is a stack of states, not one."
    except IsingError as error:
        return str(error)
    return ""


def first_illegal_row(model: Model, states: NDArray[Any], world: str) -> int | None:
    """The first row of a stack whose weight is zero."""
    rows = rows_at_once(model)
    for first in range(0, len(states), rows):
        try:
            _REQUIRE[world](model, states[first : first + rows])
        except IsingError:
            return next(row for row in range(first, len(states)) if broken_rule(model, states[row], world))
    return None


def rows_at_once(model: Model) -> int:
    """How many states to work on together, so that memory stays small."""
    return max(_CELLS_AT_ONCE // (model.n + len(model.edges)), 1)


def state_name(model: Model, state: Any, world: str) -> str:
    """Spins as a row of signs, and bonds or a subgraph as the list of their edges."""
    if world == "spins":
        return "".join("+" if spin > 0 else "−" for spin in state)
    return "{" + ", ".join(model.edge_name(edge) for edge in np.flatnonzero(state)) + "}"
