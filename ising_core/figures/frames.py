"""What to draw on a scene: frames of panels, in the model's own numbering of nodes and edges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ising_core.inputs import Flags, Indices, Spins, counted
from ising_core.model import Model
from ising_core.sampling.clusters import cluster_labels
from ising_core.worlds import WORLDS, State

TITLES = dict(zip(WORLDS, ("Spins", "Random cluster", "Even subgraph"), strict=True))
LONE, GHOST = 0, 1  # the ranks of a cluster of one node and of the ghost's; the others count on from 2


@dataclass(frozen=True, eq=False)
class Mark:
    """Some nodes ringed and some edges traced, over a panel. The ghost node is left out; its edges are not.

    ``sizes`` (0 to 1) and ``texts`` have an entry for each node and then for each edge.
    """

    colour: str = "focus"  # a name in the palette's COLOURS or THEMES
    nodes: Sequence[int] | Indices = ()
    edges: Sequence[int] | Indices = ()
    style: Literal["solid", "dashed", "glow", "hull"] = "solid"  # a glow lies under; a hull spans the nodes
    sizes: Sequence[float] = ()
    texts: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Panel:
    """Layers over the bare graph. Each is optional."""

    title: str
    note: str = ""
    spins: Spins | None = None  # colours the nodes; 0 is not yet decided
    clusters: Indices | None = (
        None  # from cluster_ranks; colours the bonds, and the nodes if there are no spins
    )
    bonds: Flags | None = None  # faint, unless there are clusters
    subgraph: Flags | None = None  # bold
    ink: str = "ink"  # the subgraph's colour
    marks: Sequence[Mark] = ()


@dataclass(frozen=True, eq=False)
class Frame:
    """One step's panels, and what is said about them. All is plain text but ``aside``."""

    model: Model
    panels: Sequence[Panel]
    caption: str = ""
    arrow: tuple[int, int] | None = None  # from the panel that was read, to the one just drawn
    traces: Mapping[str, float] = field(default_factory=dict)
    aside: str = ""  # HTML that the player shows with the panels: escape users' text


def cluster_ranks(model: Model, bonds: Flags) -> tuple[Indices, int]:
    """Each node's cluster, numbered from the largest down, and the number of clusters without the ghost."""
    labels = cluster_labels(model, bonds)
    sizes = np.bincount(labels)
    sizes[labels[-1]] = 0
    larger = np.flatnonzero(sizes > 1)
    rank = np.full(len(sizes), LONE, np.min_scalar_type(len(larger) + 2))
    rank[larger[np.argsort(-sizes[larger], kind="stable")]] = np.arange(2, len(larger) + 2)
    rank[labels[-1]] = GHOST
    return rank.take(labels[:-1]), int(np.count_nonzero(sizes))


def bonds_panel(model: Model, bonds: Flags, title: str = TITLES["bonds"]) -> Panel:
    """Open bonds, with a colour for each cluster."""
    return _clusters_panel(title, bonds, *cluster_ranks(model, bonds))


def _clusters_panel(title: str, bonds: Flags, ranks: Indices, clusters: int) -> Panel:
    note = f"{counted(np.count_nonzero(bonds), 'bond')}, {counted(clusters, 'cluster')}"
    return Panel(title, note, clusters=ranks, bonds=bonds)


def three_worlds(state: State, caption: str = "", arrow: tuple[int, int] | None = None) -> Frame:
    """One state as spins, random cluster and even subgraph, or as the cycle that frustrates the last."""
    model = state.model
    ranks, clusters = cluster_ranks(model, state.bonds)
    up = int(np.count_nonzero(state.spins > 0))
    energy = float(model.energy(state.spins))
    traces = {"Energy": energy, "Magnetization": 2 * up / model.n - 1, "Clusters": clusters}
    if state.subgraph is None:
        third = frustration_panel(model)
    else:
        traces["Subgraph size"] = size = int(np.count_nonzero(state.subgraph))
        third = Panel(TITLES["subgraph"], counted(size, "edge"), bonds=state.bonds, subgraph=state.subgraph)
    first = Panel(TITLES["spins"], f"{up:,} up, {model.n - up:,} down", spins=state.spins)
    second = _clusters_panel(TITLES["bonds"], state.bonds, ranks, clusters)
    return Frame(model, (first, second, third), caption, arrow, traces)


def frustration_panel(model: Model) -> Panel:
    """What stands in the subgraph's place when there is no subgraph law."""
    cycle = model.frustrated_cycle
    marks = [Mark("alert", cycle.nodes, cycle.edges)] if cycle else []
    return Panel(TITLES["subgraph"], "none: this cycle is frustrated", marks=marks)
