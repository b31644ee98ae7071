"""Judging a sampler against an exact law, and the awkward models to judge it on."""

import math

import numpy as np
from scipy import stats

import ising_core as ic
from ising_core.exact.enumeration import enumerate_law
from ising_core.worlds import WORLDS

FALSE_ALARM = 1e-6
BATCHES = 50

_DIAMOND = [(0, 1), (1, 2), (0, 2), (2, 3), (0, 3)]
AWKWARD = {
    "beta 0": ic.Model(ic.lattice("square", 2), beta=0),
    "beta 0 with a lock": ic.Model(ic.Graph(4, _DIAMOND, weights=[1, -math.inf, 1, 1, 1]), beta=0),
    "beta infinite": ic.Model(ic.Graph(5, _DIAMOND), beta=math.inf),
    "one node": ic.Model(ic.Graph(1), beta=1),
    "no edges": ic.Model(ic.Graph(3), beta=1, field=[0.3, 0, -math.inf]),
    "side-2 torus": ic.Model(ic.lattice("square", 2, periodic=True), beta=0.3),
    "odd torus": ic.Model(ic.lattice("square", 3, periodic=True), beta=0.3),
    "an absent edge": ic.Model(ic.Graph(4, _DIAMOND, weights=[1, 0, 2, 0.5, 1]), beta=0.5),
    "signs, a lock and a pin": ic.Model(
        ic.Graph(4, _DIAMOND, weights=[-math.inf, -1, 1, 0.5, 1]), beta=0.5, field=[0, 0.2, 0, -math.inf]
    ),
    "frustrated through a lock": ic.Model(
        ic.Graph(4, _DIAMOND, weights=[-math.inf, 1, 1, -0.5, 1]), beta=0.6, field=[0.1, 0.3, 0, -0.2]
    ),
}


def agrees(values, expected):
    """Whether the columns' means are as expected, by batch means, which allow for autocorrelation."""
    batches = values.reshape(BATCHES, len(values) // BATCHES, -1).mean(axis=1)
    limit = stats.t.isf(FALSE_ALARM / 2 / max(batches.shape[1], 1), BATCHES - 1)
    error = batches.std(axis=0, ddof=1) / math.sqrt(BATCHES)
    return bool((np.abs(batches.mean(axis=0) - expected) <= limit * error + 1e-12).all())


def follows(model, states):
    """Whether a stack has the law in every world: no impossible state, each mean, each likely state."""
    for world in WORLDS[: 2 if model.frustrated else 3]:
        law, seen = enumerate_law(model, world=world), getattr(states, world)
        digits = 2 ** np.arange(seen.shape[1])
        possible, codes = (law.states > 0) @ digits, (seen > 0) @ digits
        likely = law.probabilities > 0.01
        columns = np.hstack([seen, codes[:, None] == possible[likely]])
        if not np.isin(codes, possible).all() or not agrees(columns, [*law.mean, *law.probabilities[likely]]):
            return False
    return True


def same(one, other):
    """Whether two states, or two stacks, are equal in every world."""
    return all(np.array_equal(getattr(one, world), getattr(other, world)) for world in WORLDS)
