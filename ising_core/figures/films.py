"""A run of a set-up's chain as a GIF or an MP4."""

import tempfile
from pathlib import Path

from matplotlib.animation import FFMpegWriter, PillowWriter

from ising_core.figures.movie import Movie
from ising_core.figures.palette import THEMES
from ising_core.figures.plots import chosen_worlds, draw, new_figure
from ising_core.formats.setup import Setup
from ising_core.inputs import IsingError, Progress, require_choice, require_count

FILMS = {"gif": "image/gif", "mp4": "video/mp4"}
MAX_FRAMES = 500
MAX_SPEED = 50  # frames a second: browsers slow a faster GIF down


def can_write(kind: str) -> bool:
    """Whether this machine can write a kind of film. MP4 needs ffmpeg."""
    return kind == "gif" or FFMpegWriter.isAvailable()


def film_bytes(
    setup: Setup,
    kind: str,
    *,
    steps: int = 40,
    world: str | None = None,
    theme: str = "light",
    labels: bool | None = None,
    dpi: int = 150,
    progress: Progress = None,
) -> bytes:
    """The set-up's step and those that follow, ``steps`` in all, at its speed."""
    if not can_write(require_choice(kind, FILMS, "kind of film")):
        raise IsingError(
            "An MP4 needs the program ffmpeg, which is not installed. Install it, or make a GIF."
        )
    steps = require_count(steps, "The number of steps in a film", least=1, most=MAX_FRAMES)
    dpi = require_count(dpi, "A film's resolution", least=30, most=300)
    figure = new_figure(len(chosen_worlds(world)), theme, footing=True)
    footing = figure.text(0.5, 0.025, "", ha="center", size=7.5, color=THEMES[theme]["ink"], usetex=False)
    writer = (PillowWriter if kind == "gif" else FFMpegWriter)(fps=min(setup.speed, MAX_SPEED))  # type: ignore[arg-type]
    movie, report = Movie(setup), progress or float
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"run.{kind}")
        frame = movie.frame(setup.step, lambda _: report(0))  # before the writer opens, in case it fails
        try:
            writer.setup(figure, path, dpi)
            for done, step in enumerate(range(setup.step, setup.step + steps)):
                frame = movie.frame(step) if done else frame
                for ax in figure.axes:
                    for artist in [*ax.lines, *ax.collections, *ax.images, *ax.texts]:
                        artist.remove()
                draw(frame, figure.axes, world, theme=theme, labels=labels, layer=setup.layer)
                footing.set_text(f"Step {step:,}" + (f". {frame.caption}" if world is None else ""))
                writer.grab_frame()
                report((done + 1) / steps)
        finally:
            writer.finish()
        return path.read_bytes()
