"""Perfect draws: independent, and exactly from the model's law."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from ising_core.inputs import IsingError, Progress, Seed, require_count
from ising_core.kernels.clock import BUDGET, Clock, new_clock
from ising_core.kernels.coins import word
from ising_core.kernels.flags import Bytes
from ising_core.kernels.from_the_past import from_the_past
from ising_core.kernels.single_bond import BondRules
from ising_core.model import Model
from ising_core.sampling.frames import Frames
from ising_core.sampling.packed import Packed, blank, draw_key
from ising_core.worlds import State

Coupling: TypeAlias = Callable[[Clock, BondRules, Bytes], None]

MAX_BYTES = 2**33


def sample(model: Model, count: int | None = None, *, rng: Seed = None, progress: Progress = None) -> State:
    """Independent, exact draws in all three worlds: bonds by coupling from the past, then the reductions.

    Without ``count`` the result is one draw, not a stack. For one seed, fewer draws are the start of more.
    A frustrated model's spins come from variable elimination, if its graph is narrow enough, and it has no
    subgraph.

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
    size = rows * (model.n + 2 * len(model.edges))
    if size > MAX_BYTES:
        raise IsingError(
            f"{rows:,} states of this model take {size / 2**30:,.0f} GiB, and the limit for one call is "
            f"{MAX_BYTES // 2**30} GiB. Ask for fewer at a time."
        )
    subgraph = None if model.frustrated else blank(model, "subgraph", (rows,))
    return State(model, blank(model, "spins", (rows,)), blank(model, "bonds", (rows,)), subgraph)


def perfect_frames(packed: Packed, count: int, key: int, progress: Progress) -> Iterator[Frames]:
    """Perfect draws, a batch at a time."""
    model = packed.model
    if not model.frustrated:
        return coupled_frames(packed, count, key, progress, from_the_past)
    from ising_core.exact.elimination import can_eliminate  # slow to import, and seldom needed
    from ising_core.exact.marginals import exact_spins

    if not can_eliminate(model):
        model.require_balanced("It is also too wide for exact draws by elimination. Use a Chain.")
    spins = exact_spins(model, count, rng=key % 2**64, progress=progress)
    return (
        Frames(packed, key, first, {"spins": packed.pack("spins", spins[first : first + packed.batch])})
        for first in range(0, count, packed.batch)
    )


def coupling_clock(key: int) -> Clock:
    """A clock that counts draws, whose first attempt starts one sweep ago."""
    clock = new_clock(word(key, -1))
    clock["tail"] = 1
    return clock


def coupled_frames(
    packed: Packed, count: int, key: int, progress: Progress, couple: Coupling
) -> Iterator[Frames]:
    """The bonds at which a kernel stops two coupled states, a batch at a time."""
    clock = coupling_clock(key)
    for first in range(0, count, packed.batch):
        bonds = packed.frames("bonds", min(packed.batch, count - first))
        clock["first"], clock["until"] = first, first + len(bonds)
        for done in _couple(couple, clock, packed.bond_rules(), bonds):
            if progress:
                progress(done / count)
        yield Frames(packed, key, first, {"bonds": bonds})


def _couple(couple: Coupling, clock: Clock, rules: BondRules, bonds: Bytes) -> Iterator[float]:
    """Work in short calls, and report the draws that are done, with a guess at the one in hand."""
    done = 0.0
    while clock["sweep"] < clock["until"]:
        clock["budget"] = BUDGET
        couple(clock, rules, bonds)
        swept = int(clock["swept"]) + int(clock["move"]) / (bonds.shape[1] + 1)
        done = max(done, int(clock["sweep"]) + swept / (int(clock["swept"] + clock["head"]) + 4))
        yield done
