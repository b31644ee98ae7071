"""``ising check``: a reduction in Python, or samples from any program."""

from __future__ import annotations

import re
import sys
from typing import TYPE_CHECKING, Any

import click

from ising_core.cli.options import model_options
from ising_core.cli.progress import progress_bar

if TYPE_CHECKING:
    from ising_core.formats.setup import Setup

_WORLD = click.Choice(["spins", "bonds", "subgraph"], case_sensitive=False)


@click.command()
@model_options
def _model(setup: Setup) -> Setup:
    """Holds the model's options, which a reduction can do without."""
    return setup


@click.command(params=list(_model.params))
@click.argument("subject", metavar="FILE.py:FUNCTION | SAMPLES", required=False)
@click.option("--source", type=_WORLD, help="A reduction's input, if its name does not say.")
@click.option("--target", type=_WORLD, help="A reduction's output, if its name does not say.")
@click.option("--signs", is_flag=True, help="Also try the reduction on negative couplings and fields.")
@click.option("--world", type=_WORLD, help="What the samples are. Spins by default.")
@click.option(
    "--test-case",
    type=click.Path(dir_okay=False),
    help="Write the model and its exact laws to this JSON file.",
)
def command(
    subject: str | None,
    source: str | None,
    target: str | None,
    signs: bool,
    world: str | None,
    test_case: str | None,
    **options: Any,
) -> None:
    """Check a reduction, or samples.

    \b
    ising check my_file.py:subgraph_to_bonds
    ising check spins.csv --lattice square --size 16 --periodic --beta 0.44

    A reduction is fn(model, state, coin), and is proved on small graphs. Samples are a file, or - for
    standard input, with one to a row.

    The exit code is 0 for a pass, 1 for a failure, 3 if inconclusive, and 2 for bad input.
    """
    if not subject and not test_case:
        raise click.UsageError("Give my_file.py:fn, a file of samples, or --test-case.")
    is_code = bool(subject and re.search(r"\.py(:[^/\\]*)?$", subject))
    if world if is_code else source or target or signs:
        raise click.UsageError(
            "--world goes with samples, and --source, --target and --signs with a reduction."
        )
    has_model = test_case or not is_code or any(value is not None for value in options.values())
    setup = click.get_current_context().invoke(_model, **options) if has_model else None
    if test_case and setup:
        _write_case(setup, test_case)
    if subject and is_code:
        raise SystemExit(_check_reduction(subject, source, target, signs, setup))
    if subject and setup:
        raise SystemExit(_check_samples(subject, world, setup))


def _check_reduction(
    name: str, source: str | None, target: str | None, signs: bool, setup: Setup | None
) -> int:
    from ising_core.analysis.check_reduction import check_reduction
    from ising_core.analysis.checking.loading import USUAL_WORLDS, load_reduction, named_worlds

    fn, named = load_reduction(name), named_worlds(name)
    if not named and bool(source) != bool(target):
        raise click.UsageError("Give both --source and --target.")
    first, second = named or USUAL_WORLDS
    with progress_bar("Following the coins") as progress:
        models = [setup.model] if setup else None
        report = check_reduction(
            fn, source or first, target or second, signs=signs, models=models, progress=progress
        )
    click.echo(report)
    if report.fault and not (named or source):
        click.echo(f"\nIf the function is not from {first} to {second}, give --source and --target.")
    return int(report.verdict == "fail")


def _check_samples(file: str, world: str | None, setup: Setup) -> int:
    from pathlib import Path

    from ising_core.formats.checking import check_samples

    samples = sys.stdin.buffer.read() if file == "-" else Path(file)
    with progress_bar("Checking") as progress:
        report = check_samples(setup.model, samples, world=world, rng=setup.seed, progress=progress)
    click.echo(report)
    return report.exit_code


def _write_case(setup: Setup, path: str) -> None:
    from ising_core.files import require_target, write_file
    from ising_core.formats.checking import case_json

    require_target(path, ("json",))
    write_file(path, case_json(setup.model))
