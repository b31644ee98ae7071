"""How far back coupling from the past has to start."""

import numpy as np

from ising_core.analysis.errors import Estimate
from ising_core.inputs import Progress, Seed
from ising_core.model import Model
from ising_core.sampling.coupling import forward_draws


def time_to_meet(model: Model, *, rng: Seed = None, progress: Progress = None) -> Estimate:
    """The mean number of sweeps until all closed and all open agree, from independent runs."""
    runs = int(np.clip(200_000 // max(1, len(model.edges)), 12, 1000))
    sweeps = forward_draws(model, runs, rng=rng, progress=progress).sweeps
    return Estimate(float(sweeps.mean()), float(sweeps.std(ddof=1) / runs**0.5))
