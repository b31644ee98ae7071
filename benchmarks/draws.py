"""Perfect draws, the reductions, memory, and what the app waits for."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

import networkx as nx

import ising_core as ic
from benchmarks.chains import Row, critical, settled, untuned_models
from benchmarks.timing import cpu_seconds, interleaved, print_table, verdict
from ising_core.sampling.clusters import cluster_labels
from ising_core.sampling.methods import METHODS

FIRST_PICTURE = """
import time
import ising_core as ic
from ising_core.sampling.clusters import cluster_labels
chain = ic.Chain(model := ic.Model(ic.lattice("square", 16, periodic=True), 0.44), start="perfect")
chain.advance(1)
cluster_labels(model, chain.state().bonds)
print(time.process_time())
"""
# The peak of all allocations, the graph's and the model's too, once a small run has loaded the code.
PEAK_MEMORY = """
import sys, tracemalloc
import ising_core as ic
for side in (64, 1024):
    tracemalloc.start()
    graph = ic.lattice("square", side, periodic=True)
    if sys.argv[1] == "sample":
        ic.sample(ic.Model(graph, 0.25))
    else:
        chain = ic.Chain(ic.Model(graph, 0.44), sys.argv[1], start="cold")
        chain.run(1)
        chain.state()
    peak = tracemalloc.get_traced_memory()[1] / side**2
    tracemalloc.stop()
print(peak)
"""


def in_new_process(script: str, *arguments: str, **environment: str) -> float:
    return float(
        subprocess.check_output([sys.executable, "-c", script, *arguments], env=os.environ | environment)
    )


def row(job: str, value: float, unit: str, most: float | None = None) -> Row:
    return [job, value, unit, f"at most {most}, {verdict(value <= most)}" if most else ""]


def seconds_a_draw(model: ic.Model, seeds: int) -> float:
    """Single draws, as the app makes them: the mean over seeds, since the depth of the past is random."""
    return sum(cpu_seconds(partial(ic.sample, model, rng=seed)) for seed in range(seeds)) / seeds


def perfect_draws() -> Iterator[Row]:
    ten_edges = ic.Model(nx.complete_graph(5), 0.3)
    ic.sample(ten_edges)
    yield row(
        "A million perfect draws on ten edges",
        cpu_seconds(partial(ic.sample, ten_edges, 10**6, rng=0)),
        "s",
        5,
    )
    for side, seeds, most in (64, 20, None), (128, 10, 0.25), (256, 4, 3):
        plain = seconds_a_draw(critical("square", side), seeds)
        yield row(f"A perfect draw, critical square {side}", plain, "s", most)
        for field in (1e-4, 0.1):
            ratio = seconds_a_draw(critical("square", side, field), seeds) / plain
            yield row(f"… in a field of {field}, with 1.5× the edges", ratio, "×", 1.5)
    for name, make in untuned_models().items():
        yield row(f"A perfect draw, {name}", seconds_a_draw(make(), 1), "s")


def reductions() -> Iterator[Row]:
    for side in (64, 256, 1024):
        model = critical("square", side)
        bonds = settled(model, "swendsen-wang").states(2**21 // model.n).bonds
        [seconds] = interleaved(partial(ic.bonds_to_subgraph, model, bonds))
        yield row(f"Bonds → subgraph, critical square {side}", seconds / 2**21 * 1e9, "ns a node", 25)


def frames() -> Iterator[Row]:
    def frame(chain: ic.Chain) -> None:
        chain.advance(1)
        cluster_labels(chain.model, chain.state().bonds)

    for side in (128, 512):
        chain = settled(critical("square", side), "swendsen-wang")
        graph = chain.model.graph
        steady, changed = interleaved(
            partial(frame, chain),
            lambda: frame(ic.Chain(ic.Model(graph, 0.45), start=chain.spins)),  # noqa: B023
        )
        yield row(f"A sweep, its three worlds and its clusters, square {side}", steady * 1e3, "ms")
        yield row("… just after a change of β", changed * 1e3, "ms")


def footprint() -> Iterator[Row]:
    for method in ("sample", *METHODS):
        yield row(
            f"Peak memory, `{method}`, square 1024", in_new_process(PEAK_MEMORY, method), "bytes a node", 150
        )
    with tempfile.TemporaryDirectory() as empty:
        for start, most in ("compiling", 12), ("from the cache", None):
            yield row(
                f"Import and first frame, {start}",
                in_new_process(FIRST_PICTURE, NUMBA_CACHE_DIR=empty),
                "s",
                most,
            )


if __name__ == "__main__":
    rows = (row for rows in (perfect_draws(), reductions(), frames(), footprint()) for row in rows)
    print_table(["Job", "Measured", "Unit", "Target"], rows, title="Draws, reductions and memory")
