"""Debug: is this program right? For planted faults, a file of samples, or the user's own reduction."""

import os
import random
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ising_core.analysis.check_reduction import ReductionReport, check_reduction
from ising_core.analysis.check_samples import SampleReport
from ising_core.analysis.checking.loading import USUAL_WORLDS, load_reduction, named_worlds, split_name
from ising_core.analysis.checking.planted import DRAWS, FAULTS, SHOWCASE, Fault
from ising_core.analysis.checking.runs import Reduction
from ising_core.files import read_file
from ising_core.formats.checking import case_json, check_samples
from ising_core.inputs import IsingError, Progress, part
from ising_core.model import Model
from ising_core.ui.debug_reports import show_reduction, show_samples
from ising_core.ui.jobs import remember, with_progress
from ising_core.ui.server import REDUCTION
from ising_core.ui.session import Session
from ising_core.ui.shell import open_page
from ising_core.ui.text import plain, show_problem
from ising_core.ui.views import choose_view
from ising_core.worlds import WORLDS

VIEWS = {
    "planted": "Planted faults",
    "hidden": "Find the bug",
    "samples": "Your samples",
    "reduction": "Your reduction",
}
MOST_PLANTED = 2000  # nodes + edges, for a program in plain Python
MOST_IN_CASE = 10**6
EXAMPLE = """from math import tanh

def subgraph_to_bonds(model, subgraph, coin):
    return [kept or coin(tanh(beta)) for kept, beta in zip(subgraph, model.couplings)]"""
_BARE: dict[str, Any] = {"persist_state": "session", "label_visibility": "collapsed"}


def show() -> None:
    session = open_page("debug")
    row = st.container(horizontal=True, vertical_alignment="center")
    view = choose_view(row, "debug_view", VIEWS, "reduction" if os.environ.get(REDUCTION) else None)
    {"planted": _planted, "hidden": _hidden, "samples": _samples, "reduction": _reduction}[view](session, row)


def _planted(session: Session, row: DeltaGenerator) -> None:
    name = row.selectbox(
        "Fault", FAULTS, format_func=lambda name: FAULTS[name].title, key="debug_fault", width=290, **_BARE
    )
    fault, model = FAULTS[name], session.model
    fits = model.n + len(model.edges) <= MOST_PLANTED and not (model.couplings < 0).any()
    own = row.toggle(
        "My model",
        key="debug_own",
        persist_state="session",
        disabled=not fits,
        help=f"Use the sidebar’s model, if it is a ferromagnet of up to {MOST_PLANTED:,} nodes and edges.",
    )
    st.markdown(plain(fault.why))
    report = _planted_samples(fault, model if own and fits else SHOWCASE, session.setup.seed)
    if report and report.verdict != "fail":
        st.caption("On this model the fault is too small to see, or changes nothing. A pass is no proof.")
    _planted_code(fault)


@dataclass
class _Game:
    """The faults in a random order, and which of them is up."""

    order: list[str] = field(default_factory=lambda: random.sample(list(FAULTS), len(FAULTS)))
    round: int = 0

    @property
    def fault(self) -> Fault:
        return FAULTS[self.order[self.round % len(self.order)]]

    def another(self) -> None:
        self.round += 1
        st.session_state["debug_guess"] = None


def _hidden(session: Session, row: DeltaGenerator) -> None:
    game, titles = remember("debug game", None, _Game), [fault.title for fault in FAULTS.values()]
    guess = row.selectbox(
        "Your guess", titles, None, placeholder="Which fault is it?", key="debug_guess", width=290, **_BARE
    )
    row.button("Next bug", on_click=game.another)
    fault = game.fault
    if guess == fault.title:
        st.markdown(f"**✓ Right.** {plain(fault.why)}")
    elif guess:
        st.markdown("**✗ Not that one.** Look at which world this is, and at which way each edge errs.")
    else:
        st.markdown(
            f"A program with one mistake made these samples of the **{fault.target}**. Which mistake?"
        )
    _planted_samples(fault, SHOWCASE, session.setup.seed, with_cause=guess == fault.title)
    if guess == fault.title:
        _planted_code(fault)


