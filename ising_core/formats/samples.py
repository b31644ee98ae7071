"""Draws as CSV or NPZ, and samples from any program back into the model's order."""

import csv
import io
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ising_core.files import File, damaged, read_file
from ising_core.formats.columns import column_names, column_order, count_named, named_columns
from ising_core.inputs import IsingError, require_choice, require_numbers
from ising_core.model import Model, require_model
from ising_core.tables import Table, as_number, is_number, read_table, spreadsheet_text
from ising_core.worlds import NO_SUBGRAPH, WORLDS, State

KINDS = ("csv", "npz")
VERSION = 1
_WORDS = {"true": "1", "false": "0"}


class Samples(NamedTuple):
    """One state a row, with the columns in the model's order, and the world that they are of."""

    states: NDArray[Any]
    world: str


def require_world(model: Model, world: str) -> None:
    """Refuse a world in which the model has no draws."""
    if require_choice(world, WORLDS, "world") == "subgraph":
        model.require_balanced(NO_SUBGRAPH)


def samples_bytes(draws: State, kind: str, *, world: str = "spins") -> bytes:
    """A file of draws. CSV holds one world under named columns, and NPZ holds all three."""
    model, buffer = draws.model, io.BytesIO()
    require_world(model, world)
    if require_choice(kind, KINDS, "kind of file") == "csv":
        return _header(column_names(model, world)) + _rows(np.atleast_2d(getattr(draws, world)))
    arrays: dict[str, Any] = {
        name: np.atleast_2d(states) for name in WORLDS if (states := getattr(draws, name)) is not None
    }
    nodes = np.array(column_names(model, "spins"))
    np.savez(buffer, **arrays, nodes=nodes, edges=model.edges, couplings=model.couplings, version=VERSION)
    return buffer.getvalue()


