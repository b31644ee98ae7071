"""Jerrum and Sinclair's chain: Metropolis on all subgraphs, where each odd node costs a factor μ."""

import numpy as np

from ising_core.kernels.clock import STEP_WORK, TOGGLE, Clock, Log, end_sweep, note, running, sweep_key
from ising_core.kernels.coins import Odds, chance, pick, uniform
from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import Bytes
from ising_core.kernels.layout import Layout


@kernel
def jerrum_sinclair(
    clock: Clock, layout: Layout, tanh: Odds, odd: Bytes, subgraph: Bytes, frames: Bytes, log: Log
) -> None:
    """A sweep is as many steps that end even as there are edges. In equilibrium most steps do."""
    while running(clock):
        key = sweep_key(clock)
        if clock.coin == 0:  # a sweep starts even, whatever one that was abandoned left here
            for node in range(len(odd)):
                odd[node] = 0
        while clock.move < len(layout.slots):
            if clock.budget <= 0:
                return
            _step(clock, key, layout, tanh, odd, subgraph, log)
            clock.move += clock.odd == 0
            clock.coin += 2
            clock.budget -= STEP_WORK
        end_sweep(clock, subgraph, frames)


@helper
def _step(clock: Clock, key: int, layout: Layout, tanh: Odds, odd: Bytes, subgraph: Bytes, log: Log) -> None:
    slot = layout.slots[pick(key, clock.coin, len(layout.slots))]
    low, high = layout.ends[slot, 0], layout.ends[slot, 1]
    more_odd = 2 - 2 * np.int64(odd[low] + odd[high])
    pair = float(layout.nodes * layout.nodes)  # 1 / μ²
    gain, loss = toggle_odds(subgraph[slot], chance(tanh, slot), more_odd, pair)
    accepted = uniform(key, clock.coin + 1) * loss < gain
    note(clock, log, TOGGLE, low, high, min(gain / loss, 1.0), accepted)
    if accepted:
        subgraph[slot] ^= 1
        odd[low] ^= 1
        odd[high] ^= 1
        clock.odd += more_odd


@helper
def toggle_odds(chosen: bool, tanh_beta: float, more_odd: int, pair: float) -> tuple[float, float]:
    """The weights after and before an edge is toggled, in proportion. ``pair`` is ``1 / μ²``."""
    gain, loss = (1.0, tanh_beta) if chosen else (tanh_beta, 1.0)
    return gain * (pair if more_odd < 0 else 1), loss * (pair if more_odd > 0 else 1)
