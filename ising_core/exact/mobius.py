"""The subset-sum transform, its Möbius inverse, and one alternating sum written out term by term."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ising_core.inputs import Floats, IsingError, require_numbers


def subset_sums(values: ArrayLike) -> Floats:
    """``Φ(A) = Σ_{B⊆A} Ψ(B)``. Index the subsets by bit mask, or by one axis of length 2 for each element.

    Examples
    --------
    >>> subset_sums([1, 2, 4, 8])
    array([ 1.,  3.,  5., 15.])
    """
    return _transform(values, +1)


def mobius_inverse(values: ArrayLike) -> Floats:
    """``Ψ(A) = Σ_{B⊆A} (−1)^|A∖B| Φ(B)``, which undoes ``subset_sums``.

    Examples
    --------
    >>> mobius_inverse([1, 3, 5, 15])
    array([1., 2., 4., 8.])
    """
    return _transform(values, -1)


def _transform(values: ArrayLike, sign: int) -> Floats:
    result = np.array(require_numbers(values, "A value"), order="C", copy=None)
    if result.size.bit_count() != 1 or (result.ndim > 1 and set(result.shape) != {2}):
        raise IsingError(f"Got shape {result.shape}. Give one value for each subset: 2^n of them.")
    if not np.isfinite(result).all():
        raise IsingError("A value is infinite, so the sums are not defined. Give finite values.")
    for element in range(result.size.bit_length() - 1):
        halves = result.reshape(-1, 2, 2**element)
        halves[:, 1] += sign * halves[:, 0]
    return result


class Term(NamedTuple):
    """``sign · f_S``, where ``f_S`` is the log probability of ``state``."""

    subset: tuple[int, ...]
    state: tuple[int, ...]
    sign: int
    value: float


def alternating_terms(
    logs: Floats, subset: Sequence[int], point: Sequence[int], reference: Sequence[int]
) -> list[Term]:
    """The terms that add up to ``Ψ_subset(point)``.

    Each two differ only in the subset's first variable, and each four in its first two. In a Markov field
    where those two are not neighbours, the two pairs of every four cancel: that is Pollard's proof.
    """
    terms = []
    for mask in range(2 ** len(subset)):
        chosen = sorted(axis for k, axis in enumerate(subset) if mask >> k & 1)
        state = tuple(point[axis] if axis in chosen else reference[axis] for axis in range(logs.ndim))
        terms.append(Term(tuple(chosen), state, (-1) ** (len(subset) - len(chosen)), float(logs[state])))
    return terms