def _header(names: list[str]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n").writerow(map(spreadsheet_text, names))
    line = text.getvalue()
    return line.encode("utf-8" if line.isascii() else "utf-8-sig")  # Excel needs the mark


def _rows(states: NDArray[Any]) -> bytes:
    """Each cell as three characters, of which the sign is dropped unless it is needed."""
    cells = np.empty((*states.shape, 3), np.uint8)
    cells[..., 0] = (states < 0) * np.uint8(ord("-"))
    cells[..., 1] = (states != 0) + np.uint8(ord("0"))
    cells[..., 2] = ord(",")
    cells[:, -1:, 2] = ord("\n")
    return cells.tobytes().replace(b"\0", b"")


def read_samples(source: Any, model: Model, *, world: str | None = None) -> Samples:
    """Samples from an array, a DataFrame, ``.npy``, ``.npz`` or a table, with named columns matched by name.

    Spins of 0 and 1 become ±1, and edges of ±1 become 0 and 1. Other values stay, for the checker to name.
    Without ``world`` they are taken as spins, unless only the edges fit.

    Examples
    --------
    >>> from ising_core import Graph
    >>> read_samples("b,a\\n1,0\\n", Model(Graph("ab", [(0, 1)]), beta=1)).states
    array([[-1,  1]], dtype=int8)
    """
    require_model(model)
    if world is not None:
        require_choice(world, WORLDS, "world")
    names, values = _load(source, model, world)
    world = world or _world(model, names, values.shape[1])
    if (order := column_order(model, world, names)) is not None:
        values = values[:, order]
    width, units = (
        (model.n, "nodes") if world == "spins" else (len(model.edges), "edges, ghost edges included")
    )
    if values.shape[1] != width:
        raise IsingError(
            f"The samples have {values.shape[1]:,} columns, but the model has {width:,} {units}. "
            "Give one sample a row and one column for each, or choose the model that they are of."
        )
    return Samples(_recoded(values, world), world)


def _load(source: Any, model: Model, world: str | None) -> tuple[Sequence[str], NDArray[Any]]:
    if isinstance(source, State):
        return (), _stack(getattr(source, world or "spins"), model)
    if hasattr(source, "columns"):
        return [str(name) for name in source.columns], _stack(source.to_numpy(), model)
    if isinstance(source, np.ndarray | list | tuple):
        return (), _stack(source, model)
    file = read_file(source)
    if file.is_zip and any(name.endswith(".npy") for name in file.members()):
        return _archive(file, model, world or "spins")
    if file.data.startswith(b"\x93NUMPY"):
        with damaged(file.name, "a NumPy array"):
            return (), _stack(np.load(io.BytesIO(file.data), allow_pickle=False), model)
    return _table(file, model)


def _archive(file: File, model: Model, world: str) -> tuple[Sequence[str], NDArray[Any]]:
    with damaged(file.name, "NPZ"), np.load(io.BytesIO(file.data), allow_pickle=False) as arrays:
        if world not in arrays and (len(arrays) > 1 or arrays.files[0] in WORLDS):
            raise IsingError(f"{file.name} holds {', '.join(arrays)}. Call the array of samples {world!r}.")
        values = _stack(arrays[world if world in arrays else arrays.files[0]], model)
        if "version" not in arrays:
            return (), values
        labels = [*arrays["nodes"].tolist(), "ghost"]
        if world == "spins":
            return labels[:-1], values
        return [f"{labels[i]}--{labels[j]}" for i, j in arrays["edges"].tolist()], values


def _table(file: File, model: Model) -> tuple[Sequence[str], NDArray[Any]]:
    table = read_table(file, header=False)
    if _is_header(table, file):
        table = table.with_header()
    if not len(table.cells):
        raise IsingError(f"{file.name} has a header and no samples. Add rows below it.")
    for word in {cell for cell in set(table.cells[:100].ravel().tolist()) if cell.lower() in _WORDS}:
        table.cells[table.cells == word] = _WORDS[word.lower()]
    if table.header:  # a column of remarks or of row names is no part of a state
        kept = [i for i, column in enumerate(table.cells[:100].T) if any(map(is_number, column))]
        return [table.header[i] for i in kept], table.numbers(kept or slice(None))
    if len(table.comment) != table.width:
        return (), table.numbers()
    fits = any(None not in named_columns(model, world, table.comment) for world in WORLDS[:2])
    return table.comment if fits else (), table.numbers()


def _is_header(table: Table, file: File) -> bool:
    """Whether the first row is names: all different, and either no state or the only row in quotes."""
    first = [cell for cell in table.cells[0] if cell]
    is_state = all(cell.lower() in _WORDS or abs(as_number(cell)) in (0, 1) for cell in first)
    quoted = file.data.count(b'"') == 2 * len(first)
    return len(set(first)) == len(first) and (quoted or not is_state)


def _stack(values: Any, model: Model) -> NDArray[Any]:
    """Rows of numbers. A lattice's spins may come as pictures."""
    try:
        array = np.asarray(values)
        array = array if array.dtype.kind in "biuf" else require_numbers(array, "A sample")
    except ValueError:
        raise IsingError("The samples must be numbers, in rows of one length.") from None
    if not array.ndim or not len(array):
        raise IsingError("There are no samples. Give one sample a row.")
    if array.ndim == 1:
        return array.reshape(-1, 1) if model.n == 1 else array[None]
    return array.reshape(len(array), array[0].size)


def _world(model: Model, names: Sequence[str], width: int) -> str:
    edges = (
        names and len(model.edges) and count_named(model, "bonds", names) > count_named(model, "spins", names)
    )
    if edges or (width == len(model.edges) != model.n and not count_named(model, "spins", names)):
        raise IsingError(
            "The samples have one column for each edge. Say whether they are bonds or subgraphs."
        )
    return "spins"


def _recoded(values: NDArray[Any], world: str) -> NDArray[Any]:
    up, zero, down = values == 1, values == 0, values == -1
    if not ((up | zero).all() or (up | down).all()):
        return values
    return np.where(up, np.int8(1), np.int8(-1)) if world == "spins" else up
