"""Any reduction, a coin at a time, from the record of a run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ising_core.figures.narration.beats import Beat, Coins, Worlds
from ising_core.figures.narration.from_bonds import bonds_to_spins, bonds_to_subgraph
from ising_core.figures.narration.to_bonds import spins_to_bonds, subgraph_to_bonds
from ising_core.model import Model
from ising_core.sampling.steps import Forced, Steps

_TELLERS = {
    ("spins", "bonds"): spins_to_bonds,
    ("subgraph", "bonds"): subgraph_to_bonds,
    ("bonds", "spins"): bonds_to_spins,
    ("bonds", "subgraph"): bonds_to_subgraph,
}


def narrate_reductions(
    model: Model, records: Sequence[Steps], forced: Forced | None = None
) -> Iterator[Beat]:
    """One record after another. With ``forced``, even if empty, each coin offers its other side."""
    known: dict[str, Any] = {}  # what the bonds were drawn from stays in the invariants
    for steps in records:
        known |= {steps.source: steps.before, steps.target: None}
        for beat in _TELLERS[steps.source, steps.target](model, steps, Coins(steps, forced)):
            made = getattr(beat.worlds, steps.target)
            yield replace(beat, worlds=Worlds(**known | {steps.target: made}, decided=beat.worlds.decided))
