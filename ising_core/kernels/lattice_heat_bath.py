"""The heat bath on vectors, for bands whose couplings have one size, in a uniform field.

A spin's law then depends only on its *level*, the sum of its neighbours' spins times their edges' signs. Nodes
of one colour do not touch, so they are all drawn at once. Order and coins are those of the general loop, and so
is the result. Offsets and levels come as tuples, whose lengths let the compiler unroll the loops over them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Floats, Spins
from ising_core.kernels.clock import Clock, end_sweep, running, sweep_key
from ising_core.kernels.coins import fill, later_digits
from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import BLOCK, Bytes, Numbers, block_bits, copy, lowest_bit


class Stencil(NamedTuple):
    """What the loop needs to know of the graph. ``signs`` and the spins have a margin of the largest offset."""

    offsets: tuple[int, ...]
    signs: Spins  # by band and higher node: the spin of a neighbour that pulls up, or 0 for no edge
    colours: Bytes
    colour_count: int
    degrees: Spins  # in the bands
    loose_ends: Numbers  # each loose edge, once from either end, by the colour of that end
    loose_signs: Spins
    loose_start: Numbers  # of each colour


class Levels(NamedTuple):
    """The chance of up at each level, in 256ths."""

    levels: tuple[np.int8, ...]  # all that can occur, ascending
    whole: tuple[np.uint8, ...]
    exact: Floats  # by level, so that negative ones count from the end


@kernel
def lattice_heat_bath(
    clock: Clock,
    stencil: Stencil,
    table: Levels,
    words: NDArray[np.int64],
    pull: Spins,
    sheets: Spins,
    spins: Spins,
    frames: Spins,
) -> None:
    """Each colour reads one of the two ``sheets`` and writes the other. ``pull`` starts as minus the degrees."""
    margin, n = stencil.offsets[-1], len(spins) - 1
    old, new = sheets[0], sheets[1]
    copy(spins, old[margin:])
    while running(clock):
        key = sweep_key(clock)
        fill(key, np.int64(0), words)
        for colour in range(stencil.colour_count):
            _pull_loose(stencil, colour, old[margin:], pull)
            _draw(stencil, table, np.uint8(colour), words.view(np.uint8), pull, old, new[margin:])
            _settle_ties(key, table, words.view(np.uint8), new[margin : margin + len(pull)])
            old, new = new, old
        clock.budget -= n // 4
        old[margin + n] = 1
        end_sweep(clock, old[margin : margin + n + 1], frames)
    copy(old[margin : margin + n + 1], spins)


@helper
def _pull_loose(stencil: Stencil, colour: int, spins: Spins, pull: Spins) -> None:
    """The part of each level that the bands' agreeing neighbours do not give."""
    first, last = stencil.loose_start[colour], stencil.loose_start[colour + 1]
    ends, signs = stencil.loose_ends[first:last], stencil.loose_signs[first:last]
    for i in range(len(signs)):
        pull[ends[i, 0]] = -stencil.degrees[ends[i, 0]]
    for i in range(len(signs)):
        pull[ends[i, 0]] += signs[i] * spins[ends[i, 1]]


@helper
def _draw(stencil: Stencil, table: Levels, colour: int, digits: Bytes, pull: Spins, old: Spins, new: Spins) -> None:
    """Where eight digits of the coin do not decide, write twice the level: no spin is even."""
    margin = np.uint64(stencil.offsets[-1])
    for i in range(np.uint64(len(pull))):
        agreeing = np.int8(0)
        for band in range(len(stencil.offsets)):
            offset = np.uint64(stencil.offsets[band])
            agreeing += old[margin + i - offset] == stencil.signs[band, i]
            agreeing += old[margin + i + offset] == stencil.signs[band, i + offset]
        level, whole = np.int8(2 * agreeing + pull[i]), table.whole[0]
        for step in range(1, len(table.levels)):
            whole = table.whole[step] if level > table.levels[step - 1] else whole
        drawn = np.int8(2 * level if digits[i] == whole else 1 if digits[i] < whole else -1)
        kept = old[margin + i]
        new[i] = drawn if stencil.colours[i] == colour else kept


@helper
def _settle_ties(key: int, table: Levels, digits: Bytes, spins: Spins) -> None:
    for block in range(0, len(spins), BLOCK):
        ties = ~block_bits(spins, block)
        while ties:
            node = block + lowest_bit(ties)
            ties &= ties - 1
            spins[node] = 2 * (digits[node] + later_digits(key, node) < table.exact[spins[node] >> 1]) - 1
