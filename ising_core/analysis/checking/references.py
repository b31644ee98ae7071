"""What samples are held against: the best account of the model's law that can be had."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ising_core.analysis.checking.comparing import least_worth
from ising_core.analysis.checking.moments import moments
from ising_core.analysis.checking.rules import rows_at_once
from ising_core.analysis.checking.statistics import Rows, scores
from ising_core.exact.elimination import can_eliminate
from ising_core.exact.enumeration import can_enumerate, enumerate_law
from ising_core.exact.marginals import exact_spins
from ising_core.exact.observables import exact_values
from ising_core.inputs import Progress, part
from ising_core.model import Model
from ising_core.sampling.chain import Chain
from ising_core.sampling.draws import sample
from ising_core.sampling.reductions import spins_to_bonds

MOST_FLIPS = 17  # a law of up to 2**17 states is listed
FEWEST_DRAWS = 400
PERFECT_CELLS = 2**23  # draws × (nodes + edges), for coupling from the past
CHAIN_CELLS = 2**25
BURN_IN = 100
_CHAINS = 4


def reference_for(
    model: Model, world: str, wanted: int, rng: np.random.Generator, progress: Progress
) -> tuple[Rows | None, str]:
    """The exact law or draws from it, with their name. None if nothing can be trusted."""
    if can_enumerate(model, world=world, most=MOST_FLIPS):
        law = enumerate_law(model, world=world)
        return Rows(model, world, law.states, law.probabilities), "the exact law"
    count = affordable(model, wanted, PERFECT_CELLS)
    if model.frustrated and can_eliminate(model, most=2**24):
        spins = exact_spins(model, count, rng=rng, progress=progress)
        states = spins if world == "spins" else spins_to_bonds(model, spins, rng=rng)
        return Rows(model, world, states), f"{count:,} exact draws"
    if not model.frustrated and count >= min(wanted, 2000):
        draws = sample(model, count, rng=rng, progress=progress)
        return Rows(
            model, world, getattr(draws, world), None, exact_main(model, world)
        ), f"{count:,} perfect draws"
    count = affordable(model, 4 * wanted, CHAIN_CELLS)
    if not model.frustrated:  # every state of a chain that starts perfect has the exact law too
        chain = Chain(model, start="perfect", rng=rng, progress=part(progress, 0, 2))
        states = chain_states(chain, world, count, part(progress, 1, 2))
        return Rows(
            model, world, states, None, exact_main(model, world)
        ), f"{count:,} states of a chain from a perfect draw"
    rows = Rows(model, world, _frustrated_states(model, world, count, rng, progress))
    spins_mix = least_worth(moments(rows, rows.variables)) >= FEWEST_DRAWS
    return (rows, f"{len(rows):,} states of {_CHAINS} chains that agree") if spins_mix else (None, "")


def rough_states(model: Model, world: str, wanted: int, seed: int, progress: Progress) -> tuple[Any, Any]:
    """States and their weights, if any, good enough to guess at a cause but not to give a verdict."""
    if can_enumerate(model, world=world, most=12):
        law = enumerate_law(model, world=world)
        return law.states, law.probabilities
    chain = Chain(model, "heat-bath" if model.frustrated else "swendsen-wang", start="cold", rng=seed)
    chain.advance(BURN_IN, progress)
    return chain_states(chain, world, affordable(model, wanted, PERFECT_CELLS // 2), progress), None


def affordable(model: Model, wanted: int, cells: int) -> int:
    return max(min(wanted, cells // (model.n + len(model.edges))), FEWEST_DRAWS)


def chain_states(chain: Chain, world: str, count: int, progress: Progress) -> NDArray[Any]:
    """One world of each sweep. The other two are dropped as it goes."""
    step = rows_at_once(chain.model)
    return np.vstack(
        [
            getattr(chain.states(min(step, count - row), part(progress, row, count, 0)), world)
            for row in range(0, count, step)
        ]
    )


def exact_main(model: Model, world: str) -> float | None:
    """The mean of the main summary in any world, from the exact energy where a quick method gives it."""
    size = np.abs(model.couplings[: len(model.graph.edges)])
    if not 0 < size.max(initial=0) < 5 or (energy := exact_values(model).get("energy")) is None:
        return None
    # With c = sign(β) ⟨x x⟩, an edge's mean times its score is β c, β (c + 1) or β (c − tanh β).
    shift = {"spins": 0, "bonds": size.sum(), "subgraph": -size @ np.tanh(size)}[world]
    return float((shift - model.beta * model.n * energy) / np.abs(scores(model, world)[: len(size)]).sum())


def _frustrated_states(
    model: Model, world: str, count: int, rng: np.random.Generator, progress: Progress
) -> NDArray[Any]:
    """Chains from random starts, one after another, so that any disagreement looks like slow mixing."""
    runs = []
    for k in range(_CHAINS):
        chain, told = Chain(model, "heat-bath", rng=rng), part(progress, k, _CHAINS)
        chain.advance(max(count // _CHAINS, 5 * BURN_IN), part(told, 0, 5))
        runs.append(chain_states(chain, world, count // _CHAINS, part(told, 1, 5, 4)))
    return np.vstack(runs)
