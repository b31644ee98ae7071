"""A set-up as the query of a link, such as ``lattice=square&size=128&periodic=true&beta=0.44``."""

import base64
import json
import re
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode
from weakref import WeakKeyDictionary

import numpy as np

from ising_core.formats.saved import plain_graph, plain_to_graph, require_version
from ising_core.formats.setup import VERSION, Setup
from ising_core.graphs.graph import Graph
from ising_core.graphs.lattices import CELLS
from ising_core.graphs.recipes import Recipe
from ising_core.inputs import IsingError, parse_number, require_choice, require_count

MAX_PART = 15_000  # characters for a graph, and as many for spins: servers refuse much longer addresses
TOO_LARGE = "too-large"  # stands in the address for a graph that does not fit
_MAX_UNPACKED = 10**6
_FLAGS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
_packed_graphs: WeakKeyDictionary[Graph, str] = WeakKeyDictionary()


def address(setup: Setup) -> dict[str, str]:
    """The model, the method and the seed: what the address bar holds."""
    source = setup.source
    query = _recipe_query(source) if isinstance(source, Recipe) else {"drawing": _pack_graph(source)}
    query |= {"beta": number_text(setup.beta), "field": number_text(setup.field)}
    query |= {"method": setup.method, "seed": str(setup.seed)}
    if setup.speed != Setup.speed:
        query["speed"] = number_text(setup.speed)
    if setup.unit != ("sweep" if "speed" in query else Setup.unit):
        query["unit"] = setup.unit
    if isinstance(setup.start, str):
        query["start"] = setup.start
    if setup.layer:
        query["slice"] = str(setup.layer)
    return query | {"v": str(VERSION)}


def to_link(setup: Setup, *, with_step: bool = True) -> str:
    """The query that gives the very frame, or an error if it is too large for one."""
    query = address(setup)
    if isinstance(setup.start, np.ndarray):
        fits = len(setup.start) <= 6 * MAX_PART
        query["spins"] = _encode(np.packbits(setup.start > 0).tobytes()) if fits else TOO_LARGE
    for name, what in (
        ("drawing", "This graph is"),
        ("spins", "The spins that this chain carried on from are"),
    ):
        if query.get(name) == TOO_LARGE:
            raise IsingError(f"{what} too large for a link. Use “Save set-up”, and send the file.")
    if setup.first_step:
        query["from"] = str(setup.first_step)
    return urlencode(query | ({"step": str(setup.step)} if with_step else {}))


def from_link(link: str, vet: Callable[[Setup], Setup] = Setup.checked) -> Setup:
    """The set-up of a whole address, or of its query. A bad value is an error that names it."""
    setup, problems = read_query(
        dict(parse_qsl(link.strip().partition("#")[0].rpartition("?")[2], True)), vet
    )
    if problems:
        raise IsingError(" ".join(problems))
    return setup


def read_query(
    query: Mapping[str, str], vet: Callable[[Setup], Setup] = Setup.checked
) -> tuple[Setup, list[str]]:
    """As much of a set-up as can be read, and a sentence for each value that could not."""
    given = {name.lower(): text.strip() for name, text in query.items()}
    setup = Setup(unit="sweep" if "speed" in given else Setup.unit)
    problems = [f"The link has an unknown setting, {name!r:.40}." for name in given if name not in _KNOWN]
    graph = {name: given[name] for name in _GRAPH if name in given}
    if graph:
        try:
            setup = vet(replace(setup, source=_source(graph)))
        except IsingError as error:
            problems.append(f"The link's graph cannot be used. {error}")
    for name, read in _SETTINGS.items():
        if name in given:
            try:
                setup = replace(setup, **read(given[name], setup)).checked()
            except IsingError as error:
                problems.append(f"The link's {name} cannot be used. {error}")
    return setup, problems


def number_text(number: float) -> str:
    """The shortest text that reads back as this very number."""
    return repr(float(number)).removesuffix(".0")


def _whole(text: str, what: str) -> int:
    return require_count(int(text) if re.fullmatch(r"-?[0-9]{1,30}", text) else text, what)


def _flag(text: str, what: str) -> bool:
    return _FLAGS[require_choice(text.lower(), _FLAGS, f"value for {what}")]


