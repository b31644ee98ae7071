"""``ising render``: a frame as a picture or as GraphML, or a run as a film."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from ising_core.cli.options import model_options, output_kind
from ising_core.cli.progress import progress_bar

if TYPE_CHECKING:
    from ising_core.formats.setup import Setup

_OF_SETUP = ("method", "start", "step", "unit", "speed", "layer")


@click.command()
@model_options
@click.option(
    "--output", "-o", required=True, metavar="FILE", help="A .svg, .pdf, .png, .gif, .mp4 or .graphml file."
)
@click.option("--method", metavar="NAME", help="The chain.  [default: swendsen-wang]")
@click.option("--start", metavar="START", help="perfect (the default, where that is quick), hot or cold.")
@click.option("--step", type=int, help="The step to show, or a film's first.  [default: 0]")
@click.option("--unit", metavar="UNIT", help="What a step is: reduction (the default) or sweep.")
@click.option("--steps", type=int, help="A film's length.  [default: 40]")
@click.option("--speed", type=float, help="A film's steps a second.  [default: 2]")
@click.option("--world", metavar="WORLD", help="spins, bonds or subgraph alone, and not all three.")
@click.option("--slice", "layer", type=int, help="The slice of a cubic lattice.  [default: 0]")
@click.option("--theme", metavar="THEME", help="light (the default) or dark.")
@click.option(
    "--labels/--no-labels", default=None, help="Write the nodes' labels. By default, where there is room."
)
@click.option("--dpi", type=int, help="Dots an inch.  [default: 300, and 150 for a film]")
def command(setup: Setup, output: str, **options: Any) -> None:
    """Save what the app's main page would show: one frame, or a run."""
    from dataclasses import replace

    from ising_core.figures.exports import KINDS, export
    from ising_core.figures.movie import Movie
    from ising_core.files import write_file

    kind = output_kind(output, KINDS)
    given = {name: value for name, value in options.items() if value is not None}
    setup = replace(setup, **{name: given.pop(name) for name in _OF_SETUP if name in given}).checked()
    with progress_bar("Rendering") as progress:
        write_file(output, export(setup, kind, progress=progress, **given))
    click.echo(f"Wrote {output}, from step {setup.step:,}.", err=True)
    movie = Movie(setup)
    if movie.notice:
        click.echo(movie.notice, err=True)
    if setup.start is None and movie.start == "hot":
        click.echo(
            "The chain started hot: give --start perfect, or a late --step, for a typical state.", err=True
        )
