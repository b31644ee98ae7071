"""Exact and estimated partition functions, and potentials. Run: python -m benchmarks.exact"""

from contextlib import suppress

import dimod
import networkx as nx
import numpy as np
from dwave.samplers import TreeDecompositionSampler

import ising_core as ic
from benchmarks.timing import cpu_seconds, interleaved, print_table, verdict
from ising_core.analysis.free_energy import METHODS
from ising_core.exact.markov import model_logs
from ising_core.exact.partition import exact_method
from ising_core.model import as_graph

CRITICAL = np.arcsinh(1) / 2


def uneven(graph, *, field=0.0, low=0.5):
    """A new model each time, so that no run reuses the order that another found."""
    graph, rng = as_graph(graph), np.random.default_rng(0)
    weights = rng.uniform(low, 1.5, len(graph.edges))
    return ic.Model(graph.replace(weights=weights), 0.44, field=field * rng.uniform(0, 1, graph.n))


def against_dwave(name, graph, target=2):
    model = uneven(graph, field=0.2)
    pairs = zip(map(tuple, model.graph.edges.tolist()), -model.couplings, strict=False)
    problem = dimod.BQM(dict(enumerate(-model.fields)), dict(pairs), 0, "SPIN")

    def peer():
        return (
            TreeDecompositionSampler().sample(problem, beta=1, marginals=False).info["log_partition_function"]
        )

    assert abs(peer() - ic.log_partition(model)) < 1e-9 * model.n
    ours, theirs = interleaved(lambda: ic.log_partition(uneven(model.graph, field=0.2)), peer, rounds=3)
    return name, ours, theirs, theirs / ours, f"{target}×: {verdict(theirs / ours >= target)}"


def peers():
    yield against_dwave("10×10 torus", ic.lattice("square", 10, periodic=True))
    yield against_dwave("12×40 strip", ic.lattice("square", (12, 40)))
    yield against_dwave("Les Misérables", nx.les_miserables_graph())
    yield against_dwave("scale-free, 120 nodes", nx.barabasi_albert_graph(120, 2, seed=1))
    yield against_dwave("complete, 22 nodes", nx.complete_graph(22))
    yield against_dwave("path, 5,000 nodes", nx.path_graph(5000))


def timed(name, job, target=None):
    seconds = cpu_seconds(job)
    return name, seconds, f"{target} s: {verdict(seconds <= target)}" if target else ""


def exactly(name, model, target=None):
    def job():
        with suppress(ic.IsingError):
            ic.log_partition(model)

    _, *figures = timed(name, job, target)
    return f"{name} ({exact_method(model) or 'refused'})", *figures


def jobs():
    square, million = ic.lattice("square", 100), 10**6
    yield exactly("open 100×100, uneven", uneven(square), 10)
    yield exactly("the same as a plain list of edges", uneven(ic.Graph(square.n, square.edges)), 10)
    yield exactly("open 100×100, both signs", uneven(square, low=-1.5))
    yield exactly("open 256×256, uneven", uneven(ic.lattice("square", 256)))
    yield exactly("1024² torus", ic.Model(ic.lattice("square", 1024, periodic=True), CRITICAL))
    yield exactly("path of a million nodes in a field", uneven(ic.lattice("chain", million), field=1))
    star = np.column_stack([np.zeros(million - 1, int), np.arange(1, million)])
    yield exactly("star of a million nodes in a field", uneven(ic.Graph(million, star), field=1))
    yield exactly("100³ cubic", uneven(ic.lattice("cubic", 100)))
    pairs = np.random.default_rng(0).integers(million, size=(2 * million, 2))
    yield exactly("random graph of a million nodes", uneven(ic.Graph(million, pairs)))
    table = np.exp(model_logs(uneven(ic.lattice("square", (4, 5), periodic=True), field=0.2)))
    yield timed("potentials of a 20-spin law", lambda: ic.potentials(table), 2)
    torus = ic.Model(ic.lattice("square", 32, periodic=True), CRITICAL)
    found = []
    _, *figures = timed("", lambda: found.append(ic.estimate_log_partition(torus, error=0.05, rng=0)), 30)
    yield f"critical 32² torus estimated as {found[0]} (truly {ic.log_partition(torus):.3f})", *figures


def coverage():
    models = {
        "critical 8² torus": ic.Model(ic.lattice("square", 8, periodic=True), CRITICAL),
        "karate club, uneven, in a field": uneven(nx.karate_club_graph(), field=0.2),
        "cold ring of 30": ic.Model(nx.cycle_graph(30), 2.5),
    }
    for name, model in models.items():
        truth = ic.log_partition(model)
        for method in METHODS:
            runs = [ic.estimate_log_partition(model, method=method, rng=seed) for seed in range(100)]
            covered = sum(abs(run.value - truth) <= 1.96 * run.error for run in runs)
            yield name, method, covered, f"90: {verdict(covered >= 90)}"


def main():
    for method in METHODS:  # compile
        ic.estimate_log_partition(ic.Model(ic.lattice("square", 4, periodic=True), 0.4), method=method)
    header = ["Uneven couplings and a field", "Seconds", "dwave-samplers", "Ratio", "Target"]
    print_table(header, peers(), title="Exact log Z by elimination")
    print_table(["Job", "Seconds", "Target"], jobs(), title="Partition functions and potentials")
    header = ["Model", "Method", "Runs of 100", "Target"]
    print_table(header, coverage(), title="95% intervals that cover the true log Z")


if __name__ == "__main__":
    main()
