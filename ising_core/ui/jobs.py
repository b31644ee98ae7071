"""Long work in a thread, so that a page can show its progress, cancel it, and be rerun meanwhile."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

import streamlit as st

from ising_core.inputs import IsingError
from ising_core.ui.text import show_problem

Result = TypeVar("Result")
Report = Callable[[float], None]
ABANDONED_AFTER = 20  # seconds without a look, after which the viewer has left


class Cancelled(Exception):
    """Raised in the work's progress callback."""


class Job(Generic[Result]):
    """Runs ``work(progress)`` at once. The work must not call Streamlit."""

    def __init__(self, work: Callable[[Report], Result]) -> None:
        self.share = 0.0
        self.cancelled = False
        self.abandoned = False
        self._watched = time.monotonic()
        self._done = threading.Event()
        self._error: Exception | None = None
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[Report], Result]) -> None:
        try:
            self._result = work(self._report)
        except Cancelled:
            pass
        except Exception as error:  # raised again in the page, by result()
            self._error = error
        finally:
            self._done.set()

    def _report(self, share: float) -> None:
        self.share = min(max(float(share), 0.0), 1.0)
        self.abandoned = time.monotonic() - self._watched > ABANDONED_AFTER
        if self.cancelled or self.abandoned:
            raise Cancelled

    def wait(self, seconds: float) -> bool:
        """Whether the work ends within this time."""
        self._watched = time.monotonic()
        return self._done.wait(seconds)

    def cancel(self) -> None:
        self.cancelled = True

    def result(self) -> Result:
        if self._error:
            raise self._error
        return self._result


def remember(key: str, identity: Hashable, build: Callable[[], Result]) -> Result:
    """What ``build`` gave for this viewer, for as long as the identity stays equal.

    A Model or a Graph in the identity counts as equal only to itself.
    """
    kept = st.session_state.get(f"kept {key}")
    if kept is None or kept[0] != identity:
        kept = st.session_state[f"kept {key}"] = identity, build()
    return kept[1]


def with_progress(
    key: str,
    identity: Hashable,
    work: Callable[[Report], Result],
    label: str,
    *,
    on_wait: Callable[[], Any] | None = None,
) -> Result | None:
    """The result of ``work(progress)``, remembered like ``remember``'s.

    Slow work shows a progress bar and Cancel, and calls ``on_wait`` a few times a second. After Cancel
    or an IsingError, which is shown, the result is None.
    """
    slot = f"job {key}"
    known, job = st.session_state.get(slot, (None, None))
    if job is None or known != identity or job.abandoned:
        if job:
            job.cancel()
        job = Job(work)
        st.session_state[slot] = identity, job
    place = st.empty()
    if not job.cancelled and not job.wait(0.1 if on_wait else 0.4):
        row = place.container(horizontal=True, vertical_alignment="bottom")
        bar = row.empty()
        row.button("Cancel", key=f"cancel {key}", on_click=job.cancel)
        while not job.cancelled:
            bar.progress(job.share, label)
            if on_wait:
                on_wait()
            if job.wait(0.2):
                break
        place.empty()
    if job.cancelled:
        row = place.container(horizontal=True, vertical_alignment="center")
        row.caption("Cancelled.", width="content")
        row.button("Start again", key=f"again {key}", on_click=st.session_state.pop, args=(slot, None))
        return None
    try:
        return job.result()
    except IsingError as error:
        show_problem(error)
        return None
