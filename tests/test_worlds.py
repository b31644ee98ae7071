import itertools

import numpy as np
import pytest
from scipy.special import logsumexp, softmax

import ising_core as ic
from ising_core.worlds import WORLDS, require_bonds, require_even, require_spins
from tests.known import SMALL_GRAPHS, model_of

TRIANGLE = [(0, 1), (1, 2), (0, 2)]


def every_state(model, world):
    values, width = ((-1, 1), model.n) if world == "spins" else ((0, 1), len(model.edges))
    return np.array(list(itertools.product(values, repeat=width)))


@pytest.mark.parametrize("case", SMALL_GRAPHS, ids=lambda case: case["name"])
def test_weights_sum_to_the_reference_values(case):
    model = model_of(case)
    assert model.frustrated == case["frustrated"]
    for world in set(WORLDS) & set(case):
        states = every_state(model, world)
        logs = ic.log_weight(model, states, world=world)
        assert logsumexp(logs) == pytest.approx(case[world]["log_z"], abs=1e-12)
        assert softmax(logs) @ states == pytest.approx(case[world]["mean"], abs=1e-12)
        assert ic.log_weight(model, states[-1], world=world) == logs[-1]


def test_frustrated_bonds_keep_the_identity_and_have_no_subgraph():
    model = ic.Model(ic.Graph(3, TRIANGLE, weights=-1), beta=0.5)
    spins, bonds = (logsumexp(ic.log_weight(model, every_state(model, w), world=w)) for w in WORLDS[:2])
    assert spins == pytest.approx(bonds + 1.5)
    with pytest.raises(ic.IsingError, match="frustrated"):
        ic.log_weight(model, [0, 0, 0], world="subgraph")


@pytest.mark.parametrize(
    ("check", "weights", "state", "message"),
    [
        (require_spins, 1, [1, 10, 1], "Node 1 has spin 10"),
        (require_spins, 1, [[1, 1, 1], [1, 1, np.nan]], "Row 1: node 2 has spin nan"),
        (require_spins, 1, [1, 1], "3 nodes"),
        (require_spins, 1, "+++", "array of numbers"),
        (require_spins, [np.inf, 1, 1], [1, -1, 1], "lock on edge 0–1"),
        (require_bonds, 1, [0, 2, 0], "value 2"),
        (require_bonds, [np.inf, 1, 1], [0, 1, 1], "0–1 is closed"),
        (require_bonds, [0, 1, 1], [1, 1, 1], "coupling 0"),
        (require_bonds, -1, [1, 1, 1], "frustrated cycle"),
        (require_even, 1, [0, 1, 0], "Node 1 has odd degree"),
    ],
)
def test_a_state_outside_its_world_is_refused(check, weights, state, message):
    with pytest.raises(ic.IsingError, match=message):
        check(ic.Model(ic.Graph(3, TRIANGLE, weights=weights), beta=0.4), state)
