"""Heavy jobs take short turns, so that together they always leave a core to the pages of a whole class."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from joblib import cpu_count

SEATS = max(1, cpu_count() - 1)
TURN = 0.05  # seconds
_queue: deque[object] = deque()
_moved = threading.Condition()


@contextmanager
def taking_turns(progress: Callable[[float], object]) -> Iterator[Callable[[float], object]]:
    """A progress callback that, once a turn is up, waits at the back of the queue."""
    ticket, began = object(), 0.0

    def leave() -> None:
        with _moved:
            if ticket in _queue:
                _queue.remove(ticket)
            _moved.notify_all()

    def report(share: float) -> None:
        nonlocal began
        if time.monotonic() - began > TURN:
            leave()
            progress(share)
            with _moved:
                _queue.append(ticket)
                # A job that is slow to give up its seat must not stop the rest.
                _moved.wait_for(lambda: _queue.index(ticket) < SEATS, 0.5 + 3 * TURN * len(_queue))
            began = time.monotonic()

    try:
        report(0)
        yield report
    finally:
        leave()
