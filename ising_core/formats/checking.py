"""Check samples in any form, and write a test case for a program in another language."""

import json
import math
from typing import Any

from ising_core.analysis.check_samples import SampleReport, judge_states
from ising_core.exact.elimination import can_eliminate
from ising_core.exact.enumeration import can_enumerate, enumerate_law
from ising_core.exact.marginals import exact_means
from ising_core.formats.columns import column_names
from ising_core.formats.samples import read_samples
from ising_core.inputs import Floats, Progress, Seed
from ising_core.model import Model
from ising_core.worlds import WORLDS

CASE_VERSION = 1
MOST_FLIPS = 16  # a test case lists up to 2**16 states of a world
ABOUT = (
    "Spins x have weight exp(sum of coupling * x[i] * x[j] over the edges). Edges are pairs of indices into "
    "nodes. The index after the last node is the ghost, whose spin is +1, and a field is an edge to it. "
    "Couplings include beta, and 'inf' is a lock. States that are not listed have probability 0."
)


def check_samples(
    model: Model, samples: Any, *, world: str | None = None, rng: Seed = None, progress: Progress = None
) -> SampleReport:
    """Test samples from any program against the hard rules of their world, and then against its law.

    Parameters
    ----------
    samples
        An array, a DataFrame, or a file: ``.npy``, ``.npz``, CSV or whitespace. Each row is a sample, of ±1
        or 0/1, in the order that they were made. Named columns are matched by name.
    world
        "spins" (the default), "bonds" or "subgraph".

    Examples
    --------
    >>> from ising_core import lattice, sample
    >>> graph = lattice("square", 3)
    >>> spins = sample(Model(graph, beta=0.2), 2000, rng=0).spins
    >>> report = check_samples(Model(graph, beta=0.4), spins, rng=0)
    >>> report.verdict, report.cause
    ('fail', 'The samples fit β off by a factor of 0.5, as when 2β is written β.')
    """
    return judge_states(model, *read_samples(samples, model, world=world), rng=rng, progress=progress)


def case_json(model: Model) -> bytes:
    """The model, the order of its nodes and edges, and whatever is known exactly of its three laws."""
    means = exact_means(model) if can_eliminate(model, most=2**24) else None
    case: dict[str, Any] = {
        "format": "ising-worlds test case",
        "version": CASE_VERSION,
        "about": ABOUT,
        "beta": _finite([model.beta])[0],
        "nodes": column_names(model, "spins"),
        "edges": model.edges.tolist(),
        "couplings": _finite(model.couplings.tolist()),
    }
    for world in WORLDS[: 2 if model.frustrated else 3]:
        case[world] = {
            "columns": column_names(model, world),
            **_law(model, world, getattr(means, world, None)),
        }
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in case.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _law(model: Model, world: str, means: Floats | None) -> dict[str, Any]:
    if not can_enumerate(model, world=world, most=MOST_FLIPS):
        return {} if means is None else {"means": means.tolist()}
    law = enumerate_law(model, world=world)
    states = law.states.astype(int).tolist()
    return {"means": law.mean.tolist(), "states": states, "probabilities": law.probabilities.tolist()}


def _finite(numbers: list[float]) -> list[float | str]:
    """JSON has no infinity."""
    return [number if math.isfinite(number) else str(number) for number in numbers]
