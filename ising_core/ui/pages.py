"""The app's pages, and the way from one to another."""

import importlib
from typing import NamedTuple

import streamlit as st

from ising_core.inputs import require_choice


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


def go_to(name: str) -> None:
    """Leave for another page. It cannot be called in a widget's callback."""
    st.switch_page(PAGES[name].script)


def select_view(name: str, view: str) -> None:
    """Have a page open on one of its ``VIEWS``."""
    require_choice(name, PAGES, "page")
    if view:
        page = importlib.import_module(f"ising_core.ui.{name}_page")
        if view in getattr(page, "FAULTS", ()):
            st.session_state.update(debug_fault=view, debug_own=True)  # planted in the viewer's model
            view = "planted"
        st.session_state[f"{name}_view"] = require_choice(view, getattr(page, "VIEWS", ()), "view")
