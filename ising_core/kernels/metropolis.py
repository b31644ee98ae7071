"""The Metropolis chain: propose to flip a random spin. A fixed order would not reach every state."""

import numpy as np

from ising_core.inputs import Spins
from ising_core.kernels.clock import FLIP, Clock, Log, end_sweep, note, running, sweep_key
from ising_core.kernels.coins import later_digits, plus_fair_coin, word
from ising_core.kernels.compiling import kernel
from ising_core.kernels.single_spin import LOGS, SpinRules, follow_leaders, log_odds_up


@kernel
def metropolis(clock: Clock, work: int, rules: SpinRules, spins: Spins, frames: Spins, log: Log) -> None:
    """``work`` is what a proposal costs, on average."""
    n = len(spins) - 1
    while running(clock):
        key = sweep_key(clock)
        moves, coins = plus_fair_coin(word(key, 0), n), word(key, 1)
        stop = min(moves, clock.move + clock.budget // work + 1)
        for move in range(clock.move, stop):
            bits = word(coins, move)
            node, digit = np.uint32((((bits >> 8) & (2**38 - 1)) * n) >> 38), bits & 255
            gain = -spins[node] * log_odds_up(rules, spins, node)
            accepted = gain >= LOGS[digit + 1]
            if (gain > LOGS[digit]) ^ accepted:
                accepted = digit + later_digits(coins, move) < 256 * np.exp(gain)
            spins[node] ^= -2 * accepted
            note(clock, log, FLIP, node, -1, np.exp(min(gain, 0.0)), accepted)
        clock.budget -= work * (stop - clock.move)
        clock.move = stop
        if stop == moves:
            follow_leaders(rules, spins)
            end_sweep(clock, spins, frames)
