"""Stacks of packed states, which draw the worlds that they lack from those that they have."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ising_core.graphs.signs import signed_groups
from ising_core.inputs import Spins
from ising_core.kernels import stacks
from ising_core.kernels.coins import word
from ising_core.kernels.reductions import new_peeling
from ising_core.sampling.packed import Packed
from ising_core.worlds import WORLDS, State

_NO_PEELING = new_peeling(0)


def world_key(key: int, world: str) -> int:
    """The stream from which a world is drawn."""
    return word(key, WORLDS.index(world))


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
        if world == "bonds":
            self._draw_bonds()
        else:
            self._draw_from_bonds([world])
        return self[world]

    def unpacked(self, world: str, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """One world's stack, in the model's own order."""
        return self.packed.unpack(world, self[world], out)

    def store(self, stack: State, row: int) -> None:
        """Write all the worlds that the model has into a stack, from this row on."""
        worlds = [world for world in WORLDS if getattr(stack, world) is not None]
        if lacking := [world for world in worlds if world != "bonds" and world not in self]:
            self._draw_from_bonds(lacking)
        for world in worlds:
            self.unpacked(world, getattr(stack, world)[row : row + self.rows])

    def _draw_bonds(self) -> None:
        packed, bonds = self.packed, self.packed.frames("bonds", self.rows)
        coins = world_key(self.key, "bonds"), self.first
        if "spins" in self:
            stacks.bonds_from_spins(
                *coins, packed.layout, packed.negative, packed.p, packed.words, self["spins"], bonds
            )
        else:
            stacks.bonds_from_subgraph(*coins, packed.tanh, packed.words, self["subgraph"], bonds)
        self["bonds"] = bonds

    def _draw_from_bonds(self, wanted: list[str]) -> None:
        packed, bonds = self.packed, self["bonds"]
        drawn = {
            name: packed.frames(name, self.rows * (name in wanted)) for name in ("spins", "subgraph", "roots")
        }
        if "spins" in wanted and packed.model.frustrated:
            drawn["spins"] = fitting_spins(packed, bonds)
        coins = world_key(self.key, "spins"), world_key(self.key, "subgraph"), self.first
        room = (
            (packed.spanning_forest, packed.peeling) if "subgraph" in wanted else (packed.forest, _NO_PEELING)
        )
        stacks.from_bonds(*coins, packed.layout, *room, packed.heads, bonds, *drawn.values())
        self.update({name: drawn[name] for name in wanted})


def fitting_spins(packed: Packed, bonds: NDArray[np.uint8]) -> Spins:
    """For each row of a frustrated model's bonds, some spins that satisfy the open edges."""
    nodes = packed.layout.nodes
    row, slot = np.nonzero(bonds)
    edges = packed.layout.ends[slot] + nodes * row[:, None]
    spins = signed_groups(len(bonds) * nodes, edges, packed.negative[slot] > 0).sign.reshape(-1, nodes)
    return spins * spins[:, -1:]
