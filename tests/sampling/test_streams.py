"""Links and set-ups store seeds, so a seed must give the same result in every release, on every machine.

The checksums say nothing about whether a sampler is right: the other tests do that.
"""

import zlib

import networkx as nx
import numpy as np
import pytest

import ising_core as ic
from ising_core.sampling.methods import METHODS

MODELS = [
    ic.Model(ic.lattice("square", 12, periodic=True), beta=0.44, field=0.02),
    ic.Model(nx.karate_club_graph(), beta=0.1),
    ic.Model(ic.Graph(101, [(i, i * k % 101) for i in range(101) for k in (2, 7)]), beta=0.3),
]
CHECKSUMS = {
    "perfect": 851333641,
    "swendsen-wang": 2378573046,
    "loop-cluster": 3584686455,
    "wolff": 2647385549,
    "heat-bath": 479351191,
    "metropolis": 2665313381,
    "single-bond": 3913281642,
    "worm": 2633254420,
    "jerrum-sinclair": 2088938171,
}


def checksum(name):
    stacks = [
        ic.sample(model, 5, rng=1) if name == "perfect" else ic.Chain(model, name, rng=1).states(5)
        for model in MODELS
    ]
    return zlib.crc32(
        np.hstack([np.hstack([each.spins, each.bonds, each.subgraph]) for each in stacks]).tobytes()
    )


@pytest.mark.parametrize("name", ["perfect", *METHODS])
def test_a_seed_gives_what_it_always_gave(name):
    assert checksum(name) == CHECKSUMS[name]
