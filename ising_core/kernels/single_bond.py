"""The heat-bath update of one bond at a time, on one state or on a lower and an upper state together.

The two share an array: a slot is CLOSED in both, open in the UPPER one alone, or open in BOTH.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ising_core.kernels.clock import COIN, SEARCH, Clock, Log, end_sweep, note, running, sweep_key
from ising_core.kernels.coins import Odds, chance, flip
from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import BLOCK, Bytes, Numbers, block_bits, lowest_bit
from ising_core.kernels.layout import Adjacency, Layout

CLOSED, BOTH, UPPER = 0, 1, 2  # so that the array of a single state holds plain flags
HUB = 32  # times the mean degree


class BondRules(NamedTuple):
    """A model as the update reads it, and its room to work."""

    ends: Numbers
    adjacency: Adjacency
    p: Odds
    tanh: Odds
    words: NDArray[np.int64]
    opens: Bytes  # the coin is below λ
    depends: Bytes  # the coin is from λ up to p
    side: Bytes  # which end's search has reached a node: 1, 2, or 0 for neither
    queues: Numbers


def bond_rules(
    layout: Layout, adjacency: Adjacency, p: Odds, tanh: Odds, words: NDArray[np.int64]
) -> BondRules:
    """Make the room."""
    opens, depends = np.empty((2, len(layout.ends)), np.uint8)
    side, queues = np.zeros(layout.nodes, np.uint8), np.empty((2, layout.nodes + 1), np.uint32)
    return BondRules(layout.ends, adjacency, p, tanh, words, opens, depends, side, queues)


@kernel
def single_bond(clock: Clock, rules: BondRules, bonds: Bytes, frames: Bytes, log: Log) -> None:
    while running(clock):
        if update_bonds(clock, sweep_key(clock), rules, bonds, log):
            end_sweep(clock, bonds, frames)


@kernel
def update_bonds(clock: Clock, key: int, rules: BondRules, bonds: Bytes, log: Log) -> bool:
    """Update the slots in order from ``clock.move``. Return whether the budget lasted to the end."""
    opens, depends = rules.opens, rules.depends
    flip(key, rules.tanh, rules.words, opens)
    flip(key, rules.p, rules.words, depends)  # one key, and so one uniform number, for both thresholds
    for slot in range(len(bonds)):
        depends[slot] &= opens[slot] ^ 1
    for block in range(clock.move // BLOCK * BLOCK, len(bonds), BLOCK):
        bits = block_bits(depends, block) & (-1 << (clock.move - block))
        while bits:
            slot = block + lowest_bit(bits)
            bits &= bits - 1
            _settle(clock, rules, bonds, slot, log)
            if clock.budget <= 0:
                return False
            bonds[slot] = CLOSED
            bonds[slot] = _joined(clock, rules, bonds, slot)
            between = chance(rules.p, slot) - chance(rules.tanh, slot)
            note(clock, log, SEARCH, rules.ends[slot, 0], rules.ends[slot, 1], between, bonds[slot] == BOTH)
            clock.move += 1
        _settle(clock, rules, bonds, block + BLOCK, log)
        clock.budget -= BLOCK
    return True


@helper
def _settle(clock: Clock, rules: BondRules, bonds: Bytes, stop: int, log: Log) -> None:
    """Update the slots up to ``stop``, whose coins decide by themselves."""
    for slot in range(np.uint32(clock.move), np.uint32(stop)):
        bonds[slot] = rules.opens[slot]
        decided = chance(rules.tanh, slot) if bonds[slot] else 1 - chance(rules.p, slot)
        note(clock, log, COIN, rules.ends[slot, 0], rules.ends[slot, 1], decided, bonds[slot] == BOTH)
    clock.move = stop


@helper
def _joined(clock: Clock, rules: BondRules, bonds: Bytes, slot: int) -> int:
    """In which of the two states a path joins the ends of a closed slot."""
    for state in (BOTH, UPPER):
        found, others = _search(clock, rules, bonds, slot, state | BOTH)
        if found:
            return state
        if not others & UPPER:  # the search met no edge on which the two states differ
            break
    return CLOSED


@helper
def _search(clock: Clock, rules: BondRules, bonds: Bytes, slot: int, passable: int) -> tuple[bool, int]:
    """Search from both ends until they meet or one runs out. Also return the OR of the slots looked at.

    The turn goes to the end that will then have looked at fewer edges. So the cost is about twice that of
    the smaller cluster, and a hub, such as the ghost, waits for the other end to come to it.
    """
    start, neighbour, slots = rules.adjacency
    side, near, far = rules.side, rules.queues[0], rules.queues[1]
    near[0], far[0] = rules.ends[slot, 0], rules.ends[slot, 1]
    side[near[0]], side[far[0]] = 1, 2
    mine, met, seen = 1, 0, 0
    taken, count, work = 0, 1, 0
    far_taken, far_count, far_work = 0, 1, 0
    while taken < count and not met & (3 - mine):
        node, rival = near[np.uint32(taken)], far[np.uint32(far_taken)]
        if work + start[node + 1] - start[node] > far_work + start[rival + 1] - start[rival] + 16:
            near, far, mine, node, met = far, near, 3 - mine, rival, 0
            taken, count, work, far_taken, far_count, far_work = (
                far_taken,
                far_count,
                far_work,
                taken,
                count,
                work,
            )
        is_hub = np.int64(start[node + 1] - start[node]) * len(side) > HUB * len(slots)
        if is_hub and _two_steps_from(rules, bonds, passable, node, 3 - mine):
            met = 3 - mine
            break
        taken += 1
        work += start[node + 1] - start[node]
        for entry in range(start[node], start[node + 1]):
            other, bond = neighbour[entry], bonds[slots[entry]]
            passes = np.int64(bond & passable != 0)
            reached = side[other]
            seen |= bond
            met |= reached & -passes
            new = passes & (reached == 0)
            side[other] = reached | (mine & -new)
            near[np.uint32(count)] = other
            count += new
    for node in near[:count]:
        side[node] = 0
    for node in far[:far_count]:
        side[node] = 0
    clock.budget -= work + far_work
    return met & (3 - mine) != 0, seen


@helper
def _two_steps_from(rules: BondRules, bonds: Bytes, passable: int, hub: int, rival: int) -> bool:
    """Whether a neighbour of few edges joins a hub to the rival's side.

    Two hubs, such as a star's centre and the ghost, share so many that this ends long before the hub's list.
    """
    start, neighbour, slots = rules.adjacency
    for entry in range(start[hub], start[hub + 1]):
        other = neighbour[entry]
        if bonds[slots[entry]] & passable and start[other + 1] - start[other] <= 8:
            for onward in range(start[other], start[other + 1]):
                if bonds[slots[onward]] & passable and rules.side[neighbour[onward]] == rival:
                    return True
    return False
