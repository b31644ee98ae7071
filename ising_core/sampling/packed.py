"""A model in the form that the kernels read, and states on their way in and out of that form."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ising_core.graphs.graph import Graph
from ising_core.inputs import Seed, Spins, require_rng
from ising_core.kernels.coins import BATCH, Odds, odds_of
from ising_core.kernels.flags import Bytes
from ising_core.kernels.forest import Forest, new_forest
from ising_core.kernels.layout import Adjacency, Layout, lay_out, list_neighbours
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
    def adjacency(self) -> Adjacency:
        return self.shared("adjacency", lambda: list_neighbours(self.layout))

    @property
    def edge_in_slot(self) -> NDArray[np.int32]:
        """The model's number for the edge in each slot, or −1."""
        return self.to_slots(np.arange(1, len(self.model.edges) + 1, dtype=np.int32), np.int32) - 1

    @property
    def whole_weights(self) -> tuple[NDArray[Any], float]:
        """The graph's finite weights by slot as whole multiples of a unit (bytes, if all are 0 or ±1), and the unit."""
        return self.shared("whole weights", self._whole_weights)

    @cached_property
    def negative(self) -> Bytes:
        return self.to_slots(self.model.couplings < 0, np.uint8)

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
        return new_forest(self.layout, spanning=False)

    @cached_property
    def spanning_forest(self) -> Forest:
        return new_forest(self.layout, spanning=True)

    @cached_property
    def peeling(self) -> Peeling:
        return new_peeling(self.layout)

    def bond_rules(self) -> BondRules:
        return bond_rules(self.layout, self.adjacency, self.p, self.tanh, self.words)

    def frames(self, world: str, rows: int) -> NDArray[Any]:
        """Room for a stack of states or roots. Spins start ordered, as the reduction from bonds needs."""
        if world == "spins":
            return np.repeat(self.ordered[None], rows, axis=0)
        if world == "roots":
            return np.empty((rows, self.layout.nodes), np.uint32)
        return np.empty((rows, len(self.layout.ends)), np.uint8)

    def pack(self, world: str, states: NDArray[Any]) -> NDArray[Any]:
        """A copy of one state or a stack, with the ghost's spin or by slot."""
        return with_ghost(states) if world == "spins" else self.to_slots(states, np.uint8)

    def unpack(self, world: str, states: NDArray[Any]) -> NDArray[Any]:
        """A copy of one state or a stack, in the model's own order."""
        if world == "spins":
            return states[..., :-1].copy()
        return states.view(bool).take(self.layout.slots, axis=-1)

    def to_slots(self, values: NDArray[Any], dtype: Any) -> NDArray[Any]:
        """Values by edge as values by slot, with 0 in the empty ones."""
        slotted = np.zeros((*values.shape[:-1], len(self.layout.ends)), dtype)
        if values.any():
            slotted[..., self.layout.slots[: values.shape[-1]]] = values
        return slotted

    def _whole_weights(self) -> tuple[NDArray[Any], float]:
        weights = self.model.graph.weights
        if np.isinf(weights).any():
            weights = np.where(np.isinf(weights), 0, weights)
        unit = float(max(weights.max(initial=0), -weights.min(initial=0)))
        if ((weights == unit) | (weights == -unit) | (weights == 0)).all():
            return self.to_slots((weights > 0).view(np.int8) - (weights < 0), np.int8), unit
        # The finest power of two at which no sum overflows.
        unit = max(math.ldexp(1, math.frexp(unit)[1] + len(weights).bit_length() - 62), math.ulp(0))
        return self.to_slots(np.rint(weights / unit), np.int64), unit
