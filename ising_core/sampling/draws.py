"""Perfect draws: independent, and exactly from the model's law."""

from collections.abc import Iterator

import numpy as np

from ising_core.inputs import IsingError, Progress, Seed, require_count
from ising_core.kernels.clock import BUDGET, new_clock
from ising_core.kernels.coins import word
from ising_core.kernels.from_the_past import from_the_past
from ising_core.model import Model
from ising_core.sampling.frames import Frames
from ising_core.sampling.packed import Packed, draw_key
from ising_core.worlds import State

MAX_BYTES = 2**33


def sample(model: Model, count: int | None = None, *, rng: Seed = None, progress: Progress = None) -> State:
    """Independent, exact draws in all three worlds: bonds by coupling from the past, then the reductions.

    Without ``count`` the result is one draw, not a stack. For one seed, fewer draws are the start of more.

    Examples
    --------
    >>> from ising_core import lattice
    >>> sample(Model(lattice("square", 4), beta=0.44), 100, rng=0)
    <State: 100 draws of 16 spins and 24 edges>
    """
    packed = Packed(model)
    rows = 1 if count is None else require_count(count, "The number of draws")
    draws = empty_stack(model, rows)
    for frames in perfect_frames(packed, rows, draw_key(rng), progress):
        frames.store(draws, frames.first)
    return draws[0] if count is None else draws


def empty_stack(model: Model, rows: int) -> State:
    """Room for states in all three worlds."""
    edges = rows, len(model.edges)
    size = rows * (model.n + 2 * len(model.edges))
    if size > MAX_BYTES:
        raise IsingError(
            f"{rows:,} states of this model take {size / 2**30:,.0f} GiB, and the limit for one call is "
            f"{MAX_BYTES // 2**30} GiB. Ask for fewer at a time."
        )
    subgraph = None if model.frustrated else np.empty(edges, bool)
    return State(model, np.empty((rows, model.n), np.int8), np.empty(edges, bool), subgraph)


def perfect_frames(packed: Packed, count: int, key: int, progress: Progress) -> Iterator[Frames]:
    """Perfect draws, a batch at a time."""
    packed.model.require_balanced("Coupling from the past cannot draw from it. Use a Chain.")
    rules, clock = packed.bond_rules(), new_clock(word(key, -1))
    clock.tail = 1
    for first in range(0, count, packed.batch):
        bonds = packed.frames("bonds", min(packed.batch, count - first))
        clock.first, clock.until = first, first + len(bonds)
        while clock.sweep < clock.until:
            clock.budget = BUDGET
            from_the_past(clock, rules, bonds)
            if progress:
                progress(float(clock.sweep / count))
        yield Frames(packed, key, first, {"bonds": bonds})
