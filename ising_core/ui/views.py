"""A page of several views, one at a time."""

from collections.abc import Callable, Mapping

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ising_core.ui.session import Session


def choose_view(place: DeltaGenerator, key: str, titles: Mapping[str, str], first: str | None = None) -> str:
    """Offer the views by their titles, and return the one that ``st.session_state[key]`` names."""
    st.session_state.setdefault(key, first or next(iter(titles)))
    return (
        place.segmented_control(
            "View",
            list(titles),
            format_func=titles.__getitem__,
            required=True,
            key=key,
            label_visibility="collapsed",
            persist_state="session",
        )
        or st.session_state[key]
    )


def show_view(session: Session, key: str, views: Mapping[str, tuple[str, Callable[[Session], None]]]) -> None:
    """Offer views that each have a title and a function, and show the chosen one."""
    titles = {name: title for name, (title, _) in views.items()}
    views[choose_view(st.container(), key, titles)][1](session)
