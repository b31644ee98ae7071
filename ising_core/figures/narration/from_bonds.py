"""The two reductions that start from the clusters of the bonds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ising_core.figures.frames import Mark, Panel
from ising_core.figures.narration.beats import (
    Beat,
    Coins,
    Program,
    Toss,
    Worlds,
    clusters_panel,
    done,
    lit,
    odd_mark,
    odd_note,
)
from ising_core.inputs import Indices, counted
from ising_core.model import Model, with_ghost
from ising_core.sampling.steps import Steps
from ising_core.worlds import odd_nodes

BONDS_TO_SPINS = Program(
    "Bonds → spins",
    (
        "find the clusters of the open edges",
        "the ghost’s cluster takes its spin from the ghost",
        "every other cluster takes one from a fair coin",
        "return the spins",
    ),
)
ALGORITHM_2 = Program(
    "Algorithm 2: bonds → subgraph",
    (
        "find a spanning forest of the open edges",
        "keep each other open edge on a fair coin",
        "while the forest has a leaf, peel it off:",
        "    if its degree is odd, keep its edge",
        "    else drop its edge",
        "return the kept edges",
    ),
)


def bonds_to_spins(model: Model, steps: Steps, coins: Coins) -> Iterator[Beat]:
    assert steps.roots is not None
    bonds, roots, known = steps.before, steps.roots[:-1], np.zeros(model.n, bool)

    def beat(
        line: int, caption: str, cluster: Indices | Sequence[int] = (), toss: Toss | None = None
    ) -> Beat:
        known[list(cluster)] = True
        spins, note = steps.after * known, f"{known.sum():,} of {counted(model.n, 'spin')} decided"
        panel = Panel(
            BONDS_TO_SPINS.title, note, spins, bonds=bonds, subgraph=bonds, marks=[Mark("focus", cluster)]
        )
        worlds = Worlds(spins, decided=with_ghost(spins)[model.edges].prod(axis=1) != 0)
        return Beat(BONDS_TO_SPINS, line, panel, caption, worlds, coins.tally("the clusters"), toss)

    clusters = counted(coins.needed, "cluster") + ", besides the ghost’s" * model.has_field
    yield replace(beat(0, f"Start from bonds. They make {clusters}."), panel=clusters_panel(model, bonds))
    if (haunted := np.flatnonzero(roots == steps.roots[-1])).size:
        yield beat(1, "The ghost is always up, so whatever is joined to it needs no coin.", haunted)
    for root in np.flatnonzero(steps.used).tolist():
        cluster, toss = np.flatnonzero(roots == root), coins.toss(root)
        others = len(cluster) - 1
        rest = (
            f"and open edges carry that to {counted(others, 'more node')}"
            if others
            else "alone in its cluster"
        )
        yield beat(
            2, f"Node {model.node_name(root)} goes {'up' if toss.heads else 'down'}, {rest}.", cluster, toss
        )
    yield beat(3, done(steps))


def bonds_to_subgraph(model: Model, steps: Steps, coins: Coins) -> Iterator[Beat]:
    assert steps.forest is not None
    bonds, kept, forest = steps.before, np.zeros_like(steps.before), steps.forest.copy()

    def beat(line: int | None, caption: str, marks: Sequence[Mark] = (), toss: Toss | None = None) -> Beat:
        subgraph, odd = kept.copy(), odd_nodes(model, kept)
        marks = [Mark("good", edges=np.flatnonzero(forest), style="glow"), *marks, odd_mark(odd)]
        note = f"green: the forest · bold: {kept.sum():,} kept · {odd_note(odd)}"
        panel = Panel("Bonds → subgraph", note, bonds=bonds, subgraph=subgraph, marks=marks)
        tally = coins.tally("open edges − nodes + clusters")
        return Beat(ALGORITHM_2, line, panel, caption, Worlds(subgraph=subgraph), tally, toss)

    opening = beat(None, "Start from bonds. The aim is one of their even subgraphs, all equally likely.")
    yield replace(opening, panel=clusters_panel(model, bonds))
    free = counted(coins.needed, "open edge")
    yield beat(
        0, f"A forest spans the clusters, and leaves out {free}. Each of those closes a cycle, and is free."
    )
    for edge in np.flatnonzero(steps.used).tolist():
        toss = coins.toss(edge)
        kept[edge] = toss.heads
        fate = "is kept, which changes the parity of both its ends" if toss.heads else "is dropped"
        caption = f"Edge {model.edge_name(edge)} is free, so it gets a fair coin, and {fate}."
        yield beat(1, caption, lit(edge, toss.heads), toss)
    for leaf, edge, is_kept in steps.peels:
        kept[edge], forest[edge] = is_kept, False
        last = f"its last edge, {model.edge_name(edge)},"
        why = (
            f"odd, and only {last} can mend that: keep it"
            if is_kept
            else f"even, and {last} would spoil that: drop it"
        )
        marks = [*lit(edge, is_kept), Mark("focus", [leaf], style="glow")]
        yield beat(3 if is_kept else 4, f"Leaf {model.node_name(leaf)} is {why}.", marks)
    yield beat(5, f"No odd node is left, since odd nodes come in pairs. {done(steps)}")
