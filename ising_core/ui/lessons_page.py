"""The Lessons page: guided tours, built in or a lecturer's own."""

import os
from pathlib import Path

import streamlit as st

from ising_core.formats.lessons import BUILT_IN, Lesson, lessons_in, read_lesson
from ising_core.inputs import IsingError
from ising_core.ui.jobs import remember
from ising_core.ui.server import LESSONS
from ising_core.ui.session import Session
from ising_core.ui.shell import open_page
from ising_core.ui.text import plain, show_problem
from ising_core.ui.tour import Tour
from ising_core.ui.widgets import attempt


def show() -> None:
    session = open_page("lessons")
    uploaded: dict[str, Lesson] = remember("lessons", None, dict)
    st.markdown("Each stop sets the app up in one click, says what to look for, and asks a question.")
    try:
        served = lessons_in(Path(os.environ[LESSONS])) if LESSONS in os.environ else []
    except IsingError as error:
        served = []
        show_problem(error)
    cards = st.container(key="lessons", horizontal=True)
    for number, lesson in enumerate([*uploaded.values(), *served, *lessons_in(BUILT_IN)]):
        with cards.container(border=True, gap="xxsmall"):
            _card(session, lesson, number)
    with st.expander("Bring your own lesson"):
        _own_lessons(uploaded)


def _card(session: Session, lesson: Lesson, number: int) -> None:
    st.markdown(f"**{plain(lesson.title)}**")
    st.caption(plain(lesson.summary))
    for index, stop in enumerate(lesson.stops):
        st.button(
            plain(f"{index + 1}. {stop.title}"),
            key=f"stop {number} {index}",
            width="stretch",
            on_click=setattr,
            args=(session, "tour", Tour(lesson, index)),
        )


def _own_lessons(uploaded: dict[str, Lesson]) -> None:
    def add() -> None:
        for file in st.session_state["lesson files"]:
            uploaded[file.name] = read_lesson(file)

    st.markdown(
        "A lesson is a text file. Start from the example, and paste in links from “Copy link”. "
        "`ising --lessons FOLDER` gives your lessons to a whole class."
    )
    example = min(BUILT_IN.glob("*.toml"))
    st.download_button("Download an example", example.read_bytes(), "my-lesson.toml", on_click="ignore")
    st.file_uploader(
        "Lessons", "toml", accept_multiple_files=True, key="lesson files", on_change=attempt, args=(add,)
    )
