"""Coupling from the past as reels: one draw being made, and many draws against the exact law."""

import numpy as np

from ising_core.exact.enumeration import enumerate_law
from ising_core.figures.frames import TITLES, Frame, Panel, bonds_panel, three_worlds
from ising_core.figures.palette import CLUSTERS
from ising_core.figures.reels import Reel
from ising_core.inputs import Flags, Floats, Indices, Progress, counted, require_rng
from ising_core.model import Model
from ising_core.sampling.coupling import Trace, forward_draws
from ising_core.sampling.draws import sample

DRAWS = 100_000
MOST_BARS = 16


def coupling_reel(trace: Trace) -> Reel:
    """Every sweep of every attempt, and then the draw carried into spins and a subgraph."""
    moments = [(k, row) for k, attempt in enumerate(trace.attempts) for row in range(attempt.sweeps + 1)]

    def draw(step: int) -> Frame:
        if step < len(moments):
            return _sweep_frame(trace, *moments[step])
        return _carried_frame(trace, with_subgraph=step > len(moments))

    return Reel(draw, len(moments) + 2, speed=2 if len(moments) < 80 else 10)


def _sweep_frame(trace: Trace, number: int, row: int) -> Frame:
    model, attempt = trace.draw.model, trace.attempts[number]
    lower, upper = attempt.lower[row], attempt.upper[row]
    differ, ago = upper & ~lower, attempt.sweeps - row
    left = counted(differ.sum(), "edge")
    if row == 0:
        again = ", twice as far back" if number else ""
        caption = f"Start {counted(ago, 'sweep')} ago{again}. Every other start lies between these two."
    elif ago == 0 and attempt.met:
        caption = "They agree at time zero, so every start would have led here: a perfect draw."
    elif ago == 0:
        caption = f"At time zero they still differ on {left}, so the start mattered. Go further back."
    elif not differ.any():
        caption = "They have met. Carry on to time zero all the same: stopping here would be biased."
    else:
        reused = number and ago < attempt.sweeps // 2
        caption = f"Both took a sweep with the same coins: {'the last attempt’s' if reused else 'new ones'}."
    panels = (
        bonds_panel(model, lower, "From all closed"),
        Panel("Where they differ", left, bonds=lower, subgraph=differ, ink="alert"),
        bonds_panel(model, upper, "From all open"),
    )
    return Frame(model, panels, caption, aside=_time_axis(trace, number, ago))


def _carried_frame(trace: Trace, *, with_subgraph: bool) -> Frame:
    spins, bonds, subgraph = three_worlds(trace.draw).panels
    if with_subgraph:
        caption = "Bonds → subgraph by Algorithm 2: this is Huber’s perfect sampler for the subgraph world."
    else:
        caption, subgraph = "Bonds → spins, on a fair coin for each cluster.", Panel(TITLES["subgraph"])
    axis = _time_axis(trace, len(trace.attempts) - 1, 0)
    return Frame(trace.draw.model, (spins, bonds, subgraph), caption, (1, 2 * with_subgraph), aside=axis)


def _time_axis(trace: Trace, number: int, ago: int) -> str:
    """A row for each attempt so far, with a tile for each sweep's coins. Equal tiles stand in a column."""
    depth, rows = len(trace.uniforms), len(trace.attempts)
    tile, high = min(120, 860 / depth), min(30, 140 / rows)
    right, shapes = 570 + tile * depth / 2, []
    for k, attempt in enumerate(trace.attempts[: number + 1]):
        shapes.append(_text(right - tile * attempt.sweeps - 8, (k + 0.7) * high, f"Attempt {k + 1}", "end"))
        for sweep in range(attempt.sweeps):
            coins = _coins(trace.uniforms[sweep], right - (sweep + 1) * tile, k * high, 0.92 * tile, high - 3)
            shapes.append(f'<g opacity="{0.25 if k == number and sweep < ago else 1}">{coins}</g>')
    now, bottom = right - (ago + 0.04) * tile, rows * high
    shapes.append(_rect(now - 1.5, number * high, 3, bottom + 3 - number * high, "currentColor"))
    ticks = [attempt.sweeps for attempt in trace.attempts[: number + 1] if attempt.sweeps * tile > 24]
    shapes += [_text(right - tick * tile, bottom + 18, f"−{tick}" if tick else "0") for tick in (0, *ticks)]
    shapes.append(_text(20, bottom + 18, "Time in sweeps", "start"))
    label = "The coins of each attempt, on a time axis that ends at zero"
    return _svg(1020, bottom + 24, label, shapes)


