"""``ising partition``: log Z in the three worlds, exact or estimated."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from ising_core.cli.options import model_options
from ising_core.cli.progress import progress_bar

if TYPE_CHECKING:
    from ising_core.formats.setup import Setup

_EXACT = ("kaufman", "enumeration", "elimination", "kac-ward")
_ESTIMATES = ("annealing", "jerrum-sinclair")


@click.command()
@model_options
@click.option(
    "--method",
    type=click.Choice(["auto", "exact", *_EXACT, *_ESTIMATES], case_sensitive=False),
    default="auto",
    metavar="NAME",
    help=f"auto (exact if it can be, else annealing), exact, {', '.join(_EXACT + _ESTIMATES)}.",
)
@click.option("--error", type=float, default=0.05, show_default=True, help="An estimate's standard error.")
@click.option(
    "--world",
    type=click.Choice(["spins", "bonds", "subgraph"], case_sensitive=False),
    help="Show only this world's sum.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every digit.")
def command(setup: Setup, method: str, error: float, world: str | None, as_json: bool) -> None:
    """Print log Z in each world: exact, or estimated."""
    from ising_core.exact.partition import exact_method, partition_method
    from ising_core.worlds import WORLDS

    model = setup.model
    if method == "auto" and not exact_method(model) and not model.frustrated:
        method = "annealing"
    elif method in ("auto", "exact"):
        method = partition_method(model)
    worlds = [world] if world else WORLDS[: 2 if model.frustrated else 3]
    logs, reached = _log_sums(setup, worlds, method, error)
    if as_json:
        click.echo(json.dumps({"method": method, "exact": method in _EXACT, "error": reached, "log_z": logs}))
        return
    click.echo(f"{'Exact' if method in _EXACT else 'Estimated'}, by {method}")
    for name, log_z in logs.items():
        click.echo(f"log Z {name:<9} {_text(log_z, reached)}")
    if model.frustrated and not world:
        click.echo("The model is frustrated, so it has no subgraph law.")


def _log_sums(
    setup: Setup, worlds: Sequence[str], method: str, error: float
) -> tuple[dict[str, float], float]:
    from ising_core.exact.partition import in_world, log_partition

    if method in _EXACT:
        bonds, reached = log_partition(setup.model, world="bonds", method=method), 0.0
    else:
        from ising_core.analysis.free_energy import estimate_log_partition

        with progress_bar("Estimating") as progress:
            found = estimate_log_partition(
                setup.model, error=error, method=method, world="bonds", rng=setup.seed, progress=progress
            )
        bonds, reached = found.value, found.error
    return {world: in_world(setup.model, bonds, world) for world in worlds}, reached


def _text(log_z: float, error: float) -> str:
    from ising_core.analysis.errors import with_error

    return with_error(log_z, error) if error else f"{round(log_z, 11) + 0:.13g}"
