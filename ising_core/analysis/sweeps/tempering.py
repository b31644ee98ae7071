"""Parallel tempering: copies of a frustrated model at many βs, which trade states.

The copies are the components of one large model, so that one call of a chain moves them all.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ising_core.analysis.sweeps.ranges import ordering_beta
from ising_core.analysis.sweeps.twins import Record, Tick, can_turn_over, joined
from ising_core.graphs.graph import Graph
from ising_core.inputs import Floats, IsingError, Spins, part
from ising_core.kernels.clock import new_clock
from ising_core.kernels.coins import word
from ising_core.kernels.tempering import trade, turn_over
from ising_core.model import Model, with_ghost
from ising_core.sampling.frames import Frames
from ising_core.sampling.packed import Packed, draw_key
from ising_core.sampling.series import OBSERVABLES
from ising_core.sampling.walkers import WALKERS

MOST_ADDED = 48  # rungs, beyond the βs that were asked for
MAX_EDGES = 2**25  # in all the copies together
SPACING = 1.2  # between rungs, in standard deviations of the energy: two trades in five succeed
_CLUSTER_EVERY, _THINNING, _PROBES = 5, 5, 12
_BATCH_BYTES = 2**23


class Ladders:
    """Two ladders that never meet: one starts hot and one cold. It has the interface of ``Twins``.

    Every sweep ends with trades. Most are heat-bath sweeps, and Swendsen–Wang's move what strong edges bind.
    """

    method = "parallel tempering"

    def __init__(self, models: Sequence[Model], rng: np.random.Generator) -> None:
        self.models, self._rng = models, rng
        graph, asked = models[0].graph, [model.beta for model in models]
        self._betas = rungs(graph, asked)
        self._asked = np.searchsorted(self._betas, asked)
        whole = Packed(_copies(models[0], [*self._betas] * 2))
        self._walkers = [WALKERS[name](whole) for name in ("swendsen-wang", "heat-bath")]
        self._frames = Frames(whole, 0, 0, {world: whole.frames(world, 1) for world in ("spins", "bonds")})
        self._clock, self._key, self._sweeps = new_clock(draw_key(rng)), draw_key(rng), 0
        self._spins = whole.ordered.copy()
        self._ladders = self._spins[:-1].reshape(2, len(self._betas), graph.n)
        self._ladders[0] = models[0].obey_locks(
            rng.choice(np.array([-1, 1], np.int8), self._ladders[0].shape)
        )
        self._packed = [Packed(model) for model in models]
        self._fields = np.array(models[0].fields)
        self._turns_over = can_turn_over(models[0])
        # The energy can settle while the states do not. The energies of other, random couplings show that.
        signs = rng.choice([-1.0, 1.0], (_PROBES, len(graph.edges)))
        self._probes = [Packed(Model(graph.replace(weights=weights, fields=0), 1)) for weights in signs]

    def advance(self, sweeps: int, tick: Tick) -> None:
        for done in range(sweeps):
            self._sweep()
            tick(done / sweeps)

    def spins(self, count: int, tick: Tick) -> Spins:
        """So many states, one a sweep, with the shape (twin, model, count, node)."""
        stack = np.empty((2, len(self.models), count, self.models[0].n), np.int8)
        for row in range(count):
            self._sweep()
            stack[:, :, row] = self._ladders[:, self._asked]
            tick((row + 1) / count)
        return stack

    def run(self, sweeps: int, tick: Tick) -> list[Record]:
        """The series of each model."""
        model, stretches = self.models[0], []
        batch = max(1, _BATCH_BYTES // (len(self.models) * model.n + len(model.edges)))
        for first in range(0, sweeps, batch):
            count = min(batch, sweeps - first)
            stack = self.spins(count, part(tick, first, sweeps, count))
            stretches.append([self._measure(packed, stack[:, k]) for k, packed in enumerate(self._packed)])
        return [joined(list(records)) for records in zip(*stretches, strict=True)]

    def _measure(self, packed: Packed, spins: Spins) -> Record:
        names = ["energy", "magnetization", *["pull"] * self._turns_over]
        record = {name: _observe(name, packed, spins) for name in names}
        few = spins[:, ::_THINNING]
        for name in ("bonds", "largest_cluster"):
            record[name] = _observe(name, packed, few, draw_key(self._rng))
        return record | {
            "probes": np.stack([_observe("energy", probe, few) for probe in self._probes], axis=-1)
        }

    def _sweep(self) -> None:
        sweep = self._sweeps = self._sweeps + 1
        self._clock["until"], self._clock["budget"] = sweep, 2**62
        self._walkers[sweep % _CLUSTER_EVERY > 0](self._clock, self._spins, self._frames, None)
        if len(self._betas) > 1:
            energies = _observe("energy", self._packed[0], self._ladders) * self.models[0].n
            trade(word(self._key, 2 * sweep), sweep % 2, self._betas, energies, self._ladders)
        if self._turns_over and not sweep % _CLUSTER_EVERY:
            turn_over(
                word(self._key, 2 * sweep + 1), self._fields, self._spins[:-1].reshape(-1, len(self._fields))
            )


def rungs(graph: Graph, betas: Sequence[float]) -> Floats:
    """The βs, with more wherever neighbours would seldom trade, up from one that is hot enough to mix."""
    asked = np.unique(betas)
    hottest = min(asked[0], ordering_beta(graph) / 2)
    strengths, counts = np.unique(np.abs(graph.weights[np.isfinite(graph.weights)]), return_counts=True)
    if not hottest or math.isinf(asked[-1]) or not strengths.any() or hottest == asked[-1]:
        return asked
    # Distance is measured in the spread of the energy, taken as if the edges were independent.
    grid = np.geomspace(hottest, asked[-1], 200)
    unit, strengths = strengths[-1], strengths / strengths[-1]
    spread = [
        math.sqrt(counts @ (strengths**2 * (1 - np.tanh(b * unit * strengths) ** 2))) for b in grid[:-1]
    ]
    distance = np.append(0, np.cumsum(np.diff(grid) * unit * spread))
    stops = np.interp(np.union1d(asked, hottest), grid, distance)
    spacing = max(SPACING, distance[-1] / MOST_ADDED)
    added = [
        np.linspace(low, high, max(1, math.ceil((high - low) / spacing)) + 1)[1:-1]
        for low, high in pairwise(stops)
    ]
    return np.union1d(asked, [hottest, *np.interp(np.concatenate(added), distance, grid)])


def require_room(model: Model, count: int) -> None:
    """Refuse a ladder that is too large, before any work is done."""
    size = 2 * count * max(len(model.edges), 2 * model.n)
    if size > MAX_EDGES:
        raise IsingError(
            f"Tempering this frustrated model takes {2 * count} copies with room for {size:,} edges, and "
            f"the limit is {MAX_EDGES:,}. Use a smaller graph, or fewer and lower βs."
        )


def _copies(model: Model, betas: Sequence[float]) -> Model:
    """One model whose components are the graph at each β."""
    graph = model.graph
    edges = graph.edges + graph.n * np.arange(len(betas), dtype=np.int32)[:, None, None]
    weights = np.concatenate([Model(graph, beta).couplings[: len(graph.edges)] for beta in betas])
    fields = np.tile(model.fields, len(betas))
    return Model(Graph(len(fields), edges.reshape(-1, 2), weights=weights, fields=fields), 1)


def _observe(name: str, packed: Packed, spins: Spins, key: int = 0) -> Floats:
    """An observable of states with the shape (twin, row, node)."""
    frames = Frames(packed, key, 0, {"spins": with_ghost(spins.reshape(-1, spins.shape[-1]))})
    return OBSERVABLES[name](frames).reshape(2, -1)
