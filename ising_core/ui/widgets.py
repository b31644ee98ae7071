"""Widgets that show the session's own values, and change them."""

import uuid
from collections.abc import Callable
from typing import Any

import streamlit as st

from ising_core.graphs.graph import Graph
from ising_core.graphs.recipes import Recipe
from ising_core.inputs import IsingError
from ising_core.ui.session import current
from ising_core.ui.text import plain


def attempt(action: Callable[..., object], *arguments: Any, **settings: Any) -> None:
    """For a widget's callback: do this, or have the page say why it cannot be done."""
    session = current()
    session.outdated = True
    try:
        action(*arguments, **settings)
    except IsingError as error:
        session.problem = str(error)


def bound(
    widget: Callable[..., Any], label: str, value: Any, apply: Callable[[Any], object], **options: Any
) -> None:
    """A widget that always shows ``value``, and hands a new one to ``apply``."""
    state = st.session_state
    key = state.get(f"key of {label}", label)
    if key not in state or state[key] != value:
        # A new widget, because a request already on its way would bring the old value back as a change.
        key = state[f"key of {label}"] = f"{label} {uuid.uuid4().hex}"
        state[key] = value
    widget(label, key=key, on_change=lambda: attempt(apply, state[key]), **options)


def offer(label: str, source: Recipe | Graph, **settings: Any) -> None:
    """A button that makes this the model of every page, for a page that needs another."""
    st.button(plain(label), on_click=attempt, args=(current().open, source), kwargs=settings)
