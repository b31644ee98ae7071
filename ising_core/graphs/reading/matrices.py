"""Adjacency matrices, as tables or in Matrix Market's format, and Gset's counted lists."""

import io
import re
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from ising_core.files import File, damaged
from ising_core.graphs.graph import require_size
from ising_core.graphs.reading.listing import Listing, find_weight, quoted
from ising_core.inputs import Floats, Indices, IsingError
from ising_core.tables import Table, is_number, starts_with_words


def read_matrix_market(file: File, weight: str | None) -> Listing:
    """The listing of a square matrix, with its nodes numbered from 1 as the file numbers them."""
    from scipy.io import mminfo, mmread
    from scipy.sparse import coo_array, tril

    banner, _, rest = file.text.lstrip().partition("\n")
    data = f"%%MatrixMarket {' '.join(banner.lower().split()[1:])}\n{rest}\n".encode()
    # SciPy stops reading a number at the first mark that it does not know, and says nothing.
    if odd := re.search(r"(?im)^(?![ \t]*%)[-+.\de \t]*+(?!inf|nan)[^\n]", rest):
        line = file.text.count("\n", 0, len(file.text) - len(rest) + odd.end()) + 1
        raise IsingError(f"Line {line:,} of {file.name} holds more than plain numbers. Mend it.")
    with damaged(file.name, "Matrix Market"):
        rows, columns, entries, _, field, symmetry = mminfo(io.BytesIO(data))
        if rows != columns or field == "complex":
            raise IsingError(
                f"{file.name} is a {rows:,} × {columns:,} {field} matrix. A graph's is square and real."
            )
        require_size(rows, entries)
        # As reals, since an integer matrix would lose a fraction without a word.
        matrix = coo_array(mmread(io.BytesIO(data.replace(b" integer ", b" real ", 1))))
    if symmetry == "symmetric":
        matrix = tril(matrix)
    if np.isnan(matrix.data).any():
        raise IsingError(f"{file.name} holds NaN. Write a number in its place, or remove that entry.")
    present = matrix.data != 0
    pairs = np.column_stack([matrix.row, matrix.col])[present]
    listing = Listing(file.name, "Matrix Market", range(1, rows + 1), pairs)
    if not present.all():
        listing.notes.append(f"Entries of 0 are no edges: there are {np.count_nonzero(~present):,}.")
    return _weighed(listing, matrix.data[present], None if field == "pattern" else weight)


def read_matrix(table: Table, weight: str | None) -> Listing:
    """The listing of a square table, which may name its rows, its columns or both. Empty cells are 0."""
    table, labels = _square(table)
    cells = table.cells.copy()
    diagonal = [cell if is_number(cell) else "" for cell in cells.diagonal()]  # often "-" or "NA"
    np.fill_diagonal(cells, diagonal)
    matrix = replace(table, cells=cells).numbers(what="weight", empty=0.0)
    pairs = np.argwhere(matrix)
    listing = Listing(table.name, "adjacency matrix", labels, pairs, lines=table.lines[pairs[:, 0]])
    listing.notes += table.notes
    if one_way := np.count_nonzero((matrix != 0) & (matrix.T == 0)):
        listing.notes.append(f"An entry with 0 across the diagonal is an edge too: there are {one_way:,}.")
    return _weighed(listing, matrix[matrix != 0], weight)


def names_both_sides(table: Table) -> bool:
    """Whether the first row and the first column hold the same names, as only a matrix's do."""
    if abs(len(table.cells) - table.width) > 1 or min(table.cells.shape) < 3 - (not table.cells[0, 0]):
        return False
    header, side = table.with_header().header, table.cells[1:, 0]
    return not is_number(header[0]) and sorted(map(str.lower, header[1:])) == sorted(map(str.lower, side))


def _square(table: Table) -> tuple[Table, Sequence[Hashable]]:
    """The matrix alone, with its columns in the order of its rows, and their labels."""
    tall = len(table.cells) == table.width + 1
    if names_both_sides(table) or tall or (starts_with_words(table) and len(table.cells) > 1):
        table = table.with_header()
    rows, columns = table.cells.shape
    if rows == columns:
        # White space cannot mark an empty cell, so only a lower triangle's rows may be short.
        for row in np.flatnonzero(table.cells.diagonal() == "") if table.separator == " " else ():
            raise table.error(row, "the row is too short for a matrix. Fill it, or list one edge to a row.")
        return table, table.header or range(rows)
    side = list(table.cells[:, 0])
    if columns != rows + 1 or not (table.header or not all(map(is_number, side))):
        raise IsingError(
            f"{table.name} has {rows:,} rows of {columns:,} cells, but an adjacency matrix is square. "
            'Mend it, or read it as a list with format="edges".'
        )
    top = {name: column for column, name in enumerate(table.header[1:] or side, 1)}
    top = {
        name: top[other]
        for name in side
        for other in (name.upper(), name.lower(), name.title())
        if other in top
    } | top
    if strangers := [name for name in side if name not in top]:
        raise IsingError(f"{table.name} has a row but no column for {quoted(strangers)}. Name both alike.")
    return replace(table, cells=table.cells[:, [top[name] for name in side]]), side


def stated_counts(table: Table) -> tuple[int, int] | None:
    """The numbers of nodes and edges, if the first row could state them: "n m", or "n n m"."""
    first = [cell for cell in table.cells[0] if cell]
    whole = all(cell.isdecimal() and len(cell) < 19 for cell in first)
    fits = whole and table.width <= 3 and len(first) > 1 and len(set(first[:-1])) == 1
    return (int(first[0]), int(first[-1])) if fits else None


def read_gset(table: Table, weight: str | None) -> Listing:
    """The listing of a table that starts with its counts and numbers its nodes, from 1 or from 0."""
    if not (counts := stated_counts(table)):
        raise table.error(0, "a Gset file starts with its numbers of nodes and of edges. Add them.")
    n, m = counts
    require_size(n, m)
    body = replace(table, cells=table.cells[1:], lines=table.lines[1:])
    if m != len(body.cells):
        raise table.error(
            0,
            f"this counts {m:,} edges, but {len(body.cells):,} follow. Mend it, or give it a weight.",
        )
    ends = body.numbers(slice(2), what="node")
    first = 0 if m and ends.min() == 0 else 1
    for row in np.flatnonzero(((ends < first) | (ends >= first + n) | (ends != ends.round())).any(axis=1)):
        raise body.error(row, f"the nodes are numbered {first} to {first + n - 1:,}. Mend this edge.")
    pairs: Indices = ends.astype(np.int32) - first
    listing = Listing(
        table.name, "Gset", range(first, first + n), pairs, lines=body.lines, notes=[*table.notes]
    )
    listing.notes.append(
        f"Took line {table.lines[0]} as the counts. Here a positive weight is ferromagnetic: "
        "for max-cut, whose ground state is the largest cut, negate the weights."
    )
    if weight is None or not any(body.cells[:, 2:].flat):
        return listing
    return _weighed(listing, body.numbers(2, what="weight"), weight, "the third column")


def _weighed(listing: Listing, values: Floats, weight: str | None, origin: str = "the entries") -> Listing:
    if find_weight(["weight"], weight, listing.name):
        listing.weights, listing.origin = values.astype(np.float64), origin
    return listing
