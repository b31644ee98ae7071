"""The Tune page: curves with error bars, and what can be found from them."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from ising_core.analysis.fitting import Finding
from ising_core.analysis.sweeps.sources import graphs_by_size
from ising_core.figures.charts import Chart
from ising_core.figures.studies import Study
from ising_core.figures.tuning import Result, charts_of, readable, summary_of, table_of
from ising_core.graphs.recipes import Recipe
from ising_core.inputs import IsingError
from ising_core.ui import tune_controls
from ising_core.ui.jobs import with_progress
from ising_core.ui.pages import go_to
from ising_core.ui.session import Session, current
from ising_core.ui.shell import open_page
from ising_core.ui.text import plain, show_problem
from ising_core.ui.tune_controls import Asked, Controls, seconds_for
from ising_core.ui.tune_downloads import downloads
from ising_core.ui.tune_work import Work, work_on
from ising_core.ui.vega import PICK, vega_spec
from ising_core.ui.widgets import attempt, offer


class View(NamedTuple):
    title: str
    controls: Callable[[Controls], Asked]
    look_for: str


_CLICK = "Click a point to open it."
VIEWS = {
    "curves": View("Curves", tune_controls.curves, f"Peaks show where order sets in. {_CLICK}"),
    "map": View(
        "β × field",
        tune_controls.field_map,
        "A field tips the cold side abruptly and the hot side gently. Click a cell to open it.",
    ),
    "critical": View("Critical point", tune_controls.critical, _CLICK),
    "target": View("Solve for a target", tune_controls.target, _CLICK),
    "correlations": View(
        "Correlations",
        tune_controls.correlation,
        "Two spins are correlated only through a cluster they share.",
    ),
    "race": View(
        "Race the chains",
        tune_controls.chain_race,
        "τ grows near the critical point, and most for single spins. Loop–cluster is the paper’s chain.",
    ),
}
UNASKED_SECONDS = 45  # a study that looks longer waits to be started
HEIGHT = 420  # of all the charts together


def show() -> None:
    session = open_page("tune")
    if st.session_state.pop("tune leaving", False):
        go_to("worlds")
    if st.session_state.get("tune_view") not in VIEWS:
        st.session_state["tune_view"] = "curves"
    view = st.segmented_control(
        "What to find out",
        VIEWS,
        format_func=lambda name: VIEWS[name].title,
        key="tune_view",
        required=True,
        label_visibility="collapsed",
        persist_state="session",
    )
    assert view
    try:
        asked = VIEWS[view].controls(Controls(session, view))
        if _may_start(session, asked.study):
            _run(session, view, asked)
    except IsingError as error:
        show_problem(error)


def _may_start(session: Session, study: Study) -> bool:
    seconds = seconds_for(study, frustrated=session.model.frustrated)
    if seconds < UNASKED_SECONDS or st.session_state.get("tune started") == study:
        return True
    st.info(f"This will take about {math.ceil(seconds / 60):,} min. Cancel keeps the points that are done.")
    with st.container(horizontal=True):
        st.button("Start", type="primary", on_click=st.session_state.update, args=({"tune started": study},))
        _offer_torus()
    return False


def _offer_torus() -> None:
    offer("Use a 16×16 torus", Recipe(periodic=True), beta=0.44, field=0.0)


def _run(session: Session, view: str, asked: Asked) -> None:
    work = work_on(asked.study, view)
    sentence, board, footer = st.empty(), st.empty(), st.container()
    drawn = None

    def draw_news() -> None:
        nonlocal drawn
        if (
            drawn != (drawn := (len(work.rows), work.result is None))
            and (result := work.so_far()) is not None
        ):
            sentence.markdown("Measuring. A cross marks a point that is unreliable.")
            _draw(board, charts_of(result, asked.quantities))

    if not work.finished:
        draw_news()  # the browser loads its charts while the first point runs
    with footer:
        with_progress("tune", asked.study, work.carry_on, "Measuring…", on_wait=draw_news)
        if (result := work.so_far()) is None or table_of(result).empty:
            sentence.empty()
            board.empty()
            _offer_torus()
            return
        charts = charts_of(result, asked.quantities, work.exact)
        sentence.markdown(_sentence(work, result, charts, VIEWS[view].look_for))
        _draw(board, charts, partial(_open_picked, session))
        with st.container(horizontal=True):
            if isinstance(result, Finding) and not math.isnan(result.answer.value):
                _open_answer(session, result)
            downloads(session, asked, result, charts)
        _table(session, table_of(result))


def _table(session: Session, table: pd.DataFrame) -> None:
    folded = st.expander("Table")
    folded.dataframe(readable(table), hide_index=True)
    if "beta" in table:  # the keyboard's way to a point
        points = table[["size", "beta", "field"]].drop_duplicates().to_dict("records")
        names = {"size {size}, β = {beta:g}, B = {field:g}".format(**point): point for point in points}
        row = folded.container(horizontal=True, vertical_alignment="bottom")
        point = names[row.selectbox("Point", names, width=300)]
        row.button("Open in the three worlds", on_click=attempt, args=(_open_point, session, point))


def _sentence(work: Work, result: Result, charts: list[Chart], look_for: str) -> str:
    summary = plain(summary_of(result))
    if isinstance(result, Finding):
        known = current().graph.critical_beta if work.study.name != "target" else None
        return f"**{summary}**" + (f" The infinite lattice orders at {known:.5f}." if known else "")
    exact = " Grey curves are exact." if any(len(chart.exact) for chart in charts) else ""
    if work.study.name == "race" and current().model.frustrated:
        look_for = "This model is frustrated, so only the chains that move in the spins can run."
    return f"{look_for}{exact} {summary}"


def _draw(board: Any, charts: list[Chart], on_pick: Callable[[str], None] | None = None) -> None:
    if not charts:  # some views have none before their first point
        return
    across = 2 if len(charts) == 4 else min(len(charts), 3)
    height = HEIGHT if len(charts) <= across else HEIGHT // 2 - 8
    columns = board.container().columns(across)
    for k, chart in enumerate(charts):
        can_pick = bool(on_pick) and "beta" in chart.points
        data, spec = vega_spec(chart, can_pick=can_pick)
        options: dict[str, Any] = {
            "height": height,
            "alt": f"{chart.colour_label or chart.y_label} against {chart.x_label}",
        }
        if on_pick and can_pick:
            options |= {"key": f"tune chart {k}", "on_select": partial(attempt, on_pick, f"tune chart {k}")}
        if data.empty and on_pick:
            columns[k % across].container(height=height).caption(
                f"{options['alt']}: not defined for this model."
            )
        else:
            columns[k % across].vega_lite_chart(data, spec, width="stretch", **options)


def _open_picked(session: Session, key: str) -> None:
    for point in st.session_state[key]["selection"].get(PICK) or ():
        _open_point(session, point)


def _open_point(session: Session, point: dict[str, float]) -> None:
    source = session.setup.source
    if isinstance(source, Recipe) and point["size"] not in graphs_by_size(source, None):
        session.open(replace(source, size=int(point["size"])))
    _leave_for(session, {"beta": float(point["beta"]), "field": float(point["field"])})


def _open_answer(session: Session, finding: Finding) -> None:
    name = "field" if finding.table.attrs["settings"]["find"] == "field" else "beta"
    value = float(f"{finding.answer.value:.5g}")
    label = f"Open {'B' if name == 'field' else 'β'} = {value:g} in the three worlds"
    st.button(label, type="primary", on_click=attempt, args=(_leave_for, session, {name: value}))


def _leave_for(session: Session, settings: dict[str, float]) -> None:
    """A new chain, since the spins on the main page belong to another β."""
    session.restart(**settings)
    st.session_state["tune leaving"] = True
