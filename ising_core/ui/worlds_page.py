"""The main page: the three worlds of one chain, with β and the field at hand."""

import importlib
import math
import threading
from functools import cache
from typing import Any

import numpy as np
import streamlit as st

from ising_core.formats.links import number_text, read_setting, to_link
from ising_core.graphs.graph import Graph
from ising_core.graphs.recipes import largest_beta
from ising_core.inputs import IsingError
from ising_core.sampling.methods import METHODS
from ising_core.ui.jobs import remember
from ising_core.ui.pages import go_to
from ising_core.ui.player import mount_player, projector_of, up_to_date
from ising_core.ui.session import Session
from ising_core.ui.shell import open_page, write_address
from ising_core.ui.take_away import take_away

KEY = "worlds"
_compiled: set[str] = set()  # the methods that have made a sweep in this process


def show() -> None:
    session = open_page("worlds")
    _player()
    with st.container(horizontal=True, gap="xsmall"):
        if st.button("Step through this frame"):
            go_to("step")
        take_away(session)


@st.fragment
def _player() -> None:
    session, projector = up_to_date(), projector_of(KEY)

    def answer() -> dict[str, Any]:
        with projector.lock:
            projector.load(session.movie, session.layer, session.step)
            return projector.reply()

    reply = answer()
    if problem := reply.get("broken"):  # such as a perfect draw of a frustrated model
        session.cancel()
        projector.problem, reply = problem, answer()
    movie = session.movie
    session.settle()
    if any(frame["step"] > movie.first for frame in reply["frames"]):
        _compiled.add(movie.method)
        _preload()
    if reply.get("busy"):
        reply["busy"] = reply["busy"] | {
            "text": _busy_text(session, reply["busy"]["share"]),
            "cancellable": True,
        }
    reply["reel"] |= {"carriedOn": session.carried_on, "speed": session.speed}
    reply["dials"] = remember("dials", (movie, session.speed, session.layer), lambda: _dials(session))

    def on_step(step: int) -> None:
        if session.movie is movie:
            session.step = step

    mount_player(
        KEY, reply, lambda message: _obey(session, message), reserve=300, on_step=on_step, notice=movie.notice
    )
    write_address(session)


@cache
def _preload() -> None:
    """Once the first picture is up, import what is slow to import, so that no other page waits for it."""
    slow = ("pandas", "arviz_stats.base", "ising_core.ui.tune_page")
    threading.Thread(target=lambda: list(map(importlib.import_module, slow)), daemon=True).start()


def _obey(session: Session, message: dict[str, Any]) -> None:
    if "cancel" in message:
        session.cancel()
    elif start := message.get("restart"):
        seed = session.setup.seed + (start == "another")
        session.restart(start="perfect" if start == "another" else start, seed=seed)
    elif "change" in message:
        settings: dict[str, Any] = {}
        for name, text in message["change"].items():
            settings |= read_setting(name, text, session.setup)
        (session.restart if "seed" in settings else session.change)(**settings)


def _busy_text(session: Session, share: float) -> str:
    movie = session.movie
    if movie.method not in _compiled and not share:
        return "Compiling the samplers. The very first start takes some seconds."
    if movie.seen(session.step):
        return (
            "Laying out the graph…" if not session.graph.has_positions and not share else "Running the chain…"
        )
    if session.step > movie.first:
        return f"Running the chain up to step {session.step:,}…"
    return "Drawing a perfect sample…" if str(movie.start) == "perfect" else "Starting the chain…"


def _dials(session: Session) -> dict[str, Any]:
    setup, graph = session.setup, session.graph
    most = remember("beta range", graph, lambda: largest_beta(graph))
    try:
        link = {"link": to_link(setup, with_step=False)}
    except IsingError as error:
        link = {"noLink": str(error)}
    return link | {
        "beta": number_text(setup.beta).replace("inf", "∞"),
        "field": number_text(setup.field).replace("inf", "∞"),
        "seed": str(setup.seed),
        "method": setup.method,
        "unit": setup.unit,
        "methods": {name: method.title for name, method in METHODS.items()},
        "betaMost": most,
        "betaStep": f"1e{math.floor(math.log10(most)) - 3}",
        "critical": graph.critical_beta,
        "betaReadout": _beta_readout(graph, setup.beta),
        "fieldReadout": f"h = field / β = {_figure(setup.field / setup.beta if setup.beta else math.nan)}",
    }


def _beta_readout(graph: Graph, beta: float) -> str:
    low, high = remember("weight range", graph, lambda: _weight_range(graph))

    def span(of: Any) -> str:
        return " to ".join(dict.fromkeys(_figure(of(beta * weight)) for weight in (low, high)))

    p, tanh = span(lambda coupling: -math.expm1(-2 * coupling)), span(math.tanh)
    return f"T = {_figure(1 / beta if beta else math.inf)}     p = {p}     λ = {tanh}"


def _weight_range(graph: Graph) -> tuple[float, float]:
    weights = np.abs(graph.weights[np.isfinite(graph.weights) & (graph.weights != 0)])
    return (float(weights.min()), float(weights.max())) if weights.size else (1.0, 1.0)


def _figure(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value + 0:.4g}".replace("inf", "∞").replace("-", "−")
