"""A run of a function in Python, a coin at a time, beside its own source."""

import linecache
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from html import escape

import numpy as np

from ising_core.analysis.checking.rules import broken_rule
from ising_core.analysis.checking.runs import Run
from ising_core.figures.evidence import state_panel
from ising_core.figures.frames import Frame, Mark, Panel
from ising_core.figures.narration.beats import Toss, toss_html
from ising_core.figures.narration.markup import boxed, listing, stacked
from ising_core.inputs import counted

LINES_AROUND = 5
_EDGE_NAMES, _NODE_NAMES = ("e", "edge"), ("node",)  # variables that say what a coin is for


def narrate_run(run: Run, source: str, target: str) -> Iterator[Frame]:
    """The start, each coin, and the end. A coin's action is its number."""
    model, start = run.model, state_panel(run.model, run.start, source, "Input")
    waiting, coins = Panel("Output", "not yet returned"), counted(len(run.heads), "coin")
    first = _source(*run.places[0], lit=False) if run.places else ""
    yield Frame(
        model, [start, waiting], f"The function is called on this state, and asks for {coins}.", aside=first
    )
    for k, numbers in enumerate(run.numbers):
        toss = Toss(
            run.chances[k], run.heads[k], words=("False", "True"), action=str(k) * (0 < run.chances[k] < 1)
        )
        values = ", ".join(f"{name} = {float(value):.4g}" for name, value in list(numbers.items())[:10])
        aside = stacked(_source(*run.places[k]), boxed(toss_html(toss)), escape(values))
        lit = Mark(
            "focus",
            _named(numbers, _NODE_NAMES, model.n),
            _named(numbers, _EDGE_NAMES, len(model.edges)),
            "glow",
        )
        caption = f"Coin {k + 1:,}: line {run.places[k][1]} gets {toss.heads} from coin({toss.chance:.4g})."
        yield Frame(model, [replace(start, marks=[lit]), waiting], caption, aside=aside)
    trouble = run.trouble or broken_rule(model, run.result, target)
    width = model.n if target == "spins" else len(model.edges)
    drawable = isinstance(run.result, tuple) and len(run.result) == width and all(map(_is_number, run.result))
    end = (
        state_panel(model, np.array(run.result, float), target, "Output")
        if drawable
        else Panel("Output", "no state")
    )
    yield Frame(
        model, [start, end], trouble or f"The function returns this state, after {coins}.", aside=first
    )


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | np.bool_ | np.integer | np.floating)


def _named(numbers: dict[str, float], names: tuple[str, ...], count: int) -> list[int]:
    return [int(numbers[name]) for name in names if numbers.get(name, -1) in range(count)][:1]


def _source(file: str, line: int, *, lit: bool = True) -> str:
    """The lines around one, within its function."""
    lines = [text.rstrip() for text in linecache.getlines(file)]
    if line > len(lines):
        return ""
    outer = [k for k, text in enumerate(lines) if text[:1].strip()]
    first = max([line - 1 - LINES_AROUND, 0, *(k for k in outer if k < line)])
    last = min([first + 2 * LINES_AROUND + 2, *(k for k in outer if k >= line)])
    shown = textwrap.dedent("\n".join(lines[first:last])).rstrip().split("\n")
    code = listing(shown, line - 1 - first if lit else None, first=first + 1)
    return f"<div style=\"font:.72em/1.35 'Source Code Pro',monospace\">{code}</div>"
