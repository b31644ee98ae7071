"""The chains by name. Nothing here needs Numba, so menus and help texts can list them at no cost."""

from typing import NamedTuple


class Method(NamedTuple):
    """What a user needs to choose a chain."""

    title: str
    worlds: tuple[str, ...]  # those it moves in; the first holds all that the next sweep needs
    runs_frustrated: bool
    sweep: str  # what one sweep is

    @property
    def world(self) -> str:
        return self.worlds[0]


METHODS = {
    "swendsen-wang": Method("Swendsen–Wang", ("spins", "bonds"), True, "spins to bonds, and back"),
    "loop-cluster": Method("Loop–cluster", ("subgraph", "bonds"), False, "Algorithm 1, then Algorithm 2"),
    "wolff": Method("Wolff", ("spins",), True, "a fixed number of clusters"),
    "heat-bath": Method("Heat bath", ("spins",), True, "an update of every spin"),
    "metropolis": Method("Metropolis", ("spins",), True, "as many proposals as there are spins"),
    "single-bond": Method("Single bond", ("bonds",), False, "an update of every edge"),
    "worm": Method("Worm", ("subgraph",), False, "a fixed number of visits to even subgraphs"),
    "jerrum-sinclair": Method(
        "Jerrum–Sinclair", ("subgraph",), False, "a fixed number of visits to even subgraphs"
    ),
}
