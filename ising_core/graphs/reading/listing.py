"""What every reader makes of its file, and the one way from there to a graph."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ising_core.graphs.graph import Graph, pair_keys
from ising_core.inputs import Floats, Indices, IsingError, counted, require_choice, require_number
from ising_core.tables import name_key, name_lines

AUTO = "auto"
REPEATED = {"mean": "Their mean", "sum": "Their sum", "max": "The largest"}
WEIGHT_NAMES = ("weight", "weights", "value", "coupling", "strength", "w", "wt", "j", "jij", "count", "sign")


class Ambiguous(IsingError):
    """A file that can be read in several ways: ``option`` of ``read_graph`` takes one of ``choices``."""

    def __init__(self, doubt: str, option: str, choices: Mapping[Any, str]) -> None:
        flag = "--graph-format" if option == "format" else f"--{option}"
        values = " or ".join(f'"{value}"' if isinstance(value, str) else str(value) for value in choices)
        super().__init__(f"{doubt} Choose {option}={values} ({flag} on the command line).")
        self.doubt, self.option, self.choices = doubt, option, choices

    def __reduce__(self) -> tuple[Any, ...]:
        return Ambiguous, (self.doubt, self.option, self.choices)


@dataclass(eq=False)
class Listing:
    """Nodes and edges as a file lists them, repeats and self-loops included."""

    name: str
    kind: str
    labels: Sequence[Hashable]
    pairs: Indices
    weights: Floats | None = None
    origin: str = ""  # of the weights, in words
    candidates: Sequence[str] = ()  # the columns or attributes that could be weights
    lines: Indices | None = None  # of each pair
    ids: Sequence[str] = ()  # what the file calls its nodes, if not by their labels
    fields: Floats | float = 0.0
    positions: Floats | None = None
    notes: list[str] = field(default_factory=list)

    def place(self, positions: Floats) -> None:
        """Use positions, if every node has one and they are not all the same."""
        lacking = np.flatnonzero(~np.isfinite(positions).all(axis=1))
        if 0 < len(lacking) < len(positions):
            self.notes.append(f"Ignored the positions, since {self.some(lacking)} had none.")
        elif not len(lacking) and len(positions) and np.ptp(positions, axis=0).any():
            self.positions = positions

    def some(self, nodes: Indices | Sequence[int]) -> str:
        """The first few of some nodes, by label."""
        names = ", ".join(repr(self.labels[node]) for node in nodes[:3])
        return f"{names} and {len(nodes) - 3:,} more" if len(nodes) > 3 else names

    def graph(self, *, scale: float = 1.0, repeated: str | None = None) -> Graph:
        """The graph, with each pair once, and notes on all that was done."""
        if repeated is not None:
            require_choice(repeated, REPEATED, "way to merge a repeated pair")
        scale = require_number(scale, "The scale")
        if not scale or math.isinf(scale):
            raise IsingError(f"The scale must be finite and not zero, not {scale:g}.")
        if not len(self.labels):
            raise IsingError(f"There are no nodes in {self.name}. Check that it holds a graph.")
        loops = self.pairs[:, 0] == self.pairs[:, 1]
        kept, weights, repeats = self._merge(np.flatnonzero(~loops), repeated)
        with np.errstate(over="ignore"):
            weights = weights * scale
        notes = [
            f"Read {counted(len(self.labels), 'node')} and {counted(len(kept), 'edge')} "
            f"from {self.name} ({self.kind}).",
            self._about_weights(weights, scale),
            *self.notes,
        ]
        if len(repeats):
            how = f", by the {repeated} of each pair's weights" if repeated else ""
            notes.append(f"Merged {counted(len(repeats), 'repeat')} of a pair{self._at(repeats)}{how}.")
        if loops.any():
            notes.append(f"Dropped {counted(loops.sum(), 'self-loop')}{self._at(np.flatnonzero(loops))}.")
        if self.positions is not None:
            notes.append("The positions are the file's.")
        edges, places = self.pairs[kept], self.positions
        return Graph(self.labels, edges, weights=weights, fields=self.fields, positions=places, notes=notes)

    def _merge(self, rows: Indices, repeated: str | None) -> tuple[Indices, Floats, Indices]:
        """The row where each pair is first listed, the pair's weight, and all the other rows."""
        listed = np.ones(len(self.pairs)) if self.weights is None else self.weights
        keys = pair_keys(self.pairs[rows], len(self.labels))
        if np.diff(np.sort(keys)).all():
            return rows, listed[rows], rows[:0]
        order = np.argsort(keys, kind="stable")
        rows, starts = rows[order], np.flatnonzero(np.diff(keys[order], prepend=-1))
        values, counts = listed[rows], np.diff(starts, append=len(rows))
        if repeated is None:
            firsts = np.repeat(rows[starts], counts)
            self._require_agreement(firsts, rows, listed)
            merged = values[starts]
        else:
            with np.errstate(invalid="ignore", over="ignore"):
                merged = (np.maximum if repeated == "max" else np.add).reduceat(values, starts)
            merged /= counts if repeated == "mean" else 1
            for row in rows[starts[np.isnan(merged)]]:
                raise IsingError(f"The pair {self._pair(row)} has weights inf and -inf. Keep one of them.")
        back = np.argsort(rows[starts])
        return rows[starts][back], merged[back], np.delete(rows, starts)

    def _require_agreement(self, firsts: Indices, rows: Indices, listed: Floats) -> None:
        clashes = np.flatnonzero(~np.isclose(listed[firsts], listed[rows], rtol=1e-12, atol=0))
        if len(clashes):
            clash = clashes[rows[clashes].argmin()]
            one, other, count = firsts[clash], rows[clash], len(np.unique(firsts[clashes]))
            more = f", and it is one of {count:,} such pairs" if count > 1 else ""
            raise Ambiguous(
                f"In {self.name} the pair {self._pair(one)} has weight {listed[one]:.12g}{self._at([one])} "
                f"and also {listed[other]:.12g}{self._at([other])}{more}.",
                "repeated",
                REPEATED,
            )

    def _about_weights(self, weights: Floats, scale: float) -> str:
        if self.weights is None or not len(weights):
            unused = f" Not used as weights: {quoted(self.candidates)}." if self.candidates else ""
            return f"Each edge listed has weight {scale:g}.{unused}"
        times = "" if scale == 1 else f", times {scale:g}"
        return f"The weights are {self.origin}{times}: {weights.min():g} to {weights.max():g}."

    def _pair(self, row: int | np.integer) -> str:
        return "–".join(str(self.labels[end]) for end in self.pairs[row])

    def _at(self, rows: Any) -> str:
        return "" if self.lines is None else f" ({name_lines(self.lines[rows])})"


def find_weight(names: Sequence[str], weight: str | None, file: str) -> str | None:
    """Which of some columns or attributes holds the weights, if any does."""
    keys = {name_key(name): name for name in reversed(names)}
    if weight is None or weight in names:
        return weight
    if weight == AUTO:
        likely = [*WEIGHT_NAMES[:2], *(key for key in keys if "weight" in key), *WEIGHT_NAMES]
        return next((keys[key] for key in likely if key in keys), None)
    if name_key(weight) not in keys and weight != "weight":
        raise IsingError(f"The edges of {file} have no {weight!r}. They have: {quoted(names) or 'nothing'}.")
    return keys.get(name_key(weight))


def quoted(names: Iterable[str]) -> str:
    """Some names in quotes, cut short if there are many."""
    every = [f"{name!r:.40}" for name in names]
    return ", ".join(every[:8]) + (", …" if len(every) > 8 else "")
