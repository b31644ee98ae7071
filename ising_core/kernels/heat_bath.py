"""The heat bath: draw each spin afresh, given its neighbours, one colour of a proper colouring at a time."""

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Spins
from ising_core.kernels.clock import SET, Clock, Log, end_sweep, note, running, sweep_key
from ising_core.kernels.coins import fill, later_digits
from ising_core.kernels.compiling import kernel
from ising_core.kernels.flags import Numbers
from ising_core.kernels.single_spin import LOGITS, SpinRules, follow_leaders, log_odds_up


@kernel
def heat_bath(
    clock: Clock,
    work: int,
    rules: SpinRules,
    order: Numbers,
    words: NDArray[np.int64],
    spins: Spins,
    frames: Spins,
    log: Log,
) -> None:
    """``work`` is what a sweep costs, and ``words`` has a byte for each node."""
    digits = words.view(np.uint8)
    while running(clock):
        key = sweep_key(clock)
        fill(key, np.int64(0), words)
        for node in order:
            odds, digit = log_odds_up(rules, spins, node), digits[node]
            up = odds >= LOGITS[digit + 1]
            if (odds > LOGITS[digit]) ^ up:
                up = digit + later_digits(key, np.int64(node)) < 256 / (1 + np.exp(-odds))
            spins[node] = 2 * up - 1
            note(clock, log, SET, node, -1, 1 / (1 + np.exp(-odds)), up)
        follow_leaders(rules, spins)
        clock.budget -= work
        end_sweep(clock, spins, frames)
