"""What the heat bath and Metropolis share: the field on a spin, and a coin that seldom needs a logarithm."""

from typing import NamedTuple

import numpy as np

from ising_core.inputs import Floats, Spins
from ising_core.kernels.compiling import helper
from ising_core.kernels.flags import Numbers
from ising_core.kernels.rows import Rows

# Eight binary digits put a uniform number between two of these. Its logarithm and its logit then lie
# between theirs, which settles all but one comparison in 256.
_STEPS = np.arange(257) / 256
with np.errstate(divide="ignore"):
    LOGS = np.log(_STEPS)
    LOGITS = LOGS - LOGS[::-1]


class SpinRules(NamedTuple):
    """A model in which one leader stands for each locked group, and has all of its edges."""

    rows: Rows
    couplings: Floats  # of each entry, doubled
    fields: Floats  # of each row, doubled
    followers: Numbers
    leaders: Numbers
    signs: Spins  # of each follower against its leader


@helper
def log_odds_up(rules: SpinRules, spins: Spins, node: int) -> float:
    """Twice the field that the neighbours and the ghost put on a node."""
    rows, row = rules.rows, rules.rows.row[node]
    total, entry = rules.fields[row], np.uint64(rows.start[row])
    while rows.offset[entry]:
        total += rules.couplings[entry] * spins[np.uint32(node + rows.offset[entry])]
        entry += np.uint64(1)
    return total


@helper
def follow_leaders(rules: SpinRules, spins: Spins) -> None:
    for i in range(len(rules.followers)):
        spins[rules.followers[i]] = rules.signs[i] * spins[rules.leaders[i]]
