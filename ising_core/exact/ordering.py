"""An order in which to sum out the nodes, so that the tables stay small.

Summing out a node leaves a table over its remaining neighbours, its *scope*, and joins them to each
other. The best order is NP-hard to find, so several greedy ones compete.
"""

import heapq
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ising_core.exact.compiling import compiled
from ising_core.exact.network import search, small_minor
from ising_core.inputs import Indices

MAX_WIDTH = 25
MAX_ENTRIES = 2**27  # in all tables together
_NODE_BITS = 25
# One more try costs about as much as this many table entries for each node and pair.
_ENTRIES_A_TRY = 400
_ENTRIES_A_SWEEP = 10
_MOST_TRIES = 60
_PATIENCE = 20_000  # nodes and pairs, over all tries, before giving up


class Order(NamedTuple):
    """Step ``k`` sums out ``nodes[k]``, whose scope is ``scopes[starts[k]:starts[k + 1]]``."""

    entries: int
    nodes: Indices
    starts: Indices
    scopes: Indices


def find_order(n: int, pairs: Indices, most: int = MAX_ENTRIES) -> Order | None:
    """A good order whose tables hold at most ``most`` entries, or None if none is found."""
    # A finished order has as many joined pairs as its scopes have nodes, and these are most when alike.
    room = int(n * min(MAX_WIDTH, np.log2(most / max(n, 1))))
    if len(pairs) > room:
        return None
    if len(pairs) >= n and (minor := small_minor(n, pairs)) and not find_order(*minor):
        return None
    pairs, size, best = pairs.astype(np.int64), n + len(pairs), None
    for tries, (ties, by_fill) in enumerate(islice(_rules(n, pairs), _MOST_TRIES), 1):
        found = Order(*_greedy(pairs, ties, by_fill, best.entries if best else most, room))
        best = found if found.entries >= 0 else best
        if not _worth_another_try(tries, size, best):
            break
    return best


def _worth_another_try(tries: int, size: int, best: Order | None) -> bool:
    """The search may take about as long as the sum that it could shorten."""
    if best is None:
        return tries == 1 or tries * size <= _PATIENCE
    return best.entries > (_ENTRIES_A_SWEEP * size + 100_000 if tries == 1 else _ENTRIES_A_TRY * size * tries)


def _rules(n: int, pairs: Indices) -> Iterator[tuple[Indices, bool]]:
    """Least fill suits trees and networks. A sweep from one far end suits strips and lattices."""
    yield np.arange(n), True
    order = search(n, pairs)[0]
    from_far_end = search(n, pairs, order[-1:])[0]
    yield np.concatenate([from_far_end, order[~np.isin(order, from_far_end)]])[::-1].astype(np.int64), False
    rng = np.random.default_rng(0)
    while True:
        yield rng.permutation(n), True


@compiled
def _greedy(pairs: Any, ties: Any, by_fill: bool, most: int, room: int) -> tuple[int, Any, Any, Any]:
    """Take the node that joins the fewest new pairs, or simply the first of ``ties`` that is narrow enough.

    A node's neighbours are read only while they are few, so a hub costs nothing. The count of entries is
    −1 as soon as the order is known to be too costly.
    """
    n = len(ties)
    rank, queued, nodes = np.empty(n, np.int64), np.empty(n, np.int64), np.empty(n, np.int64)
    degree, head, starts = np.zeros(n, np.int64), np.zeros(n, np.int64), np.zeros(n + 1, np.int64)
    scopes, around = np.empty(room + MAX_WIDTH, np.int64), np.empty(MAX_WIDTH, np.int64)
    # Each node's neighbours are a linked list. Row 0 ends every list, and counts the rows in use.
    links = np.zeros((2 * (room + MAX_WIDTH**2), 2), np.int64)
    joined = np.zeros(len(links), np.int64)  # a hash set of pairs
    for pair in range(len(pairs)):
        _join(pairs[pair, 0], pairs[pair, 1], joined, links, head, degree)
    for place in range(n):
        rank[ties[place]] = place
    stale, queue, entries = ties, [np.int64(2**62)], 0
    for step in range(n):
        for node in stale:
            queued[node] = -1
            if degree[node] <= MAX_WIDTH:
                fill = _fill(around, _neighbours(node, links, head, degree, around), joined) if by_fill else 0
                queued[node] = (fill << _NODE_BITS) + rank[node]
                heapq.heappush(queue, queued[node])
        while True:
            key = heapq.heappop(queue)
            node = ties[key % 2**_NODE_BITS]
            if not queue or queued[node] == key:
                break
        if not queue or entries + (1 << degree[node]) > most or links[0, 0] > 2 * room:
            return -1, nodes, starts, scopes
        width = _neighbours(node, links, head, degree, scopes[starts[step] :])
        nodes[step], starts[step + 1], degree[node], queued[node] = node, starts[step] + width, -1, -1
        stale, entries = scopes[starts[step] : starts[step + 1]], entries + (1 << width)
        for i in range(width):
            degree[stale[i]] -= 1
            for j in range(i):
                _join(stale[i], stale[j], joined, links, head, degree)
    return entries, nodes, starts, scopes[: starts[n]]


@compiled
def _slot(first: int, second: int, joined: Any) -> tuple[int, int]:
    """Where a pair is, or would go, in the hash set, and its key."""
    key = (min(first, second) << _NODE_BITS) + max(first, second)
    slot = (((key * 0x5851F42D4C957F2D) >> 32 & 0xFFFFFFFF) * len(joined)) >> 32
    while joined[slot] != 0 and joined[slot] != key:
        slot = slot - 1 if slot else len(joined) - 1
    return slot, key


@compiled
def _join(first: int, second: int, joined: Any, links: Any, head: Any, degree: Any) -> None:
    slot, key = _slot(first, second, joined)
    if joined[slot] == 0:
        joined[slot] = key
        for here, there in ((first, second), (second, first)):
            link = links[0, 0] = links[0, 0] + 1
            links[link, 0], links[link, 1], head[here] = there, head[here], link
            degree[here] += 1


@compiled
def _neighbours(node: int, links: Any, head: Any, degree: Any, around: Any) -> int:
    """Write the remaining neighbours into ``around`` and count them. Drop the others from the list."""
    count, link, head[node] = 0, head[node], 0
    while link:
        neighbour, following = links[link, 0], links[link, 1]
        if degree[neighbour] >= 0:
            links[link, 1], head[node], around[count] = head[node], link, neighbour
            count += 1
        link = following
    return count


@compiled
def _fill(around: Any, width: int, joined: Any) -> int:
    missing = 0
    for i in range(width):
        for j in range(i):
            missing += joined[_slot(around[i], around[j], joined)[0]] == 0
    return missing
