"""The compiled passes of variable elimination. Here node ``k`` is the one summed out at step ``k``.

Step ``k`` has a table with one entry for each state of its scope. Bit 1 means up, and the scope's earliest
node has the highest bit. That node is the step's parent: it takes the table in when its own turn comes.
All the tables lie end to end in one array.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import Polynomial
from scipy.special import expit

from ising_core.exact.compiling import compiled
from ising_core.inputs import Floats, Indices

_BLOCK_BITS = 10  # a large table is worked through in blocks that stay in cache
_KNOTS_A_UNIT = 64
_NEGLIGIBLE = 40.0


class Tree(NamedTuple):
    """A *slot* is one node of one scope. Step ``k`` has slots ``starts[k]`` to ``starts[k + 1]``, by bit."""

    starts: Indices
    scopes: Indices  # each slot's node
    offsets: Indices  # where each step's table begins
    child_starts: Indices
    children: Indices
    parent_bits: Indices  # each slot's bit in the parent's table


def _softplus_series() -> Floats:
    """Taylor coefficients of ``log(1 + exp(−d))`` at each knot: six give it to the last bit."""
    knots = np.arange(_NEGLIGIBLE * _KNOTS_A_UNIT + 1) / _KNOTS_A_UNIT
    columns, derivative = [np.log1p(np.exp(-knots))], Polynomial([0, -1])  # in powers of expit(−d)
    for power in range(1, 6):
        columns.append(derivative(expit(-knots)) / math.factorial(power))
        derivative = derivative.deriv() * Polynomial([0, -1, 1])
    series = np.column_stack(columns)
    series[-1] = 0
    return series


_SOFTPLUS = _softplus_series()


@compiled
def _log_add(first: float, second: float) -> float:
    """``logaddexp``, several times as fast as with ``exp`` and ``log``."""
    gap = abs(first - second)
    gap = gap if gap < _NEGLIGIBLE else _NEGLIGIBLE
    knot = np.uint64(gap * _KNOTS_A_UNIT + 0.5)
    rest, total = gap - knot / _KNOTS_A_UNIT, 0.0
    for power in range(5, -1, -1):
        total = total * rest + _SOFTPLUS[knot, power]
    return max(first, second) + total


@compiled
def _places(tree: Tree, child: int, block: int, bits: int, places: Any) -> int:
    """Where the child's table has each entry of one block of its parent's, with the parent down.

    Returns how much further on the entries are with the parent up.
    """
    first, last = tree.starts[child], tree.starts[child + 1] - 1
    places[0], slot = tree.offsets[child], first
    for high in range(first, last):
        if tree.parent_bits[high] >= bits:
            places[0] += (block >> tree.parent_bits[high] & 1) << (high - first)
    for bit in range(bits):
        shared = slot < last and tree.parent_bits[slot] == bit
        stride, size = np.uint32(shared << (slot - first)), np.uint64(1 << bit)
        for entry in range(size):
            places[size + entry] = places[entry] + stride
        slot += shared
    return 1 << (last - first)


@compiled
def sum_out(
    tree: Tree, pair_terms: Any, node_terms: Any, tables: Any, gaps: Any, odds: Any, totals: Any
) -> None:
    """Fill each step's table from its own terms and its children's tables.

    The terms are for an unequal and an equal pair at each slot, and for each node down and up. With no
    ``odds`` they are log weights, and a table holds the log of their sum. With the ``odds`` that such a pass
    gave, a table holds the mean of the terms. Each table is shifted to peak at 0, and the shifts are left in
    ``totals``. If ``gaps`` has room, it gets each entry's value with the node up less that with it down.
    """
    down, up = np.empty(1 << _BLOCK_BITS), np.empty(1 << _BLOCK_BITS)
    places = np.empty(1 << _BLOCK_BITS, np.uint32)
    for step in range(len(totals)):
        first, width = tree.starts[step], tree.starts[step + 1] - tree.starts[step]
        bits, peak = min(width, _BLOCK_BITS), -np.inf
        size = np.uint64(1 << bits)
        for block in range(0, 1 << width, 1 << bits):
            down[0], up[0] = node_terms[step, 0], node_terms[step, 1]
            for bit in range(bits, width):
                down[0] += pair_terms[first + bit, 1 - (block >> bit & 1)]
                up[0] += pair_terms[first + bit, block >> bit & 1]
            for bit in range(bits):
                unequal, equal, half = (
                    pair_terms[first + bit, 0],
                    pair_terms[first + bit, 1],
                    np.uint64(1 << bit),
                )
                for entry in range(half):
                    down[half + entry], up[half + entry] = down[entry] + unequal, up[entry] + equal
                    down[entry] += equal
                    up[entry] += unequal
            for child in range(tree.child_starts[step], tree.child_starts[step + 1]):
                further = np.uint64(_places(tree, tree.children[child], block, bits, places))
                for entry in range(size):
                    down[entry] += tables[places[entry]]
                    up[entry] += tables[places[entry] + further]
            at = np.uint64(tree.offsets[step] + block)
            for entry in range(size):
                if len(odds):
                    value = down[entry] + (up[entry] - down[entry]) / (1 + math.exp(-odds[at + entry]))
                else:
                    value = _log_add(down[entry], up[entry])
                tables[at + entry], peak = value, max(peak, value)
                if len(gaps):
                    gaps[at + entry] = up[entry] - down[entry]
        totals[step] = peak
        for place in range(np.uint64(tree.offsets[step]), np.uint64(tree.offsets[step + 1])):
            tables[place] -= peak


@compiled
def spread(tree: Tree, odds: Any, chances: Any, pair_chances: Any, node_chances: Any) -> None:
    """From the last step back, the probability of each entry, and with it of each of the terms.

    Nothing is subtracted, so that a tiny probability keeps its digits. The outputs start at zero.
    """
    down, up = np.empty(1 << _BLOCK_BITS), np.empty(1 << _BLOCK_BITS)
    places = np.empty(1 << _BLOCK_BITS, np.uint32)
    for step in range(len(node_chances) - 1, -1, -1):
        first, width = tree.starts[step], tree.starts[step + 1] - tree.starts[step]
        bits = min(width, _BLOCK_BITS)
        if width == 0:
            chances[tree.offsets[step]] = 1
        for block in range(0, 1 << width, 1 << bits):
            at = tree.offsets[step] + block
            for entry in range(1 << bits):
                ratio = math.exp(-abs(odds[at + entry]))
                more = chances[at + entry] / (1 + ratio)
                down[entry], up[entry] = (
                    (more * ratio, more) if odds[at + entry] > 0 else (more, more * ratio)
                )
            for child in range(tree.child_starts[step], tree.child_starts[step + 1]):
                further = _places(tree, tree.children[child], block, bits, places)
                for entry in range(1 << bits):
                    chances[places[entry]] += down[entry]
                    chances[places[entry] + further] += up[entry]
            for bit in range(bits - 1, -1, -1):  # fold the block in half, a bit at a time
                for entry in range(1 << bit):
                    other = entry + (1 << bit)
                    pair_chances[first + bit, 0] += up[entry] + down[other]
                    pair_chances[first + bit, 1] += down[entry] + up[other]
                    down[entry] += down[other]
                    up[entry] += up[other]
            for bit in range(bits, width):
                pair_chances[first + bit, 1 - (block >> bit & 1)] += down[0]
                pair_chances[first + bit, block >> bit & 1] += up[0]
            node_chances[step, 0] += down[0]
            node_chances[step, 1] += up[0]


@compiled
def draw(tree: Tree, odds: Any, coins: Any, ups: Any) -> None:
    """From the last step back, draw each node given its scope. A row of uniform coins makes a row of ups."""
    for row in range(len(coins)):
        for step in range(coins.shape[1] - 1, -1, -1):
            entry = 0
            for slot in range(tree.starts[step + 1] - 1, tree.starts[step] - 1, -1):
                entry = 2 * entry + ups[row, tree.scopes[slot]]
            ups[row, step] = coins[row, step] < 1 / (1 + math.exp(-odds[tree.offsets[step] + entry]))
