"""What every page has: the navigation, the viewer's session, the sidebar and the address."""

import streamlit as st

from ising_core.formats.links import address, read_query
from ising_core.ui.components import read_web
from ising_core.ui.leaving import forget_on_leaving
from ising_core.ui.pages import PAGES
from ising_core.ui.session import Session, current, showable
from ising_core.ui.sidebar import sidebar
from ising_core.ui.text import show_problem
from ising_core.ui.tour_bar import arrive, tour_bar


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
    forget_on_leaving()
    session = current()
    session.outdated = False
    if session.tour and not session.tour.arrived:
        arrive(session, session.tour, name)
    _navigation(name, wide_sidebar=session.kind == "draw")
    with st.sidebar:
        sidebar(session, with_dials=name != "worlds")
    write_address(session)
    # One container, whatever it holds, so that what follows keeps its place and is not mounted anew.
    with st.container(key="notices"):
        if problem := session.problem:
            show_problem(problem)
            session.problem = ""
        if session.tour and name != "lessons":
            tour_bar(session, session.tour)
    if session.kind == "draw" and session.drawing.graph is None:
        st.info("Click on the board in the sidebar to add a node, and drag between nodes to join them.")
        st.stop()
    return session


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
            st.container(key=f"to-{other}", width="content").page_link(page.script, label=page.title)
