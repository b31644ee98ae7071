"""Propp and Wilson's coupling from the past, on bonds."""

import numpy as np

from ising_core.inputs import Indices
from ising_core.kernels.clock import Clock, running
from ising_core.kernels.coins import word
from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import Bytes, copy
from ising_core.kernels.single_bond import UPPER, BondRules, update_bonds

MARGIN = 3.3  # the last edges to agree take longer than the first ones suggest


@kernel
def from_the_past(clock: Clock, rules: BondRules, draws: Bytes) -> None:
    """Draw bonds, with ``clock.sweep`` counting the draws.

    An attempt starts ``clock.tail`` sweeps ago from all closed and all open, and has ``clock.head`` to go.
    A sweep's coins depend only on how long ago it is, so every start far enough back gives the same draw.
    """
    while running(clock):
        bonds = draws[clock.sweep - clock.first]
        if clock.head == 0:
            clock.head = clock.tail
            _spread(bonds)
        if not update_bonds(clock, past_key(clock.key, clock.sweep, clock.head), rules, bonds, None):
            return
        clock.move = 0
        clock.head -= 1
        clock.swept += 1
        if clock.head == 0:
            differing = _differing(bonds)
            if differing:
                clock.tail = _further_back(clock.tail, differing, len(bonds))
            else:  # the next draw starts about as far back, and slowly tries less
                clock.sweep, clock.swept = clock.sweep + 1, 0
                clock.tail -= clock.sweep % 4 == 0 and clock.tail > 1


@helper
def _further_back(sweeps: int, differing: int, slots: int) -> int:
    """Where to start next. The share that agrees after one sweep tells roughly how many are needed."""
    if sweeps > 1:
        return 2 * sweeps
    return int(min(MARGIN * np.log(slots) / np.log((slots + 1) / differing), 32))


@kernel
def forward_until_met(sweeps: Indices, ahead: Bytes, clock: Clock, rules: BondRules, draws: Bytes) -> None:
    """The tempting mistake: run forwards, and stop at the update where the states meet. Count the sweeps."""
    while running(clock):
        bonds = draws[clock.sweep - clock.first]
        if clock.head == 0:
            _spread(bonds)
            _spread(ahead)
            clock.head = 1
        if not update_bonds(clock, past_key(clock.key, clock.sweep, -clock.head), rules, ahead, None):
            return
        clock.move, stop = 0, len(bonds)
        if _differing(ahead):
            clock.head += 1
        else:
            while stop and bonds[stop - 1] != UPPER:  # they met at the last slot where they still differed
                stop -= 1
            sweeps[clock.sweep], clock.head = clock.head, 0
            clock.sweep += 1
        copy(ahead[:stop], bonds)


@kernel
def past_key(key: int, draw: int, ago: int) -> int:
    """The stream of the sweep that starts this long before a draw's time zero."""
    return word(word(key, draw), ago)


@helper
def _spread(bonds: Bytes) -> None:
    """All closed below, and all open above."""
    for slot in range(len(bonds)):
        bonds[slot] = UPPER


@helper
def _differing(bonds: Bytes) -> int:
    """The slots on which the lower and the upper state have yet to meet."""
    count = 0
    for slot in range(len(bonds)):
        count += bonds[slot] == UPPER
    return count
