"""A table's cells as they were written, and the numbers in them."""

import math
import re
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ising_core.inputs import Floats, Indices, IsingError

_SPELLINGS = str.maketrans({"−": "-", "–": "-", "－": "-", "∞": "inf", "．": ".", ",": "."})
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True, eq=False)
class Table:
    """Rows of text.

    Attributes
    ----------
    cells
        (rows, columns) of ``str``, as written but for surrounding space. Short rows are padded with "".
    lines
        The line of the file on which each row starts.
    header
        A name for each column, or () if there is none. A column of row names may be called "".
    notes
        What was left out, with its lines.
    comment
        The cells of the comment just above the table, where ``numpy.savetxt`` puts a header.
    """

    name: str
    cells: NDArray[Any]
    lines: Indices
    header: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    comment: tuple[str, ...] = ()
    separator: str = ","

    @property
    def width(self) -> int:
        return self.cells.shape[1]

    def column(self, names: Collection[str]) -> int | None:
        """The column with the earliest of the names, whatever its case, spaces and punctuation."""
        keys = [name_key(name) for name in self.header]
        for key in map(name_key, names):
            if keys.count(key) > 1:
                raise IsingError(f"Two columns of {self.name} are called {key!r}. Rename one.")
            if key in keys:
                return keys.index(key)
        return None

    def with_header(self, row: int = 0) -> "Table":
        """The table with one row as its header, and the rows above that as a title."""
        names = tuple(self.cells[row])
        below = self.below(row)
        # R leaves out the name of the column that holds the rows' names.
        if self.separator == " " and not names[-1] and all(names[:-1]) and all(below.cells[1:, -1]):
            names = ("", *names[:-1])
        return replace(below, cells=below.cells[1:], lines=below.lines[1:], header=names)

    def below(self, rows: int) -> "Table":
        """The table without its first rows, which are a title."""
        if not rows:
            return self
        cells = self.cells[rows:]
        width = next(width for width in range(self.width, 0, -1) if any(cells[:, width - 1]))
        note = f"Took {name_lines(self.lines[:rows])} as a title."
        return replace(self, cells=cells[:, :width], lines=self.lines[rows:], notes=(*self.notes, note))

    def numbers(
        self, columns: Any = slice(None), *, what: str = "value", empty: float | None = None
    ) -> Floats:
        """One column, or several, as floats. Empty cells take ``empty``, or are refused if that is None."""
        cells = self.cells[:, columns]
        numbers = self._parse(cells, what)
        faults = np.isnan(numbers)
        if empty is not None and faults.any():
            blank = cells == ""
            numbers[blank], faults = empty, faults & ~blank
        for place in np.argwhere(faults)[:1]:
            text = cells[tuple(place)]
            fault = f"the {what} {text!r:.60} is not a number" if text else f"a {what} is missing"
            raise self.error(place[0], f"{fault}. Write a plain number there, or remove the row.")
        return numbers

    def error(self, row: int | np.integer, message: str) -> IsingError:
        """An error that names a row's line."""
        return IsingError(f"Line {self.lines[row]:,} of {self.name}: {message}")

    def _parse(self, cells: NDArray[Any], what: str) -> Floats:
        """Plain numbers at once, or else each spelling once, which is also quicker where few recur."""
        if len(set(cells.flat[:1000])) > 20:
            with suppress(ValueError):
                return cells.astype(np.float64)
        texts = cells.ravel().tolist()
        meaning = {text: as_number(text) for text in set(texts)}
        self._require_one_decimal_mark(cells, [text for text in meaning if is_number(text)], what)
        return np.fromiter(map(meaning.__getitem__, texts), np.float64, len(texts)).reshape(cells.shape)

    def _require_one_decimal_mark(self, cells: NDArray[Any], texts: list[str], what: str) -> None:
        """1,234 is a fraction only where other cells, or semicolons, show that the comma is decimal."""
        commas, points = ([text for text in texts if mark in text] for mark in ",.")
        if not commas:
            return
        decimal = not all(map(_THOUSANDS.fullmatch, commas)) or (self.separator == ";" and not points)
        if doubtful := sorted(filter(_THOUSANDS.fullmatch, points if decimal else commas)):
            raise self.error(
                np.argwhere(cells == doubtful[0])[0, 0],
                f"the {what} {doubtful[0]} could be a fraction or thousands. "
                "Write numbers with a decimal point and no thousands separator.",
            )


def is_number(text: str) -> bool:
    """Whether a cell holds a number, with a decimal point or comma. Infinity counts, and NaN does not."""
    return not math.isnan(as_number(text))


def name_key(name: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def name_lines(lines: Sequence[int] | Indices) -> str:
    """Line numbers in words.

    >>> name_lines([1, 2, 3, 7])
    'lines 1–3, 7'
    """
    numbers = np.unique(lines)
    firsts, lasts = numbers[np.diff(numbers, prepend=-1) > 1], numbers[np.diff(numbers, append=-1) != 1]
    runs = [f"{a}–{b}" if b > a else str(a) for a, b in zip(firsts[:8], lasts[:8], strict=True)]
    more = f" and {(numbers > lasts[7]).sum():,} more" if len(firsts) > 8 else ""
    return f"line{'s' * (len(numbers) > 1)} {', '.join(runs)}{more}"


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet will show and not run: a leading apostrophe disarms a formula."""
    risky = text.lstrip().startswith(("=", "+", "-", "@")) and not is_number(text)
    return f"'{text}" if risky else text


def as_number(text: str) -> float:
    """The number in a cell, or NaN."""
    try:
        return float(text.translate(_SPELLINGS))
    except ValueError:
        return math.nan
