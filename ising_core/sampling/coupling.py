"""Coupling from the past laid open, and the forward coupling that it must not be mistaken for."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ising_core.inputs import Flags, Floats, Indices, IsingError, Progress, Seed, require_count
from ising_core.kernels.clock import BUDGET
from ising_core.kernels.from_the_past import forward_until_met, past_key
from ising_core.kernels.single_bond import BOTH, CLOSED, UPPER, update_bonds
from ising_core.model import Model
from ising_core.sampling.draws import coupled_frames, coupling_clock, empty_stack
from ising_core.sampling.frames import Frames
from ising_core.sampling.packed import Packed, draw_key
from ising_core.sampling.steps import edge_uniforms
from ising_core.worlds import State

MAX_TRACE = 2**25  # sweeps × edges in the longest attempt
NOT_MONOTONE = "Coupling needs a balanced model. Use a Chain."


class Attempt(NamedTuple):
    """The two states from their start to time zero: row ``k`` is ``sweeps − k`` sweeps ago."""

    lower: Flags
    upper: Flags

    @property
    def sweeps(self) -> int:
        return len(self.lower) - 1

    @property
    def met(self) -> bool:
        return bool((self.lower[-1] == self.upper[-1]).all())


@dataclass(frozen=True, eq=False)
class Trace:
    """Attempts from 1, 2, 4, … sweeps ago, of which the last one meets, and the draw in all three worlds.

    Every attempt uses ``uniforms[k]``, a number for each edge, in the sweep that ends ``k`` sweeps ago. An
    edge opens if its number is below λ, closes if it is p or more, and else opens if its ends are joined.
    """

    attempts: list[Attempt]
    uniforms: Floats
    draw: State


class ForwardDraws(NamedTuple):
    """Biased draws, and the sweeps that each took to meet: in law, those needed from the past."""

    draws: State
    sweeps: Indices


def trace_from_the_past(model: Model, *, rng: Seed = None, progress: Progress = None) -> Trace:
    """Every sweep on the way to the draw that ``sample`` makes with this seed.

    Examples
    --------
    >>> from ising_core import lattice
    >>> trace = trace_from_the_past(Model(lattice("square", 4), beta=0.44), rng=0)
    >>> trace.attempts[-1].met
    True
    """
    packed, key = Packed(model), draw_key(rng)
    model.require_balanced(NOT_MONOTONE)
    rules, clock, attempts = packed.bond_rules(), coupling_clock(key), list[Attempt]()
    while not attempts or not attempts[-1].met:
        sweeps = 2 ** len(attempts)
        if sweeps * len(model.edges) > MAX_TRACE:
            raise IsingError(
                f"{sweeps} sweeps of {len(model.edges):,} edges are too many to trace. Use a smaller graph."
            )
        keys = [past_key(clock["key"], 0, ago) for ago in range(sweeps, 0, -1)]
        bonds = np.full((sweeps + 1, len(packed.layout.ends)), UPPER, np.uint8)
        for row, sweep_key in enumerate(keys, start=1):
            bonds[row], clock["move"] = bonds[row - 1], 0
            while clock["move"] < bonds.shape[1]:
                clock["budget"] = BUDGET
                update_bonds(clock, sweep_key, rules, bonds[row], None)
                if progress:
                    progress(0.0)
        attempts.append(
            Attempt(packed.unpack("bonds", bonds == BOTH), packed.unpack("bonds", bonds != CLOSED))
        )
    draw = empty_stack(model, 1)
    Frames(packed, key, 0, {"bonds": bonds[-1:]}).store(draw, 0)
    return Trace(attempts, np.array([edge_uniforms(packed, key) for key in reversed(keys)]), draw[0])


def forward_draws(model: Model, count: int, *, rng: Seed = None, progress: Progress = None) -> ForwardDraws:
    """Run all closed and all open forwards, and stop at the update where they meet. This is *biased*."""
    packed, key = Packed(model), draw_key(rng)
    model.require_balanced(NOT_MONOTONE)
    count = require_count(count, "The number of draws")
    result = ForwardDraws(empty_stack(model, count), np.zeros(count, np.int64))
    couple = partial(forward_until_met, result.sweeps, packed.frames("bonds", 1)[0])
    for frames in coupled_frames(packed, count, key, progress, couple):
        frames.store(result.draws, frames.first)
    return result