def _coins(uniforms: Floats, x: float, y: float, width: float, height: float) -> str:
    """One sweep's first few uniform numbers, as bars in a colour that they choose too."""
    bars = uniforms[: max(1, int(width / 5))]
    colour = CLUSTERS[int(uniforms.sum() * 1e6) % len(CLUSTERS)]
    wide = width / max(1, len(bars))
    outline = "".join(f"V{y + height * (1 - bar):.1f}h{wide:.2f}" for bar in bars)
    ground = f'<g opacity="0.3">{_rect(x, y, width, height, colour)}</g>'
    return f'{ground}<path d="M{x:.1f},{y + height:.1f}{outline}V{y + height:.1f}Z" fill="{colour}"/>'


def histogram_reel(model: Model, seed: int, progress: Progress = None) -> Reel:
    """More and more perfect draws of the bonds, and as many from stopping where the two copies first meet."""
    law, rng = enumerate_law(model, world="bonds"), require_rng(seed)
    by_state = 2 ** len(model.edges) <= MOST_BARS

    def bars_of(bonds: Flags) -> Indices:
        return bonds @ 2 ** np.arange(len(model.edges))[::-1] if by_state else bonds.sum(axis=-1)

    exact = np.bincount(bars_of(law.states), law.probabilities).astype(float)
    names = [f"{bar:0{len(model.edges)}b}" if by_state else str(bar) for bar in range(len(exact))]
    axis = "Which edges are open" if by_state else "How many edges are open"
    stacks = {
        "From the past": sample(model, DRAWS, rng=rng, progress=progress).bonds,
        "Stopped at the first meeting": forward_draws(model, DRAWS, rng=rng, progress=progress).draws.bonds,
    }
    counts = np.unique(np.geomspace(1, DRAWS, 80).round().astype(int))

    def draw(step: int) -> Frame:
        count = counts[step]
        shares = [
            np.bincount(bars_of(bonds[:count]), minlength=len(exact)) / count for bonds in stacks.values()
        ]
        charts = [
            _histogram(share, exact, names, axis, colour)
            for share, colour in zip(shares, ("info", "focus"), strict=True)
        ]
        # The distance that exact draws show on average, by chance alone.
        chance = min(1.0, np.sqrt(exact * (1 - exact).clip(0) / (2 * np.pi * count)).sum())
        return Frame(
            model,
            [bonds_panel(model, bonds[count - 1], title) for title, bonds in stacks.items()],
            f"{counted(count, 'draw')} each. Chance alone gives a distance of about {chance:.3f}.",
            aside=f'<div class="columns">{"".join(charts)}</div>',
        )

    return Reel(draw, len(counts), opening=len(counts) - 1, speed=10)


def _histogram(shares: Floats, exact: Floats, names: list[str], axis: str, colour: str) -> str:
    wide, scale = 470 / len(exact), 165 / (1.25 * exact.max())
    distance = f"Total-variation distance {np.abs(shares - exact).sum() / 2:.3f}"
    shapes = [
        _text(240, 16, distance, bold=True),
        _text(240, 234, f"{axis}. Bars are draws, lines are exact."),
    ]
    for bar, (share, chance, name) in enumerate(zip(shares, exact, names, strict=True)):
        x, high = 5 + bar * wide, min(165, share * scale)
        shapes += [
            _rect(x + 0.14 * wide, 195 - high, 0.72 * wide, high, f"var(--{colour})"),
            _rect(x + 0.04 * wide, 194 - chance * scale, 0.92 * wide, 2.5, "currentColor"),
            _text(x + wide / 2, 213, name, size=min(14, 1.7 * wide / len(name))),
        ]
    return _svg(480, 240, distance, shapes)


def _rect(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{fill}"/>'


def _text(
    x: float, y: float, text: str, anchor: str = "middle", *, size: float = 14, bold: bool = False
) -> str:
    style = f'font-size="{size:.0f}" font-weight="{600 if bold else 400}" fill="currentColor"'
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {style}>{text}</text>'


def _svg(width: float, height: float, label: str, shapes: list[str]) -> str:
    return f'<svg viewBox="0 0 {width} {height:.0f}" role="img" aria-label="{label}">{"".join(shapes)}</svg>'
