"""Tasks on this machine's threads, or on a Dask cluster. Either way their rows arrive as they end."""

import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import CancelledError
from functools import partial
from typing import TypeAlias

from joblib import Parallel, delayed

from ising_core.analysis.sweeps.tasks import Row, Task, run_task
from ising_core.graphs.graph import Graph
from ising_core.inputs import IsingError

Report: TypeAlias = Callable[[Task, float], None]
Results: TypeAlias = Generator[tuple[Task, list[Row]], None, None]
CONNECT_SECONDS = 10


def on_threads(
    graphs: Mapping[int, Graph], tasks: Sequence[Task], report: Report, *, workers: int
) -> Results:
    """Kernels release the GIL, and threads share the graph and the compiled code, so they start at once."""
    over = threading.Event()

    def tick(task: Task, share: float) -> None:
        if over.is_set():
            raise InterruptedError  # the caller has left, and joblib cannot stop a thread
        report(task, share)

    def work(task: Task) -> tuple[Task, list[Row]]:
        return task, run_task(graphs[task.size], task, partial(tick, task))

    parallel = Parallel(workers, require="sharedmem", return_as="generator_unordered", batch_size=1)
    try:
        yield from parallel(map(delayed(work), tasks))
    finally:
        over.set()


def on_dask(graphs: Mapping[int, Graph], tasks: Sequence[Task], report: Report, *, scheduler: str) -> Results:
    """The scheduler gives a lost worker's tasks to the others."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise IsingError("A scheduler needs Dask. Install it: pip install 'ising-worlds[dask]'.") from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise IsingError(
            f"No Dask scheduler answers at {scheduler!r} ({error}). Start one with `dask scheduler`, "
            "and give the address that it prints."
        ) from None
    with client:
        # A graph travels once, as a task's result. Scattered data would be lost with its worker.
        sent = {size: client.submit(_same, graph, pure=False) for size, graph in graphs.items()}
        futures = {client.submit(run_task, sent[task.size], task, pure=False): task for task in tasks}
        try:
            for future in as_completed(futures, loop=client.loop):
                yield futures[future], future.result()
        except (KilledWorker, OSError, CancelledError, ImportError) as error:
            raise IsingError(
                f"The Dask cluster failed: {error!r}. Check that it is up, and that its scheduler and "
                "workers all have Ising Worlds. Then run this again."
            ) from None


def _same(graph: Graph) -> Graph:
    return graph
