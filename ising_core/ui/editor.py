"""The board on which the user draws a graph, and the tables that do the same from the keyboard."""

import math
import uuid
from typing import Any

import pandas as pd
import streamlit as st

from ising_core.graphs.graph import Graph
from ising_core.inputs import IsingError
from ising_core.ui.components import Ask, Channel
from ising_core.ui.drawing import SIDE, from_sketch, to_sketch
from ising_core.ui.jobs import remember
from ising_core.ui.session import Session
from ising_core.ui.widgets import attempt

Rows = list[dict[str, Any]]


def editor(session: Session) -> None:
    drawing, channel = session.drawing, remember("board", None, Channel)

    def on_ask(ask: Ask) -> None:
        for message in ask["messages"]:
            attempt(_obey, session, message)

    reply = {
        "sketch": to_sketch(drawing.graph),
        "canUndo": bool(drawing.past),
        "canRedo": bool(drawing.future),
    }
    channel.mount("editor", "board", channel.pack(reply), on_ask)
    with st.expander("Edit as tables", key="tables", on_change="rerun") as tables:
        if tables.open:
            _tables(session)


def _obey(session: Session, message: dict[str, Any]) -> None:
    drawing = session.drawing
    if "sketch" in message:
        graph = from_sketch(message["sketch"], drawing.graph)
        _show(session, graph)
        drawing.record(graph)
    elif "undo" in message and drawing.past:
        _show(session, drawing.past[-1])
        drawing.undo()
    elif "redo" in message and drawing.future:
        _show(session, drawing.future[-1])
        drawing.redo()


def _show(session: Session, graph: Graph | None) -> None:
    if graph is None:
        return
    if session.drawing.graph is None:
        session.restart(source=graph, layer=0, start=None)
    else:
        session.change(source=graph)


def _tables(session: Session) -> None:
    """A form, so that the keyboard's place in a table is not lost to a rerun after each cell."""
    graph = session.drawing.graph
    sketch, version = to_sketch(graph), remember("tables", graph, uuid.uuid4)
    text = st.column_config.TextColumn
    with st.form("drawing", border=False):
        st.caption("An edge to a new label adds that node. A value of inf locks an edge or pins a node.")
        edges = st.data_editor(
            pd.DataFrame(sketch["edges"], columns=["from", "to", "weight"]).astype("string"),
            key=f"edges {version}",
            num_rows="dynamic",
            hide_index=True,
            column_config={"from": text(), "to": text(), "weight": text(default="1")},
            alt="Edges",
        )
        nodes = st.data_editor(
            pd.DataFrame(sketch["nodes"], columns=["label", "field", "x", "y"]).astype(
                {"label": "string", "field": "string", "x": float, "y": float}
            ),
            key=f"nodes {version}",
            num_rows="dynamic",
            hide_index=True,
            column_config={"field": text(default="0")}
            | dict.fromkeys("xy", st.column_config.NumberColumn(min_value=0, max_value=SIDE)),
            alt="Nodes",
        )
        if st.form_submit_button("Apply"):
            attempt(lambda: _obey(session, {"sketch": tables_to_sketch(_rows(nodes), _rows(edges), sketch)}))
            st.rerun()


def _rows(table: pd.DataFrame) -> Rows:
    """Each row's filled cells."""
    cells = (
        {name: value for name, value in row.items() if pd.notna(value)} for row in table.to_dict("records")
    )
    return [
        {
            name: value.strip() if isinstance(value, str) else value
            for name, value in row.items()
            if str(value).strip()
        }
        for row in cells
    ]


def tables_to_sketch(nodes: Rows, edges: Rows, before: dict[str, Rows]) -> dict[str, Rows]:
    """Complete what was typed. A node whose row was deleted takes its edges with it."""
    nodes = [node for node in nodes if "label" in node]
    listed = {node["label"] for node in nodes}
    deleted = {node["label"] for node in before["nodes"]} - listed
    shifts = {(edge["from"], edge["to"]): edge["shift"] for edge in before["edges"]}
    kept: dict[frozenset[str], dict[str, Any]] = {}
    for row, edge in enumerate(edges, 1):
        ends = tuple(edge[end] for end in ("from", "to") if end in edge)
        if not ends or deleted.intersection(ends):
            continue
        if len(set(ends)) < 2:
            raise IsingError(f"Row {row} of the edges needs two different nodes.")
        if frozenset(ends) in kept:
            raise IsingError(f"Row {row} lists the edge {'–'.join(ends)} again. Keep one row for it.")
        kept[frozenset(ends)] = {"weight": 1, "shift": shifts.get(ends, (0, 0))} | edge
        nodes += [{"label": label} for label in ends if label not in listed]
        listed.update(ends)
    return {
        "nodes": [_spot(k) | {"field": 0} | node for k, node in enumerate(nodes)],
        "edges": list(kept.values()),
    }


def _spot(k: int) -> dict[str, float]:
    """A place for the k-th node, on a sunflower's spiral so that no two meet."""
    angle, radius = 2.39996 * k, 0.45 * SIDE * math.sqrt((k % 24 + 3) / 27)
    return {
        "x": round(SIDE / 2 + radius * math.sin(angle), 1),
        "y": round(SIDE / 2 + radius * math.cos(angle), 1),
    }
