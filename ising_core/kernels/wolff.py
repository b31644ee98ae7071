"""Wolff's chain: grow one cluster from a random node along satisfied edges, and turn it over.

The cluster grows in waves. A wave first looks along the edges of all its nodes, and only then admits those
that they reach, so that no edge waits for the outcome of the one before. Coins are flipped ahead, on vectors,
at the largest ``p`` of any edge. A weaker edge must then also pass a second coin.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Floats, Spins
from ising_core.kernels.clock import CLUSTER, GROW, SEED, Clock, Log, end_sweep, note, running, sweep_key
from ising_core.kernels.coins import Odds, chance, flip, pick, plus_fair_coin, uniform, word
from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import BLOCK, Bytes, Numbers, block_bits, lowest_bit
from ising_core.kernels.rows import Rows

ONE = np.uint64(1)  # adding a plain 1 to an unsigned number would make it a float


class WolffRules(NamedTuple):
    """A model as the growth reads it."""

    rows: Rows
    links: NDArray[np.int64]  # entry × 2³² + offset, or 0 to end a row: add a node, and get both in one word
    negate: Spins  # of each entry: 0, or for a negative edge −2, whose XOR negates ±1
    largest_p: Odds  # for each coin of a batch
    even: bool  # whether every edge has that p
    share: Floats  # of each entry: its own p over the largest
    ghost_p: Floats  # of each row
    ghost_sign: Spins
    longest: int  # the most coins that one node can use


class Wave(NamedTuple):
    """Room to work. ``clock.head`` counts batches of coins, and ``clock.coin`` those used of this batch."""

    words: NDArray[np.int64]
    heads: Bytes
    satisfied: Bytes  # the edge that each coin went to
    links: NDArray[np.int64]  # and its entry and far end
    cluster: Numbers


@kernel
def wolff(
    clock: Clock, clusters: int, rules: WolffRules, wave: Wave, spins: Spins, frames: Spins, log: Log
) -> None:
    while running(clock):
        key = sweep_key(clock)
        moves, seeds, coins = plus_fair_coin(word(key, 0), clusters), word(key, 1), word(key, 2)
        flip(word(coins, clock.head), rules.largest_p, wave.words, wave.heads)
        while clock.move < moves:
            if clock.budget <= 0:
                return
            seed = pick(seeds, clock.move, len(spins) - 1)
            note(clock, log, SEED, seed, -1, np.nan, True)
            size, free = _grow(clock, coins, rules, wave, seed, spins, log)
            _release(wave.cluster[:size], np.int8(-1 if free else 1), spins)
            note(clock, log, CLUSTER, seed, -1, np.nan, free)
            clock.flips += size * free
            clock.budget -= size
            clock.move += 1
        clock.head = 0
        end_sweep(clock, spins, frames)


@helper
def _grow(
    clock: Clock, coins: int, rules: WolffRules, wave: Wave, seed: int, spins: Spins, log: Log
) -> tuple[int, bool]:
    """Return the cluster's size and whether it is free of the ghost, which ends the growth.

    A member's spin has its lowest bit cleared, so that no edge to it looks satisfied.
    """
    wave.cluster[0] = seed
    spins[seed] ^= 1
    taken, size, free = np.int64(0), np.int64(1), True
    while taken < size and free:
        if clock.coin + rules.longest > len(wave.heads):
            clock.head, clock.coin = clock.head + 1, 0
            flip(word(coins, clock.head), rules.largest_p, wave.words, wave.heads)
        first, second_coins = clock.coin, word(coins, -1 - clock.head)
        taken, free = _look(clock, second_coins, rules, wave, taken, size, spins, log)
        size = _admit(second_coins, rules, wave, first, clock.coin, size, spins)
        clock.budget -= clock.coin - first
    return size, free  # type: ignore[return-value]


@helper
def _look(
    clock: Clock, key: int, rules: WolffRules, wave: Wave, taken: int, size: int, spins: Spins, log: Log
) -> tuple[int, bool]:
    """Go on while the coins last. Return how many members are done, and False if the ghost has joined."""
    coin, last, free = np.uint64(clock.coin), np.uint64(len(wave.heads) - rules.longest), True
    while taken < size and coin <= last:
        node = wave.cluster[np.uint64(taken)]
        spin, row = np.int8(spins[node] ^ 1), rules.rows.row[node]
        taken += 1
        if spin == rules.ghost_sign[row]:
            free, wave.satisfied[coin] = uniform(key, np.int64(coin)) >= rules.ghost_p[row], False
            note(clock, log, GROW, node, len(spins) - 1, rules.ghost_p[row], not free)
            coin += ONE
            if not free:
                break
        entry = np.uint64(rules.rows.start[row])
        while rules.links[entry]:
            wave.links[coin] = link = rules.links[entry] + node
            wave.satisfied[coin] = np.int8(spins[np.uint32(link)] ^ rules.negate[entry]) == spin
            if log is not None and wave.satisfied[coin] and rules.share[entry]:
                joins = wave.heads[coin] & (uniform(key, np.int64(coin)) < rules.share[entry])
                note(
                    clock,
                    log,
                    GROW,
                    node,
                    np.uint32(link),
                    rules.share[entry] * chance(rules.largest_p, 0),
                    joins,
                )
            coin, entry = coin + ONE, entry + ONE
    clock.coin = coin
    return taken, free


@helper
def _admit(key: int, rules: WolffRules, wave: Wave, first: int, stop: int, size: int, spins: Spins) -> int:
    """Add the nodes that these coins reach, each once, and return the new size."""
    for block in range(first & -BLOCK, stop, BLOCK):
        bits = (
            block_bits(wave.satisfied, block) & block_bits(wave.heads, block) & (-1 << max(first - block, 0))
        )
        bits &= -1 if stop - block >= BLOCK else (1 << (stop - block)) - 1
        while bits:
            coin = block + lowest_bit(bits)
            bits &= bits - 1
            link = wave.links[np.uint64(coin)]
            joins = spins[np.uint32(link)] & 1
            if not rules.even:
                joins &= uniform(key, coin) < rules.share[link >> 32]
            spins[np.uint32(link)] ^= joins
            wave.cluster[np.uint64(size)] = link
            size += joins
    return size


@helper
def _release(cluster: Numbers, change: int, spins: Spins) -> None:
    """XOR each member's spin with 1 to restore it, or with −1 to restore and flip it."""
    if len(cluster) > len(spins) // 64:  # a pass over all, on vectors, is then the quicker
        for node in range(len(spins)):
            spins[node] ^= change & np.int8((spins[node] & 1) - 1)
    else:
        for member in cluster:
            spins[member] ^= change
