"""One step of a story, and the board beside its picture: pseudocode, coin, tally and invariants."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from ising_core.figures.frames import TITLES, Frame, Mark, Panel, cluster_ranks
from ising_core.figures.narration.markup import bar, boxed, figure, grid, listing, stacked, styled
from ising_core.figures.reels import Reel
from ising_core.inputs import Flags, Spins, counted
from ising_core.model import Model
from ising_core.sampling.steps import Forced, Steps
from ising_core.worlds import odd_nodes, satisfied


@dataclass(frozen=True)
class Program:
    """A title and lines of pseudocode."""

    title: str
    lines: Sequence[str]


@dataclass(frozen=True)
class Toss:
    """A probability, and what came of it. ``action`` asks for the other outcome, where that can be had."""

    chance: float
    heads: bool
    symbol: str = ""
    uniform: float | None = None
    words: tuple[str, str] = ("tails", "heads")
    forced: bool = False
    action: str = ""


@dataclass(frozen=True, eq=False)
class Worlds:
    """The states in play, as far as they are made. Only the ``decided`` edges are held to the inclusions."""

    spins: Spins | None = None
    bonds: Flags | None = None
    subgraph: Flags | None = None
    decided: Flags | bool = True


@dataclass(frozen=True, eq=False)
class Beat:
    """A picture, a sentence on why, and the line of the program that did it. ``detail`` is HTML."""

    program: Program
    line: int | None
    panel: Panel
    caption: str
    worlds: Worlds
    tally: str = ""
    toss: Toss | None = None
    detail: str = ""


class Coins:
    """A record's coins, counted as they are told."""

    def __init__(self, steps: Steps, forced: Forced | None) -> None:
        self.steps, self.forced = steps, forced
        self.told, self.needed = 0, int(steps.used.sum())

    def toss(self, place: int, symbol: str = "") -> Toss:
        """The coin of an edge or a node. Its action names the world drawn, the place and the other side."""
        steps, self.told = self.steps, self.told + 1
        chance, heads = float(steps.probabilities[place]), bool(steps.heads[place])
        uniform = None if steps.uniforms is None else float(steps.uniforms[place])
        action = f"{steps.target} {place} {not heads:d}" * (self.forced is not None and 0 < chance < 1)
        return Toss(
            chance, heads, symbol, uniform, forced=(steps.target, place) in (self.forced or {}), action=action
        )

    def tally(self, rule: str) -> str:
        """The coins so far, the number that this run needs by its rule, and the bound."""
        bound = f"{len(self.steps.used):,}, one for each {'node' if self.steps.target == 'spins' else 'edge'}"
        return f"Coins: {self.told:,} of {self.needed:,} ({rule}). The bound is {bound}."


def reel_of(model: Model, beats: Iterable[Beat], *, opening: int = 0) -> Reel:
    """The beats as frames. Long stories play faster."""
    story = list(beats)

    def draw(step: int) -> Frame:
        return Frame(model, [story[step].panel], story[step].caption, aside=board(model, story[step]))

    return Reel(draw, len(story), opening=min(opening, len(story) - 1), speed=1 if len(story) < 60 else 5)


def odd_mark(odd: Flags) -> Mark:
    """Rings on the nodes of odd degree."""
    return Mark("alert", np.flatnonzero(odd))


def odd_note(odd: Flags) -> str:
    """The key to those rings."""
    return f"ringed: {int(odd.sum()):,} odd" + ", with the ghost" * bool(odd[-1])


def lit(edge: int, chosen: bool) -> list[Mark]:
    """The edge whose turn it is: dashed unless it is chosen."""
    return [
        Mark("focus", edges=[edge], style="glow"),
        Mark("focus", edges=[edge], style="solid" if chosen else "dashed"),
    ]


def clusters_panel(model: Model, bonds: Flags, *marks: Mark) -> Panel:
    """Bonds, with each cluster in its own colour."""
    ranks, count = cluster_ranks(model, bonds)
    note = f"{counted(bonds.sum(), 'bond')}, {counted(count, 'cluster')}"
    return Panel(TITLES["bonds"], note, clusters=ranks, bonds=bonds, marks=marks)


def done(steps: Steps) -> str:
    """A reduction's last word."""
    return f"Done: an exact draw of the {steps.source} gives an exact draw of the {steps.target}."


def board(model: Model, beat: Beat) -> str:
    """Everything that stands beside the picture."""
    return stacked(
        f"<b>{escape(beat.program.title)}</b>{listing(beat.program.lines, beat.line)}",
        boxed(toss_html(beat.toss) if beat.toss else styled("muted", "No coin at this step.")),
        beat.detail,
        escape(beat.tally),
        "<br>".join(_invariants(model, beat.worlds)),
    )


def toss_html(toss: Toss) -> str:
    """The probability as a share of a bar, with a needle where the uniform number fell."""
    needle = None if toss.forced else toss.uniform
    chance = f"{toss.symbol} = " * bool(toss.symbol) + figure(toss.chance)
    fell = "" if needle is None else f", u = {figure(needle)}"
    button = f'<button data-action="{toss.action}">What if {toss.words[not toss.heads]}?</button>'
    gauge = grid("1fr auto", [bar(toss.chance, "focus", needle), button if toss.action else ""])
    return f"Probability {chance}{fell}: <b>{toss.words[toss.heads]}</b>{' (forced)' * toss.forced}{gauge}"


def _invariants(model: Model, worlds: Worlds) -> Iterable[str]:
    def line(text: str, faults: int, noun: str) -> str:
        return styled("bad", f"✗ {text}: {counted(faults, noun)}") if faults else styled("good", f"✓ {text}")

    if worlds.subgraph is not None:
        yield line("even degrees", int(odd_nodes(model, worlds.subgraph).sum()), "odd node")
    happy = None if worlds.spins is None else satisfied(model, worlds.spins)
    for text, inner, outer in (
        ("subgraph ⊆ bonds", worlds.subgraph, worlds.bonds),
        ("bonds ⊆ satisfied edges", worlds.bonds, happy),
    ):
        if inner is not None and outer is not None:
            yield line(text, int(np.count_nonzero(inner & ~outer & worlds.decided)), "edge")
