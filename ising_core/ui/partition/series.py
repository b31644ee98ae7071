"""The high-temperature series."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import streamlit as st
from scipy.special import softmax, xlogy

from ising_core.exact.enumeration import enumerate_law
from ising_core.exact.series import can_count_even_subgraphs, even_subgraph_counts
from ising_core.figures.palette import COLOURS
from ising_core.graphs.recipes import Recipe
from ising_core.inputs import Floats
from ising_core.model import Model
from ising_core.ui.jobs import with_progress
from ising_core.ui.partition.parts import CHART_TEXT, can_list
from ising_core.ui.session import Session
from ising_core.ui.stand_in import model_or_stand_in

_SPARES = [("the 4×4 torus", Recipe("square", 4, periodic=True))]


def show(session: Session) -> None:
    st.markdown(
        "**How many even subgraphs have each size?** Each edge costs λ = tanh β, so heat favours the small."
    )
    model = model_or_stand_in(
        session, can_count_even_subgraphs, "at most 20 nodes or 20 basic cycles", _SPARES
    )
    table = with_progress("series", model, lambda _: _table(model), "Counting")
    if table is None:
        return
    terms = [_term(row.Edges, row.Exactly) for row in table.head(6).itertuples()]
    name = r"Z_\text{subgraph}" if _uniform(model) and not model.frustrated else r"\sum_y \lambda^{|y|}"
    terms += [r"\cdots"] * (len(table) > len(terms))
    st.markdown(f"${name} = {' + '.join(terms)}$", text_alignment="center")
    left, right = st.columns(2)
    counts = {"title": "Even subgraphs (exact)", "scale": {"type": "log", "domainMin": 0.5, "nice": False}}
    left.vega_lite_chart(
        table,
        _bars("Count", counts | {"axis": {"format": "~s", "tickCount": 4, "grid": False}}, 0.5, "info"),
        height=385,
    )
    if "Probability" in table:
        shares = {"title": "Probability at this β (exact)", "axis": {"format": "%"}}
        right.vega_lite_chart(table, _bars("Probability", shares, 0, "focus"), height=385)
    elif model.frustrated:
        right.markdown("The model is frustrated: the terms have signs, and are no probabilities.")
    else:
        right.markdown("With uneven couplings the probabilities need every subgraph, and there are too many.")
    with st.expander("The numbers"):
        st.dataframe(
            table.drop(columns="Count").rename(columns={"Exactly": "Even subgraphs"}), hide_index=True
        )


def _table(model: Model) -> pd.DataFrame:
    counts = even_subgraph_counts(model)
    table = pd.DataFrame({"Edges": range(len(counts)), "Count": np.array(counts, float)})
    table["Exactly"] = [f"{count:,}" for count in counts]
    if (shares := _shares(model, table["Count"].to_numpy())) is not None:
        table["Probability"] = shares
    return table[table["Count"] > 0]


def _shares(model: Model, counts: Floats) -> Floats | None:
    if _uniform(model) and not model.frustrated:
        return softmax(xlogy(1, counts) + xlogy(np.arange(len(counts)), model.tanh_beta.max(initial=0)))
    if not can_list(model, "subgraph"):
        return None
    law = enumerate_law(model, world="subgraph")
    return np.bincount(law.states.sum(axis=1), law.probabilities, len(counts)).astype(float)


def _uniform(model: Model) -> bool:
    return len(np.unique(model.tanh_beta)) <= 1


def _term(edges: int, count: str) -> str:
    factor = "" if count == "1" and edges else count.replace(",", "{,}")
    return rf"{factor}\,\lambda^{{{edges}}}" if edges else factor


def _bars(column: str, y: Mapping[str, object], floor: float, colour: str) -> dict[str, object]:
    encoding = {
        "x": {"field": "Edges", "type": "ordinal", "axis": {"labelAngle": 0, "labelOverlap": True}},
        "y": {"field": column, "type": "quantitative", **y},
        "y2": {"datum": floor},
        "tooltip": [{"field": "Edges"}, {"field": "Exactly", "title": "Even subgraphs"}],
    }
    return {"mark": {"type": "bar", "color": COLOURS[colour]}, "encoding": encoding, "config": CHART_TEXT}
