"""Propp and Wilson's coupling from the past, on bonds."""

import numpy as np

from ising_core.kernels.clock import Clock
from ising_core.kernels.coins import word
from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import Bytes
from ising_core.kernels.single_bond import UPPER, BondRules, update_bonds


@kernel
def from_the_past(clock: Clock, rules: BondRules, draws: Bytes) -> None:
    """Draw bonds, with ``clock.sweep`` counting the draws.

    An attempt starts ``clock.tail`` sweeps ago from all closed and all open, and has ``clock.head`` to go.
    A sweep's coins depend only on how long ago it is, so every start far enough back gives the same draw.
    """
    while clock.sweep < clock.until and clock.budget > 0:
        bonds = draws[clock.sweep - clock.first]
        if clock.head == 0:
            clock.head = clock.tail
            for slot in range(len(bonds)):
                bonds[slot] = UPPER
        if not update_bonds(clock, past_key(clock.key, clock.sweep, clock.head), rules, bonds, None):
            return
        clock.move = 0
        clock.head -= 1
        clock.budget -= 16
        if clock.head == 0:
            if differ(bonds):
                clock.tail *= 2
            else:
                clock.sweep += 1
                clock.tail -= clock.sweep % 4 == 0 and clock.tail > 1


@kernel
def past_key(key: int, draw: int, ago: int) -> int:
    """The stream of the sweep that starts this long before a draw's time zero."""
    return word(word(key, draw), ago)


@helper
def differ(bonds: Bytes) -> bool:
    """Whether the lower and the upper state have yet to meet."""
    seen = np.uint8(0)
    for slot in range(len(bonds)):
        seen |= bonds[slot]
    return seen & UPPER != 0
