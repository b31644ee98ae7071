"""What to take away from the Tune page: the figure, the table, and the ways to make them again."""

from functools import partial

import streamlit as st

from ising_core.figures.charts import Chart
from ising_core.figures.script import SETUP_FILE
from ising_core.figures.tuning import Result, summary_of
from ising_core.formats.saved import to_json
from ising_core.graphs.recipes import Recipe
from ising_core.ui.session import Session
from ising_core.ui.tune_controls import Asked

_PICTURES = {"svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png"}


def downloads(session: Session, asked: Asked, result: Result, charts: list[Chart]) -> None:
    study, quantities = asked
    save = partial(st.download_button, on_click="ignore", icon=":material/download:")
    for kind, media in _PICTURES.items():
        save(kind.upper(), partial(_picture, charts, summary_of(result), kind), f"tune.{kind}", media)
    save("CSV", partial(study.csv, result), "tune.csv", "text/csv")
    save("Script", partial(study.script, quantities), "tune.py", "text/x-python")
    with st.popover("Command"):
        st.code(study.command(quantities), "bash", wrap_lines=True)
        if not isinstance(study.source, Recipe):
            st.caption("The command reads your graph from this file.")
            save(SETUP_FILE, partial(to_json, session.setup), SETUP_FILE, "application/json")


def _picture(charts: list[Chart], caption: str, kind: str) -> bytes:
    from ising_core.figures.chart_plots import plot_charts  # Matplotlib is slow to import
    from ising_core.figures.plots import picture_bytes

    return picture_bytes(plot_charts(charts, caption), kind, dpi=300)
