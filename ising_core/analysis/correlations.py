"""Correlation against distance, from spins and from clusters, and the sizes of the clusters."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csgraph, csr_array

from ising_core.analysis.errors import SIGMAS, Estimate, estimate
from ising_core.analysis.sweeps.tasks import burn_in_for, sampler_for
from ising_core.inputs import Floats, Indices, IsingError, Progress, Seed, part, require_count, require_rng
from ising_core.model import Model, require_model
from ising_core.sampling.clusters import cluster_labels
from ising_core.sampling.reductions import spins_to_bonds

SWEEPS, MAX_SWEEPS = 2_000, 200_000
FARTHEST = 64
_SOURCES, _PAIRS = 32, 256  # the nodes that distances are taken from, and the pairs kept at each distance
_BATCH_BYTES = 2**21


@dataclass(frozen=True)
class Correlations:
    """``by_distance`` has ``⟨x_i x_j⟩`` from ``spins`` and from ``clusters``, and whether they ``agree``.

    ``cluster_sizes`` has the ``density``: clusters of each ``size`` per node, averaged over a range of sizes.
    """

    by_distance: pd.DataFrame
    cluster_sizes: pd.DataFrame


def correlations(
    model: Model, *, sweeps: int = SWEEPS, rng: Seed = None, progress: Progress = None
) -> Correlations:
    """Measure pairs of nodes by the number of edges between them.

    Spins in different clusters are independent, so only pairs in one cluster add to the mean. In a
    ferromagnet it is the chance of sharing one. A balanced model is measured along its satisfying state.

    Examples
    --------
    >>> from ising_core import lattice
    >>> found = correlations(Model(lattice("chain", 50), beta=1.1), rng=0)
    >>> found.by_distance["clusters"][:3].round(1).tolist()  # tanh(β) to the power of the distance
    [0.8, 0.6, 0.5]
    """
    sweeps = require_count(sweeps, "The number of sweeps", least=1, most=MAX_SWEEPS)
    generator, tick = require_rng(rng), progress or bool
    first, second, starts = _pairs(require_model(model), generator)
    along = np.ones(model.n, np.int8) if model.satisfying_state is None else model.satisfying_state
    bounds = np.unique(np.append(np.round(2 ** np.arange(0, np.log2(model.n), 0.5)), [model.n, model.n + 1]))
    bin_of_size = np.searchsorted(bounds, np.arange(model.n + 1), side="right")  # bin 0 holds the empty ones

    def measure(spins: Any) -> Floats:
        labels = cluster_labels(model, spins_to_bonds(model, spins, rng=generator))[:, :-1]
        aligned = spins * along
        products = aligned[:, first] * aligned[:, second]
        joined = products * (labels[:, first] == labels[:, second])
        sums = [np.add.reduceat(values, starts, axis=1, dtype=np.int32) for values in (products, joined)]
        counts = [np.bincount(bin_of_size[np.bincount(row)], minlength=len(bounds))[1:] for row in labels]
        return np.hstack([*sums, counts]).astype(np.float32)

    sampler = sampler_for([model], generator)
    sampler.advance(burn_in_for(sampler, sweeps), part(tick, 0, 10))
    batch, stretches = max(1, _BATCH_BYTES // (len(model.edges) + model.n + len(first))), []
    for done in range(0, sweeps, batch):
        count = min(batch, sweeps - done)
        spins = sampler.spins(count, part(tick, sweeps / 9 + done, sweeps * 10 / 9, count))
        stretches.append(measure(spins.reshape(-1, model.n)).reshape(2, count, -1))
    series = np.moveaxis(np.concatenate(stretches, axis=1), 2, 0)
    pairs = np.diff(starts, append=len(first))
    from_spins, from_clusters, clusters = np.split(series, [len(starts), 2 * len(starts)])
    return Correlations(_by_distance(from_spins, from_clusters, pairs), _sizes(clusters, bounds, model.n))


def _pairs(model: Model, rng: np.random.Generator) -> tuple[Indices, Indices, Indices]:
    """The ends of some pairs in order of distance, and where each distance starts among them."""
    ends = model.graph.edges[model.graph.weights != 0]
    if not len(ends):
        raise IsingError("This graph has no edges, so no two nodes are any distance apart. Add an edge.")
    links = csr_array((np.ones(len(ends)), ends.T), shape=(model.n, model.n))
    links, linked = links + links.T, np.unique(ends)
    sources = rng.choice(linked, min(len(linked), _SOURCES, 1 + 2**22 // model.n), replace=False)
    hops = csgraph.dijkstra(links, indices=sources, unweighted=True, limit=FARTHEST)
    source, target = np.nonzero(np.isfinite(hops))
    distance = hops[source, target]
    groups = [np.flatnonzero(distance == d) for d in range(1, int(distance.max()) + 1)]
    kept = [rng.choice(group, min(len(group), _PAIRS), replace=False) for group in groups]
    chosen = np.concatenate(kept)
    return sources[source[chosen]], target[chosen], np.cumsum([0, *map(len, kept[:-1])])


def _by_distance(from_spins: Floats, from_clusters: Floats, pairs: Indices) -> pd.DataFrame:
    rows = []
    for k, (spins, clusters, count) in enumerate(zip(from_spins, from_clusters, pairs.tolist(), strict=True)):
        plain, joined, gap = estimate(spins), estimate(clusters), estimate(spins - clusters)
        rows.append(
            {"distance": k + 1, "pairs": count}
            | _columns("spins", plain, count)
            | _columns("clusters", joined, count)
            | {"agree": not abs(gap.value) > SIGMAS * np.nan_to_num(gap.error)}
            | {"reliable": plain.reliable and joined.reliable, "problem": plain.problem or joined.problem}
        )
    return pd.DataFrame(rows)


def _sizes(clusters: Floats, bounds: Any, n: int) -> pd.DataFrame:
    rows = []
    for series, least, beyond in zip(clusters, bounds[:-1], bounds[1:], strict=True):
        if (found := estimate(series)).value:
            rows.append(
                {"size": np.sqrt(least * (beyond - 1)), "least": int(least), "most": int(beyond - 1)}
                | _columns("density", found, n * (beyond - least))
                | {"reliable": found.reliable, "problem": found.problem}
            )
    return pd.DataFrame(rows)


def _columns(name: str, found: Estimate, whole: float) -> dict[str, float]:
    return {name: found.value / whole, f"{name}_error": found.error / whole}
