"""A table with a row for each edge."""

import unicodedata

import numpy as np

from ising_core.graphs.reading.headers import (
    end_columns,
    headed,
    named_ends,
    require_no_header,
    without_repeated_header,
)
from ising_core.graphs.reading.listing import AUTO, Listing, find_weight, quoted
from ising_core.inputs import Indices
from ising_core.tables import Table, is_number


def read_edge_list(table: Table, weight: str | None, header: bool | None) -> Listing:
    """The listing of a table whose ends are in named columns, or else in the first two."""
    if table.width < 2:
        raise table.error(0, "an edge needs two nodes. Set them apart with a comma, a tab or a space.")
    table = headed(table, header)
    ends = end_columns(table)
    table = without_repeated_header(table, ends)
    _require_whole_rows(table, ends)
    labels, pairs = _numbered(table, ends)
    if header is None and not table.header:
        require_no_header(table, pairs)
    listing = Listing(table.name, "edge list", labels, pairs, lines=table.lines, notes=[*table.notes])
    if table.header:
        listing.notes.insert(0, f"The ends are the columns {quoted(table.header[end] for end in ends)}.")
    _weigh(listing, table, ends, weight)
    _note_lookalikes(listing, labels)
    return listing


def _require_whole_rows(table: Table, ends: list[int]) -> None:
    written = table.cells.astype(bool)
    for row in np.flatnonzero(~written[:, ends].all(axis=1)):
        raise table.error(
            row, "an edge needs two nodes. Mend the row, or remove it. A node table can add lone nodes."
        )
    if table.header:
        uneven = written[:, max(i for i, name in enumerate(table.header, 1) if name) :].any(axis=1)
    else:
        uneven = (written != written[0]).any(axis=1)
    for row in np.flatnonzero(uneven):
        raise table.error(
            row,
            f"it has {written[row].sum()} cells, unlike the {'header' if table.header else 'first row'}. "
            "Give every row the same columns, and put quotes around a cell that holds the separator.",
        )


def _numbered(table: Table, ends: list[int]) -> tuple[list[str], Indices]:
    """The labels, in order of appearance or of size if all are whole numbers, and the pairs as indices."""
    import pandas as pd  # slow to import

    codes, found = pd.factorize(table.cells[:, ends].ravel())
    if all(label.isdecimal() and len(label) < 19 for label in found):
        order = np.argsort(found.astype(np.int64), kind="stable")
        codes, found = np.argsort(order)[codes], found[order]
    return found.tolist(), codes.reshape(-1, 2)


def _weigh(listing: Listing, table: Table, ends: list[int], weight: str | None) -> None:
    names = table.header or [f"column {i + 1}" for i in range(table.width)]
    others = {names[i]: i for i in range(table.width) if i not in ends and names[i]}
    listing.candidates = [name for name, i in others.items() if any(map(is_number, table.cells[:100, i]))]
    name = find_weight(list(others), weight, table.name)
    # With no name to go by, numbers that follow the ends are weights.
    if name is None and weight in (AUTO, "weight") and not named_ends(table.header) and ends == [0, 1]:
        third = names[2:3] if table.width == 3 or not table.header else []
        name = next((name for name in third if name in listing.candidates), None)
    if name is not None:
        listing.weights = table.numbers(others.pop(name), what="weight")
        listing.origin = f"the column {name!r}" if table.header else name
    if unused := [other for other in others if name or other not in listing.candidates]:
        listing.notes.append(f"Ignored {quoted(unused)}.")


def _note_lookalikes(listing: Listing, labels: list[str]) -> None:
    """Labels stay as written, but two that differ only in case, width or a last point may be a slip."""
    folded = unicodedata.normalize("NFKC", "\0".join(labels) + "\0").casefold()
    keys = folded.replace(".0\0", "\0").replace(".\0", "\0").split("\0")[:-1]
    if len(set(keys)) < len(keys):
        last = dict(zip(keys, labels, strict=True))
        one, other = next(
            (label, last[key]) for key, label in zip(keys, labels, strict=True) if last[key] != label
        )
        listing.notes.append(f"Labels stay as written, so {one!r} and {other!r} are two nodes.")
