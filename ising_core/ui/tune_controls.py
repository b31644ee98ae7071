"""The controls of each view of the Tune page. Each returns the study that they ask for."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

import streamlit as st

from ising_core.analysis import correlations, race
from ising_core.analysis.critical import default_sizes
from ising_core.analysis.sweeps.quantities import QUANTITIES
from ising_core.analysis.sweeps.ranges import POINTS, read_values, rounded, spaced, suggested_range
from ising_core.analysis.sweeps.sources import graphs_by_size, has_sizes
from ising_core.analysis.sweeps.sweeper import SWEEPS
from ising_core.analysis.targets import TARGETS
from ising_core.figures.studies import Study
from ising_core.figures.tuning import CURVES, MAPS
from ising_core.formats.links import number_text
from ising_core.graphs.recipes import Recipe
from ising_core.inputs import IsingError, require_count
from ising_core.model import Model
from ising_core.sampling.methods import METHODS
from ising_core.ui.jobs import remember
from ising_core.ui.session import Session, showable

MOST_SWEEPS, MOST_POINTS, MOST_SIZES = 10**6, 101, 8
_graph_numbers = count()


class Asked(NamedTuple):
    study: Study
    quantities: tuple[str, ...] = ()


class Controls:
    """A row of widgets. They keep their values from page to page, until the graph changes."""

    def __init__(self, session: Session, view: str) -> None:
        self.setup, self.graph = session.setup, session.graph
        self.source = self.setup.source
        number = remember("tune graph", self.source, lambda: next(_graph_numbers))
        self._prefix = f"tune {number} {view}"
        self.row = st.container(horizontal=True, vertical_alignment="bottom")

    @property
    def suggested(self) -> tuple[float, float]:
        with st.spinner("Looking for where this graph orders…"):
            return remember("tune range", self.source, lambda: suggested_range(self.graph))

    def widget(self, make: Callable[..., Any], label: str, **options: Any) -> Any:
        return make(label, key=f"{self._prefix} {label}", persist_state="session", **options)

    def number(self, label: str, value: float, **options: Any) -> float:
        """A text field, since a number field would round a small β."""
        text = self.widget(self.row.text_input, label, value=number_text(value), width=84, **options)
        try:
            [number] = read_values(text)
        except ValueError:
            raise IsingError(f"“{label}” must be one number, such as {value:g}, not {text!r:.40}.") from None
        return number

    def whole(self, label: str, value: int, least: int, most: int, **options: Any) -> int:
        return require_count(self.number(label, value, **options), f"“{label}”", least=least, most=most)

    def span(
        self, name: str, ends: tuple[float, float], points: int, label: str = "Points"
    ) -> tuple[float, ...]:
        low, high = self.number(f"{name} from", ends[0]), self.number(f"{name} to", ends[1])
        steps = self.whole(label, points, 2, MOST_POINTS)
        if not -1e300 < low < high < 1e300:
            raise IsingError(f"“{name} to” must be finite and above “{name} from”, not {low:g} to {high:g}.")
        return tuple(spaced(low, high, steps).tolist())

    def sweeps(self, most: int = SWEEPS) -> int:
        """Fewer on a large graph, so that its first points come as soon."""
        usual = min(max(round(2e7 / (self.graph.n + len(self.graph.edges)), -3), 2000), most)
        return self.whole("Sweeps", int(usual), 1, MOST_SWEEPS)

    def sizes(self, usual: tuple[int, ...], **options: Any) -> tuple[int, ...] | None:
        text = self.widget(
            self.row.text_input, "Sizes", value=", ".join(map(str, usual)), width=110, **options
        )
        if not text.strip():
            return None
        sizes = tuple(require_count(size, "A size", least=1) for size in read_values(text))
        require_count(len(sizes), "The number of sizes", most=MOST_SIZES)
        assert isinstance(self.source, Recipe)
        showable(replace(self.setup, source=replace(self.source, size=max(sizes)), start=None, layer=0))
        return sizes

    def several(self, label: str, options: dict[str, str], usual: tuple[str, ...]) -> tuple[str, ...]:
        """Check boxes, folded away."""
        menu = self.row.popover(label)
        chosen = [
            name for name, title in options.items() if self.widget(menu.checkbox, title, value=name in usual)
        ]
        if not chosen:
            raise IsingError(f"Nothing is ticked under “{label}”. Tick at least one.")
        return tuple(chosen)

    def study(self, name: str, **arguments: Any) -> Study:
        return Study.of(name, self.source, **arguments, rng=self.setup.seed)


def curves(controls: Controls) -> Asked:
    betas = controls.span("β", controls.suggested, POINTS)
    sizes = controls.sizes((), placeholder="8, 16, 32") if has_sizes(controls.source) else None
    efforts = ("Sweeps", "Error")
    by = controls.widget(controls.row.selectbox, "Run to", options=efforts, width=112)
    if by == "Sweeps":
        effort: dict[str, Any] = {"sweeps": controls.sweeps()}
    else:
        effort = {"error": controls.number("Energy ±", 0.002), "sweeps": MOST_SWEEPS}
    study = controls.study("curves", betas=betas, fields=(controls.setup.field,), sizes=sizes, **effort)
    return Asked(study, controls.several("Quantities", QUANTITIES, CURVES))


def field_map(controls: Controls) -> Asked:
    betas = controls.span("β", controls.suggested, 11, "Columns")
    reach = float(
        f"{min(max(8 / controls.graph.n**0.8, 0.01), 1):.1g}"
    )  # what it takes to tip the whole graph
    if Model(controls.graph, 1, field=1).frustrated:
        reach = 2.0
    fields = controls.span("B", (-reach, reach), 9, "Rows")
    require_count(len(fields), "“Rows”", least=5)
    study = controls.study("curves", betas=betas, fields=fields, sweeps=controls.sweeps(3000))
    return Asked(study, controls.several("Quantities", QUANTITIES, MAPS))


def critical(controls: Controls) -> Asked:
    source = controls.source
    if isinstance(source, Recipe) and controls.graph.critical_beta and not controls.setup.field:
        ways = ("Binder crossings, over tori of several sizes", "Susceptibility peak, of this graph alone")
        if controls.widget(controls.row.selectbox, "Method", options=ways, width=340) == ways[0]:
            sizes = controls.sizes(default_sizes(source.name))
            sweeps = controls.whole("Sweeps each", 3000, 1, MOST_SWEEPS)
            return Asked(controls.study("critical", sizes=sizes, sweeps=sweeps))
    return Asked(controls.study("peak", field=controls.setup.field, sweeps=controls.sweeps()))


def target(controls: Controls) -> Asked:
    row, setup = controls.row, controls.setup
    along = controls.widget(row.selectbox, "Solve for", options=("β", "Field"), width=110)
    quantity = controls.widget(
        row.selectbox, "So that", options=TARGETS, format_func=QUANTITIES.get, width=190
    )
    weights = abs(controls.graph.weights)
    halfway = float(f"{-weights[weights < float('inf')].sum() / controls.graph.n / 2:.2g}")
    value = controls.number(*(("Equals", halfway) if quantity == "energy" else ("Is", 0.6)))
    held = {"field": setup.field} if along == "β" else {"beta": setup.beta}
    return Asked(controls.study("target", quantity=quantity, value=value, **held, sweeps=controls.sweeps()))


def correlation(controls: Controls) -> Asked:
    setup, sweeps = controls.setup, controls.sweeps(correlations.SWEEPS)
    return Asked(controls.study("correlations", beta=setup.beta, field=setup.field, sweeps=sweeps))


def chain_race(controls: Controls) -> Asked:
    source, setup = controls.source, controls.setup
    axes = ("β", "Size") if has_sizes(source) else ("β",)
    if controls.widget(controls.row.selectbox, "Against", options=axes, width=100) == "β":
        low, high = controls.suggested
        centre = controls.graph.critical_beta
        betas, sizes = (
            controls.span("β", rounded(0.6 * centre, 1.4 * centre) if centre else (low, high), 7),
            None,
        )
    else:
        in_plane = controls.graph.lattice and len(controls.graph.lattice.shape) == 2
        usual = (8, 16, 32, 64) if in_plane else (4, 8, 16) if controls.graph.layers > 1 else (32, 128, 512)
        betas, sizes = (setup.beta,), controls.sizes(usual)
    seconds = controls.number("Seconds", race.SECONDS)
    methods = controls.several(
        "Chains", {name: method.title for name, method in METHODS.items()}, race.RUNNERS
    )
    return Asked(
        controls.study("race", betas=betas, field=setup.field, sizes=sizes, methods=methods, seconds=seconds)
    )


def seconds_for(study: Study, *, frustrated: bool) -> float:
    """A rough guess at the time that a study takes."""
    arguments = study.arguments
    graphs = graphs_by_size(study.source, arguments.get("sizes")).values()
    work = sum(graph.n + len(graph.edges) for graph in graphs)
    points = len(arguments.get("betas", range(30))) * len(arguments.get("fields", [0]))
    sweeps = 4000 if "error" in arguments else arguments.get("sweeps", 250)
    cost = 7e-9 * work * sweeps * (2 if study.name == "correlations" else points)
    return cost * (1 if not frustrated else 25 if study.name == "correlations" else 3)
