"""What every page has: the navigation, the viewer's session, the sidebar and the address."""

from typing import NamedTuple

import streamlit as st

from ising_core.formats.links import address, read_query
from ising_core.ui.components import read_web
from ising_core.ui.session import Session, current, showable
from ising_core.ui.sidebar import sidebar
from ising_core.ui.site import SITE
from ising_core.ui.text import show_problem


class Page(NamedTuple):
    script: str
    title: str


PAGES = {
    "worlds": Page("app.py", "Three worlds"),
    "lessons": Page("pages/1_Lessons.py", "Lessons"),
    "step": Page("pages/2_Step_through.py", "Step through"),
    "debug": Page("pages/3_Debug.py", "Debug"),
    "perfect": Page("pages/4_Perfect_sampling.py", "Perfect sampling"),
    "partition": Page("pages/5_Partition_function.py", "Partition function"),
    "markov": Page("pages/6_Markov_fields.py", "Markov fields"),
    "tune": Page("pages/7_Tune.py", "Tune"),
}


def open_page(name: str) -> Session:
    """Begin a page, named as in ``PAGES``. Its own content follows."""
    st.set_page_config(
        f"{PAGES[name].title} · Ising Worlds", "🧲", layout="wide", initial_sidebar_state="auto"
    )
    if "session" not in st.session_state:
        setup, problems = read_query(st.query_params.to_dict(), showable)
        session = Session(setup)
        session.problem = "\n".join(problems)
        st.session_state["session"] = session
    session = current()
    session.outdated = False
    _navigation(name, wide_sidebar=session.kind == "draw")
    with st.sidebar:
        sidebar(session, with_dials=name != "worlds")
    write_address(session)
    # One container, whatever it holds, so that what follows keeps its place and is not mounted anew.
    with st.container(key="notices"):
        if problem := session.problem:
            show_problem(problem)
            session.problem = ""
    if session.kind == "draw" and session.drawing.graph is None:
        st.info("Click on the board in the sidebar to add a node, and drag between nodes to join them.")
        st.stop()
    return session


def go_to(name: str) -> None:
    """Leave for another page. It cannot be called in a widget's callback."""
    st.switch_page(PAGES[name].script)


def write_address(session: Session) -> None:
    """Keep the model in the address bar, so that a reload loses nothing."""
    query = address(session.setup)
    if st.query_params.to_dict() != query:
        st.query_params.from_dict(query)


def _navigation(name: str, *, wide_sidebar: bool) -> None:
    with st.container(key="setting"):
        width = f":root {{ --sidebar: {384 if wide_sidebar else 256}px; }}"
        style = f"{read_web('shell.css')} {width} .st-key-to-{name} a {{ box-shadow: inset 0 -3px #2f7de1; }}"
        st.html(
            f"<div><style>{style}</style><script>{read_web('address.js')}</script></div>",
            unsafe_allow_javascript=True,
        )
    with st.container(key="navigation", horizontal=True, gap=None):
        for other, page in PAGES.items():
            if (SITE / page.script).exists():
                st.container(key=f"to-{other}", width="content").page_link(page.script, label=page.title)
