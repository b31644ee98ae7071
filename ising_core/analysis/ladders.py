"""Two ladders of laws, each from a law whose ``Z`` is known to the one that is wanted.

A *rung* runs a chain on one law. After each sweep it scores the square root of the next rung's weight over
its own, and likewise of the previous rung's. The ratio of two neighbours' ``Z`` is then the mean forward
score of the one over the mean backward score of the other. A short trial on each rung places the next one
about a standard deviation away, so that their laws overlap.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ising_core.graphs.graph import Graph
from ising_core.inputs import Flags, Floats, Spins
from ising_core.kernels.odd_nodes import score_odd_nodes
from ising_core.model import Model
from ising_core.sampling.chain import Chain
from ising_core.sampling.packed import draw_key

_TRIAL = 64  # sweeps
_STEPS_AT_ONCE = 2**22

Tick = Callable[[], object]


class Rung(Protocol):
    first_sweeps: int  # enough to show how slowly its chain forgets

    def scores(self, rows: int, sweeps: int) -> Floats:
        """Carry on, and return rows of the mean forward and backward score over so many sweeps each."""


class Step(NamedTuple):
    """A rung, and what its scores leave out of ``log Z_bonds``."""

    rung: Rung
    constant: float


@dataclass
class _Temperature:
    """A ferromagnet at a share of its β."""

    model: Model
    method: str
    spins: Spins | str
    rng: np.random.Generator
    tick: Tick
    gaps: tuple[float, float] = (0, 0)  # in β, to the next and the previous rung
    centre: float = 0
    first_sweeps: int = 256

    def actions(self, sweeps: int) -> Floats:
        """``Σ J_e x_i x_j`` after each sweep. Only the spins are kept: a chain is far larger."""
        chain = Chain(self.model, self.method, start=self.spins, rng=self.rng)
        energy = chain.run(sweeps, progress=lambda _: self.tick()).energy
        self.spins = chain.spins
        return -self.model.n * energy - self.centre

    def scores(self, rows: int, sweeps: int) -> Floats:
        actions = self.actions(rows * sweeps).reshape(rows, sweeps)
        return np.column_stack([np.exp(gap / 2 * actions).mean(axis=1) for gap in self.gaps])


def annealing(graph: Graph, method: str, rng: np.random.Generator, tick: Tick) -> Iterator[Step]:
    """From β = 0, where ``Z = 2^n``, to β = 1."""
    beta, before, total = 0.0, 0.0, graph.weights.sum()
    spins: Spins | str = "hot"
    while before < 1:
        rung = _Temperature(Model(graph, beta), method, spins, rng, tick)
        trial = rung.actions(_TRIAL)[_TRIAL // 4 :]
        # A trial that is nearly frozen says little, so β grows by at most half.
        gap = 1 / max(trial.std(), 2 / beta) if beta else 0.5 / np.linalg.norm(graph.weights)
        after = min(beta + gap, 1.0)
        rung.gaps, rung.centre = (after - beta, before - beta), trial.mean()
        constant = (after - before) / 2 * (rung.centre - total)
        yield Step(rung, constant if beta else constant + graph.n * math.log(2))
        before, beta, spins = beta, after, rung.spins


@dataclass
class _Penalty:
    """All subgraphs of a ferromagnet, with a factor μ for each odd node."""

    graph: Graph
    tanh_beta: Floats
    mu: float
    chosen: Flags
    odd: Flags
    rng: np.random.Generator
    tick: Tick
    table: Floats  # the two scores for each number of odd pairs
    first_sweeps: int = 4096

    def scores(self, rows: int, sweeps: int) -> Floats:
        means, steps = np.empty((rows * sweeps, 2)), len(self.chosen)
        walk = steps, self.graph.edges, self.tanh_beta, self.mu, self.chosen, self.odd, self.table
        for part in np.array_split(means, 1 + len(means) * steps // _STEPS_AT_ONCE):
            score_odd_nodes(draw_key(self.rng), *walk, part)
            self.tick()
        return means.reshape(rows, sweeps, 2).mean(axis=1)


def jerrum_sinclair(graph: Graph, rng: np.random.Generator, tick: Tick) -> Iterator[Step]:
    """From μ = 1, where the edges are independent and ``Z = Π(1 + λ)``, to μ = 0, where all are even."""
    tanh_beta, pairs = np.tanh(graph.weights), np.arange(graph.n // 2 + 1.0)
    chosen = rng.random(len(tanh_beta)) < tanh_beta / (1 + tanh_beta)
    odd = np.bincount(graph.edges[chosen].ravel(), minlength=graph.n) % 2 == 1
    # Π(1 + λ) is also the factor by which Z_bonds falls short of 2^n Z_subgraph.
    mu, before, constant = 1.0, 1.0, graph.n * math.log(2)
    while mu:
        moments = np.column_stack([pairs, pairs**2])
        rung = _Penalty(graph, tanh_beta, mu, chosen.copy(), odd.copy(), rng, tick, moments)
        mean, square = rung.scores(_TRIAL, 1)[_TRIAL // 4 :].mean(axis=0)
        forward = -1 / max(2 * math.sqrt(max(square - mean**2, 0)), 2)
        backward, last = math.log(before / mu), mean < 1 or mu * graph.n < 1
        rung.table = np.exp(np.outer(pairs - mean, [forward, backward]).clip(max=300))
        if last:  # even subgraphs are common enough to count
            rung.table[:, 0], forward = pairs == 0, 0
        yield Step(rung, constant + (forward - backward) * mean)
        before, mu, constant = mu, 0 if last else mu * math.exp(forward), 0
        chosen, odd = rung.chosen, rung.odd
