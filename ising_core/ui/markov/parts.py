"""What the views share: a small model, its potentials, and ways to pick and to name things."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from itertools import combinations

import numpy as np
import streamlit as st

from ising_core.exact.independence import Witness
from ising_core.exact.markov import Potentials, model_logs, potentials_of_logs
from ising_core.figures.frames import Mark
from ising_core.graphs.graph import Graph
from ising_core.inputs import Floats
from ising_core.model import Model
from ising_core.ui.jobs import remember
from ising_core.ui.session import Session
from ising_core.ui.stand_in import model_or_stand_in
from ising_core.ui.text import plain

MOST_NODES = 16
HOUSE = Graph(
    "ABCDE",
    [(0, 1), (0, 2), (1, 2), (1, 3), (2, 4), (3, 4)],
    weights=[1, 1, 0.5, 1, 1.5, 1],
    positions=[(0.7, 1.7), (0, 1), (1.4, 1), (0, 0), (1.4, 0)],
)
SPARES = [("a house", HOUSE)]


def spin_law(session: Session, least: int = 1) -> tuple[Model, Floats]:
    """A small model whose spin law is positive, and that law's logs."""
    model = model_or_stand_in(
        session,
        lambda model: least <= model.n <= MOST_NODES and not model.has_locks,
        f"{least} to {MOST_NODES} nodes, with no lock or pin",
        SPARES,
    )
    return model, remember("spin logs", model, lambda: model_logs(model))


def tolerance(logs: Floats) -> float:
    """What counts as zero: rounding grows with the logs."""
    return max(1e-9, 1e-12 * float(np.abs(logs).max()))


def terms_of(logs: Floats, measure: str | None = None) -> Potentials:
    """The potentials that are not zero, from the point where every index is 0, or from a measure."""
    return potentials_of_logs(logs, measure=measure, atol=tolerance(logs))


def joined_pairs(model: Model) -> set[tuple[int, ...]]:
    """The graph's edges, each as a sorted pair."""
    return {tuple(sorted(pair)) for pair in model.graph.edges.tolist()}


def strangers(nodes: Iterable[int], joined: set[tuple[int, ...]]) -> tuple[int, ...]:
    """The first two of the nodes that are not neighbours, or () if they form a clique."""
    return next((pair for pair in combinations(sorted(nodes), 2) if pair not in joined), ())


def pick(
    label: str,
    key: str,
    names: Sequence[str],
    default: Callable[[], Iterable[int]],
    most: int,
    *,
    reset: object = None,
) -> list[int]:
    """Some of the names, by index. The choice lasts for as long as the names and ``reset`` do."""
    if st.session_state.get(f"{key} names") != (names, reset) or key not in st.session_state:
        st.session_state[f"{key} names"], st.session_state[key] = (names, reset), list(default())
    st.session_state[key] = st.session_state[key][-most:]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(label, width="content")
        chosen = st.pills(
            label, range(len(names)), format_func=lambda k: plain(names[k]), selection_mode="multi", key=key,
            label_visibility="collapsed", persist_state="session",
        )  # fmt: skip
    return sorted(chosen)


def toggle(key: str, item: int | None) -> None:
    """For a click on the picture: put an item into a ``pick``, or take it out."""
    if item is not None:
        chosen = st.session_state[key]
        st.session_state[key] = [k for k in chosen if k != item] if item in chosen else [*chosen, item]


def node_names(model: Model) -> list[str]:
    return [model.node_name(node) for node in range(model.n)]


def set_name(names: Sequence[str], members: Iterable[int]) -> str:
    """A set in braces, as plain text."""
    return "{" + ", ".join(names[member] for member in members) + "}"


def signed(value: float, digits: int = 3) -> str:
    return f"{value:+.{digits}g}".replace("-", "−") if round(value, 9) else "0"


def ringed(colour: str, names: Sequence[str], nodes: Sequence[int]) -> Mark:
    """Rings on some nodes, with their names moved clear of the rings."""
    return Mark(colour, nodes, texts=[names[node][:20] for node in nodes])


def html_table(header: Sequence[str], rows: Iterable[Sequence[object]], shaded: int = 1) -> str:
    """A table with bands of so many rows. Every cell is plain text."""

    def line(tag: str, cells: Sequence[object], shade: bool) -> str:
        inner = "".join(f'<{tag} style="padding: 0.1em 0.5em">{escape(str(cell))}</{tag}>' for cell in cells)
        return f'<tr style="{"background: #8883" * shade}">{inner}</tr>'

    body = "".join(line("td", row, k // shaded % 2 == 0) for k, row in enumerate(rows))
    style = "width: 100%; margin: 0.5em 0; border-collapse: collapse; text-align: left"
    return f'<table style="{style}">{line("th", header, False)}{body}</table>'


def witness_text(witness: Witness, names: Sequence[str], values: Sequence[Sequence[str]]) -> str:
    """Why a positive law is not Markov on a graph, as plain text."""
    node, other = witness.node, witness.differing[0]
    first, second = (values[other][state[other]] for state in (witness.first, witness.second))
    rest = [k for k in range(len(names)) if k not in (node, other) and len(values[k]) > 1]
    given = ", ".join(f"{names[k]} {values[k][witness.first[k]]}" for k in rest)
    given = "one state of the others" if len(rest) > 5 else given
    return f"Given {given}: " * bool(rest) + (
        f"{names[node]} is {values[node][witness.first[node]]} with probability {witness.first_chance:.4g} "
        f"if {names[other]} is {first}, but {witness.second_chance:.4g} if it is {second}. "
        f"Yet {names[other]} is not a neighbour of {names[node]}."
    )
