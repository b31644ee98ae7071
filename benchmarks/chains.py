"""The chains against their peers, one thread, through the public ``Chain``."""

from collections.abc import Callable, Iterator
from functools import partial

import networkx as nx
import numpy as np
from mcising._core import IsingSimulation
from openjij import cxxjij

import ising_core as ic
from benchmarks.timing import interleaved, print_table, verdict
from ising_core.sampling.methods import METHODS

LATTICES = [("square", 64), ("square", 256), ("square", 1024), ("cubic", 32), ("triangular", 256)]
# Our method, mcising's, how many times as fast we must be and aim to be, and the sites in one timing.
RACES = [
    ("swendsen-wang", "swendsen_wang", 4, 8, 2**21),
    ("wolff", "wolff", 2, 4, 2**21),
    ("heat-bath", "metropolis", 6, 16, 2**23),
    ("loop-cluster", "swendsen_wang", 1.2, 2, 2**21),
    ("metropolis", "metropolis", None, None, 2**21),
]
Row = list[object]


def settled(model: ic.Model, method: str) -> ic.Chain:
    """A chain near equilibrium."""
    warming = ic.Chain(model, start="cold", rng=0)
    warming.advance(50)
    return ic.Chain(model, method, start=warming.spins, rng=1)


def critical(kind: str, side: int, field: float = 0.0) -> ic.Model:
    graph = ic.lattice(kind, side, periodic=True)
    return ic.Model(graph, graph.critical_beta, field=field)


def require_agreement(ours: float, theirs: float, tolerance: float = 0.15) -> None:
    """A peer that is not running the same model is not a fair rival."""
    if abs(ours - theirs) > tolerance * abs(ours):
        raise SystemExit(f"The peer's energy is {theirs:.3f}, and ours {ours:.3f}.")


def race_row(names: Row, ours: float, theirs: float, must: float | None, aim: float | None) -> Row:
    ratio = theirs / ours
    targets = [f"{target}×, {verdict(ratio >= target)}" if target else "" for target in (must, aim)]
    return [*names, ours * 1e9, theirs * 1e9, f"{ratio:.1f}×", *targets]


