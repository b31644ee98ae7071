"""What the checkers catch, how seldom they cry wolf, and how long they take."""

import runpy
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import ising_core as ic
from benchmarks.timing import cpu_seconds, print_table, verdict
from ising_core.analysis.checking.planted import FAULTS, SHOWCASE

WORTH = 2000  # independent draws
TRIALS = 100
TORUS = ic.lattice("square", 16, periodic=True)
CRITICAL = ic.Model(TORUS, TORUS.critical_beta)
_SMALL = ic.lattice("square", 3)
RIGHT = {
    "3×3 in a field": (ic.Model(_SMALL, 0.4, field=0.1), "spins", "metropolis"),
    "3×3, cold": (ic.Model(_SMALL, 1.0), "bonds", "single-bond"),
    "Uneven house": (SHOWCASE, "subgraph", "worm"),
    "Frustrated 3×3": (ic.Model(ic.lattice("triangular", 3).replace(weights=-1), 0.5), "spins", "heat-bath"),
    "Karate club": (ic.Model(ic.named_graph("karate"), 0.2), "spins", "swendsen-wang"),
    "Critical 6×6 torus": (ic.Model(ic.lattice("square", 6, periodic=True), 0.44), "bonds", None),
}


def planted() -> Iterator[list[object]]:
    for fault in FAULTS.values():
        reports = [
            ic.check_samples(SHOWCASE, fault.samples(rng=seed), world=fault.target, rng=seed)
            for seed in range(5)
        ]
        caught = sum(report.verdict == "fail" for report in reports)
        proof = ic.check_reduction(fault.reduction, fault.source, fault.target) if fault.source else None
        found = f"{proof.verdict}, at distance {proof.distance:.3f}" if proof else "not a reduction"
        yield [
            fault.title,
            f"{caught} of 5",
            found,
            verdict(caught == 5 and (not proof or proof.verdict == "fail")),
        ]


def sweeps_worth(model: ic.Model, world: str, method: str) -> int:
    """How many sweeps are worth WORTH draws, by the slowest of the variables and their sum."""
    states = getattr(ic.Chain(model, method, rng=0).states(100_000), world)
    return int(WORTH * 2 * max(ic.estimate(series).tau for series in [*states.T, states.sum(axis=1)]))


def right_samples() -> Iterator[list[object]]:
    for name, (model, world, method) in RIGHT.items():
        rows, verdicts = sweeps_worth(model, world, method) if method else WORTH, Counter[str]()
        for seed in range(TRIALS):
            if method:
                chain = ic.Chain(model, method, rng=seed)
                chain.advance(1000)
            states = chain.states(rows) if method else ic.sample(model, rows, rng=seed)
            verdicts[ic.check_samples(model, getattr(states, world), world=world, rng=seed).verdict] += 1
        met = verdicts["pass"] >= 0.95 * TRIALS and verdicts["fail"] <= 0.01 * TRIALS
        counts = [verdicts[kind] for kind in ("pass", "inconclusive", "fail")]
        yield [f"{name}, {world}", method or "perfect", f"{rows:,}", *counts, verdict(met)]


def one_percent(trials: int = 4) -> Iterator[list[object]]:
    for factor in (1.01, 0.99):
        draws = [
            ic.sample(ic.Model(TORUS, factor * CRITICAL.beta), WORTH, rng=seed) for seed in range(trials)
        ]
        for world in ("spins", "bonds", "subgraph"):
            reports = [ic.check_samples(CRITICAL, getattr(one, world), world=world, rng=0) for one in draws]
            caught = sum(report.verdict == "fail" for report in reports)
            sigmas = np.median([abs(report.findings[0].sigmas) for report in reports])
            yield [f"{factor:g}", world, f"{caught} of {trials}", sigmas, verdict(caught == trials)]


def times() -> Iterator[list[object]]:
    example = runpy.run_path(str(Path(__file__).parents[1] / "examples/my_reduction.py"))
    for source, target in (("subgraph", "bonds"), ("bonds", "subgraph")):
        fn = example[f"{source}_to_{target}"]
        seconds = cpu_seconds(lambda: ic.check_reduction(fn, source, target))  # noqa: B023
        yield [f"check_reduction, {source} → {target}", seconds, f"20 s: {verdict(seconds < 20)}"]
    for side, rows in ((4, 10**6), (16, 2000), (16, 10**5), (128, 2000)):
        model = ic.Model(ic.lattice("square", side, periodic=True), 0.44)
        spins = ic.Chain(model, start="perfect", rng=0).states(rows).spins
        seconds = cpu_seconds(lambda: ic.check_samples(model, spins, rng=0))  # noqa: B023
        yield [f"check_samples, {rows:,} rows of the critical {side}² torus", seconds, ""]


if __name__ == "__main__":
    print_table(
        ["Fault", "Caught in samples", "check_reduction", "All caught"], planted(), title="Planted faults"
    )
    print_table(
        ["Model", "Sampler", "Rows", "Pass", "Inconclusive", "Fail", "≥ 95 pass, ≤ 1 fails"],
        right_samples(),
        title=f"Right samples worth {WORTH:,} independent draws, {TRIALS} times",
    )
    print_table(
        ["Factor on β", "World", "Caught", "Median σ", "All caught"],
        one_percent(),
        title=f"β off by 1% on the critical 16² torus, from {WORTH:,} draws",
    )
    print_table(["Job", "CPU seconds", "Target"], times(), title="Time to check")
