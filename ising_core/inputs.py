"""The one error that a user's mistake raises, and the checks that many functions share."""

from collections.abc import Callable, Collection, Sequence
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Spins: TypeAlias = NDArray[np.int8]
Seed: TypeAlias = (
    "int | Sequence[int] | np.random.SeedSequence | np.random.BitGenerator | np.random.Generator | None"
)
# Called with the share of the work that is done. An exception raised in it stops the work.
Progress: TypeAlias = Callable[[float], object] | None


class IsingError(ValueError):
    """A mistake in the input. The message names the cause and the remedy."""


def require_choice(value: object, choices: Collection[str], what: str) -> str:
    """One of the choices, or an error that lists them."""
    if not isinstance(value, str) or value not in choices:
        raise IsingError(f"Unknown {what} {value!r}. Choose from: {', '.join(choices)}.")
    return value


def require_count(value: object, what: str, *, least: int = 0, most: int = 2**62) -> int:
    """A whole number within bounds. A float such as 1e4 counts as one."""
    if isinstance(value, bool) or not isinstance(value, Real) or value % 1 != 0:
        raise IsingError(f"{what} must be a whole number, not {value!r}.")
    count = int(value)  # type: ignore[call-overload]
    if count < least:
        raise IsingError(f"{what} must be at least {least:,}, not {count:,}.")
    if count > most:
        raise IsingError(f"{what} can be at most {most:,}, not {count:,}.")
    return count


def require_numbers(values: object, what: str) -> Floats:
    """A new array of floats. Infinities are allowed, and NaN is not."""
    try:
        numbers = np.asarray(values).astype(np.float64, casting="unsafe" if np.isrealobj(values) else "safe")  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        raise IsingError(f"{what} must be given as real numbers, not {values!r:.80}.") from None
    missing = np.flatnonzero(np.isnan(numbers))
    if missing.size:
        place = f" at position {missing[0]}" if numbers.ndim else ""
        raise IsingError(f"{what} is NaN or missing{place}. Give a number.")
    return numbers


def require_number(value: object, what: str) -> float:
    """One float, which may be infinite."""
    number = require_numbers(value, what)
    if number.ndim:
        raise IsingError(f"{what} must be one number, not {number.size} of them.")
    return float(number)


def parse_number(text: str, what: str) -> float:
    """A number as a person types it: 0.44, 0,44, −1, inf or ∞."""
    try:
        return require_number(float(text.replace(",", ".").replace("−", "-").replace("∞", "inf")), what)
    except ValueError:
        raise IsingError(f"{what} must be a number such as 0.44, or inf, not {text!r:.40}.") from None


def require_rng(rng: Seed) -> np.random.Generator:
    """The generator for anything that ``numpy.random.default_rng`` takes."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise IsingError(f"The seed must be a whole number from 0 up, or a Generator, not {rng!r}.") from None


def part(progress: Progress, index: float, parts: float, size: float = 1) -> Callable[[float], object]:
    """The progress callback for ``size`` of the work's ``parts``, from the one at ``index``."""
    return lambda share: progress and progress((index + share * size) / parts)


def counted(count: int | np.integer, noun: str) -> str:
    """A count with its noun, such as "1 edge" or "1,024 edges"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """The same array, read-only, so that what was derived from it stays true."""
    array.flags.writeable = False
    return array
