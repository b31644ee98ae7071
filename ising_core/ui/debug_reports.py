"""The two checkers' reports, on a page."""

from dataclasses import dataclass
from typing import Any

import streamlit as st
from numpy.typing import NDArray

from ising_core.analysis.check_reduction import ReductionReport, describe_model
from ising_core.analysis.check_samples import SampleReport
from ising_core.analysis.checking.planted import SHOWCASE
from ising_core.analysis.checking.runs import Reduction, play
from ising_core.figures.evidence import reduction_frame, samples_frame
from ising_core.figures.narration.programs import narrate_run
from ising_core.figures.reels import Reel
from ising_core.inputs import Progress
from ising_core.model import Model
from ising_core.sampling.draws import sample
from ising_core.ui.jobs import remember, with_progress
from ising_core.ui.player import picture, player
from ising_core.ui.text import plain

_BOXES = {"pass": st.success, "fail": st.error, "inconclusive": st.warning}


def show_samples(report: SampleReport, *, with_cause: bool = True) -> None:
    """The verdict, the picture, and what the verdict rests on."""
    cause = f"  \n**Likely cause.** {plain(report.cause)}" if report.cause and with_cause else ""
    _BOXES[report.verdict](f"**{report.verdict.title()}.** {plain(report.message)}{cause}")
    if frame := remember("debug samples", report, lambda: samples_frame(report)):
        picture("debug samples", frame, reserve=400, beside=bool(frame.aside))
    if report.power:
        st.caption(plain(report.power))


def show_reduction(fn: Reduction, report: ReductionReport) -> None:
    """The verdict, the two laws on the counterexample, and the coins of one run."""
    model = report.counterexample
    where = f"  \n**Smallest counterexample:** {plain(describe_model(model))}." if model else ""
    _BOXES[report.verdict](f"**{report.verdict.title()}.** {plain(report.message)}{where}")
    if frame := remember("debug laws", report, lambda: reduction_frame(report)):
        picture("debug laws", frame, reserve=460, beside=True)
    _coins(fn, report)


@dataclass
class _Replay:
    """The run on show: the report's own, until the viewer turns a coin or asks for others."""

    model: Model
    start: NDArray[Any] | None
    forced: tuple[bool, ...]
    seed: int = 0
    opening: int = 0
    heads: tuple[bool, ...] = ()

    def turn(self, action: str, step: int) -> None:
        coin = int(action)
        self.forced, self.opening = (*self.heads[:coin], not self.heads[coin]), step

    def another(self) -> None:
        self.start, self.forced, self.seed, self.opening = None, (), self.seed + 1, 0


def _coins(fn: Reduction, report: ReductionReport) -> None:
    run = report.run
    replay = remember(
        "debug replay",
        report,
        lambda: _Replay(run.model, run.start, tuple(run.heads)) if run else _Replay(SHOWCASE, None, ()),
    )
    row = st.container(horizontal=True, vertical_alignment="center")
    own = (
        "A run that ends in the most overweighted state" if report.fault == "law" else "The run that shows it"
    )
    row.markdown(f"**{own if replay.start is not None else 'A run from a perfect draw'}**, coin by coin.")
    row.button("Another run", on_click=replay.another)

    def work(progress: Progress) -> tuple[tuple[bool, ...], Reel]:
        start = replay.start
        if start is None:
            start = getattr(sample(replay.model, rng=replay.seed, progress=progress), report.source)
        played = play(fn, replay.model, start, replay.forced, seed=replay.seed)
        frames = list(narrate_run(played, report.source, report.target))
        return tuple(played.heads), Reel.of(frames, opening=min(replay.opening, len(frames) - 1), speed=1)

    if found := with_progress(
        "debug run", (report, replay.seed, replay.forced), work, "Running the function…"
    ):
        replay.heads, reel = found
        player("debug run", reel, reserve=430, beside=True, on_action=replay.turn)
