"""One sweep of a chain, move by move, as its kernel logged it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ising_core.graphs.graph import pair_keys
from ising_core.inputs import Flags
from ising_core.kernels.clock import FLIP, GROW, KINDS, SEED, SET
from ising_core.model import Model
from ising_core.sampling.steps import Steps
from ising_core.worlds import State


class Move(NamedTuple):
    """What a chain tried, and what came of it. −1 and NaN stand where there is nothing to say.

    ==========  ===============  =============================================================================
    kind        chain            meaning
    ==========  ===============  =============================================================================
    seed        wolff            A cluster starts at ``node``.
    grow        wolff            A satisfied ``edge`` leads from ``node`` out to ``other``, which may join.
    cluster     wolff            The cluster of ``node`` is done. It turns over unless the ghost has joined.
    set         heat-bath        ``node`` and all that is locked to it is drawn anew: up, or down.
    flip        metropolis       ``node`` and all that is locked to it may flip.
    coin        single-bond      The coin alone opens ``edge`` (with chance λ) or closes it (1 − p).
    search      single-bond      The coin is between (p − λ): ``edge`` opens if another path joins its ends.
    place       worm             The worm is closed, and head and tail go to ``node``.
    step        worm             The head may go from ``node`` to ``other``, which toggles ``edge``.
    toggle      jerrum-sinclair  ``edge`` may toggle, and with it the parity of ``node`` and ``other``.
    ==========  ===============  =============================================================================
    """

    kind: str
    node: int
    other: int
    edge: int
    chance: float  # of a true result, unless the table says otherwise
    result: bool


@dataclass(frozen=True, eq=False)
class Sweep:
    """The two cluster chains have ``reductions``. The others have ``moves``, which may be cut short."""

    before: State
    after: State
    moves: list[Move]
    complete: bool
    reductions: list[Steps]


def _needless(log: NDArray[np.void]) -> Flags:
    """Wolff's tries of an edge to a node that an earlier edge of the same wave has reached."""
    needless, members = np.zeros(len(log), bool), set[int]()
    for row, (kind, _, other, _, result) in enumerate(log.tolist()):
        if kind == SEED:
            members.clear()
        elif kind == GROW:
            needless[row] = other in members
            members.update([other] * result)
    return needless


def read_log(model: Model, log: NDArray[np.void]) -> list[Move]:
    """The moves in the model's own terms, less those on empty slots and on nodes that only follow a lock."""
    if model.has_locks:
        root = model.locked_groups.root[log["node"]]
        follows = (root != log["node"]) | (root == model.locked_groups.root[-1])
        log = log[~(follows & np.isin(log["kind"], (SET, FLIP)))]
    log = log[(log["node"] != log["other"]) & ~_needless(log)]
    keys = pair_keys(model.edges, model.n + 1)
    wanted = pair_keys(np.column_stack([log["node"], log["other"]]), model.n + 1)
    edge_of = {int(keys[edge]): edge for edge in np.flatnonzero(np.isin(keys, wanted)).tolist()}
    return [
        Move(KINDS[kind], node, other, edge_of.get(key, -1), chance, result)
        for (kind, node, other, chance, result), key in zip(log.tolist(), wanted.tolist(), strict=True)
    ]
