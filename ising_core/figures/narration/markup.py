"""Small pieces of HTML for what stands beside a picture. Only ``listing`` escapes what it is given."""

from collections.abc import Iterable, Sequence
from html import escape

_TRACK = "position:relative;height:.7em;margin:.25em 0;border-radius:.2em;background:var(--line)"


def grid(columns: str, cells: Iterable[str], gap: str = ".25em .7em") -> str:
    """Cells, row by row, in columns of these CSS widths."""
    style = f"display:grid;grid-template-columns:{columns};gap:{gap};align-items:center"
    return f'<div style="{style}">{"".join(f"<div>{cell}</div>" for cell in cells)}</div>'


def stacked(*parts: str) -> str:
    """One under another, less those that are empty."""
    return grid("minmax(0,1fr)", filter(None, parts), ".5em")


def styled(kind: str, text: str) -> str:
    """Text in one of the player's styles: now, muted, good or bad."""
    return f'<span class="{kind}">{text}</span>'


def boxed(content: str) -> str:
    """A box that keeps its height from step to step."""
    return f'<div class="box" style="min-height:3.7em">{content}</div>'


def listing(lines: Sequence[str], now: int | None, *, first: int = 1) -> str:
    """Numbered lines, with the one at index ``now`` lit."""
    items = (f"<li{' class=now' * (k == now)}>{escape(line) or ' '}</li>" for k, line in enumerate(lines))
    indent = 1 + 0.6 * len(str(first + len(lines)))
    return f'<ol start="{first}" style="padding-left:{indent:g}em">{"".join(items)}</ol>'


def bar(share: float, colour: str, needle: float | None = None) -> str:
    """A track that is filled to a share, with perhaps a needle at another."""
    styles = [f"width:{share:.2%};height:100%;border-radius:inherit;background:var(--{colour})"]
    if needle is not None:
        styles.append(
            f"position:absolute;left:{needle:.2%};inset-block:-.25em;width:3px;background:var(--ink)"
        )
    inside = "".join(f'<div style="{style}"></div>' for style in styles)
    return f'<div style="{_TRACK}">{inside}</div>'


def figure(chance: float) -> str:
    """A probability to three figures, and never rounded to a certainty."""
    text = f"{chance:.3g}"
    return f"1 − {1 - chance:.1g}" if text == "1" and chance < 1 else text
