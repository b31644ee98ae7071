"""A question about a graph, as the Tune page and ``ising sweep`` ask it, and the ways to ask it again."""

import shlex
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from ising_core.analysis.correlations import correlations
from ising_core.analysis.critical import critical_point, susceptibility_peak
from ising_core.analysis.race import race
from ising_core.analysis.sweeps import sweep
from ising_core.analysis.sweeps.ranges import spaced
from ising_core.analysis.sweeps.saving import to_csv
from ising_core.analysis.sweeps.sources import describe
from ising_core.analysis.targets import solve_for
from ising_core.figures.script import SETUP_FILE
from ising_core.figures.tuning import Result, table_of
from ising_core.formats.links import number_text
from ising_core.formats.saved import plain_numbers
from ising_core.graphs.graph import Graph
from ising_core.graphs.recipes import Recipe
from ising_core.model import Model

STUDIES: dict[str, Callable[..., Any]] = {
    "curves": sweep,
    "critical": critical_point,
    "peak": susceptibility_peak,
    "target": solve_for,
    "correlations": correlations,
    "race": race,
}
RESUMABLE = ("curves", "critical", "peak", "target")


@dataclass(frozen=True)
class Study:
    """The name of one of ``STUDIES``, a graph, and that function's other arguments as pairs."""

    name: str
    source: Recipe | Graph
    pairs: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, name: str, source: Recipe | Graph, **arguments: Any) -> "Study":
        """Arguments that are None are left to their defaults."""
        return cls(name, source, tuple((key, value) for key, value in arguments.items() if value is not None))

    @property
    def arguments(self) -> dict[str, Any]:
        return dict(self.pairs)

    @property
    def settings(self) -> dict[str, Any]:
        return {"study": self.name, "graph": describe(self.source), **self.arguments}

    def run(self, **how: Any) -> Result:
        """``how`` has what makes no difference to the result, such as ``progress``."""
        arguments, subject = self.arguments, self.source
        if self.name == "correlations":
            graph = subject.build() if isinstance(subject, Recipe) else subject
            model = Model(graph, arguments.pop("beta"), field=arguments.pop("field"))
            return correlations(model, **arguments, progress=how.get("progress"))
        return STUDIES[self.name](subject, **arguments, **how)

    def csv(self, result: Result) -> str:
        """The table with its settings. ``ising sweep`` can resume from it."""
        table = table_of(result)
        return to_csv(table, table.attrs.get("settings") or self.settings)

    def command(self, quantities: tuple[str, ...] = ()) -> str:
        """The command line that gives the same table. A graph of one's own is read from ``SETUP_FILE``."""
        arguments = self.arguments
        words = _flags(self.source) if isinstance(self.source, Recipe) else ["--setup", SETUP_FILE]
        words += ["--study", self.name] * (self.name != "curves")
        if "quantity" in arguments:
            words += ["--target", f"{arguments.pop('quantity')}={number_text(arguments.pop('value'))}"]
        for name, value in (arguments | {"quantities": quantities}).items():
            if value != ():
                words.append(f"--{'seed' if name == 'rng' else name.replace('_', '-')}={_typed(value)}")
        return shlex.join(["ising", "sweep", *words, "--figure=tune.pdf"])

    def script(self, quantities: tuple[str, ...] = ()) -> str:
        """A Python script that gives the same table and figure, and needs no other file."""
        arguments, function = self.arguments, STUDIES[self.name].__name__
        is_recipe, subject = isinstance(self.source, Recipe), "graph"
        if self.name == "correlations":
            beta, field = (_literal(arguments.pop(name)) for name in ("beta", "field"))
            subject = f"ic.Model(graph{'.build()' * is_recipe}, beta={beta}, field={field})"
        call = "".join(f"    {_wrapped(f'{name}={_literal(value)}')},\n" for name, value in arguments.items())
        shown = f", quantities={list(quantities)!r}" if quantities else ""
        answer = "result.answer" if self.name in RESUMABLE[1:] else "result"
        return (
            "import ising_core as ic\n"
            + "from ising_core.graphs.recipes import Recipe\n" * is_recipe
            + f"\ngraph = {_spelled_out(self.source)}\nresult = ic.{function}(\n    {subject},\n{call})\n"
            + f'print({answer})\nic.plot_sweep(result, graph{shown}).savefig("tune.pdf")\n'
        )

    def so_far(self, rows: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
        """The rows that have arrived, as a table that knows what is still to come."""
        table, arguments = pd.DataFrame(rows, columns=columns), self.arguments
        table.attrs["asked"] = {name: arguments.get(f"{name}s") for name in ("beta", "field", "size")}
        if self.name in RESUMABLE[1:]:
            find = self.name if self.name != "target" else "field" if "beta" in arguments else "beta"
            table.attrs["settings"] = self.settings | {"find": find}
            table.attrs["settings"]["target"] = [arguments.get("quantity"), arguments.get("value")]
        return table


def _changed(recipe: Recipe) -> dict[str, Any]:
    settings = {one.name: getattr(recipe, one.name) for one in fields(recipe)[1:]}
    return {name: value for name, value in settings.items() if value != getattr(Recipe, name)}


def _flags(recipe: Recipe) -> list[str]:
    words = ["--lattice" if recipe.is_lattice else "--named", recipe.name]
    for name, value in _changed(recipe).items():
        words += [
            f"--{name.replace('_', '-')}",
            *([] if value is True else [_typed(value).replace(",", "x")]),
        ]
    return words


def _typed(value: Any) -> str:
    """A value as the command line takes it. Evenly spaced numbers are FROM:TO:COUNT."""
    if not isinstance(value, tuple):
        return number_text(value) if isinstance(value, float) else str(value)
    even = len(value) > 3 and isinstance(value[0], float) and np.isfinite(value).all()
    if even and tuple(spaced(value[0], value[-1], len(value))) == value:
        return ":".join(map(_typed, (value[0], value[-1], len(value))))
    return ",".join(map(_typed, value))


def _literal(value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_literal, value))}]"
    return f'float("{value}")' if isinstance(value, float) and np.isinf(value) else repr(value)


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 100, subsequent_indent=" " * 8, break_on_hyphens=False, break_long_words=False)


def _spelled_out(source: Recipe | Graph) -> str:
    """Nodes go by number, since no label matters to a sweep."""
    if isinstance(source, Recipe):
        settings = "".join(f", {name}={value!r}" for name, value in _changed(source).items())
        return f"Recipe({source.name!r}{settings})"
    lines = [str(source.n), str(source.edges.tolist())]
    for name, values, usual in (("weights", source.weights, 1), ("fields", source.fields, 0)):
        if (values != usual).any():
            lines.append(f"{name}={plain_numbers(values)!r}")
    return "ic.Graph(\n" + "".join(f"    {line},\n" for line in lines) + ")"
