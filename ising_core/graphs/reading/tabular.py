"""Which kind of graph a table is: a list of edges, a matrix, or Gset's counted list."""

from ising_core.files import File
from ising_core.graphs.reading.dialects import as_plain_rows
from ising_core.graphs.reading.edge_lists import read_edge_list
from ising_core.graphs.reading.headers import END_NAMES, header_row, names_weights
from ising_core.graphs.reading.listing import Ambiguous, Listing
from ising_core.graphs.reading.matrices import names_both_sides, read_gset, read_matrix, stated_counts
from ising_core.tables import Table, as_number, is_number, read_table, starts_with_words

TABLES = {"edges": "A list of edges", "matrix": "An adjacency matrix", "gset": "Counts, and then edges"}
_LIKELY = ("edges", "edgelist", "links", *END_NAMES[0])


def read_tabular(
    file: File, weight: str | None, kind: str | None, header: bool | None, sheet: str | None
) -> Listing:
    """The listing of a table, of the kind given or else of the kind that it must be."""
    if not file.is_zip:
        file, weight = as_plain_rows(file, weight)
    table = read_table(file, header=False, sheet=sheet, likely=_LIKELY)
    kind = kind or _kind(table)
    if kind == "edges":
        return read_edge_list(table, weight, header)
    return (read_gset if kind == "gset" else read_matrix)(table, weight)


def _kind(table: Table) -> str:
    if names_both_sides(table):
        return "matrix"
    if header_row(table) is not None or names_weights(table):
        return "edges"
    kinds = _counted_kinds(table) or _square_kinds(table)
    if len(kinds) > 1:
        readings = " or as ".join(TABLES[kind].lower() for kind in kinds)
        doubt = f"The table in {table.name} could be read as {readings}."
        raise Ambiguous(doubt, "format", {kind: TABLES[kind] for kind in kinds})
    return kinds[0]


def _counted_kinds(table: Table) -> list[str]:
    """Gset, if the first row is counts, and a list of edges too if that row could as well be an edge."""
    counts, body = stated_counts(table), table.cells[1:1000]
    if not counts or not all(cell.isdecimal() for cell in body[:, :2].flat):
        return []
    if table.width == 3 and all(body[:, 2]) and not table.cells[0, 2]:
        return ["gset"]
    if counts[1] != len(table.cells) - 1 or max(map(as_number, body[:, :2].flat), default=0) > counts[0]:
        return []
    return ["gset"] if table.width == 3 else ["edges", "gset"]


def _square_kinds(table: Table) -> list[str]:
    """A matrix, if all but the first row and column is numbers in a square, or too wide for anything else."""
    rows, columns = table.cells.shape
    inner = [cell for cell in table.cells[1:50, 1:50].flat if cell]
    if not inner or 3 * sum(map(is_number, inner)) < 2 * len(inner):
        return ["edges"]
    named_rows = not any(map(is_number, table.cells[:50, 0]))
    if columns == 4 and named_rows and not table.cells[0, 0]:
        return ["matrix"]
    if columns > 4:
        listed = starts_with_words(table) and rows > columns + 1 and table.cells[0, 0]
        return ["edges" if listed else "matrix"]
    body = table.cells[int(starts_with_words(table)) :, int(named_rows and columns == 4) :]
    if len(body) != body.shape[1] or not all(is_number(cell) for cell in body.flat if cell):
        return ["edges"]
    could_be_edges = all(as_number(cell) >= 0 and as_number(cell) % 1 == 0 for cell in body[:, :2].flat)
    symmetric = len(body) == 4 and (body == body.T).all()
    return ["edges", "matrix"] if could_be_edges and not symmetric else ["matrix"]
