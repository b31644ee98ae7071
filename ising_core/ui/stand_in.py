"""A small model in place of one that a view cannot show, so that no view is ever empty."""

from collections.abc import Callable, Sequence

import streamlit as st

from ising_core.graphs.graph import Graph
from ising_core.graphs.recipes import Recipe
from ising_core.model import Model
from ising_core.ui.jobs import remember
from ising_core.ui.session import Session
from ising_core.ui.widgets import offer


def model_or_stand_in(
    session: Session, fits: Callable[[Model], bool], needs: str, spares: Sequence[tuple[str, Recipe | Graph]]
) -> Model:
    """The viewer's model if it fits. Otherwise the first spare that does, with a line that says so."""
    if fits(session.model):
        return session.model
    setup = session.setup
    beta = setup.beta if 1e-100 < setup.beta < 1e100 else 0.44
    field = setup.field if abs(setup.field) < 1e100 else 0.0

    def first_that_fits() -> tuple[str, Recipe | Graph, Model]:
        models = (
            (name, source, Model(source.build() if isinstance(source, Recipe) else source, beta, field=field))
            for name, source in spares
        )
        return next(spare for spare in models if fits(spare[2]))

    name, source, model = remember(f"stand-in {needs}", (beta, field), first_that_fits)
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = f"Shown: {name} at β = {beta:g}, B = {field:g}."
        st.markdown(f":orange[**Not your model:**] this view needs {needs}. {shown}")
        offer("Make this my model", source, beta=beta, field=field)
    return model
