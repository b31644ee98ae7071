"""One reader for every kind of graph file. It tells the kind by the contents, never by the name."""

import json
import re
from collections.abc import Callable

from ising_core.files import File, Source, read_file
from ising_core.graphs.graph import Graph
from ising_core.graphs.reading.documents import read_gml, read_json
from ising_core.graphs.reading.listing import AUTO, REPEATED, Ambiguous, Listing
from ising_core.graphs.reading.markup import read_xml
from ising_core.graphs.reading.matrices import read_matrix_market
from ising_core.graphs.reading.node_table import add_node_table
from ising_core.graphs.reading.pajek import read_pajek
from ising_core.graphs.reading.tabular import TABLES, read_tabular
from ising_core.inputs import IsingError, require_choice

__all__ = ["AUTO", "FORMATS", "REPEATED", "Ambiguous", "Listing", "read_graph", "read_listing"]

# Each kind of document, what it starts with once comments are gone, and its reader.
_DOCUMENTS: dict[str, tuple[str, Callable[[File, str | None], Listing]]] = {
    "graphml": (r"<(\?xml|!--|!doctype|(\w+:)?graphml\b)", read_xml),
    "gexf": (r"<gexf\b", read_xml),
    "json": (r'\{\s*["}]|\[\s*[{\]]', read_json),
    "matrix-market": (r"%%?matrixmarket", read_matrix_market),
    "pajek": (r"\*(vertices|network)\b", read_pajek),
    "gml": (r"(\w+\s+(\"[^\"]*\"|[\d.]+)\s+){0,9}graph\s*\[", read_gml),
}
FORMATS = (*TABLES, *_DOCUMENTS)


def read_graph(
    source: Source,
    *,
    nodes: "Source | None" = None,
    weight: str | None = AUTO,
    scale: float = 1.0,
    repeated: str | None = None,
    format: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Graph:
    """The graph in an edge list, a matrix, GraphML, GEXF, GML, Pajek, Matrix Market, JSON or Gset.

    Its ``notes`` say what was read, merged and dropped.

    Parameters
    ----------
    source
        A path, an open file, bytes, or text of more than one line. It may be gzipped.
    nodes
        A second table, with a row for each node and the columns ``field``, or ``x`` and ``y``, or all three.
    weight
        The column or attribute that holds the weights, or None to ignore them. "auto" looks for one.
    scale
        Multiplies the weights. −1 negates them.
    repeated
        "mean", "sum" or "max" of a pair's weights, where the file lists it more than once.
    format, header
        One of ``FORMATS``, and whether a table's first row names its columns, where the file leaves doubt.
    sheet, encoding
        A workbook's sheet, and the encoding of text that is not Unicode.

    Examples
    --------
    >>> graph = read_graph("From;To;Value\\n007;NA;0,5\\nNA;007;0,5\\n")
    >>> graph.nodes, graph.weights
    (('007', 'NA'), array([0.5]))
    """
    listing = read_listing(
        source, nodes=nodes, weight=weight, format=format, header=header, sheet=sheet, encoding=encoding
    )
    return listing.graph(scale=scale, repeated=repeated)


def read_listing(
    source: Source,
    *,
    nodes: "Source | None" = None,
    weight: str | None = AUTO,
    format: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Listing:
    """A file's nodes and edges as it lists them, before pairs are merged and weights scaled."""
    if not isinstance(weight, str | None):
        raise IsingError(f"weight names a column or an attribute, or is None. It cannot be {weight!r}.")
    file = read_file(source, encoding=encoding)
    kind = _kind(file) if format is None else require_choice(format, FORMATS, "format")
    if kind in _DOCUMENTS:
        listing = _DOCUMENTS[kind][1](file, weight)
    else:
        listing = read_tabular(file, weight, kind, header, sheet)
    if nodes is not None:
        add_node_table(listing, read_file(nodes, encoding=encoding))
    return listing


def _kind(file: File) -> str | None:
    """The kind of document, or None for a table."""
    start = file.data[:200_000].decode(json.detect_encoding(file.data), errors="replace").replace("\r", "\n")
    start = re.sub(r"(?im)^[ \t]*(#|//|```|%(?!%?matrixmarket)).*", "", start).lstrip().lower()
    return next((kind for kind, (pattern, _) in _DOCUMENTS.items() if re.match(pattern, start)), None)
