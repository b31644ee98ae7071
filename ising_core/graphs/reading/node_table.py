"""A second table, which gives nodes their fields and positions."""

import numpy as np

from ising_core.files import File
from ising_core.graphs.reading.listing import Listing, quoted
from ising_core.inputs import Indices, IsingError
from ising_core.tables import TOP, Table, name_key, read_table

_NAMES = ("id", "node", "nodeid", "label", "name", "vertex")
_FIELD = ("field", "bias", "h", "b")
_AXES = (("x", "longitude", "lon", "lng"), ("y", "latitude", "lat"))


def add_node_table(listing: Listing, file: File) -> None:
    """Give a listing the table's fields and positions, and any nodes of the table that no edge names."""
    table = _headed(read_table(file, header=False, likely=("nodes", "vertices", "field")))
    known = len(listing.labels)
    rows = _rows(listing, table)
    n = len(listing.labels)
    listing.notes += [f"In {table.name}: {note}" for note in table.notes]
    if n > known:
        listing.notes.append(f"{table.name} adds nodes with no edges: {listing.some(range(known, n))}.")
    listing.fields = np.pad(np.broadcast_to(listing.fields, known), (0, n - known))
    if (column := table.column(_FIELD)) is not None:
        listing.fields[rows] = table.numbers(column, what="field", empty=0.0)
        listing.notes.append(f"The fields are the column {table.header[column]!r} of {table.name}.")
    if len(absent := np.setdiff1d(np.arange(n), rows)):
        listing.notes.append(f"{table.name} has no row for {listing.some(absent)}.")
    places = np.full((n, 2), np.nan)
    if listing.positions is not None:
        places[:known] = listing.positions
    axes = [table.column(names) for names in _AXES]
    if axes.count(None) == 1:
        raise IsingError(f"{table.name} has only one of the columns x and y. Add the other.")
    if None not in axes:
        places[rows] = table.numbers(axes, what="position", empty=np.nan)
    listing.positions = None
    listing.place(places)


def _headed(table: Table) -> Table:
    for row, cells in enumerate(table.cells[:TOP]):
        keys = {name_key(cell) for cell in cells}
        if keys & {*_NAMES, *_FIELD[:2]} or (keys & {*_AXES[0]} and keys & {*_AXES[1]}):
            return table.with_header(row)
    raise IsingError(f"The node table {table.name} needs a header, such as: node,field,x,y")


def _rows(listing: Listing, table: Table) -> Indices:
    """The node of each row, by the column that names the most of them. New nodes join the listing."""
    indexes = [{str(name): i for i, name in enumerate(names)} for names in (listing.labels, listing.ids)]
    columns = [column for name in _NAMES if (column := table.column([name])) is not None] or [0]
    ways = [(table.cells[:, column].tolist(), index) for column in columns for index in indexes]
    names, index = max(ways, key=lambda way: len(way[1].keys() & way[0]))
    if index.keys().isdisjoint(names):
        known = listing.some(range(len(index)))
        raise IsingError(
            f"No node of {table.name} ({quoted(names[:3])}) is in the graph ({known}). "
            "Name the nodes alike in both."
        )
    seen: set[str] = set()
    for row, name in enumerate(names):
        if not name or name in seen:
            fault = f"the node {name!r} has a row already" if name else "the row names no node"
            raise table.error(row, f"{fault}. Give each node one row.")
        seen.add(name)
    if new := [name for name in names if name not in index]:
        index |= {name: i for i, name in enumerate(new, len(listing.labels))}
        listing.labels = [*listing.labels, *new]
    return np.array([index[name] for name in names])
