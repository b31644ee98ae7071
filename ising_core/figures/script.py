"""The short Python script that gives the frame on screen."""

import math
import pprint
import textwrap
from typing import Any

from ising_core.figures.movie import Movie
from ising_core.formats.saved import plain_graph
from ising_core.formats.setup import Setup
from ising_core.graphs import named
from ising_core.graphs.graph import Graph
from ising_core.graphs.recipes import Recipe

SETUP_FILE = "ising-setup.json"
MOST_ITEMS = 200  # nodes and edges that a script spells out
MOST_SPINS = 1024


def needs_setup_file(setup: Setup) -> bool:
    """Whether the graph or the start is too long to spell out, so that the script reads ``SETUP_FILE``."""
    return _graph_is_long(setup) or _start_is_long(setup)


def script(setup: Setup) -> str:
    """A script that leaves the set-up's step in ``state``, and saves its picture."""
    movie = Movie(setup)
    imports, body = ["import ising_core as ic"], []
    if needs_setup_file(setup):
        imports = ["from pathlib import Path\n", *imports, "from ising_core.formats.saved import from_json"]
        body.append(f'setup = from_json(Path("{SETUP_FILE}").read_bytes())')
    if isinstance(setup.source, Recipe):
        body.append(f"graph = {_recipe(setup.source)}")
        if setup.source.couplings != "ferro":
            imports.append("from ising_core.graphs.recipes import with_couplings")
            body.append(
                f'graph = with_couplings(graph, "{setup.source.couplings}", seed={setup.source.graph_seed})'
            )
    else:
        body.append(f"graph = {'setup.graph' if _graph_is_long(setup) else _spelled_out(setup.source)}")
    body.append(f"model = ic.Model(graph, beta={_number(setup.beta)}, field={_number(setup.field)})")
    body += _chain(movie)
    layer = f", layer={setup.layer}" if setup.layer else ""
    return "\n".join([*imports, "", *body, f'ic.plot(state{layer}).savefig("ising.pdf")', ""])


def _graph_is_long(setup: Setup) -> bool:
    return isinstance(setup.source, Graph) and setup.graph.n + len(setup.graph.edges) > MOST_ITEMS


def _start_is_long(setup: Setup) -> bool:
    return not isinstance(setup.start, str | None) and setup.graph.n > MOST_SPINS


def _recipe(recipe: Recipe) -> str:
    if recipe.is_lattice:
        return f'ic.lattice("{recipe.name}", {recipe.size}{", periodic=True" * recipe.periodic})'
    size = f", {recipe.size}" * (recipe.name in named.SIZED)
    random = f", degree={recipe.degree}, seed={recipe.graph_seed}" * (recipe.name in named.RANDOM)
    return f'ic.named_graph("{recipe.name}"{size}{random}{", weighted=True" * recipe.weighted})'


def _spelled_out(graph: Graph) -> str:
    """Every value is written as a literal, so that no label can become code."""

    def argument(name: str, value: Any) -> str:
        text = pprint.pformat(value, width=92 - len(name), compact=True)
        return f"    {name}={text},".replace("\n", "\n" + " " * (len(name) + 5))

    return "\n".join(["ic.Graph(", *(argument(*item) for item in plain_graph(graph).items()), ")"])


def _chain(movie: Movie) -> list[str]:
    lines, start = [], f'"{movie.start}"' if isinstance(movie.start, str) else "spins"
    if _start_is_long(movie.setup):
        lines.append("spins = model.obey_locks(setup.start)  # from which the chain carried on")
    elif not isinstance(movie.start, str):
        signs = "".join("+" if spin > 0 else "-" for spin in movie.start)
        rows = [f'    "{row}"' for row in textwrap.wrap(signs, 64, break_on_hyphens=False)]
        lines += ["signs = (  # the spins from which the chain carried on", *rows, ")"]
        lines.append('spins = [1 if sign == "+" else -1 for sign in signs]')
    lines.append(f'chain = ic.Chain(model, method="{movie.method}", start={start}, rng={movie.rng})')
    sweep, halfway = movie.position(movie.setup.step)
    if sweep - halfway:
        lines.append(f"chain.advance({sweep - halfway})")
    if not halfway:
        return [*lines, "state = chain.state()"]
    spins, subgraph = ("before", "after") if movie.method == "swendsen-wang" else ("after", "before")
    return [
        *lines,
        "before = chain.state()",
        "chain.advance(1)",
        "after = chain.state()",
        f"state = ic.State(model, {spins}.spins, after.bonds, {subgraph}.subgraph)  # half a sweep",
    ]


def _number(value: float) -> str:
    return f'float("{value}")' if math.isinf(value) else repr(float(value))
