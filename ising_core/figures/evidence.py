"""A checker's report as pictures: exact beside observed, edge by edge and state by state."""

from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ising_core.analysis.check_reduction import ReductionReport
from ising_core.analysis.check_samples import SampleReport
from ising_core.analysis.checking.comparing import Comparison
from ising_core.analysis.checking.following import TOLERANCE
from ising_core.analysis.checking.rules import state_name
from ising_core.analysis.checking.statistics import Rows, tested
from ising_core.analysis.errors import with_error
from ising_core.figures.frames import TITLES, Frame, Mark, Panel
from ising_core.figures.narration.markup import bar, grid, stacked, styled
from ising_core.figures.palette import COLOURS
from ising_core.graphs.graph import Graph
from ising_core.inputs import Floats
from ising_core.model import Model
from ising_core.worlds import odd_nodes, satisfied

STATES_SHOWN = 5
MOST_WRITTEN = 30  # edges and nodes that carry their numbers
_MEANING = {
    "spins": "The chance that each edge’s ends agree, and that each node is up.",
    "bonds": "The chance that each edge is open.",
    "subgraph": "The chance that each edge is in the subgraph.",
}


def samples_frame(report: SampleReport) -> Frame | None:
    """The row that breaks a rule, or else the law. None if neither was reached."""
    model, world, comparison = report.model, report.world, report.comparison
    if report.state is not None:
        panel = state_panel(model, report.state, world, f"Row {report.row:,}")
        return Frame(model, [panel], "What breaks the rule is marked in red.")
    if not comparison or "variables" not in comparison.families:
        return None
    family = comparison.families["variables"]
    errs = np.sign(family.gaps.sigmas) * (np.abs(family.gaps.sigmas) > family.threshold)
    if states := comparison.families.get("states"):
        aside = _by_state(
            model, world, comparison.reference.states, states.gaps.expected, states.gaps.observed
        )
    else:
        aside = _by_summary(comparison)
    title = "Exact" if states else "Reference"
    return _side_by_side(model, world, title, family.gaps.expected, family.gaps.observed, errs, aside)


def reduction_frame(report: ReductionReport) -> Frame | None:
    """The two laws on the counterexample. None if there is none, or the output has no law."""
    model, states, exact, observed = report.counterexample, report.states, report.exact, report.observed
    if model is None or states is None or exact is None or observed is None or report.fault != "law":
        return None
    variables = Rows(model, report.target, states).variables(slice(None))
    right, got = exact @ variables, observed @ variables
    errs = np.sign(got - right) * (np.abs(got - right) > TOLERANCE + report.sampled / 10)
    aside = _by_state(model, report.target, states, exact, observed)
    return _side_by_side(model, report.target, "Exact", right, got, errs, aside)


def state_panel(model: Model, state: NDArray[Any], world: str, title: str) -> Panel:
    """One state of the right length, with whatever breaks its world's rules marked."""
    locked = np.isinf(model.couplings)
    if world == "spins":
        spins = np.where(np.abs(state) == 1, state, 0).astype(np.int8)
        faults = Mark("alert", np.flatnonzero(spins == 0), np.flatnonzero(locked & ~satisfied(model, spins)))
        return Panel(title, TITLES[world], spins=spins, marks=[faults])
    chosen = state == 1
    wrong = (~chosen & (state != 0)) | (chosen & (model.couplings == 0))
    if world == "subgraph":
        nodes = np.flatnonzero(odd_nodes(model, chosen))
    else:
        wrong, nodes = wrong | (locked & ~chosen), np.empty(0, int)
        if model.frustrated and (cycle := _open_only(model, chosen).frustrated_cycle):
            return Panel(
                title, TITLES[world], subgraph=chosen, marks=[Mark("alert", cycle.nodes, cycle.edges)]
            )
    return Panel(title, TITLES[world], subgraph=chosen, marks=[Mark("alert", nodes, np.flatnonzero(wrong))])


def _open_only(model: Model, bonds: NDArray[Any]) -> Model:
    """The model of the open edges' signs, with the ghost as a node so that edges keep their numbers."""
    return Model(Graph(model.n + 1, model.edges, weights=np.sign(model.couplings) * bonds), 1)