def _planted_samples(
    fault: Fault, model: Model, seed: int, *, with_cause: bool = True
) -> SampleReport | None:
    def work(progress: Progress) -> SampleReport:
        count = DRAWS if model is SHOWCASE else 2000
        states = fault.samples(model, count, rng=seed, progress=part(progress, 0, 2))
        return check_samples(model, states, world=fault.target, rng=seed, progress=part(progress, 1, 2))

    if report := with_progress(
        "debug planted", (fault, model, seed), work, "Running the program, and checking it…"
    ):
        show_samples(report, with_cause=with_cause)
    return report


def _planted_code(fault: Fault) -> None:
    if not fault.source:
        return
    st.markdown("#### The same fault, found by following every coin")
    st.code(f"- {fault.right}\n+ {fault.wrong}", language="diff")
    check = partial(check_reduction, fault.reduction, fault.source, fault.target)
    if report := with_progress(
        "debug code", fault, lambda progress: check(progress=progress), "Following the coins…"
    ):
        show_reduction(fault.reduction, report)


def _samples(session: Session, row: DeltaGenerator) -> None:
    model = session.model
    world = row.selectbox(
        "World",
        WORLDS,
        format_func=lambda name: f"The samples are {name}" + "s" * (name == "subgraph"),
        key="debug_world",
        width=250,
        **_BARE,
    )
    row.download_button(
        "Download a test case",
        lambda: case_json(model),
        "ising-test-case.json",
        on_click="ignore",
        disabled=model.n + len(model.edges) > MOST_IN_CASE,
        help="The sidebar’s model, the order of its nodes and edges, and the exact probabilities, if known.",
    )
    upload = st.file_uploader("Samples", key="debug_upload", label_visibility="collapsed")
    if upload is None:
        width = f"{model.n:,} nodes" if world == "spins" else f"{len(model.edges):,} edges"
        st.info(
            "Do your program’s samples have the law of the model in the sidebar? Upload CSV, whitespace, "
            ".npy or .npz, with a row for each sample in the order that they were made, and a column of ±1 "
            f"or 0/1 for each of the {width}. Named columns are matched by name. About 2,000 independent "
            "draws make a good test."
        )
        return
    data, seed = upload.getvalue(), session.setup.seed

    def work(progress: Progress) -> SampleReport:
        return check_samples(
            model, read_file(data, name=upload.name), world=world, rng=seed, progress=progress
        )

    if report := with_progress(
        "debug upload", (upload.file_id, model, world, seed), work, "Checking the samples…"
    ):
        show_samples(report)


def _reduction(session: Session, row: DeltaGenerator) -> None:
    if not (name := os.environ.get(REDUCTION)):
        st.markdown(
            "Write `fn(model, state, coin)` in plain Python, and start the app with its name. This page then "
            "follows every sequence of its coins on small graphs, and plays them. Code never comes through "
            "the browser."
        )
        st.code("ising --reduction my_file.py:subgraph_to_bonds", language="bash")
        st.code(EXAMPLE, language="python")
        return
    pairs = [f"{source} → {target}" for source in WORLDS for target in WORLDS]
    st.session_state.setdefault("debug_worlds", " → ".join(named_worlds(name) or USUAL_WORLDS))
    source, target = row.selectbox("Worlds", pairs, key="debug_worlds", width=200, **_BARE).split(" → ")
    if row.button("Check again", help="Load the file as it is now."):
        st.session_state["debug_checks"] = st.session_state.get("debug_checks", 0) + 1
    try:
        path, function = split_name(name)
    except IsingError as error:
        show_problem(error)
        return
    row.markdown(plain(f"{path.name}:{function}"), width="content")

    def work(progress: Progress) -> tuple[Reduction, ReductionReport]:
        fn = load_reduction(name)
        return fn, check_reduction(fn, source, target, progress=progress)

    identity = path.stat().st_mtime_ns, st.session_state.get("debug_checks"), source, target
    if found := with_progress("debug own", identity, work, "Following the coins…"):
        show_reduction(*found)
