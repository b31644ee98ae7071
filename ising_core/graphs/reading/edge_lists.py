"""A table with a row for each edge."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ising_core.graphs.reading.listing import AUTO, WEIGHT_NAMES, Ambiguous, Listing, find_weight, quoted
from ising_core.inputs import Indices, IsingError
from ising_core.tables import TOP, Table, is_number, name_key, starts_with_words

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


def read_edge_list(table: Table, weight: str | None, header: bool | None) -> Listing:
    """The listing of a table whose ends are in named columns, or else in the first two."""
    if table.width < 2:
        raise table.error(0, "an edge needs two nodes. Set them apart with a comma, a tab or a space.")
    table = _headed(table, header)
    ends = _end_columns(table)
    _require_whole_rows(table, ends)
    labels, pairs = _numbered(table, ends)
    if header is None and not table.header:
        _require_no_header(table, pairs)
    listing = Listing(table.name, "edge list", labels, pairs, lines=table.lines, notes=[*table.notes])
    if table.header:
        listing.notes.insert(0, f"The ends are the columns {quoted(table.header[end] for end in ends)}.")
    _weigh(listing, table, ends, weight)
    _note_lookalikes(listing, labels)
    return listing


def header_row(table: Table) -> int | None:
    """The first row that names the two ends as columns are usually named."""
    rows = enumerate(table.cells[:TOP, :100].tolist())
    return next((i for i, row in rows if _named_ends(row) and not any(map(is_number, row))), None)


def _named_ends(names: Sequence[str]) -> list[int]:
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


def _headed(table: Table, header: bool | None) -> Table:
    if header is None and (row := header_row(table)) is not None and not _recurs(table, row):
        table = table.with_header(row)
    elif header or (header is None and _starts_with_names(table)):
        table = table.with_header()
    elif header is None and len(table.comment) == table.width and _named_ends(table.comment):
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
    if any(name_key(cell) in WEIGHT_NAMES for cell in first[2:]):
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


def _require_no_header(table: Table, pairs: Indices) -> None:
    """Words in the first row that no other row has, while the other rows hang together, may be a header."""
    apart = (np.bincount(pairs.ravel())[pairs] == 1).all(axis=1)
    if apart[0] and apart.sum() == 1 and len(pairs) > 3 and not any(map(is_number, table.cells[0])):
        first = quoted(table.cells[0, :2])
        doubt = f"Line {table.lines[0]} of {table.name}, {first}, could be a header or an edge."
        raise Ambiguous(doubt, "header", {True: "A header", False: "An edge"})


def _end_columns(table: Table) -> list[int]:
    if not table.header:
        return [0, 1]
    if ends := _named_ends(table.header) or _paired_ends(table.header):
        for end in ends:
            table.column([table.header[end]])  # refuses a name that two columns have
        return ends
    keys = [name_key(name) for name in table.header]
    others = [i for i, key in enumerate(keys) if key and key not in WEIGHT_NAMES]
    if len(others) < 2 or not {*keys}.isdisjoint(END_NAMES[0] + END_NAMES[1]):
        raise IsingError(
            f"Cannot tell the two ends of an edge among the columns of {table.name}: {quoted(table.header)}. "
            "Call them source and target."
        )
    return others[:2]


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
    if name is None and weight in (AUTO, "weight") and not _named_ends(table.header) and ends == [0, 1]:
        third = names[2:3] if table.width == 3 or not table.header else []
        name = next((name for name in third if name in listing.candidates), None)
    if name is not None:
        table.column([name])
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
