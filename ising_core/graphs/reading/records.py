"""From a document's nodes and edges, each a dictionary of attributes, to a listing."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any

import numpy as np

from ising_core.graphs.reading.listing import Listing, find_weight
from ising_core.inputs import Floats, Indices, IsingError
from ising_core.tables import as_number, is_number, name_key

Record = dict[str, Any]


@dataclass
class Records:
    """Each node has an ``id``, and each edge a ``source`` and a ``target``."""

    name: str
    kind: str
    nodes: list[Record] = field(default_factory=list)
    edges: list[Record] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # of the edges, where they are known
    notes: list[str] = field(default_factory=list)

    def listing(self, weight: str | None) -> Listing:
        """The listing, with labels, fields and positions where the nodes have them."""
        if not self.nodes:
            ends = dict.fromkeys(edge.get(end) for edge in self.edges for end in ("source", "target"))
            self.nodes = [{"id": end} for end in ends if end is not None]
        ids = self._ids()
        lines = np.array(self.lines) if self.lines else None
        listing = Listing(self.name, self.kind, ids, self._pairs(ids), lines=lines, ids=ids, notes=self.notes)
        self._weigh(listing, weight)
        self._describe_nodes(listing)
        return listing

    def _ids(self) -> list[str]:
        ids = [node.get("id") for node in self.nodes]
        if None in ids:
            raise IsingError(f"Node number {ids.index(None) + 1:,} of {self.name} has no id. Give it one.")
        texts = list(map(str, ids))
        if len(set(texts)) < len(texts):
            [(twice, _)] = Counter(texts).most_common(1)
            raise IsingError(f"Two nodes of {self.name} have the id {twice!r}. Give each its own.")
        return texts

    def _pairs(self, ids: list[str]) -> Indices:
        index: dict[Any, int] = {name: i for i, name in enumerate(ids)}
        if self.edges and type(self.edges[0].get("source")) is int:  # JSON's ends, quicker left as they are
            index |= {int(name): i for name, i in index.items() if _WHOLE.fullmatch(name)}
        pairs = np.empty((len(self.edges), 2), np.int32)
        for side, end in enumerate(("source", "target")):
            pairs[:, side] = np.fromiter(map(index.get, _column(self.edges, end), repeat(-1)), np.int32)
            for row in np.flatnonzero(pairs[:, side] < 0):
                name = self.edges[row].get(end)
                fault = f"has no {end}" if name is None else f"ends at {name!r:.60}, which is not a node"
                raise self._error(row, f"the edge {fault}. Mend it, or remove it.")
        return pairs

    def _weigh(self, listing: Listing, weight: str | None) -> None:
        names = [name for name in dict.fromkeys(chain.from_iterable(self.edges)) if name not in _NOT_WEIGHTS]
        first = self.edges[:100]
        listing.candidates = [name for name in names if any(is_number(str(e.get(name))) for e in first)]
        name = find_weight(names, weight, self.name)
        if name is None:
            return
        values = _column(self.edges, name)
        if absent := values.count(None):
            self.notes.append(f"Edges with no {name!r} have weight 1: there are {absent:,}.")
        listing.weights, listing.origin = _numbers(values, 1.0), f"the attribute {name!r}"
        for row in np.flatnonzero(np.isnan(listing.weights)):
            raise self._error(
                row, f"the weight {values[row]!r:.60} is not a number. Mend it, or ignore the weights."
            )

    def _describe_nodes(self, listing: Listing) -> None:
        names = {name_key(name): name for name in dict.fromkeys(chain.from_iterable(self.nodes))}

        def column(*keys: str) -> list[Any]:
            name = next((names[key] for key in keys if key in names), "")
            return _column(self.nodes, name)

        listing.labels = _labels(column("label", "name"), listing.ids)
        if "field" in names:
            fields = _numbers(column("field"), 0.0)
            if np.isnan(fields).any():  # such as a field of study
                self.notes.append("Ignored the nodes' attribute 'field', since not all of it is numbers.")
            elif fields.any():
                listing.fields = fields
                self.notes.append("The fields are the nodes' attribute 'field'.")
        axes = column("x", "longitude", "lon"), column("y", "latitude", "lat")
        listing.place(np.column_stack([_numbers(axis, np.nan) for axis in axes]))

    def _error(self, row: int | np.integer, message: str) -> IsingError:
        place = f"Line {self.lines[row]:,}" if self.lines else f"Edge number {row + 1:,}"
        return IsingError(f"{place} of {self.name}: {message}")


_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")
_NOT_WEIGHTS = ("source", "target", "id", "key", "index")


def _column(records: list[Record], name: str) -> list[Any]:
    return list(map(dict.get, records, repeat(name)))


def _numbers(values: Sequence[Any], absent: float) -> Floats:
    """NaN stands for what is no number."""
    filled = [absent if value is None else value for value in values] if None in values else values
    try:
        return np.fromiter(map(float, filled), np.float64, len(filled))
    except (TypeError, ValueError, OverflowError):
        return np.array([as_number(str(value)) for value in filled])


def _labels(labels: Sequence[Any], ids: Sequence[str]) -> Sequence[str]:
    """The labels, with the id added to those that are shared. Labels that mostly repeat name classes."""
    texts = [name if label in (None, "") else str(label) for label, name in zip(labels, ids, strict=True)]
    counts = Counter(texts)
    if 3 * len(counts) <= 2 * len(texts):
        return ids
    texts = [f"{text} ({name})" if counts[text] > 1 else text for text, name in zip(texts, ids, strict=True)]
    return texts if len(set(texts)) == len(texts) else ids
