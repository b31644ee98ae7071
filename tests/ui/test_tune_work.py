import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ising_core.figures.studies import Study
from ising_core.graphs.recipes import Recipe
from ising_core.ui import turns
from ising_core.ui.tune_work import Work


def test_a_job_that_never_ends_lets_another_through(monkeypatch):
    monkeypatch.setattr(turns, "TURN", 0.2)
    monkeypatch.setattr(turns, "SEATS", 1)
    seated, stop = threading.Event(), threading.Event()

    def hog():
        with turns.taking_turns(bool) as tick:
            while not stop.wait(0.002):
                seated.set()
                tick(0)

    with ThreadPoolExecutor() as pool:
        pool.submit(hog)
        seated.wait()
        try:
            with turns.taking_turns(bool):
                assert len(turns._queue) == 2  # the hog still wants its seat
                seated.clear()
                time.sleep(turns.TURN / 2)
                assert not seated.is_set()  # and is made to wait
        finally:
            stop.set()
    assert not turns._queue


def test_work_that_was_cancelled_carries_on_to_the_same_table(monkeypatch):
    monkeypatch.setattr(turns, "TURN", 0)
    study = Study.of("curves", Recipe(size=3), betas=(0.1, 0.2, 0.3), sweeps=100, rng=0)
    work = Work(study)

    def cancel(share):
        if work.rows:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        work.carry_on(cancel)
    [first] = work.rows.values()
    work.carry_on(bool)
    assert next(iter(work.rows.values())) is first
    assert work.result.equals(study.run())
