"""What makes the rows of a right program look wrong: copies, and keeping to one sign."""

import numpy as np

from ising_core.analysis.checking.moments import batch_edges
from ising_core.analysis.checking.statistics import Rows


def period_of(rows: Rows) -> int:
    """The number of rows before they start over, as when runs with one seed are joined."""
    first, which = rows.distinct
    text = which.astype(">u4").tobytes()
    period = text.find(text[: len(which) // 2 * 4], 4) // 4
    repeats = len(first) > 1 and period > 0 and np.array_equal(which[period:], which[:-period])
    return period if repeats else len(which)


def repeats(samples: Rows, reference: Rows) -> float:
    """How many times more often rows are equal than independent draws would be, wherever they stand.

    Only ordinary states count. Samples that are too hot or too cold pile up on extreme ones, with no copying.
    """
    low, high = reference.middle(reference.main)
    ours, theirs = ((rows.main >= low) & (rows.main <= high) for rows in (samples, reference))
    if reference.weights is None:
        known = np.bincount(reference.distinct[1][theirs]).astype(float)
        equal = known @ (known - 1) / (known.sum() * (known.sum() - 1))
    else:
        equal = (reference.weights[theirs] ** 2).sum() / reference.weights[theirs].sum() ** 2
    counts, count = np.bincount(samples.distinct[1][ours]).astype(float), max(ours.sum(), 1)
    return max(float(counts @ counts / count / (1 + (count - 1) * equal)), 1)


def same_side(samples: Rows, reference: Rows) -> tuple[Rows, Rows, float]:
    """Both, cut down to one sign of the magnetization if the samples hardly ever leave it.

    A right program may stay on one side of a cold model for ever. Also return how far the other side's
    share is from what it should be, since that then goes untested.
    """
    if samples.world != "spins":
        return samples, reference, 0.0
    order = samples.model.satisfying_state
    order = (samples.states[-1] if order is None else order).astype(float)
    ours, theirs = (np.sign(np.einsum("rn,n", rows.states, order)) for rows in (samples, reference))
    side = 1 if ours.sum() >= 0 else -1
    visits = np.logical_or.reduceat(ours != side, batch_edges(len(samples))[:-1]).mean()
    share = float(reference.mean(theirs == side))
    if visits >= 0.2 or share < 0.05 or (share == 1 and not visits):
        return samples, reference, 0.0
    return samples[ours == side], reference[theirs == side], abs(share - float(np.mean(ours == side)))
