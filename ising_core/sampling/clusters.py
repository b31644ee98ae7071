"""The clusters of a set of bonds."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ising_core.model import Model
from ising_core.sampling.frames import Frames
from ising_core.sampling.packed import Packed
from ising_core.worlds import as_edge_set


def cluster_labels(model: Model, bonds: ArrayLike) -> NDArray[np.int32]:
    """Each node's cluster, named by its lowest node, with the ghost's last. Takes one state or a stack.

    Examples
    --------
    >>> from ising_core import lattice
    >>> cluster_labels(Model(lattice("chain", 3), beta=1), [False, True])
    array([0, 1, 1, 3], dtype=int32)
    """
    packed = Packed(model)
    states = as_edge_set(model, bonds, "bonds")
    roots = Frames(packed, 0, 0, {"bonds": packed.pack("bonds", np.atleast_2d(states))})["roots"].view(
        np.int32
    )
    return roots if states.ndim == 2 else roots[0]
