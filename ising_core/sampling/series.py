"""What a chain measures after each sweep."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ising_core.inputs import Floats, Spins
from ising_core.kernels.flags import Numbers
from ising_core.kernels.measure import largest_clusters, project, sum_products
from ising_core.sampling.frames import Frames

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Series:
    """One value for each sweep. ``series[name]`` also gives whatever else was observed."""

    energy: Floats
    magnetization: Floats
    observed: dict[str, Floats] = field(default_factory=dict)

    @property
    def columns(self) -> dict[str, Floats]:
        """Every series by name."""
        return {"energy": self.energy, "magnetization": self.magnetization, **self.observed}

    def to_pandas(self) -> "pd.DataFrame":
        """A table with a row for each sweep."""
        import pandas as pd  # slow to import

        return pd.DataFrame(self.columns).rename_axis("sweep")

    def __getitem__(self, name: str) -> Floats:
        return self.columns[name]

    def __len__(self) -> int:
        return len(self.energy)

    def __repr__(self) -> str:
        return f"<Series: {len(self):,} sweeps of {', '.join(self.columns)}>"


def _energy(frames: Frames, roots: Numbers | None = None) -> Floats:
    packed, sums = frames.packed, np.empty(frames.rows)
    weights, unit = packed.whole_weights
    zero = np.promote_types(weights.dtype, np.int16).type(0)
    sum_products(packed.layout, weights, zero, frames["spins"], roots, sums)
    return (0 - sums) / packed.model.n * unit


def _projection(frames: Frames, world: str, signs: Spins) -> Floats:
    sums = np.empty(frames.rows)
    project(signs, frames[world].view(np.int8), sums)
    return sums


def _magnetization(frames: Frames) -> Floats:
    n = frames.packed.model.n
    return _projection(frames, "spins", frames.packed.shared("ones", lambda: np.ones(n, np.int8))) / n


def _staggered(frames: Frames) -> Floats:
    return _projection(frames, "spins", frames.packed.ordered[:-1]) / frames.packed.model.n


def _edge_count(world: str) -> Callable[[Frames], Floats]:
    return lambda frames: _projection(frames, world, np.ones(len(frames.packed.layout.ends), np.int8))


def _largest_cluster(frames: Frames) -> Floats:
    sizes = np.empty(frames.rows)
    largest_clusters(frames["roots"], np.empty(frames.packed.model.n, np.uint32), sizes)
    return sizes


def _pull(frames: Frames) -> Floats:
    fields = frames.packed.model.fields
    return np.einsum("ri,i", frames["spins"][:, :-1], np.where(np.isinf(fields), 0, fields))


def _across(frames: Frames) -> Floats:
    return _energy(frames, frames["roots"])


NEED_ROOTS = {"largest_cluster", "across"}
OBSERVABLES: dict[str, Callable[[Frames], Floats]] = {
    "energy": _energy,
    "magnetization": _magnetization,
    "staggered": _staggered,  # Σ σ_i x_i / n, with σ the satisfying state
    "bonds": _edge_count("bonds"),  # counts, ghost edges included
    "subgraph": _edge_count("subgraph"),
    "largest_cluster": _largest_cluster,  # in nodes
    "across": _across,  # the energy of the edges between clusters: its mean is 0
    "pull": _pull,  # Σ B_i x_i over the finite fields
}
