"""Whether a list of edges has a header, and which columns hold the ends."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ising_core.graphs.reading.listing import WEIGHT_NAMES, Ambiguous, quoted
from ising_core.inputs import Indices, IsingError
from ising_core.tables import TOP, Table, is_number, name_key, name_lines, starts_with_words

END_NAMES = (("source", "from", "src", "origin"), ("target", "to", "dst", "dest", "destination", "tgt"))
# These pairs could as well be labels, so they name columns only if no other row is like them.
_SHORT_NAMES = (
    ("u", "v"),
    ("i", "j"),
    ("start", "end"),
    ("parent", "child"),
    ("ego", "alter"),
    ("tail", "head"),
)
_PADDING = re.compile(r"node|vertex|name|label|id$")  # as in FromNodeId


def header_row(table: Table) -> int | None:
    """The first row that names the two ends as columns are usually named."""
    rows = enumerate(table.cells[:TOP, :100].tolist())
    return next((i for i, row in rows if named_ends(row) and not any(map(is_number, row))), None)


def names_weights(table: Table) -> bool:
    """Whether the first row has two ends and then a name for weights, as in i, j, J."""
    first = table.cells[0, :100].tolist()
    return any(name_key(cell) in WEIGHT_NAMES for cell in first[2:4])


def named_ends(names: Sequence[str]) -> list[int]:
    """The columns of the source and the target, if both are there. A plain name beats a padded one."""
    plain = [name_key(name) for name in names]
    keys = plain + [_PADDING.sub("", key) for key in plain]
    found = [next((keys.index(name) for name in side if name in keys), None) for side in END_NAMES]
    return [] if None in found else [place % len(plain) for place in found if place is not None]


def _paired_ends(names: Sequence[str]) -> list[int]:
    """The columns with names such as u and v, or node1 and node2."""
    keys = [name_key(name) for name in names]
    twins = [(key, key[:-1] + "2b"[key[-1] == "a"]) for key in keys if re.fullmatch(r"\D+1|\D{4,}a", key)]
    return next(([keys.index(a), keys.index(b)] for a, b in (*_SHORT_NAMES, *twins) if {a, b} <= {*keys}), [])


def headed(table: Table, header: bool | None) -> Table:
    """The table with its header, if it has one, which may stand in a comment."""
    if header is None and (row := header_row(table)) is not None and not _recurs(table, row):
        table = table.with_header(row)
    elif header or (header is None and _starts_with_names(table)):
        table = table.with_header()
    elif header is None and len(table.comment) == table.width and named_ends(table.comment):
        table = replace(table, header=table.comment)
    if not len(table.cells):
        raise IsingError(f"{table.name} has a header and no edges. Add rows below it.")
    return table


def _recurs(table: Table, row: int) -> bool:
    """Whether a row that looks like a header is an edge among edges, as in a flow network."""
    above = set(table.cells[:row, :2].flat) - {""}
    return not above.isdisjoint(table.cells[row:, :2].flat)


def _starts_with_names(table: Table) -> bool:
    first = table.cells[0].tolist()
    if names_weights(table):
        return True
    if len(table.cells) == 1:
        return len(first) > 2 and not any(map(is_number, first))
    if starts_with_words(table):
        return not (table.cells[1:, :2] == first[0]).any() and not (table.cells[1:, :2] == first[1]).any()
    stems = [
        {name_key(cell).rstrip("0123456789") for cell in rows.flat}
        for rows in np.split(table.cells[:1000], [1])
    ]
    return bool(_paired_ends(first)) and stems[0].isdisjoint(stems[1])


def require_no_header(table: Table, pairs: Indices) -> None:
    """Words in the first row that no other row has, while the other rows hang together, may be a header."""
    apart = (np.bincount(pairs.ravel())[pairs] == 1).all(axis=1)
    if apart[0] and apart.sum() == 1 and len(pairs) > 3 and not any(map(is_number, table.cells[0])):
        first = quoted(table.cells[0, :2])
        doubt = f"Line {table.lines[0]} of {table.name}, {first}, could be a header or an edge."
        raise Ambiguous(doubt, "header", {True: "A header", False: "An edge"})


def end_columns(table: Table) -> list[int]:
    """The columns of the two ends: by name, or else the first two."""
    if not table.header:
        if all(label.endswith(":") for label in table.cells[:100, 0]):
            raise table.error(0, "this lists a node's neighbours. List one edge to a row, with no colon.")
        return [0, 1]
    for name in {name for name in table.header[:100] if name and table.header.count(name) > 1}:
        raise IsingError(f"Two columns of {table.name} are called {name!r}. Rename one.")
    if ends := named_ends(table.header) or _paired_ends(table.header):
        return ends
    keys = [name_key(name) for name in table.header]
    others = [i for i, key in enumerate(keys) if key and key not in WEIGHT_NAMES]
    of_nodes = keys[0] in ("id", "node") and keys[1] in ("label", "name", "field", "x")
    if len(others) < 2 or of_nodes or not {*keys}.isdisjoint(END_NAMES[0] + END_NAMES[1]):
        raise IsingError(
            f"Cannot tell the two ends of an edge among the columns of {table.name}: {quoted(table.header)}. "
            "Call them source and target."
        )
    return others[:2]


def without_repeated_header(table: Table, ends: list[int]) -> Table:
    """Files that were joined repeat their header, whose names are then in no other row."""
    if not table.header:
        return table
    first, second = (table.cells[:, end] == table.header[end] for end in ends)
    if not first.any() or first.all() or (first != second).any():
        return table
    note = f"Took {name_lines(table.lines[first])} as the header again."
    return replace(table, cells=table.cells[~first], lines=table.lines[~first], notes=(*table.notes, note))
