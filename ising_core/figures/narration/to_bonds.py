"""The two reductions that decide the bonds edge by edge."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ising_core.figures.frames import Mark, Panel
from ising_core.figures.narration.beats import Beat, Coins, Program, Toss, Worlds, done, lit
from ising_core.figures.narration.markup import bar, figure, grid, styled
from ising_core.inputs import counted
from ising_core.model import Model
from ising_core.sampling.steps import Steps

SPINS_TO_BONDS = Program(
    "Spins → bonds",
    (
        "for each edge:",
        "    if it is not satisfied, close it",
        "    else open it with probability p = 1 − exp(−2|β|)",
        "return the open edges",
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
_LOOP, _SURE, _COIN, _RETURN = range(4)  # the lines of both


def spins_to_bonds(model: Model, steps: Steps, coins: Coins) -> Iterator[Beat]:
    beat = partial(_beat, steps, coins)
    yield beat(0, _LOOP, "Start from spins, with no edge decided. Only a satisfied edge can open.")
    for edge, used in enumerate(steps.used.tolist()):
        name = f"Edge {model.edge_name(edge)}"
        if used:
            toss = coins.toss(edge, "p")
            yield beat(edge + 1, _COIN, f"{name} is satisfied, so it gets a coin, and {_fate(toss)}.", toss)
        else:
            why = "is not satisfied" if model.couplings[edge] else "has coupling 0"
            yield beat(edge + 1, _SURE, f"{name} {why}, so it stays closed.")
    yield beat(len(steps.used), _RETURN, done(steps))


def subgraph_to_bonds(model: Model, steps: Steps, coins: Coins) -> Iterator[Beat]:
    beat = partial(_beat, steps, coins)
    yield beat(
        0, _LOOP, "Start from an even subgraph. Edge by edge, ask which half of a mixture it came from."
    )
    for edge, used in enumerate(steps.used.tolist()):
        name = f"Edge {model.edge_name(edge)}"
        if used:
            toss, why = coins.toss(edge, "λ"), "is outside the subgraph, which both components allow"
            told = beat(edge + 1, _COIN, f"{name} {why}, so a coin decides: {_fate(toss)}.", toss)
        else:
            why = "is in the subgraph, which only the open component allows"
            told = beat(edge + 1, _SURE, f"{name} {why}, so it opens.")
        yield replace(told, detail=_mixture(float(steps.probabilities[edge]), used, bool(steps.after[edge])))
    yield beat(len(steps.used), _RETURN, done(steps))


def _beat(steps: Steps, coins: Coins, count: int, line: int, caption: str, toss: Toss | None = None) -> Beat:
    """The beat with this many edges decided."""
    decided = np.arange(len(steps.after)) < count
    bonds = steps.after & decided
    opened, marks = (
        counted(bonds.sum(), "bond"),
        lit(count - 1, bonds[count - 1]) if line in (_SURE, _COIN) else [],
    )
    if steps.source == "spins":
        program, rule, note = SPINS_TO_BONDS, "the satisfied edges", f"faint: still to toss · bold: {opened}"
        panel = Panel(
            program.title, note, steps.before, bonds=steps.used & ~decided, subgraph=bonds, marks=marks
        )
    else:
        program, rule = ALGORITHM_1, "the edges outside the subgraph"
        marks = [Mark("info", edges=np.flatnonzero(bonds), style="glow"), *marks]
        panel = Panel(
            "Subgraph → bonds", f"bold: the subgraph · blue: {opened}", subgraph=steps.before, marks=marks
        )
    return Beat(program, line, panel, caption, Worlds(bonds=bonds, decided=decided), coins.tally(rule), toss)


def _fate(toss: Toss) -> str:
    return "it opens" if toss.heads else "it stays closed"


def _mixture(tanh: float, outside: bool, opens: bool) -> str:
    """Theorem 2: the weight of this subgraph in each component, over the factors of all the other edges."""
    cells = []
    for name, formula, weight, chosen in (
        ("open, λ → 1", "λ × 1", tanh, opens),
        ("closed, λ → 0", f"(1 − λ) × {outside:d}", (1 - tanh) * outside, not opens),
    ):
        cells += [styled("now" * chosen, name), f"{formula} = {figure(weight)}", bar(weight, "info")]
    return "<b>Theorem 2</b>: this draw’s weight in each component" + grid("auto auto minmax(3em,1fr)", cells)
