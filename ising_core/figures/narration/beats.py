"""One step of a story, and the board beside its picture: pseudocode, coin, tally and invariants."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from ising_core.figures.frames import Frame, Mark, Panel, counted
from ising_core.figures.reels import Reel
from ising_core.inputs import Flags, Spins
from ising_core.model import Model
from ising_core.worlds import odd_nodes, satisfied

_TRACK = "position:relative;height:.7em;margin:.25em 0;border-radius:.2em;background:var(--line)"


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
    return [Mark("focus", edges=[edge], style="glow"), Mark("focus", edges=[edge], style="solid" if chosen else "dashed")]


def board(model: Model, beat: Beat) -> str:
    """Everything that stands beside the picture."""
    toss = toss_html(beat.toss) if beat.toss else '<span class="muted">No coin at this step.</span>'
    return stacked(
        f"<b>{escape(beat.program.title)}</b>{listing(beat.program.lines, beat.line)}",
        f'<div class="box" style="min-height:3.7em">{toss}</div>',
        beat.detail,
        escape(beat.tally),
        " ".join(_invariants(model, beat.worlds)),
    )


def stacked(*parts: str) -> str:
    """Pieces of HTML, one under another."""
    return f'<div style="display:grid;gap:.45em">{"".join(f"<div>{part}</div>" for part in parts if part)}</div>'


def listing(lines: Sequence[str], now: int | None, *, first: int = 1) -> str:
    """Numbered lines, with the one at index ``now`` lit."""
    items = (f"<li{' class=now' * (k == now)}>{escape(line) or ' '}</li>" for k, line in enumerate(lines))
    return f'<ol start="{first}" style="padding-left:{1 + 0.6 * len(str(first + len(lines))):g}em">{"".join(items)}</ol>'


def toss_html(toss: Toss) -> str:
    """The probability as a share of a bar, with a needle where the uniform number fell."""
    chance, needle, fell = f"{toss.symbol} = " * bool(toss.symbol) + figure(toss.chance), "", ""
    if toss.uniform is not None and not toss.forced:
        fell = f", u = {figure(toss.uniform)}"
        needle = f"position:absolute;left:{toss.uniform:.2%};inset-block:-.25em;width:3px;background:var(--ink)"
    result = f"<b>{toss.words[toss.heads]}</b>{' (forced)' * toss.forced}"
    button = f'<button data-action="{toss.action}">What if {toss.words[not toss.heads]}?</button>'
    return (
        f"Probability {chance}{fell}: {result}"
        f'<div style="display:grid;grid-template-columns:1fr auto;gap:.6em;align-items:center">'
        f"{bar(toss.chance, 'focus', f'<i style={needle!r}></i>')}{button if toss.action else ''}</div>"
    )


def bar(share: float, colour: str, inside: str = "") -> str:
    """A track, filled to a share."""
    fill = f"width:{share:.2%};height:100%;border-radius:inherit;background:var(--{colour})"
    return f'<div style="{_TRACK}"><div style="{fill}"></div>{inside}</div>'


def figure(chance: float) -> str:
    """A probability to three figures, and never rounded to a certainty."""
    text = f"{chance:.3g}"
    return f"1 − {1 - chance:.1g}" if text == "1" and chance < 1 else text


def _invariants(model: Model, worlds: Worlds) -> Iterable[str]:
    def line(text: str, faults: int, noun: str) -> str:
        shown = f"✗ {text}: {counted(faults, noun)}" if faults else f"✓ {text}"
        return f'<span class="{"bad" if faults else "good"}" style="display:inline-block;margin-right:.6em">{shown}</span>'

    if worlds.subgraph is not None:
        yield line("even degrees", int(odd_nodes(model, worlds.subgraph).sum()), "odd node")
    happy = None if worlds.spins is None else satisfied(model, worlds.spins)
    for text, inner, outer in (
        ("subgraph ⊆ bonds", worlds.subgraph, worlds.bonds),
        ("bonds ⊆ satisfied edges", worlds.bonds, happy),
    ):
        if inner is not None and outer is not None:
            yield line(text, int(np.count_nonzero(inner & ~outer & worlds.decided)), "edge")