def _side_by_side(
    model: Model, world: str, title: str, exact: Floats, observed: Floats, errs: Floats, aside: str
) -> Frame:
    edges, nodes = tested(model, world)

    def mark(values: Floats, chosen: NDArray[Any], colour: str, dashed: bool = False) -> Mark:
        on_edges, on_nodes = np.split(chosen, [len(edges)])
        shown = np.r_[values[len(edges) :][on_nodes], values[: len(edges)][on_edges]]
        texts = [f"{value:.3f}" for value in shown] if len(values) <= MOST_WRITTEN else []
        return Mark(
            colour, nodes[on_nodes], edges[on_edges], "dashed" if dashed else "solid", shown.tolist(), texts
        )

    fine = "undecided"
    marks = [
        mark(observed, errs == 0, fine),
        mark(observed, errs > 0, "alert"),
        mark(observed, errs < 0, "info", True),
    ]
    note = f"{np.count_nonzero(errs):,} of {len(errs):,} off"
    panels = (
        Panel(title, "wider is likelier", marks=[mark(exact, np.ones(len(exact), bool), fine)]),
        Panel("Observed", note, marks=marks),
    )
    key = "Red is too high, and dashed blue too low." if errs.any() else "None is off by itself."
    return Frame(model, panels, f"{_MEANING[world]} {key}", aside=aside)


def _by_state(model: Model, world: str, states: NDArray[Any], exact: Floats, observed: Floats) -> str:
    """The states that are most too likely, and most too unlikely."""
    order, half = np.argsort(exact - observed, kind="stable"), STATES_SHOWN // 2
    rows = order if len(order) <= STATES_SHOWN else np.r_[order[: STATES_SHOWN - half], order[-half:]]
    top = max(exact[rows].max(), observed[rows].max())
    cells = []
    for row in rows:
        bars = bar(exact[row] / top, "muted") + bar(observed[row] / top, "focus")
        numbers = f"{styled('muted', f'{exact[row]:.4f}')}<br><b>{observed[row]:.4f}</b>"
        cells += [_thumbnail(model, states[row], world), bars, numbers]
    which = "Every state" if len(rows) == len(exact) else f"The {len(rows)} worst of {len(exact):,} states"
    title = f"<b>{which}</b>: {styled('muted', 'exact')} over <b>observed</b>"
    return stacked(title, grid("3em 1fr auto", cells))


def _thumbnail(model: Model, state: NDArray[Any], world: str) -> str:
    places = model.graph.positions - model.graph.positions.mean(axis=0)
    points = places * (1, -1) / (np.abs(places).max() or 1)
    shapes = []
    for edge, (i, j) in enumerate(model.edges.tolist()):
        (x, y), (u, v) = points[i], points[i] - 0.4 if j == model.n else points[j]
        ink = COLOURS["ghost"] if j == model.n else "var(--ink)"
        look = (
            f'stroke="{ink}" stroke-width=".22"'
            if world != "spins" and state[edge]
            else 'stroke="var(--muted)" stroke-width=".04"'
        )
        shapes.append(f'<path d="M{x:.2f} {y:.2f}L{u:.2f} {v:.2f}" stroke-linecap="round" {look}/>')
    for (x, y), spin in zip(points, state if world == "spins" else (), strict=False):
        fill, radius = COLOURS["up" if spin > 0 else "down"], min(0.38, 1 / np.sqrt(model.n))
        shapes.append(f'<circle cx="{x:.2f}" cy="{y:.2f}" r="{radius:.2f}" fill="{fill}"/>')
    name = escape(state_name(model, state, world))
    return f'<svg viewBox="-1.45 -1.45 2.9 2.9" role="img"><title>{name}</title>{"".join(shapes)}</svg>'


def _by_summary(comparison: Comparison) -> str:
    cells = ["", styled("muted", "reference"), "<b>observed</b>"]
    for family in (comparison.families["main"], comparison.families["summaries"]):
        gaps = family.gaps
        for k, sigmas in enumerate(np.abs(gaps.sigmas)):
            kind, sign = ("bad", "✗") if sigmas > family.threshold else ("good", "✓")
            observed = styled(kind, f"{sign} {with_error(gaps.observed[k], gaps.errors[k])}")
            cells += [
                family.name(k).removeprefix("the "),
                styled("muted", f"{gaps.expected[k]:.4g}"),
                observed,
            ]
    return f'<div style="font-size:.92em;line-height:1.15">{grid("1fr auto auto", cells)}</div>'