def race_mcising(kind: str, side: int, method: str, rival: str, sites: int) -> list[float]:
    """Seconds for each site updated, or for Wolff each site flipped: ours, and theirs."""
    model = critical(kind, side)
    chain, peer = settled(model, method), IsingSimulation(side, 1.0, 0.0, 0.0, 0.0, 1, rival, kind)
    peer.set_spins(chain.spins.reshape(peer.get_spins().shape))
    sweeps, touched = sites // model.n, []

    def theirs() -> None:
        touched.append(0)
        while touched[-1] < sites // 2:
            touched[-1] += peer.sweep(max(sweeps // 8, 1), temperature=1 / model.beta)[1]

    def ours() -> None:
        flips = chain.flips
        chain.advance(sweeps)
        while method == "wolff" and chain.flips - flips < sites:
            chain.advance(max(sweeps // 8, 1))
        touched.append(chain.flips - flips or sweeps * model.n)

    seconds = interleaved(ours, theirs)
    require_agreement(float(model.energy(chain.spins)), peer.energy())
    return [time / np.median(touched[2 + side :: 2]) for side, time in enumerate(seconds)]


def against_mcising() -> Iterator[Row]:
    for method, rival, must, aim, sites in RACES:
        for kind, side in LATTICES:
            names = [f"`{method}`", f"mcising {rival}", f"{kind} {side}"]
            yield race_row(names, *race_mcising(kind, side, method, rival, sites), must, aim)


def openjij_system(model: ic.Model) -> object:
    """openjij multiplies its field by β, and writes a ferromagnet with negative couplings."""
    sparse = cxxjij.graph.Sparse(model.n, 4)
    for (i, j), weight in zip(model.graph.edges.tolist(), model.graph.weights.tolist(), strict=True):
        sparse[i, j] = -weight
    for i in np.flatnonzero(model.fields).tolist():
        sparse[i] = -model.fields[i] / model.beta
    return cxxjij.system.make_classical_ising([1] * model.n, sparse)


def against_openjij() -> Iterator[Row]:
    graph, beta = ic.Model(nx.random_regular_graph(3, 10**5, seed=0), 0).graph, np.arctanh(1 / 2)
    uneven = graph.replace(weights=np.random.default_rng(0).uniform(0.5, 1.5, len(graph.edges)))
    for method, rival, model, name, must in [
        ("swendsen-wang", "SwendsenWang", ic.Model(graph, beta), "3-regular 10⁵", 40),
        ("heat-bath", "SingleSpinFlip", ic.Model(uneven, beta, field=0.1), "the same, uneven, in a field", 2),
    ]:
        chain, system = settled(model, method), openjij_system(model)
        run = getattr(cxxjij.algorithm, f"Algorithm_{rival}_run")
        ours, theirs = interleaved(partial(chain.advance, 40), partial(run, system, [(beta, 8)]))
        spins = np.array(cxxjij.result.get_solution(system))
        require_agreement(float(model.energy(chain.spins)), float(model.energy(spins)))
        names = [f"`{method}`", f"openjij {rival}", name]
        yield race_row(names, ours / 40 / model.n, theirs / 8 / model.n, must, None)


def overheads() -> Iterator[Row]:
    for method in ("swendsen-wang", "loop-cluster", "wolff"):
        for kind, side in LATTICES:
            plain, field = critical(kind, side), critical(kind, side, field=0.01)
            sweeps = 2**21 // plain.n
            # The first two take one path, and so do the same work.
            jobs = settled(plain, method).advance, settled(plain, method).run, settled(field, method).advance
            advance, run, in_field = interleaved(*(partial(job, sweeps) for job in jobs))
            ratio, edges = in_field / advance, len(field.edges) / len(plain.edges)
            slower = f"{ratio:.2f}× for {edges:.2f}× the edges, {verdict(ratio <= edges)}"
            yield [
                f"`{method}`",
                f"{kind} {side}",
                f"{run / advance - 1:+.0%}, {verdict(run <= 1.3 * advance)}",
                f"{ratio:.2f}×, for other clusters: they stop at the ghost" if method == "wolff" else slower,
            ]


def untuned_models() -> dict[str, Callable[[], ic.Model]]:
    """Graphs and settings that nothing was tuned to."""
    square = ic.lattice("square", 256, periodic=True)
    weights = np.random.default_rng(0).uniform(0.5, 1.5, len(square.edges))
    return {
        "star 10⁵": lambda: ic.Model(nx.star_graph(10**5), 0.5),
        "path 10⁵, cold": lambda: ic.Model(ic.lattice("chain", 10**5), 3),
        "scale-free 10⁵": lambda: ic.Model(nx.barabasi_albert_graph(10**5, 2, seed=0), 0.2),
        "complete 500": lambda: ic.Model(nx.complete_graph(500), 1 / 500),
        "square 256, hot": lambda: ic.Model(square, 0.1),
        "square 256, cold": lambda: ic.Model(square, 1),
        "square 256, uneven, in a field": lambda: ic.Model(square.replace(weights=weights), 0.44, field=0.01),
        "open kagome 128": lambda: ic.Model(ic.lattice("kagome", 128), 0.4666),
    }


def untuned() -> Iterator[Row]:
    for name, make in untuned_models().items():
        model = make()
        seconds = interleaved(*(partial(settled(model, method).advance, 4) for method in METHODS), rounds=3)
        yield [name, *(time / 4 / (model.n + len(model.edges)) * 1e9 for time in seconds)]


if __name__ == "__main__":
    header = ["Chain", "Peer", "Graph", "Ours, ns", "Peer's, ns", "Ratio", "Must reach", "Aim"]
    title = "At the critical point: time for each site in a sweep (Wolff: each site flipped)"
    print_table(header, (row for rows in (against_mcising(), against_openjij()) for row in rows), title=title)
    header = ["Chain", "Graph", "`run` over `advance` (at most +30%)", "With a field of 0.01"]
    print_table(header, overheads(), title="The cost of measuring, and of a field")
    print_table(
        ["Model", *(f"`{method}`" for method in METHODS)],
        untuned(),
        title="A sweep, in ns for each node and edge",
    )
