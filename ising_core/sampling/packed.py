"""A model in the form that the kernels read, and states on their way in and out of that form."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ising_core.graphs.graph import Graph
from ising_core.inputs import Seed, Spins, frozen, require_rng
from ising_core.kernels.coins import BATCH, Odds, odds_of
from ising_core.kernels.flags import Bytes
from ising_core.kernels.forest import Forest, new_forest, with_edges
from ising_core.kernels.layout import Layout, gather, lay_out, list_neighbours, scatter
from ising_core.kernels.reductions import Peeling, new_peeling
from ising_core.kernels.single_bond import BondRules, bond_rules
from ising_core.model import Model, require_model, with_ghost

T = TypeVar("T")
BATCH_BYTES = 2**19  # of states in one call of a kernel, so that they stay in cache

_shared: WeakKeyDictionary[Graph, tuple[bytes, dict[str, Any]]] = WeakKeyDictionary()


def draw_key(rng: Seed) -> int:
    """The key of a stream of coins. A bit generator's raw words are the same in every version of NumPy."""
    low, high = require_rng(rng).bit_generator.random_raw(2).tolist()  # some fill only 32 bits of each
    return (low ^ (high << 32)) % 2**64 - 2**63


def blank(model: Model, world: str, rows: tuple[int, ...]) -> NDArray[Any]:
    """Room for states in the model's own order."""
    return (
        np.empty((*rows, model.n), np.int8) if world == "spins" else np.empty((*rows, len(model.edges)), bool)
    )


class Packed:
    """The arrays of a model, and room for one thread to work on it. Each is made when it is first needed."""

    def __init__(self, model: Model) -> None:
        self.model = require_model(model)
        # What depends only on which edges there are is kept with the graph, for the next β or field.
        ghost_edges = np.packbits(model.fields != 0).tobytes() if model.has_field else b""
        known = _shared.get(model.graph)
        if known is None or known[0] != ghost_edges:
            known = _shared[model.graph] = ghost_edges, {}
        self._shared = known[1]
        self.layout: Layout = self.shared("layout", lambda: lay_out(model.n + 1, model.edges))
        self.batch = max(1, BATCH_BYTES // (len(self.layout.ends) + self.layout.nodes))

    def shared(self, name: str, make: Callable[[], T]) -> T:
        """Something that depends on the graph and on which nodes have a field, and on nothing else."""
        if name not in self._shared:
            self._shared[name] = make()
        return self._shared[name]

    @property
    def edge_in_slot(self) -> NDArray[np.int32]:
        """The model's number for the edge in each slot that has one."""
        return self.to_slots(np.arange(len(self.model.edges), dtype=np.int32))

    @property
    def whole_weights(self) -> tuple[NDArray[Any], float]:
        """The finite weights by slot as multiples of a unit (bytes, if all are 0 or ±1), and that unit."""
        return self.shared("whole weights", self._whole_weights)

    @cached_property
    def negative(self) -> Bytes:
        return self.pack("bonds", self.model.couplings < 0)

    @cached_property
    def p(self) -> Odds:
        return odds_of(self.model.couplings, self.layout.slots, len(self.layout.ends))

    @cached_property
    def tanh(self) -> Odds:
        return odds_of(self.model.couplings, self.layout.slots, len(self.layout.ends), tanh=True)

    @cached_property
    def ordered(self) -> Spins:
        """Spins that satisfy every edge, or if there are none, all up as far as the locks allow."""
        model = self.model
        spins = model.satisfying_state
        return with_ghost(model.obey_locks(np.ones(model.n, np.int8)) if spins is None else spins)

    @cached_property
    def words(self) -> NDArray[np.int64]:
        return np.empty(BATCH // 4, np.int64)

    @cached_property
    def heads(self) -> Bytes:
        """Room for a coin on each node."""
        return np.empty(self.layout.stride, np.uint8)

    @cached_property
    def forest(self) -> Forest:
        return new_forest(self.layout)

    @cached_property
    def spanning_forest(self) -> Forest:
        return with_edges(self.forest)

    @cached_property
    def peeling(self) -> Peeling:
        return new_peeling(self.layout.nodes)

    def bond_rules(self) -> BondRules:
        return bond_rules(self.layout, list_neighbours(self.layout), self.p, self.tanh, self.words)

    def frames(self, world: str, rows: int) -> NDArray[Any]:
        """Room for a stack of states or roots. Spins start ordered, as the reduction from bonds needs."""
        if world == "spins":
            return np.repeat(self.ordered[None], rows, axis=0) if rows else np.empty((0, 0), np.int8)
        if world == "roots":
            return np.empty((rows, self.layout.nodes), np.uint32)
        return np.empty((rows, len(self.layout.ends)), np.uint8)

    def pack(self, world: str, states: NDArray[Any]) -> NDArray[Any]:
        """A copy of one state or a stack, with the ghost's spin or by slot."""
        return with_ghost(states) if world == "spins" else self.to_slots(states.view(np.uint8))

    def unpack(self, world: str, states: NDArray[Any], out: NDArray[Any] | None = None) -> NDArray[Any]:
        """A copy of one state or a stack, in the model's own order."""
        out = blank(self.model, world, states.shape[:-1]) if out is None else out
        if world == "spins":
            out[...] = states[..., :-1]
        else:
            gather(self.layout.slots, np.atleast_2d(states).view(np.uint8), np.atleast_2d(out).view(np.uint8))
        return out

    def to_slots(self, values: NDArray[Any]) -> NDArray[Any]:
        """Values by edge as values by slot, with 0 in the empty ones."""
        slotted = np.zeros((*values.shape[:-1], len(self.layout.ends)), values.dtype)
        if values.any():  # read-only, since Numba would compile again for an input that is
            scatter(self.layout.slots, frozen(np.atleast_2d(values).view()), np.atleast_2d(slotted))
        return slotted

    def _whole_weights(self) -> tuple[NDArray[Any], float]:
        weights = self.model.graph.weights
        if np.isinf(weights).any():
            weights = np.where(np.isinf(weights), 0, weights)
        unit = float(max(weights.max(initial=0), -weights.min(initial=0)))
        if ((weights == unit) | (weights == -unit) | (weights == 0)).all():
            return self.to_slots((weights > 0).view(np.int8) - (weights < 0)), unit
        # The finest power of two at which no sum overflows.
        unit = max(math.ldexp(1, math.frexp(unit)[1] + len(weights).bit_length() - 62), math.ulp(0))
        return self.to_slots(np.rint(weights / unit).astype(np.int64)), unit
