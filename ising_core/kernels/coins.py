"""Coins from a counter: SplitMix64 gives any word of any stream at once, so the past can be replayed.

A coin is heads when its uniform number is below its probability. The first 16 binary digits nearly
always settle that, so four coins share a word, and the later digits are drawn only on a tie.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Floats
from ising_core.kernels.compiling import helper, kernel
from ising_core.kernels.flags import Bytes, Numbers

FACES = 2**16
BATCH = 2048  # coins drawn at a time: they stay in the first-level cache
_STEP = np.uint64(0x9E3779B97F4A7C15)


class Odds(NamedTuple):
    """Probabilities as ``(whole + rest) / FACES``. Both 0 and 1 are exact, and small ones keep their size."""

    whole: NDArray[np.uint16]
    rest: NDArray[np.float32]


@kernel
def word(key: int, index: int) -> int:
    """Word ``index`` of the stream ``key``. It also serves as the key of a further stream."""
    return _mix(np.uint64(key) + np.uint64(index) * _STEP)


@helper
def _mix(z: np.uint64) -> np.int64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z ^ (z >> np.uint64(31)))


@helper
def uniform(key: int, index: int) -> float:
    """A word as a number in [0, 1)."""
    return (word(key, index) & (2**53 - 1)) * 2.0**-53


@helper
def pick(key: int, index: int, choices: int) -> int:
    """A word as one of the numbers below ``choices``."""
    return int(uniform(key, index) * choices)


@helper
def plus_fair_coin(bits: int, count: int) -> int:
    """The count, or one more. With a fixed count of flips, half the states would be out of reach at β = 0."""
    return count + (bits & 1)


@helper
def chance(odds: Odds, coin: int) -> float:
    """The probability of heads."""
    return (odds.whole[coin] + np.float64(odds.rest[coin])) / FACES


@helper
def later_digits(key: int, coin: int) -> float:
    """What follows a coin's first digits. It comes from the stream's negative half."""
    return uniform(key, -1 - coin)


@helper
def fill(key: int, first: int, words: NDArray[np.int64]) -> None:
    """Consecutive words of a stream."""
    counter = np.uint64(key) + np.uint64(first) * _STEP
    for i in range(len(words)):
        words[i] = _mix(counter)
        counter += _STEP


@kernel
def flip(key: int, odds: Odds, words: NDArray[np.int64], heads: Bytes) -> None:
    """Flip one coin for each of the odds. ``words`` is room for a batch."""
    digits = words.view(np.uint16)
    for start in range(0, len(heads), BATCH):
        whole, batch = odds.whole[start : start + BATCH], heads[start : start + BATCH]
        fill(key, start // 4, words[: len(batch) // 4])
        tied = False
        for i in range(len(batch)):
            batch[i] = digits[i] < whole[i]
            tied |= digits[i] == whole[i]
        if tied:
            for i in range(len(batch)):
                if digits[i] == whole[i]:
                    batch[i] = later_digits(key, start + i) < odds.rest[start + i]


@kernel
def flip_fair(key: int, heads: Bytes) -> None:
    """Flip fair coins, 64 to a word."""
    eights = heads.view(np.int64)
    for block in range(len(eights) // 8):
        bits = word(key, block)
        for shift in range(8):
            eights[8 * block + shift] = (bits >> shift) & 0x0101010101010101


@kernel
def uniforms(key: int, numbers: Floats) -> None:
    """The numbers that ``flip`` compares with the probabilities, in full."""
    for coin in range(len(numbers)):
        first = (word(key, coin // 4) >> (16 * (coin % 4))) & (FACES - 1)
        numbers[coin] = (first + later_digits(key, coin)) / FACES


def odds_of(couplings: Floats, places: Numbers, size: int, *, tanh: bool = False) -> Odds:
    """Each coupling's ``p = 1 − exp(−2|β|)`` or its ``λ = p / (2 − p)``, at its place among zeros."""
    odds = Odds(np.zeros(size, np.uint16), np.zeros(size, np.float32))
    _set_odds(couplings, places, tanh, odds)
    return odds


@kernel
def _set_odds(couplings: Floats, places: Numbers, tanh: bool, odds: Odds) -> None:
    strength, whole, rest = 0.0, 0, 0.0
    for edge in range(len(couplings)):
        if abs(couplings[edge]) != strength:  # most edges are like the one before
            strength = abs(couplings[edge])
            p = -np.expm1(-2 * strength)
            faces = FACES * (p / (2 - p) if tanh else p)
            whole = min(int(faces), FACES - 1)
            rest = faces - whole
        odds.whole[places[edge]], odds.rest[places[edge]] = whole, rest
