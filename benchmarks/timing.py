"""What the benchmarks share: interleaved CPU times, and Markdown tables."""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence


def cpu_seconds(job: Callable[[], object]) -> float:
    """The CPU time of one call."""
    start = time.process_time()
    job()
    return time.process_time() - start


def interleaved(*jobs: Callable[[], object], rounds: int = 5) -> list[float]:
    """Each job's median CPU time. They take turns, so that drift hits all alike, after one untimed round."""
    times = [[cpu_seconds(job) for job in jobs] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*times[1:], strict=True)]


def verdict(met: bool) -> str:
    """A table's word on a target."""
    return "met" if met else "**missed**"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, title: str = "") -> None:
    """Print a Markdown table, each row as it arrives. Floats get three significant digits."""
    if title:
        print(f"### {title}\n")
    print(_line(header), _line(["---"] * len(header)), sep="\n")
    for row in rows:
        print(_line(row), flush=True)
    print()


def _line(cells: Sequence[object]) -> str:
    return "| " + " | ".join(_text(cell) for cell in cells) + " |"


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:,.0f}" if abs(cell) >= 100 else f"{cell:.3g}"
    return str(cell)
