"""Wolff's chain: grow one cluster from a random node along satisfied edges, and turn it over."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Spins
from ising_core.kernels.clock import CLUSTER, GROW, SEED, Clock, Log, end_sweep, note, running, sweep_key
from ising_core.kernels.coins import Odds, chance, fill, later_digits, pick, plus_fair_coin, word
from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import Numbers
from ising_core.kernels.rows import Rows, neighbour

HANDFUL = 256  # coins drawn at a time


class WolffRules(NamedTuple):
    """A model as the growth reads it, entry by entry of the rows, and its room to work."""

    rows: Rows
    sign: Spins
    p: Odds
    words: NDArray[np.int64]
    cluster: Numbers


@kernel
def wolff(clock: Clock, clusters: int, rules: WolffRules, spins: Spins, frames: Spins, log: Log) -> None:
    while running(clock):
        key = sweep_key(clock)
        moves, seeds, coins = plus_fair_coin(word(key, 0), clusters), word(key, 1), word(key, 2)
        fill(coins, clock.coin // HANDFUL * (HANDFUL // 4), rules.words)
        while clock.move < moves:
            if clock.budget <= 0:
                return
            _turn_cluster(clock, coins, rules, pick(seeds, clock.move, len(spins) - 1), spins, log)
            clock.move += 1
        end_sweep(clock, spins, frames)


@helper
def _turn_cluster(clock: Clock, key: int, rules: WolffRules, seed: int, spins: Spins, log: Log) -> None:
    """A node in the cluster has its spin doubled, so that no edge to it looks satisfied."""
    rows, cluster, digits, ghost = rules.rows, rules.cluster, rules.words.view(np.uint16), len(spins) - 1
    note(clock, log, SEED, seed, -1, np.nan, True)
    cluster[0] = seed
    spins[seed] *= 2
    taken, size, coin = 0, 1, clock.coin
    while taken < size and cluster[np.uint32(taken)] != ghost:
        node = cluster[np.uint32(taken)]
        spin, row = spins[node] >> 1, rows.row[node]
        taken += 1
        for entry in range(rows.start[row], rows.start[row + 1]):
            other, digit = neighbour(rows, node, entry), digits[coin & (HANDFUL - 1)]
            heads = digit < rules.p.whole[entry]
            if digit == rules.p.whole[entry]:
                heads = later_digits(key, coin) < rules.p.rest[entry]
            coin += 1
            if coin & (HANDFUL - 1) == 0:
                fill(key, coin >> 2, rules.words)
            satisfied = spins[other] == spin * rules.sign[entry]
            if satisfied:
                note(clock, log, GROW, node, other, chance(rules.p, entry), heads)
            joins = np.int64(satisfied & heads)
            spins[other] <<= joins
            cluster[np.uint32(size)] = other
            size += joins
    turn = 1 if spins[ghost] == 2 else -1
    for node in cluster[:size]:
        spins[node] = turn * (spins[node] >> 1)
    note(clock, log, CLUSTER, seed, -1, np.nan, turn < 0)
    clock.budget -= size + coin - clock.coin
    clock.coin = coin
