"""The four basic reductions, a coin at a time, from the record of a run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ising_core.figures.frames import TITLES, Mark, Panel, cluster_ranks, counted
from ising_core.figures.narration.beats import Beat, Program, Toss, Worlds, bar, figure, lit, odd_mark, odd_note
from ising_core.model import Model, with_ghost
from ising_core.sampling.steps import Forced, Steps
from ising_core.worlds import odd_nodes

SPINS_TO_BONDS = Program(
    "Spins → bonds",
    (
        "for each edge:",
        "    if it is not satisfied, close it",
        "    else open it with probability p = 1 − exp(−2|β|)",
        "return the open edges",
    ),
)
BONDS_TO_SPINS = Program(
    "Bonds → spins",
    (
        "find the clusters of the open edges",
        "the ghost’s cluster takes its spin from the ghost",
        "every other cluster takes one from a fair coin",
        "return the spins",
    ),
)
ALGORITHM_1 = Program(
    "Algorithm 1: subgraph → bonds",
    (
        "for each edge:",
        "    if it is in the subgraph, open it",
        "    else open it with probability λ = tanh|β|",
        "return the open edges",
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


def narrate_reductions(model: Model, records: Sequence[Steps], forced: Forced | None = None) -> Iterator[Beat]:
    """One record after another. With ``forced``, even if empty, each coin offers its other side."""
    earlier = Worlds()
    for steps in records:
        # What the bonds were drawn from stays in the invariants, unless it is now drawn anew.
        kept = replace(earlier, **{steps.target: None}) if steps.source == "bonds" else Worlds()
        teller = _Teller(model, steps, replace(kept, **{steps.source: steps.before}), forced)
        yield from getattr(teller, f"{steps.source}_to_{steps.target}")()
        earlier = teller.given


class _Teller:
    def __init__(self, model: Model, steps: Steps, given: Worlds, forced: Forced | None) -> None:
        self.model, self.steps, self.given, self.forced = model, steps, given, forced
        self.coins, self.needed = 0, int(steps.used.sum())

    def toss(self, place: int, symbol: str = "") -> Toss:
        steps, self.coins = self.steps, self.coins + 1
        chance, heads = float(steps.probabilities[place]), bool(steps.heads[place])
        uniform = None if steps.uniforms is None else float(steps.uniforms[place])
        forced = (steps.target, place) in (self.forced or {})
        action = f"{steps.target} {place} {int(not heads)}" * (self.forced is not None and 0 < chance < 1)
        return Toss(chance, heads, symbol, uniform, forced=forced, action=action)

    def tally(self, rule: str, bound: int, unit: str) -> str:
        return f"Coins: {self.coins:,} of {self.needed:,} ({rule}). The bound is {bound:,}, one for each {unit}."

    def edge_by_edge(self, program: Program, rule: str, upto: int, caption: str, **more: Any) -> Beat:
        """The beat of a reduction to bonds, with the edges below ``upto`` decided."""
        model, steps = self.model, self.steps
        decided = np.arange(len(model.edges)) < upto
        bonds, note = steps.after & decided, f"{counted(steps.after[:upto].sum(), 'bond')} open"
        marks = [] if more["line"] in (0, 3) else lit(upto - 1, bool(bonds[upto - 1]))
        if steps.source == "spins":
            waiting, note = steps.used & ~decided, f"faint: satisfied, to come · bold: {note}"
            panel = Panel("Spins → bonds", note, spins=steps.before, bonds=waiting, subgraph=bonds, marks=marks)
        else:
            opened = Mark("info", edges=np.flatnonzero(bonds), style="glow")
            note = f"bold: the subgraph · blue: {note}"
            panel = Panel("Subgraph → bonds", note, subgraph=steps.before, marks=[opened, *marks])
        worlds, tally = replace(self.given, bonds=bonds, decided=decided), self.tally(rule, len(decided), "edge")
        return Beat(program, panel=panel, caption=caption, worlds=worlds, tally=tally, **more)

    def spins_to_bonds(self) -> Iterator[Beat]:
        steps, told = self.steps, (SPINS_TO_BONDS, "the satisfied edges")
        yield self.edge_by_edge(*told, 0, "Start from spins, with no edge decided. Only a satisfied edge can open.", line=0)
        for edge, used in enumerate(steps.used.tolist()):
            name, coupling = f"Edge {self.model.edge_name(edge)}", self.model.couplings[edge]
            if used:
                toss = self.toss(edge, "p")
                caption = f"{name} is satisfied, so it gets a coin, and {_opens(toss.heads)}."
                yield self.edge_by_edge(*told, edge + 1, caption, line=2, toss=toss)
            else:
                why = "is not satisfied" if coupling else "has coupling 0"
                yield self.edge_by_edge(*told, edge + 1, f"{name} {why}, so it stays closed.", line=1)
        yield self.edge_by_edge(*told, len(steps.used), _done(steps), line=3)

    def subgraph_to_bonds(self) -> Iterator[Beat]:
        steps, told = self.steps, (ALGORITHM_1, "the edges outside the subgraph")
        caption = "Start from an even subgraph. Edge by edge, ask which half of a mixture it came from."
        yield self.edge_by_edge(*told, 0, caption, line=0)
        for edge, used in enumerate(steps.used.tolist()):
            name, toss = f"Edge {self.model.edge_name(edge)}", self.toss(edge, "λ") if used else None
            caption = (
                f"{name} is outside the subgraph, which both components allow, so a coin decides: {_opens(toss.heads)}."
                if toss
                else f"{name} is in the subgraph, which only the open component allows, so it opens."
            )
            detail = _mixture(float(steps.probabilities[edge]), not used, bool(steps.after[edge]))
            yield self.edge_by_edge(*told, edge + 1, caption, line=1 + used, toss=toss, detail=detail)
        yield self.edge_by_edge(*told, len(steps.used), _done(steps), line=3)

    def bonds_to_spins(self) -> Iterator[Beat]:
        model, steps, roots = self.model, self.steps, self.steps.roots
        assert roots is not None
        known = np.zeros(model.n, bool)

        def beat(line: int, caption: str, cluster: Any = (), toss: Toss | None = None) -> Beat:
            spins, marks = steps.after * known, [Mark("focus", cluster)]
            note = f"{int(known.sum()):,} of {counted(model.n, 'spin')} decided"
            panel = Panel("Bonds → spins", note, spins=spins, bonds=steps.before, subgraph=steps.before, marks=marks)
            if line == 0:
                panel = replace(panel, spins=None, subgraph=None, bonds=steps.before, clusters=cluster_ranks(model, steps.before)[0])
            worlds = replace(self.given, spins=spins, decided=(with_ghost(spins)[model.edges] != 0).all(axis=1))
            tally = self.tally("the clusters", model.n, "node")
            return Beat(BONDS_TO_SPINS, line, panel, caption, worlds, tally, toss)

        aside = ", besides the ghost’s" * model.has_field
        yield beat(0, f"Start from bonds. They make {counted(self.needed, 'cluster')}{aside}.")
        if (haunted := np.flatnonzero(roots[:-1] == roots[-1])).size:
            known[haunted] = True
            yield beat(1, "The ghost is always up, so whatever is joined to it needs no coin.", haunted)
        for root in np.flatnonzero(steps.used).tolist():
            cluster, toss = np.flatnonzero(roots[:-1] == root), self.toss(root)
            known[cluster], others = True, len(cluster) - 1
            rest = f", and open edges pass that on to {counted(others, 'more node')}" if others else ", alone in its cluster"
            yield beat(2, f"Node {model.node_name(root)} goes {'up' if toss.heads else 'down'}{rest}.", cluster, toss)
        yield beat(3, _done(steps))

    def bonds_to_subgraph(self) -> Iterator[Beat]:
        model, steps = self.model, self.steps
        assert steps.forest is not None
        kept, forest = np.zeros_like(steps.before), np.zeros_like(steps.before)

        def beat(line: int | None, caption: str, marks: Sequence[Mark] = (), toss: Toss | None = None) -> Beat:
            odd = odd_nodes(model, kept)
            rest = [Mark("good", edges=np.flatnonzero(forest), style="glow"), odd_mark(odd)]
            note = f"green: the forest · bold: {int(kept.sum()):,} kept · {odd_note(odd)}"
            panel = Panel("Bonds → subgraph", note, bonds=steps.before, subgraph=kept.copy(), marks=[*marks, *rest])
            if line is None:
                panel = Panel(TITLES["bonds"], counted(steps.before.sum(), "bond"), bonds=steps.before, clusters=cluster_ranks(model, steps.before)[0])
            tally = self.tally("open edges − nodes + clusters", len(kept), "edge")
            return Beat(ALGORITHM_2, line, panel, caption, replace(self.given, subgraph=kept.copy()), tally, toss)

        yield beat(None, "Start from bonds. The aim is one of their even subgraphs, all equally likely.")
        forest |= steps.forest
        yield beat(0, f"A forest spans the clusters. That leaves {counted(self.needed, 'free edge')}, each closing a cycle.")
        for edge in np.flatnonzero(steps.used).tolist():
            toss = self.toss(edge)
            kept[edge] = toss.heads
            fate = "is kept, which changes the parity of both its ends" if toss.heads else "is dropped"
            yield beat(1, f"Edge {model.edge_name(edge)} is free, so it gets a fair coin, and {fate}.", lit(edge, toss.heads), toss)
        for leaf, edge, is_kept in steps.peels:
            kept[edge], forest[edge] = is_kept, False
            why = "odd, and only its last edge {} can mend that: keep it" if is_kept else "even, and its last edge {} would spoil that: drop it"
            caption = f"Leaf {model.node_name(leaf)} is {why.format(model.edge_name(edge))}."
            yield beat(3 if is_kept else 4, caption, [*lit(edge, is_kept), Mark("focus", [leaf], style="glow")])
        yield beat(5, f"No odd node is left, since a tree’s last node cannot be odd alone. {_done(steps)}")


def _opens(heads: bool) -> str:
    return "it opens" if heads else "it stays closed"


def _done(steps: Steps) -> str:
    return f"Done: an exact draw of the {steps.source} gives an exact draw of the {steps.target}."


def _mixture(tanh: float, in_subgraph: bool, opens: bool) -> str:
    """Theorem 2: the weight of this subgraph in each component, over the factors of all the other edges."""
    rows = [
        ("open, λ → 1", "λ × 1", tanh, opens),
        ("closed, λ → 0", f"(1 − λ) × {int(not in_subgraph)}", (1 - tanh) * (not in_subgraph), not opens),
    ]
    cells = "".join(
        f"<span{' class=now' * chosen}>{name}</span><span>{formula} = {figure(weight)}</span>{bar(weight, 'info')}"
        for name, formula, weight, chosen in rows
    )
    return (
        "<b>Theorem 2</b>: this draw’s weight in each component"
        f'<div style="display:grid;grid-template-columns:auto auto minmax(3em,1fr);gap:0 .7em;align-items:center">{cells}</div>'
    )
