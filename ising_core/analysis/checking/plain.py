"""The four reductions as a student would write them for a ferromagnet, to plant faults in."""

from collections.abc import Callable
from math import exp, tanh
from typing import Any

from ising_core.model import Model

Coin = Callable[[float], bool]


def spins_to_bonds(model: Model, spins: Any, coin: Coin) -> list[bool]:
    spins, bonds = [*spins.tolist(), +1], []  # the ghost is up
    for e, (i, j) in enumerate(model.edges.tolist()):
        beta = model.couplings[e]
        p = 1 - exp(-2 * beta)
        bonds.append(spins[i] == spins[j] and coin(p))
    return bonds


def bonds_to_spins(model: Model, bonds: Any, coin: Coin) -> list[int]:
    spins = [+1] * (model.n + 1)  # the ghost stays up
    for node, parent, _ in search(model, bonds)[1:]:
        if parent is None:
            spins[node] = +1 if coin(0.5) else -1
        else:
            spins[node] = spins[parent]
    return spins[:-1]


def subgraph_to_bonds(model: Model, subgraph: Any, coin: Coin) -> list[bool]:
    bonds = []
    for e, beta in enumerate(model.couplings.tolist()):
        chance = tanh(beta)
        bonds.append(bool(subgraph[e]) or coin(chance))
    return bonds


def bonds_to_subgraph(model: Model, bonds: Any, coin: Coin) -> list[bool]:
    forest = search(model, bonds)
    in_forest = {e for _, _, e in forest}
    subgraph = [False] * len(bonds)
    odd = [False] * (model.n + 1)
    for e, (i, j) in enumerate(model.edges.tolist()):
        if bonds[e] and e not in in_forest and coin(0.5):
            subgraph[e] = True
            odd[i], odd[j] = not odd[i], not odd[j]
    for leaf, parent, e in reversed(forest):
        if parent is not None and odd[leaf]:
            subgraph[e] = True
            odd[parent] = not odd[parent]
    return subgraph


def search(model: Model, bonds: Any) -> list[tuple[int, Any, Any]]:
    """Each node with its parent and the edge between them, parents first, starting at the ghost."""
    links: list[list[tuple[int, int]]] = [[] for _ in range(model.n + 1)]
    for e, (i, j) in enumerate(model.edges.tolist()):
        if bonds[e]:
            links[i].append((j, e))
            links[j].append((i, e))
    seen, forest = set(), []
    waiting: list[tuple[int, Any, Any]] = [(root, None, None) for root in range(model.n + 1)]
    while waiting:
        node, parent, edge = waiting.pop()
        if node not in seen:
            seen.add(node)
            forest.append((node, parent, edge))
            waiting += [(other, node, e) for other, e in links[node] if other not in seen]
    return forest
