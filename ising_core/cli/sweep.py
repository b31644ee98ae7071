"""``ising sweep``: the studies of the Tune page, saved as they go."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from ising_core.cli.options import graph_options
from ising_core.cli.progress import progress_bar

if TYPE_CHECKING:
    from ising_core.figures.studies import Study
    from ising_core.formats.setup import Setup

_EFFORT = ("sweeps", "error", "error_of", "workers", "scheduler")
_TAKES = {
    "curves": ("betas", "fields", "sizes", "quantities", *_EFFORT),
    "critical": ("sizes", *_EFFORT),
    "peak": ("fields", *_EFFORT),
    "target": ("target", "betas", "fields", *_EFFORT),
    "correlations": ("betas", "fields", "sweeps"),
    "race": ("betas", "fields", "sizes", "methods", "seconds"),
}


def _numbers(_: click.Context, __: click.Parameter, text: str | None) -> tuple[float, ...] | None:
    if text is None:
        return None
    from ising_core.analysis.sweeps.ranges import read_values

    return read_values(text)


def _names(_: click.Context, __: click.Parameter, text: str | None) -> tuple[str, ...] | None:
    return None if text is None else tuple(text.lower().replace(",", " ").split())


@click.command()
@graph_options
@click.option("--study", type=click.Choice(list(_TAKES)), help="What to find out.  [default: curves]")
@click.option(
    "--betas",
    "--beta",
    callback=_numbers,
    metavar="LIST",
    help="0.3,0.4 or FROM:TO:COUNT.  [default: suggested]",
)
@click.option("--fields", "--field", callback=_numbers, metavar="LIST", help="Likewise.  [default: 0]")
@click.option("--sizes", callback=_numbers, metavar="LIST", help="Several sizes, such as 8,16,32.")
@click.option("--target", metavar="NAME=VALUE", help="Solve for β, or with --beta for the field: energy=-1.")
@click.option("--sweeps", type=float, metavar="N", help="For each of two starts.  [default: 10000]")
@click.option("--error", type=float, help="Run each point until its standard error is this small.")
@click.option("--error-of", metavar="NAME", help="The quantity that --error is for.  [default: energy]")
@click.option("--methods", callback=_names, metavar="LIST", help="The chains to race.")
@click.option("--seconds", type=float, help="Each chain's time at each point of a race.  [default: 0.1]")
@click.option("--workers", type=int, help="Threads.  [default: one for each core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run the points on this Dask scheduler's workers.")
@click.option(
    "--output", "--out", "-o", metavar="FILE", help="The CSV file.  [default: named after the settings]"
)
@click.option("--figure", metavar="FILE", help="Also draw a .svg, .pdf or .png file.")
@click.option("--quantities", callback=_names, metavar="LIST", help="The columns to print and draw.")
def command(setup: Setup, study: str | None, output: str | None, figure: str | None, **options: Any) -> None:
    """Measure curves with error bars, or find where a graph orders.

    Each point is saved as it ends. If a run is stopped, give the same command again to resume it.
    """
    from ising_core.analysis.sweeps.quantities import QUANTITIES
    from ising_core.figures.tuning import plot_sweep, summary_of
    from ising_core.files import require_target, write_file
    from ising_core.inputs import require_choice

    given = {name: value for name, value in options.items() if value is not None}
    name = study or ("target" if "target" in given else "curves")
    for stray in sorted(given.keys() - _TAKES[name]):
        raise click.UsageError(f"--{stray.replace('_', '-')} does not go with --study {name}. Leave it out.")
    if {"workers", "scheduler"} <= given.keys():
        raise click.UsageError("A scheduler has workers of its own. Leave out --workers.")
    how = {"workers": given.pop("workers", -1), "scheduler": given.pop("scheduler", None)}
    quantities = [require_choice(one, QUANTITIES, "quantity") for one in given.pop("quantities", ())]
    asked = _study(name, setup, given)
    kind = figure and require_target(figure, ("svg", "pdf", "png"))
    output = output or _file_name(asked)
    require_target(output, ("csv",))
    result = _run(asked, output, how)
    click.echo(_printed(result, quantities))
    click.echo(summary_of(result))
    if figure and kind:
        from ising_core.figures.plots import picture_bytes

        write_file(
            figure, picture_bytes(plot_sweep(result, setup.source, quantities=quantities), kind, dpi=300)
        )


def _study(name: str, setup: Setup, given: dict[str, Any]) -> Study:
    from ising_core.figures.studies import Study
    from ising_core.inputs import require_number

    def one(key: str) -> float | None:
        values = given.pop(f"{key}s", (None,))
        if len(values) > 1:
            raise click.UsageError(f"--study {name} takes one --{key}, not {len(values)}.")
        return values[0]

    if name == "target":
        quantity, equals, value = given.pop("target", "").partition("=")
        if not equals:
            raise click.UsageError("Give the target as NAME=VALUE, such as --target abs_magnetization=0.5.")
        given |= {"quantity": quantity.strip().lower(), "value": require_number(value, "The target")}
    if name != "critical" and "fields" not in given and not (name == "target" and "betas" in given):
        given["fields"] = (setup.field,)
    if name in ("correlations", "race") and "betas" not in given:
        raise click.UsageError(f"--study {name} needs the inverse temperature, such as --beta 0.44.")
    if name in ("target", "correlations"):
        given["beta"] = one("beta")
    if name != "curves":
        given["field"] = one("field")
    return Study.of(name, setup.source, **dict(sorted(given.items())), rng=setup.seed)


def _file_name(study: Study) -> str:
    """The same for the same settings, so that a run resumes, and for no others."""
    import hashlib
    import json

    return f"sweep-{hashlib.sha256(json.dumps(study.settings).encode()).hexdigest()[:8]}.csv"


def _run(study: Study, output: str, how: dict[str, Any]) -> Any:
    from ising_core.analysis.sweeps.saving import SavedTable
    from ising_core.figures.studies import RESUMABLE
    from ising_core.figures.tuning import table_of

    click.echo(f"Saving to {output}.", err=True)
    with progress_bar("Sweeping") as progress:
        if study.name in RESUMABLE:
            return study.run(out=output, progress=progress, **how)
        saved = SavedTable(output, study.settings)
        saved.read()
        result = study.run(progress=progress)
    table = table_of(result)
    saved.write(list(table), table.to_dict("records"))
    return result


def _printed(result: Any, quantities: list[str]) -> str:
    """A few columns, each value with its error. The file has them all."""
    from ising_core.figures.tuning import CURVES, readable, table_of

    table = table_of(result)
    if "energy" in table:
        kept = [name + end for name in quantities or CURVES for end in ("", "_error")]
        table = table[["size", "beta", "field", *kept, "problem"]]
    return readable(table).to_string(index=False, na_rep="")
