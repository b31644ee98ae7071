"""The bar that carries a lesson from page to page."""

import streamlit as st

from ising_core.formats.links import from_link
from ising_core.inputs import IsingError
from ising_core.ui.jobs import with_progress
from ising_core.ui.pages import PAGES, go_to, select_view
from ising_core.ui.session import Session, showable
from ising_core.ui.text import plain
from ising_core.ui.tour import Tour


def arrive(session: Session, tour: Tour, page: str) -> None:
    """Set the app up for a stop that was just chosen, and go to its page."""
    stop, tour.arrived = tour.stop, True
    try:
        setup = from_link(stop.link, showable)
        select_view(stop.page, stop.view)
        session.load(setup)
    except IsingError as error:
        session.problem = f"The stop “{stop.title}” cannot be opened. {error}"
    if stop.page in PAGES and stop.page != page:
        go_to(stop.page)


def tour_bar(session: Session, tour: Tour) -> None:
    stop, count = tour.stop, len(tour.lesson.stops)
    with st.container(key="tour", gap="xxsmall"):
        st.markdown(f"**{plain(stop.title)}** ({tour.index + 1}/{count}). {plain(stop.look)}")
        row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
        with row.container():
            if tour.asked:
                tour.answer = (
                    with_progress("answer", stop, stop.computed_answer, "Computing the answer…") or ""
                )
            st.markdown(
                f"**{plain(tour.answer)}**" if tour.asked and tour.answer else f"*{plain(stop.question)}*"
            )
        row.button(
            "Question" if tour.asked else "Answer", key="tour answer", on_click=tour.obey, args=("answer",)
        )
        row.button("Previous stop", disabled=tour.index == 0, on_click=tour.obey, args=("previous",))
        last = tour.index == count - 1
        row.button("Next stop", type="primary", disabled=last, on_click=tour.obey, args=("next",))
        if row.button("Leave lesson"):
            session.tour = None
            if last:
                go_to("lessons")
            st.rerun()
