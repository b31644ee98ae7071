"""A page of several views, one at a time."""

from collections.abc import Callable, Mapping

import streamlit as st

from ising_core.ui.session import Session


def show_view(session: Session, key: str, views: Mapping[str, tuple[str, Callable[[Session], None]]]) -> None:
    """Offer the views by their titles, and show the one that ``st.session_state[key]`` names."""
    view = st.segmented_control(
        "View",
        list(views),
        format_func=lambda name: views[name][0],
        default=next(iter(views)),
        required=True,
        key=key,
        label_visibility="collapsed",
        persist_state="session",
    )
    views[view][1](session)
