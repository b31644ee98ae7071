"""The moves of parallel tempering. ``ladders`` holds spins with the shape (ladder, rung, node)."""

import numpy as np

from ising_core.inputs import Floats, Spins
from ising_core.kernels.coins import uniform
from ising_core.kernels.compiling import kernel


@kernel
def trade(key: int, first: int, betas: Floats, energies: Floats, ladders: Spins) -> None:
    """Offer a trade to every other pair of rungs, from ``first`` up. They share a field, which cancels."""
    for ladder in range(len(ladders)):
        energy = energies[ladder]
        for rung in range(first, len(betas) - 1, 2):
            gain = (betas[rung + 1] - betas[rung]) * (energy[rung + 1] - energy[rung])
            if uniform(key, ladder * len(betas) + rung) < np.exp(gain):
                hotter, colder = ladders[ladder, rung], ladders[ladder, rung + 1]
                for node in range(len(hotter)):
                    hotter[node], colder[node] = colder[node], hotter[node]


@kernel
def turn_over(key: int, fields: Floats, states: Spins) -> None:
    """Flip whole states by heat bath. In a field no other move can, once they are ordered."""
    for row in range(len(states)):
        spins, pull = states[row], 0.0
        for node in range(len(spins)):
            pull += fields[node] * spins[node]
        if uniform(key, row) * (1 + np.exp(2 * pull)) < 1:
            for node in range(len(spins)):
                spins[node] = -spins[node]
