"""A whole set-up as versioned JSON. JSON has no infinity, so that is written "inf" or "-inf"."""

import dataclasses
import json
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ising_core.formats.setup import VERSION, Setup
from ising_core.graphs.graph import Graph
from ising_core.graphs.recipes import Recipe
from ising_core.inputs import IsingError, require_count, require_number

FORMAT = "ising-worlds set-up"
MAX_BYTES = 200 * 10**6
_SETTINGS = [field.name for field in dataclasses.fields(Setup) if field.name != "source"]


def to_json(setup: Setup) -> str:
    """The text of a set-up file."""
    source = setup.source
    saved = {name: getattr(setup, name) for name in _SETTINGS}
    saved |= {"beta": plain_numbers(setup.beta), "field": plain_numbers(setup.field)}
    if isinstance(setup.start, np.ndarray):
        saved["start"] = np.where(setup.start > 0, b"+", b"-").tobytes().decode()
    saved |= (
        {"recipe": dataclasses.asdict(source)}
        if isinstance(source, Recipe)
        else {"graph": plain_graph(source)}
    )
    entries = {"format": FORMAT, "version": VERSION} | saved
    lines = (f'  "{name}": {json.dumps(value, allow_nan=False)}' for name, value in entries.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def from_json(text: str | bytes) -> Setup:
    """The set-up in a file's contents. Call ``checked`` on it to build its model."""
    require_count(len(text), "The number of bytes in a set-up", most=MAX_BYTES)
    try:
        saved = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except (ValueError, RecursionError) as error:
        raise IsingError(f"This is not a saved set-up, because it is not JSON: {error}.") from None
    if not isinstance(saved, dict) or saved.pop("format", None) != FORMAT:
        raise IsingError(f'This JSON is not a saved set-up: it lacks "format": "{FORMAT}".')
    require_version(saved.pop("version", None))
    return plain_to_setup(saved)


def plain_to_setup(saved: Mapping[str, Any]) -> Setup:
    """A set-up from a file's entries. One that is left out takes its default."""
    settings = _entries(saved, [*_SETTINGS, "recipe", "graph"], "set-up")
    if "recipe" in settings:
        settings["source"] = _recipe(settings.pop("recipe"))
    if "graph" in settings:
        settings["source"] = plain_to_graph(settings.pop("graph"))
    for name in settings.keys() & {"beta", "field", "speed"}:
        settings[name] = require_number(settings[name], name)
    for name in settings.keys() & {"seed", "step", "first_step", "layer"}:
        settings[name] = require_count(settings[name], name)
    start = settings.get("start")
    if isinstance(start, str) and set(start) <= {"+", "-"}:
        settings["start"] = np.where(np.frombuffer(start.encode(), "S1") == b"+", 1, -1).astype(np.int8)
    return Setup(**settings)


def require_version(version: object) -> None:
    """Refuse what a later release wrote."""
    if require_count(version, "The version", least=1) > VERSION:
        raise IsingError(
            f"This was saved in format {version}, by a later release. Upgrade Ising Worlds to open it."
        )


def plain_graph(graph: Graph) -> dict[str, Any]:
    """A graph in JSON's types. A label that is not a whole number is kept as text."""
    numbered = graph.nodes == range(graph.n)
    labels = (int(label) if isinstance(label, Integral) else str(label) for label in graph.nodes)
    plain = {"nodes": graph.n if numbered else list(labels), "edges": graph.edges.tolist()}
    for name, values in (("weights", graph.weights), ("fields", graph.fields)):
        if len(values):
            plain[name] = plain_numbers(values[0] if (values == values[0]).all() else values)
    if graph.has_positions:
        plain["positions"] = graph.positions.tolist()
    if graph.shifts.any():
        plain["shifts"] = graph.shifts.tolist()
    return plain


def plain_to_graph(plain: object) -> Graph:
    """The inverse of ``plain_graph``."""
    entries = _entries(plain, ["nodes", "edges", "weights", "fields", "positions", "shifts"], "graph")
    nodes = entries.get("nodes")
    if not isinstance(nodes, int) and not (isinstance(nodes, list) and set(map(type, nodes)) <= {int, str}):
        raise IsingError('The graph\'s "nodes" must be a count, or a list of labels.')
    return Graph(**entries)


def plain_numbers(values: ArrayLike) -> Any:
    """A number or a list of them, with infinities as text."""
    numbers = np.asarray(values, float)
    plain = numbers.astype(object)
    plain[numbers == np.inf], plain[numbers == -np.inf] = "inf", "-inf"
    return plain.tolist()


def _recipe(plain: object) -> Recipe:
    entries = _entries(plain, [field.name for field in dataclasses.fields(Recipe)], "recipe")
    for name, value in entries.items():
        if name == "size" and isinstance(value, list):
            entries[name] = tuple(require_count(side, "A lattice's size") for side in value)
        elif type(value) is not type(example := getattr(Recipe, name)):
            raise IsingError(
                f'The recipe\'s "{name}" cannot be {value!r:.40}. Give a value like {json.dumps(example)}.'
            )
    return Recipe(**entries)


def _entries(plain: object, names: list[str], what: str) -> dict[str, Any]:
    if not isinstance(plain, Mapping):
        raise IsingError(f"A {what} must have named entries, from: {', '.join(names)}.")
    for name in plain.keys() - names:
        raise IsingError(
            f"The {what} has an unknown entry {name!r:.40}. The entries are: {', '.join(names)}."
        )
    return dict(plain)