def read_size(text: str, what: str) -> int | tuple[int, ...]:
    """A size such as 32, or 16x48."""
    sides = tuple(_whole(side, what) for side in re.split("[x×]", text.lower()))
    return sides if len(sides) > 1 else sides[0]


def _version(text: str, _: Setup) -> dict[str, Any]:
    require_version(_whole(text, "The version"))
    return {}


def _spins(text: str, setup: Setup) -> dict[str, Any]:
    packed = np.frombuffer(_decode(text), np.uint8)
    if len(packed) != (setup.graph.n + 7) // 8:
        raise IsingError(f"They are not {setup.graph.n:,} spins. The link may have been cut short.")
    return {"start": 2 * np.unpackbits(packed, count=setup.graph.n).astype(np.int8) - 1}


_RECIPE: dict[str, Callable[[str, str], Any]] = {
    "size": read_size,
    "periodic": _flag,
    "degree": _whole,
    "weighted": _flag,
    "couplings": lambda text, _: text.lower(),
    "graph_seed": _whole,
}
_GRAPH = ("lattice", "graph", "drawing", *_RECIPE)
_SETTINGS: dict[str, Callable[[str, Setup], dict[str, Any]]] = {
    "v": _version,
    "beta": lambda text, _: {"beta": parse_number(text, "beta")},
    "field": lambda text, _: {"field": parse_number(text, "The field")},
    "method": lambda text, _: {"method": text.lower()},
    "seed": lambda text, _: {"seed": _whole(text, "The seed")},
    "speed": lambda text, _: {"speed": parse_number(text, "The speed")},
    "unit": lambda text, _: {"unit": text.lower()},
    "slice": lambda text, _: {"layer": _whole(text, "The slice")},
    "start": lambda text, _: {"start": text.lower()},
    "spins": _spins,
    "from": lambda text, _: dict.fromkeys(("first_step", "step"), _whole(text, "The first step")),
    "step": lambda text, _: {"step": _whole(text, "The step")},
}
_KNOWN = {*_GRAPH, *_SETTINGS}


def read_setting(name: str, text: str, setup: Setup) -> dict[str, Any]:
    """What one typed value, named as in a link, changes in a set-up."""
    return _SETTINGS[name](text.strip(), setup)


def _recipe_query(recipe: Recipe) -> dict[str, str]:
    query = {"lattice" if recipe.is_lattice else "graph": recipe.name}
    for name in _RECIPE:
        value = getattr(recipe, name)
        if value != getattr(Recipe, name) or (name == "size" and recipe.is_lattice):
            query[name] = "x".join(map(str, value)) if isinstance(value, tuple) else str(value).lower()
    return query


def _source(given: Mapping[str, str]) -> Recipe | Graph:
    if len(given.keys() & {"lattice", "graph", "drawing"}) > 1:
        raise IsingError("Give only one of lattice, graph and drawing.")
    if "drawing" in given:
        return _unpack_graph(given["drawing"])
    name = given.get("graph", given.get("lattice", "square")).lower()
    if "lattice" in given:
        require_choice(name, CELLS, "lattice")
    return Recipe(name, **{key: read(given[key], key) for key, read in _RECIPE.items() if key in given})


def _pack_graph(graph: Graph) -> str:
    if graph not in _packed_graphs:
        small = graph.n + len(graph.edges) <= MAX_PART
        plain = json.dumps(plain_graph(graph), separators=(",", ":")).encode() if small else b""
        packed = _encode(zlib.compress(plain, 9))
        fits = small and len(packed) <= MAX_PART and len(plain) <= _MAX_UNPACKED
        _packed_graphs[graph] = packed if fits else TOO_LARGE
    return _packed_graphs[graph]


def _unpack_graph(text: str) -> Graph:
    if text == TOO_LARGE:
        raise IsingError("It was too large for a link. Open its file, or a saved set-up, again.")
    plain = None
    with suppress(zlib.error, ValueError, RecursionError):
        plain = json.loads(zlib.decompressobj().decompress(_decode(text), _MAX_UNPACKED))
    if plain is None:
        raise IsingError("The drawing is damaged. The link may have been cut short.")
    return plain_to_graph(plain)


def _encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def _decode(text: str) -> bytes:
    try:
        return base64.urlsafe_b64decode(text + "==")
    except ValueError:
        raise IsingError("It is damaged. The link may have been cut short.") from None
