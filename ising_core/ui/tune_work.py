"""A study under way: the rows so far, and in the end its result."""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import pandas as pd

from ising_core.analysis import race
from ising_core.analysis.sweeps import tasks
from ising_core.figures.studies import Study
from ising_core.figures.tuning import Result, exact_under
from ising_core.graphs.recipes import Recipe
from ising_core.ui.jobs import remember
from ising_core.ui.turns import taking_turns


class Work:
    """What is done stays done, whoever cancels. Of viewers who share it, one works and the others watch."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.rows: dict[Any, tasks.Row] = {}
        self.result: Result | None = None
        self.exact: pd.DataFrame | None = None
        self.finished = False
        self._share = 0.0
        self._busy = threading.Lock()

    def carry_on(self, progress: Callable[[float], object]) -> None:
        def report(share: float) -> None:
            self._share = share
            progress(share)

        while not self._busy.acquire(timeout=0.1):
            progress(self._share)
        try:
            if not self.finished:
                with taking_turns(report) as tick:
                    self._work(tick)
        finally:
            self._busy.release()

    def so_far(self) -> Result | None:
        """The result, or the rows that have arrived. Curves have axes even before the first."""
        if self.result is not None or not (self.rows or self.study.name == "curves"):
            return self.result
        rows = [row for _, row in sorted(self.rows.copy().items())]
        return self.study.so_far(rows, race.COLUMNS if self.study.name == "race" else tasks.COLUMNS)

    def _work(self, tick: Callable[[float], object]) -> None:
        if self.result is None:
            self.result = self.study.run(rows=self.rows, progress=tick)
        self.exact = exact_under(self.result, self.study.source, tick)
        self.finished = True


def work_on(study: Study, view: str) -> Work:
    """A class that follows one link shares one study. A graph of one's own stays with its viewer."""
    return remember(
        f"tune work {view}", study, lambda: (_shared if isinstance(study.source, Recipe) else Work)(study)
    )


_shared = lru_cache(maxsize=64)(Work)
