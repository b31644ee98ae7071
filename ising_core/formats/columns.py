"""The names of a sample's columns, and matching another program's names to the model."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from ising_core.inputs import IsingError
from ising_core.model import Model

_JOINS = ("--", "–", "-", "_", " ", ",", ", ")  # of two labels, in the name of an edge


def column_names(model: Model, world: str) -> list[str]:
    """The labels of the nodes for spins, and otherwise the names of the edges, ghost edges included."""
    labels = [*map(str, model.graph.nodes), "ghost"]
    return labels[:-1] if world == "spins" else [f"{labels[i]}--{labels[j]}" for i, j in model.edges.tolist()]


def count_named(model: Model, world: str, names: Sequence[str]) -> int:
    """How many of the model's nodes or edges have a column."""
    return sum(place is not None for place in named_columns(model, world, names))


def named_columns(model: Model, world: str, names: Sequence[str]) -> list[int | None]:
    """For each node or edge of the model, the column that names it."""
    if not names:
        return [None]
    columns = {_key(name): i for i, name in enumerate(names)}
    labels = [*(_key(str(label)) for label in model.graph.nodes), "ghost"]
    if len(set(labels[:-1])) == len({label.casefold() for label in labels[:-1]}):
        columns, labels = {k.casefold(): i for k, i in columns.items()}, [k.casefold() for k in labels]
    if world == "spins":
        return [columns.get(label) for label in labels[:-1]]
    columns |= {name[1:-1]: i for name, i in columns.items() if name[:1] + name[-1:] == "()"}

    def place(a: str, b: str) -> int | None:
        spellings = (name for join in _JOINS for name in (a + join + b, b + join + a))
        return next((columns[name] for name in spellings if name in columns), None)

    return [place(labels[i], labels[j]) for i, j in model.edges.tolist()]


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().lstrip("'")


def column_order(model: Model, world: str, names: Sequence[str]) -> list[int] | None:
    """The columns in the model's order, or None where their names only count them, as x1, x2, x3 do."""
    if not names:
        return None
    places, wanted = named_columns(model, world, names), column_names(model, world)
    [(name, count)] = Counter(names).most_common(1)
    if list(names) == wanted:
        return None
    if count > 1 and name:
        raise IsingError(f"Two columns of the samples are called {name!r}. Rename one.")
    if None not in places:
        return [place for place in places if place is not None]
    skipped = int(not names[0])  # the row numbers that pandas and R write
    if _only_counts(names[skipped:]):
        return list(range(skipped, len(names)))
    raise IsingError(
        f"No column of the samples is called {wanted[places.index(None)]!r}. "
        "Name the columns as the model does, or remove the header to take them in order."
    )


def _only_counts(names: Sequence[str]) -> bool:
    numbers = ["".join(filter(str.isdigit, name)) for name in names]
    stems = {"".join(mark for mark in name if not mark.isdigit()) for name in names}
    counts = [int(number) for number in numbers if number.isdecimal()]
    return len(stems) == 1 and counts in (list(range(len(names))), list(range(1, len(names) + 1)))
