"""The hard rules of each world, and a state in words."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import IsingError
from ising_core.model import Model
from ising_core.worlds import require_bonds, require_even, require_spins

_REQUIRE = {"spins": require_spins, "bonds": require_bonds, "subgraph": require_even}
_CELLS_AT_ONCE = 2**22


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
