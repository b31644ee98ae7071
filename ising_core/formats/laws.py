"""A law from a table with one row for each state: a column for each variable, and one for the weight."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

import numpy as np

from ising_core.exact.markov import ZEROS
from ising_core.files import Source
from ising_core.inputs import Floats, IsingError
from ising_core.tables import Table, read_table

WEIGHTS = ("weight", "probability", "prob", "count", "frequency", "freq")
MAX_VARIABLES = 26


@dataclass(frozen=True, eq=False)
class NamedLaw:
    """Axis ``i`` of the table is the variable ``names[i]``, with ``values[i]`` in the order first seen."""

    names: list[str]
    values: list[list[str]]
    table: Floats
    notes: tuple[str, ...]


def read_law(source: Source, *, header: bool | None = None) -> NamedLaw:
    """Read positive weights from the column called weight, probability or count, or else from the last.

    A zero, a negative weight, a repeated row or a missing row is named.

    Examples
    --------
    >>> read_law("coin,weight\\nheads,3\\ntails,1\\n").table
    array([3., 1.])
    """
    rows = read_table(source, header=header)
    named = rows.column(WEIGHTS)
    weight = rows.width - 1 if named is None else named
    header_names = rows.header or [f"X{k + 1}" for k in range(rows.width)]
    # A first column with no name holds row numbers, as R and pandas write them.
    columns = [k for k in range(rows.width) if k != weight and (k or header_names[0])]
    constant = [k for k in columns if len(set(rows.cells[:, k])) == 1]
    notes = [f"Left out the column {header_names[k] or k + 1}, which never changes." for k in constant]
    columns = [k for k in columns if k not in constant]
    if not 0 < len(columns) <= MAX_VARIABLES:
        raise IsingError(
            f"{rows.name} has {len(columns)} columns that vary, beside the weights. Give one for each "
            f"variable, from 1 to {MAX_VARIABLES}, and then the weight."
        )
    names = [header_names[k] or f"X{k + 1}" for k in columns]
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise IsingError(f"Two columns of {rows.name} are called {name!r}. Rename one.")
    values, codes = zip(
        *(_values(rows, k, name) for k, name in zip(columns, names, strict=True)), strict=True
    )
    states, weights = list(zip(*codes, strict=True)), rows.numbers(weight, what="weight")
    _require_one_positive_weight_each(rows, names, values, states, weights)
    table = np.empty([len(alphabet) for alphabet in values])
    table[codes] = weights
    return NamedLaw(names, list(values), table, (*rows.notes, *notes))


def _values(rows: Table, column: int, name: str) -> tuple[list[str], list[int]]:
    """A variable's values, and each row's."""
    cells = rows.cells[:, column].tolist()
    if "" in cells:
        raise rows.error(cells.index(""), f"the value of {name} is missing. Fill it in, or remove the row.")
    spellings: dict[object, str] = {}
    same = {cell: spellings.setdefault(_meaning(cell), cell) for cell in dict.fromkeys(cells)}
    code = {cell: k for k, cell in enumerate(spellings.values())}
    return list(code), [code[same[cell]] for cell in cells]


def _meaning(cell: str) -> object:
    """+1 is 1.0 and Yes is yes, but A and a, or Aa and aa, may be alleles."""
    with suppress(ValueError):
        return cell if cell.casefold() == "nan" else float(cell)
    return cell.casefold() if len(cell) > 2 else cell


def _require_one_positive_weight_each(
    rows: Table, names: list[str], values: Sequence[list[str]], states: list[tuple[int, ...]], weights: Floats
) -> None:
    def named(state: tuple[int, ...]) -> str:
        return ", ".join(
            f"{name} = {alphabet[k]}" for name, alphabet, k in zip(names, values, state, strict=True)
        )

    seen: dict[tuple[int, ...], int] = {}
    for row, (state, weight) in enumerate(zip(states, weights.tolist(), strict=True)):
        if not 0 < weight < math.inf:
            why = ZEROS if weight == 0 else "A weight must be positive and finite."
            raise rows.error(row, f"{named(state)} has the weight {weight:g}. {why}")
        if seen.setdefault(state, row) != row:
            raise rows.error(
                row, f"{named(state)} is also on line {rows.lines[seen[state]]:,}. Keep one row."
            )
    if missing := math.prod(map(len, values)) - len(seen):
        first = next(state for state in product(*(range(len(one)) for one in values)) if state not in seen)
        more = f", nor for {missing - 1:,} other states" * (missing > 1)
        raise IsingError(
            f"There is no row for {named(first)} in {rows.name}{more}. Give every state a weight."
        )
