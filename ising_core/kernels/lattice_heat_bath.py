"""The heat bath on vectors, for bands whose couplings have one size, in a uniform field.

A spin's law then depends only on its *level*, the sum of its neighbours' spins times their edges' signs.
Nodes of one colour do not touch, so they are all drawn at once. Order and coins are those of the general
loop, and so is the result. Offsets and levels are tuples, whose lengths let the compiler unroll their loops.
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
    """The graph as the loop reads it. ``signs`` and the spins have a margin of the largest offset."""

    offsets: tuple[int, ...]
    signs: Spins  # by band and higher node: the spin of a neighbour that pulls up, or 0 for no edge
    colours: Bytes
    spans: NDArray[np.int64]  # from node to node: whole blocks that hold nodes of a colour, colour by colour
    span_start: Numbers  # of each colour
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
    sheet: Spins,
    drawn: Spins,
    spins: Spins,
    frames: Spins,
) -> None:
    """``sheet`` is room for the spins with their margins, and ``pull`` starts as minus the degrees."""
    digits, inner = words.view(np.uint8), sheet[stencil.offsets[-1] :]
    copy(spins, inner)
    while running(clock):
        key = sweep_key(clock)
        fill(key, np.int64(0), words)
        for colour in range(len(stencil.span_start) - 1):
            _pull_loose(stencil, colour, inner, pull)
            for span in range(stencil.span_start[colour], stencil.span_start[colour + 1]):
                first, length = stencil.spans[span, 0], stencil.spans[span, 1] - stencil.spans[span, 0]
                _draw(stencil, table, np.uint8(colour), np.uint64(first), digits, pull, sheet, drawn[:length])
                _settle_ties(key, table, first, digits, drawn[:length])
                copy(drawn[:length], inner[first:])
        clock.budget -= len(spins) // 4
        end_sweep(clock, inner[: len(spins)], frames)
    copy(inner[: len(spins)], spins)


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
def _draw(
    stencil: Stencil,
    table: Levels,
    colour: int,
    first: int,
    digits: Bytes,
    pull: Spins,
    sheet: Spins,
    drawn: Spins,
) -> None:
    """One span's new spins. Where a coin's first digits tie, write twice the level: no spin is even."""
    margin = np.uint64(stencil.offsets[-1])
    for i in range(len(drawn)):
        node, agreeing = first + np.uint64(i), np.int8(0)
        for band in range(len(stencil.offsets)):
            offset = np.uint64(stencil.offsets[band])
            agreeing += sheet[margin + node - offset] == stencil.signs[band, node]
            agreeing += sheet[margin + node + offset] == stencil.signs[band, node + offset]
        level, whole = np.int8(2 * agreeing + pull[node]), table.whole[0]
        for step in range(1, len(table.levels)):
            whole = table.whole[step] if level > table.levels[step - 1] else whole
        new = np.int8(2 * level if digits[node] == whole else 1 if digits[node] < whole else -1)
        old = sheet[margin + node]
        drawn[i] = new if stencil.colours[node] == colour else old


@helper
def _settle_ties(key: int, table: Levels, first: int, digits: Bytes, drawn: Spins) -> None:
    for block in range(0, len(drawn), BLOCK):
        ties = ~block_bits(drawn, block)
        while ties:
            i = block + lowest_bit(ties)
            ties &= ties - 1
            drawn[i] = 2 * (digits[first + i] + later_digits(key, first + i) < table.exact[drawn[i] >> 1]) - 1
