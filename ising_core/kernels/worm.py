"""Prokof'ev and Svistunov's worm: a subgraph whose two odd nodes, a head and a tail, part and meet again."""

import numpy as np

from ising_core.kernels.clock import PLACE, STEP, STEP_WORK, Clock, Log, end_sweep, note, running, sweep_key
from ising_core.kernels.coins import Odds, chance, pick, uniform
from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import Bytes
from ising_core.kernels.layout import Adjacency


@kernel
def worm(
    clock: Clock, visits: int, adjacency: Adjacency, tanh: Odds, subgraph: Bytes, frames: Bytes, log: Log
) -> None:
    """A sweep is a fixed number of steps that end even. Stopping at "the next closing" would be biased."""
    while running(clock):
        key = sweep_key(clock)
        while clock.move < visits:
            if clock.budget <= 0:
                return
            if clock.head == clock.tail:
                clock.head = clock.tail = pick(key, clock.coin, len(adjacency.start) - 1)
                note(clock, log, PLACE, clock.head, -1, 1 / (len(adjacency.start) - 1), True)
            _step(clock, key, adjacency, tanh, subgraph, log)
            clock.move += clock.head == clock.tail
            clock.coin += 3
            clock.budget -= STEP_WORK
        end_sweep(clock, subgraph, frames)


@helper
def _step(clock: Clock, key: int, adjacency: Adjacency, tanh: Odds, subgraph: Bytes, log: Log) -> None:
    start, head = adjacency.start, clock.head
    degree = np.int64(start[head + 1] - start[head])
    if degree:
        entry = start[head] + pick(key, clock.coin + 1, degree)
        other, slot = adjacency.neighbour[entry], adjacency.slot[entry]
        gain, loss = (1.0, chance(tanh, slot)) if subgraph[slot] else (chance(tanh, slot), 1.0)
        gain, loss = gain * degree, loss * (start[other + 1] - start[other])
        accepted = uniform(key, clock.coin + 2) * loss < gain
        note(clock, log, STEP, head, other, min(gain / loss, 1.0), accepted)
        if accepted:
            subgraph[slot] ^= 1
            clock.head = other
