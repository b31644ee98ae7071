"""Huber's Algorithms 1 and 2 in plain Python. Copy this file, change it, and check your version:

    ising check my_reduction.py:subgraph_to_bonds
    ising --reduction my_reduction.py:bonds_to_subgraph

A reduction is ``fn(model, state, coin)``. ``model.edges`` holds pairs of nodes, and ``model.couplings`` the
β of each. Node ``model.n`` is the ghost, which stands for the field. ``coin(p)`` is True with probability p.
"""

import math


def subgraph_to_bonds(model, subgraph, coin):
    """Algorithm 1: the subgraph's edges open, and each other edge opens with probability tanh β."""
    bonds = []
    for edge, beta in enumerate(model.couplings):
        if subgraph[edge]:
            bonds.append(True)
        else:
            bonds.append(coin(math.tanh(abs(beta))))
    return bonds


def bonds_to_subgraph(model, bonds, coin):
    """Algorithm 2: a fair coin for each open edge outside a spanning forest, then peel the forest."""
    ends = model.edges.tolist()
    tree = list(range(model.n + 1))  # which tree each node is in
    forest, kept = set(), set()
    for edge, (i, j) in enumerate(ends):
        if not bonds[edge]:
            continue
        if tree[i] != tree[j]:
            forest.add(edge)
            tree = [tree[i] if label == tree[j] else label for label in tree]
        elif coin(0.5):
            kept.add(edge)

    def touching(node, edges):
        return [edge for edge in edges if node in ends[edge]]

    while forest:
        leaf = next(node for node in range(model.n + 1) if len(touching(node, forest)) == 1)
        [edge] = touching(leaf, forest)
        forest.remove(edge)
        if len(touching(leaf, kept)) % 2 == 1:  # this edge is the leaf's last chance to become even
            kept.add(edge)
    return [edge in kept for edge in range(len(ends))]


if __name__ == "__main__":
    import ising_core as ic

    first = ic.check_reduction(subgraph_to_bonds, source="subgraph", target="bonds")
    second = ic.check_reduction(bonds_to_subgraph, source="bonds", target="subgraph")
    print(first, second, sep="\n")
    raise SystemExit(first.verdict != "pass" or second.verdict != "pass")
