"""The options that name a graph or a model, which every command shares.

A command under ``@model_options`` or ``@graph_options`` gets one argument in their place, ``setup``.
"""

from __future__ import annotations

import dataclasses
import functools
import re
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from ising_core.formats.setup import Setup
    from ising_core.graphs.graph import Graph
    from ising_core.graphs.recipes import Recipe

Command = Callable[..., Any]

_FILE = click.Path(dir_okay=False)
_OPTIONS: dict[str, dict[str, Any]] = {
    "lattice": {"metavar": "KIND", "help": "chain, square, triangular, honeycomb, kagome or cubic."},
    "named": {
        "metavar": "NAME",
        "help": "karate, les-miserables, petersen, complete, tree, random-regular or erdos-renyi.",
    },
    "graph": {"type": _FILE, "help": "Your own graph: a table, GraphML, GEXF, GML, Pajek, JSON, ..."},
    "setup": {"type": _FILE, "help": "A set-up that the app saved."},
    "link": {"metavar": "URL", "help": "A link from the app. It is read, never visited."},
    "size": {"metavar": "N", "help": "A lattice's side (16, or 8x12), or a named graph's nodes."},
    "periodic": {"is_flag": True, "help": "Wrap the lattice around."},
    "degree": {"type": int, "help": "The (mean) degree of a random graph."},
    "weighted": {"is_flag": True, "help": "Use the weights of karate or les-miserables."},
    "couplings": {"metavar": "KIND", "help": "ferro (the default), antiferro, uneven or glass."},
    "graph_seed": {"type": int, "help": "The seed of a random graph and of random couplings."},
    "nodes": {"type": _FILE, "help": "A table of --graph's nodes, with field, x and y."},
    "graph_format": {"metavar": "KIND", "help": "edges, matrix, gset, ..., where the file leaves doubt."},
    "header": {"type": bool, "metavar": "yes|no", "help": "Whether --graph's first row names its columns."},
    "repeated": {"metavar": "HOW", "help": "mean, sum or max, for a pair with several weights."},
    "weight": {"metavar": "NAME", "help": "The column or attribute with the weights, or none."},
    "scale": {"type": float, "help": "Multiply the file's weights by this. -1 negates them."},
    "sheet": {"metavar": "NAME", "help": "The workbook's sheet that holds the graph."},
    "encoding": {"metavar": "NAME", "help": "The files' encoding, if not Unicode: cp1252, ..."},
    "beta": {"type": float, "help": "The inverse temperature, from 0 to inf."},
    "field": {"type": float, "help": "The field on every node, not multiplied by beta."},
    "seed": {"type": click.IntRange(min=0), "metavar": "N", "help": "The seed of the random numbers."},
}
_READER = ("nodes", "graph_format", "header", "repeated", "weight", "scale", "sheet", "encoding")
# The ways to name a graph, and the options that go with each.
_SOURCES = {
    "lattice": ("size", "periodic", "couplings", "graph_seed"),
    "named": ("size", "degree", "weighted", "couplings", "graph_seed"),
    "graph": (*_READER, "couplings", "graph_seed"),
    "setup": (),
    "link": (),
}
_SETTINGS = ("beta", "field", "seed")


def model_options(command: Command) -> Command:
    """Add the options for a graph, ``--beta``, ``--field`` and ``--seed``."""
    return _with_options(command, list(_OPTIONS))


def graph_options(command: Command) -> Command:
    """Add the options for a graph and ``--seed``, for a command that sets β and the field itself."""
    return _with_options(command, [name for name in _OPTIONS if name not in ("beta", "field")])


def output_kind(output: str, kinds: Collection[str]) -> str:
    """The kind of file to write, once it is sure that it can be written and is none of the inputs."""
    from pathlib import Path

    from ising_core.files import require_target

    inputs = map(click.get_current_context().params.get, ("graph", "nodes", "setup"))
    if Path(output).resolve() in [Path(path).resolve() for path in inputs if path]:
        raise click.UsageError(f"{output} is an input, and would be lost. Choose another --output.")
    return require_target(output, kinds)


def _with_options(command: Command, names: list[str]) -> Command:
    @functools.wraps(command)
    def run(**values: Any) -> Any:
        ours = {name: values.pop(name) for name in names}
        given = {name: value for name, value in ours.items() if value is not None}
        return command(setup=_setup(given, needs_beta="beta" in names), **values)

    for name in reversed(names):
        run = click.option(_flag(name), default=None, **_OPTIONS[name])(run)
    return run


def _setup(given: dict[str, Any], *, needs_beta: bool) -> Setup:
    kinds = [kind for kind in _SOURCES if kind in given]
    if len(kinds) != 1:
        raise click.UsageError(f"Name the graph with one of {', '.join(map(_flag, _SOURCES))}.")
    [kind] = kinds
    settings = {name: given.pop(name) for name in _SETTINGS if name in given}
    value = given.pop(kind)
    for name in given.keys() - _SOURCES[kind]:
        raise click.UsageError(f"{_flag(name)} does not go with {_flag(kind)}. Leave it out.")
    if kind in ("setup", "link"):
        return dataclasses.replace(_saved(kind, value), **settings).checked()
    if needs_beta and "beta" not in settings:
        raise click.UsageError("Give the inverse temperature, such as --beta 0.44.")
    from ising_core.formats.setup import Setup

    return Setup(_read(value, given) if kind == "graph" else _recipe(kind, value, given), **settings)


def _saved(kind: str, value: str) -> Setup:
    from pathlib import Path

    from ising_core.files import read_file
    from ising_core.formats.links import from_link
    from ising_core.formats.saved import from_json

    return from_link(value) if kind == "link" else from_json(read_file(Path(value)).data)


def _recipe(kind: str, name: str, given: dict[str, Any]) -> Recipe:
    from ising_core.graphs.lattices import CELLS
    from ising_core.graphs.recipes import Recipe
    from ising_core.inputs import require_choice

    if kind == "lattice":
        require_choice(name, CELLS, "lattice")
    elif name in CELLS:
        raise click.UsageError(f"{name} is a lattice. Use --lattice {name}.")
    if "size" in given:
        if not re.fullmatch(r"\d{1,12}([x×]\d{1,12})*", given["size"].lower()):
            raise click.UsageError(f"--size is a whole number, or sides like 8x12, not {given['size']!r}.")
        sides = tuple(map(int, re.findall(r"\d+", given["size"])))
        given["size"] = sides if len(sides) > 1 else sides[0]
    return Recipe(name, **given)


def _read(path: str, given: dict[str, Any]) -> Graph:
    from pathlib import Path

    from ising_core.graphs.reading import read_graph
    from ising_core.graphs.recipes import with_couplings

    couplings, seed = given.pop("couplings", "ferro"), given.pop("graph_seed", 0)
    if given.get("weight", "").lower() == "none":
        given["weight"] = None
    graph = read_graph(Path(path), format=given.pop("graph_format", None), **given)
    click.echo("\n".join(graph.notes), err=True)
    return with_couplings(graph, couplings, seed=seed)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
