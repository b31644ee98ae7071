"""Stacks of packed states, which draw the worlds that they lack from those that they have."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ising_core.graphs.signs import signed_groups
from ising_core.inputs import Spins
from ising_core.kernels import stacks
from ising_core.kernels.coins import word
from ising_core.sampling.packed import Packed
from ising_core.worlds import WORLDS, State


def world_key(key: int, world: str) -> int:
    """The stream from which a world is drawn."""
    return word(key, (*WORLDS, "roots").index(world))


class Frames(dict[str, NDArray[Any]]):
    """Packed stacks by world, and the clusters' "roots". A missing one is drawn when it is first asked for.

    Its coins depend on the key, the world and the row's number, counted from ``first``: not on what else
    was asked for, nor on how a long stack was cut up.
    """

    def __init__(self, packed: Packed, key: int, first: int, known: dict[str, NDArray[Any]]) -> None:
        super().__init__(known)
        self.packed, self.key, self.first = packed, key, first
        self.rows = len(next(iter(known.values())))

    def __missing__(self, world: str) -> NDArray[Any]:
        packed, layout = self.packed, self.packed.layout
        coins = world_key(self.key, world), self.first
        drawn = packed.frames(world, self.rows)
        if world == "roots":
            stacks.roots_from_bonds(layout, packed.forest, self["bonds"], drawn)
        elif world == "spins":
            if packed.model.frustrated:
                drawn = fitting_spins(packed, self["bonds"])
            stacks.spins_from_bonds(*coins, layout, packed.forest, packed.heads, self["bonds"], drawn)
        elif world == "subgraph":
            stacks.subgraph_from_bonds(
                *coins, layout, packed.spanning_forest, packed.peeling, self["bonds"], drawn
            )
        elif "spins" in self:
            stacks.bonds_from_spins(
                *coins, layout, packed.negative, packed.p, packed.words, self["spins"], drawn
            )
        else:
            stacks.bonds_from_subgraph(*coins, packed.tanh, packed.words, self["subgraph"], drawn)
        self[world] = drawn
        return drawn

    def row(self, row: int) -> "Frames":
        """One row, as a stack of its own."""
        return Frames(
            self.packed, self.key, self.first + row, {name: self[name][row : row + 1] for name in self}
        )

    def unpacked(self, world: str) -> NDArray[Any]:
        """One world's stack, in the model's own order."""
        return self.packed.unpack(world, self[world])

    def store(self, stack: State, row: int) -> None:
        """Write all the worlds that the model has into a stack, from this row on."""
        for world in WORLDS:
            if (states := getattr(stack, world)) is not None:
                states[row : row + self.rows] = self.unpacked(world)


def fitting_spins(packed: Packed, bonds: NDArray[np.uint8]) -> Spins:
    """For each row of a frustrated model's bonds, some spins that satisfy the open edges."""
    nodes = packed.layout.nodes
    row, slot = np.nonzero(bonds)
    edges = packed.layout.ends[slot] + nodes * row[:, None]
    spins = signed_groups(len(bonds) * nodes, edges, packed.negative[slot] > 0).sign.reshape(-1, nodes)
    return spins * spins[:, -1:]
