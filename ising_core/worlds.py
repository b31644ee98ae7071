"""The three worlds: what a state of each is, and its weight."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from ising_core.graphs.signs import signed_groups
from ising_core.inputs import Flags, Floats, IsingError, Spins, require_choice
from ising_core.model import Model, require_model, with_ghost

WORLDS = ("spins", "bonds", "subgraph")
NO_SUBGRAPH = "It has no subgraph law: use its spins or its bonds."


@dataclass(frozen=True, eq=False, repr=False)
class State:
    """One draw, or a stack of draws, in all three worlds. A frustrated model has no subgraph."""

    model: Model
    spins: Spins
    bonds: Flags
    subgraph: Flags | None

    def __getitem__(self, rows: Any) -> "State":
        """One draw of a stack, or some of them."""
        if self.spins.ndim == 1:
            raise IsingError("This is one state, not a stack. Use its .spins, .bonds or .subgraph.")
        subgraph = None if self.subgraph is None else self.subgraph[rows]
        return State(self.model, self.spins[rows], self.bonds[rows], subgraph)

    def _repr_png_(self) -> bytes | None:
        """In a notebook, one draw shows its three panels. A stack prints its line."""
        from ising_core.figures.plots import picture_bytes, plot

        return picture_bytes(plot(self), "png", dpi=130) if self.spins.ndim == 1 else None

    def __repr__(self) -> str:
        count = f"{len(self.spins):,} draws" if self.spins.ndim > 1 else "one draw"
        return f"<State: {count} of {self.model.n:,} spins and {len(self.model.edges):,} edges>"


def log_weight(model: Model, state: ArrayLike, *, world: str = "spins") -> Floats | float:
    """The log of a state's unnormalised weight, or of each in a stack: −inf where the weight is 0.

    Examples
    --------
    >>> from ising_core import Graph
    >>> log_weight(Model(Graph(2, [(0, 1)]), beta=0.4), [1, -1])
    -0.4
    """
    require_model(model)
    require_choice(world, WORLDS, "world")
    if world == "spins":
        logs = _spins_log_weight(model, as_spins(model, state))
    elif world == "bonds":
        logs = _bonds_log_weight(model, as_edge_set(model, state, "bonds"))
    else:
        model.require_balanced(NO_SUBGRAPH)
        logs = _subgraph_log_weight(model, as_edge_set(model, state, "subgraph"))
    return logs if logs.ndim else float(logs)


def _spins_log_weight(model: Model, spins: Spins) -> Floats:
    happy, locked = satisfied(model, spins), np.isinf(model.couplings)
    strength = np.where(locked, 0, np.abs(model.couplings))
    return np.where(happy[..., locked].all(-1), np.where(happy, strength, -strength).sum(-1), -np.inf)


def _bonds_log_weight(model: Model, bonds: Flags) -> Floats:
    with np.errstate(divide="ignore", over="ignore"):
        factors = np.where(bonds, np.log(model.bond_probability), -2 * np.abs(model.couplings)).sum(-1)
    clusters, satisfiable = count_clusters(model, bonds)
    return np.where(satisfiable, factors + clusters * np.log(2), -np.inf)


def _subgraph_log_weight(model: Model, subgraph: Flags) -> Floats:
    with np.errstate(divide="ignore"):
        factors = np.where(subgraph, np.log(model.tanh_beta), 0).sum(-1)
    return np.where(odd_nodes(model, subgraph).any(-1), -np.inf, factors)


def satisfied(model: Model, spins: Spins) -> Flags:
    """Which edges have ``β_e x_i x_j > 0``."""
    every = with_ghost(spins)
    first, second = model.edges.T
    return every[..., first] * every[..., second] == np.sign(model.couplings).astype(np.int8)


def odd_nodes(model: Model, subgraph: Flags) -> Flags:
    """Which nodes have odd degree, the ghost last."""
    m = len(model.edges)
    ends = csr_array(
        (np.ones(2 * m, np.uint8), model.edges.ravel(), np.arange(0, 2 * m + 1, 2)), (m, model.n + 1)
    )
    return (subgraph.view(np.uint8) @ ends) % 2 == 1  # overflow keeps the parity


def count_clusters(model: Model, bonds: Flags) -> tuple[Any, Any]:
    """The number of clusters without the ghost, and whether some spins satisfy every open edge."""
    stack, size = np.atleast_2d(bonds), model.n + 1
    row, edge = np.nonzero(stack)  # the whole stack is searched as one graph
    root, sign = signed_groups(
        len(stack) * size, model.edges[edge] + size * row[:, None], model.couplings[edge] < 0
    )
    shape = (*bonds.shape[:-1], size)
    return (root == np.arange(root.size)).reshape(shape).sum(-1) - 1, sign.reshape(shape).all(-1)


def as_spins(model: Model, spins: ArrayLike) -> Spins:
    """One state or a stack as ±1, with no regard to its weight."""
    values = _as_array(spins, model.n, "spins", "nodes")
    if fault := _first((values != 1) & (values != -1)):
        *_, node = fault
        raise _fault(fault, f"node {model.node_name(node)} has spin {values[fault]}. A spin is +1 or −1.")
    return values.astype(np.int8, order="C", copy=False)


def as_edge_set(model: Model, chosen: ArrayLike, world: str) -> Flags:
    """One state or a stack of bonds or a subgraph as booleans, with no regard to its weight."""
    values = _as_array(chosen, len(model.edges), world, "edges, ghost edges included")
    if values.dtype != bool and (fault := _first((values != 0) & (values != 1))):
        raise _fault(fault, f"edge {model.edge_name(fault[-1])} has the value {values[fault]}. Use 0 or 1.")
    return values.astype(bool, order="C", copy=False)


def require_spins(model: Model, spins: ArrayLike) -> Spins:
    """Spins that obey every lock and pin."""
    state = as_spins(require_model(model), spins)
    if model.has_locks and (fault := _first(np.isinf(model.couplings) & ~satisfied(model, state))):
        node, other = model.edges[fault[-1]]
        broken = (
            f"pin on node {model.node_name(node)}"
            if other == model.n
            else f"lock on edge {model.edge_name(fault[-1])}"
        )
        raise _fault(fault, f"the spins break the {broken}.")
    return state


def require_bonds(model: Model, bonds: ArrayLike) -> Flags:
    """Bonds whose weight is not zero."""
    state = _require_present(model, bonds, "bonds")
    if model.has_locks and (fault := _first(np.isinf(model.couplings) & ~state)):
        raise _fault(
            fault, f"edge {model.edge_name(fault[-1])} is closed, but a lock or a pin is always open."
        )
    if model.frustrated and (fault := _first(~count_clusters(model, state)[1][..., None])):
        raise _fault(fault, "the open edges hold a frustrated cycle, so no spins satisfy them all.")
    return state


def require_even(model: Model, subgraph: ArrayLike) -> Flags:
    """A subgraph whose weight is not zero."""
    require_model(model).require_balanced(NO_SUBGRAPH)
    state = _require_present(model, subgraph, "subgraph")
    if fault := _first(odd_nodes(model, state)):
        raise _fault(fault, f"node {model.node_name(fault[-1])} has odd degree. Every degree must be even.")
    return state


def _require_present(model: Model, chosen: ArrayLike, world: str) -> Flags:
    state = as_edge_set(require_model(model), chosen, world)
    if not model.couplings.all() and (fault := _first(state & (model.couplings == 0))):
        raise _fault(
            fault, f"edge {model.edge_name(fault[-1])} has coupling 0, so it cannot be in the {world}."
        )
    return state


def _as_array(state: ArrayLike, width: int, world: str, units: str) -> NDArray[Any]:
    try:
        values = np.asarray(state)
    except ValueError:
        raise IsingError(f"The rows of the {world} differ in length.") from None
    if values.dtype.kind not in "biuf":
        raise IsingError(f"The {world} must be an array of numbers, not {state!r:.80}.")
    if values.ndim not in (1, 2) or values.shape[-1] != width:
        raise IsingError(
            f"Got {world} of shape {values.shape}, but the model has {width:,} {units}. "
            f"Give shape ({width},) for one state, or (rows, {width}) for a stack."
        )
    return values


def _first(faults: Flags) -> tuple[int, ...]:
    """The place of the first fault, or () if there is none."""
    return tuple(map(int, np.unravel_index(faults.argmax(), faults.shape))) if faults.any() else ()


def _fault(place: tuple[int, ...], message: str) -> IsingError:
    return IsingError(f"Row {place[0]}: {message}" if len(place) > 1 else message[0].upper() + message[1:])
