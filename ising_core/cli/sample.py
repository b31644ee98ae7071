"""``ising sample``: draws as CSV or NPZ."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ising_core.cli.options import model_options, output_kind
from ising_core.cli.progress import progress_bar

if TYPE_CHECKING:
    from collections.abc import Callable

    from ising_core.formats.setup import Setup
    from ising_core.model import Model
    from ising_core.worlds import State

BURN_IN = 1000


@click.command()
@model_options
@click.option(
    "--count", "-n", type=click.IntRange(min=1), default=1000, show_default=True, help="How many draws."
)
@click.option("--world", default="spins", metavar="WORLD", help="What a CSV holds: spins, bonds or subgraph.")
@click.option(
    "--output", "-o", metavar="FILE", help="A .csv or .npz file. By default, CSV on standard output."
)
@click.option(
    "--method", default="perfect", metavar="NAME", help="perfect, or a chain such as swendsen-wang."
)
@click.option("--start", metavar="START", help="A chain's start: hot (the default), cold or perfect.")
@click.option(
    "--burn-in", type=click.IntRange(min=0), help=f"A chain's first sweeps, not kept.  [default: {BURN_IN}]"
)
@click.option("--every", type=click.IntRange(min=1), help="A chain's sweeps to a draw.  [default: 1]")
def command(
    setup: Setup, count: int, world: str, output: str | None, method: str, **chain: str | int | None
) -> None:
    """Draw from a model: perfect draws, or the states of a chain. Each run takes a new seed, and names it."""
    import secrets

    from ising_core.files import write_file
    from ising_core.formats.samples import KINDS, require_world, samples_bytes
    from ising_core.inputs import require_choice
    from ising_core.sampling.draws import sample
    from ising_core.sampling.methods import METHODS

    kind = output_kind(output, KINDS) if output else "csv"
    require_world(setup.model, world)
    given = click.get_current_context().params
    seed = (
        secrets.randbelow(10**9) if given["seed"] is given["setup"] is given["link"] is None else setup.seed
    )
    options = {name: value for name, value in chain.items() if value is not None}
    if require_choice(method, ["perfect", *METHODS], "method") == "perfect" and options:
        raise click.UsageError("--start, --burn-in and --every are for a chain. Name one with --method.")
    with progress_bar("Drawing") as progress:
        if method == "perfect":
            draws, what = sample(setup.model, count, rng=seed, progress=progress), "perfect draws"
        else:
            draws = _from_chain(setup.model, method, count, seed, progress, **options)  # type: ignore[arg-type]
            what = f"correlated states of {METHODS[method].title}"
    data = samples_bytes(draws, kind, world=world)
    if output:
        write_file(output, data)
    else:
        click.echo(data, nl=False)
    click.echo(f"Wrote {count:,} {what}{f' to {output}' if output else ''}, with --seed {seed}.", err=True)


def _from_chain(
    model: Model,
    method: str,
    count: int,
    seed: int,
    progress: Callable[[float], object],
    start: str = "hot",
    burn_in: int = BURN_IN,
    every: int = 1,
) -> State:
    from ising_core.sampling.chain import Chain
    from ising_core.sampling.draws import empty_stack

    stack = empty_stack(model, count)  # refuses too many at once
    chain, total = Chain(model, method, start=start, rng=seed), burn_in + count * every
    chain.advance(burn_in, lambda _: progress(chain.sweeps / total))
    if every == 1:
        return chain.states(count, lambda _: progress(chain.sweeps / total))
    for row in range(count):
        chain.advance(every, lambda _: progress(chain.sweeps / total))
        state = chain.state()
        stack.spins[row], stack.bonds[row] = state.spins, state.bonds
        if stack.subgraph is not None:
            stack.subgraph[row] = state.subgraph
    return stack
