"""Error bars and sweeps against their targets: ``python -m benchmarks.tuning [PART ...]``.

The parts are coverage, critical, screen, workers and peer. Without a name, all of them run.
"""

import statistics
import sys
import time

import numpy as np
import pandas as pd

import ising_core as ic
from benchmarks.timing import print_table, verdict
from ising_core.exact.observables import exact_values
from ising_core.graphs.recipes import Recipe

CRITICAL = ic.lattice("square", 2).critical_beta
RUNS = 200


def coverage():
    """Every run counts, reliable or not."""

    def rows():
        for size, beta, sweeps in ((16, CRITICAL, None), (8, 0.3, 2000), (8, 0.6, 2000)):
            graph = ic.lattice("square", size, periodic=True)
            exact = exact_values(ic.Model(graph, beta))
            table = pd.concat([ic.sweep(graph, [beta], sweeps=sweeps, rng=seed) for seed in range(RUNS)])
            for name in ("energy", "specific_heat"):
                share = (np.abs(table[name] - exact[name]) <= 1.96 * table[f"{name}_error"]).mean()
                torus = f"{size}², β = {beta:.3f}, {table['sweeps'].max():,} sweeps"
                yield torus, name.replace("_", " "), f"{share:.1%}", "90%", verdict(share >= 0.9)

    header = "Torus", "Quantity", "Covered", "Target", ""
    print_table(header, rows(), title=f"95% intervals that cover the exact value, of {RUNS} runs")


def critical():
    def rows():
        for kind in ("square", "triangular", "honeycomb"):
            began = time.perf_counter()
            found = ic.critical_point(kind, rng=0).answer
            seconds, exact = time.perf_counter() - began, ic.lattice(kind, 2).critical_beta
            miss = abs(found.value - exact)
            met = found.reliable and miss < 0.001 and seconds < 60
            yield kind, found, f"{exact:.5f}", f"{miss:.5f}", seconds, "0.001, 60 s", verdict(met)

    header = "Lattice", "Found", "Exact", "Off by", "Seconds", "Target", ""
    print_table(header, rows(), title="The critical β from Binder crossings, on one thread")


def screen():
    """Each visit has a seed of its own, so that none finds the work of the last."""
    from playwright.sync_api import sync_playwright

    from tests.browser.driving import launch, serving

    def visit(browser, url, seed):
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(f"{url}/?seed={seed}")
        page.wait_for_selector("[data-frame]", timeout=120_000)
        page.wait_for_timeout(3000)  # a viewer looks at the main page first
        began = time.perf_counter()
        page.get_by_role("link", name="Tune").click()
        page.locator(".mark-symbol.role-mark path").first.wait_for(state="attached", timeout=120_000)
        seconds = time.perf_counter() - began
        page.get_by_role("button", name="CSV").wait_for(timeout=120_000)
        page.close()
        return seconds, time.perf_counter() - began

    with serving() as app, sync_playwright() as playwright:
        browser = launch(playwright)
        first, *later = (visit(browser, app.url, seed) for seed in range(1, 5))
    rows = [("a server's first", *first), ("later ones (median)", *np.median(later, axis=0).tolist())]
    header = "Visit", "First points, s", "All points, s", "Target", ""
    print_table(
        header, [(*row, "2 s", verdict(row[1] < 2)) for row in rows], title="The default sweep on screen"
    )


def workers():
    def seconds(recipe, settings, count):
        began = time.perf_counter()
        ic.sweep(recipe, workers=count, rng=0, **settings)
        return time.perf_counter() - began

    def rows():
        for name, recipe, settings in (
            ("16² torus", Recipe(periodic=True), {}),
            (
                "64² torus",
                Recipe(size=64, periodic=True),
                {"betas": np.linspace(0.3, 0.6, 8), "sweeps": 5000},
            ),
            ("3-regular, 2,000 nodes", Recipe("random-regular", 2000), {"sweeps": 3000}),
        ):
            times = [[seconds(recipe, settings, count) for count in (1, 2)] for _ in range(3)]
            one, two = np.median(times, axis=0).tolist()
            yield name, one, two, one / two, "1.7", verdict(one / two >= 1.7)

    print_table(("Sweep", "One, s", "Two, s", "Ratio", "Target", ""), rows(), title="Two workers against one")


def peer():
    """The cost of an error is its square times the CPU time. Ours is of a whole row of a sweep."""
    from mcising._core import IsingSimulation

    graph = ic.lattice("square", 64, periodic=True)
    exact = exact_values(ic.Model(graph, CRITICAL))["energy"]

    def ours(seed):
        began = time.process_time()
        [row] = ic.sweep(graph, [CRITICAL], sweeps=20_000, rng=seed).itertuples()
        return row.energy, row.energy_error, time.process_time() - began

    def theirs(algorithm, count):
        def run(seed):
            simulation = IsingSimulation(64, 1.0, 0.0, 0.0, 0.0, seed, algorithm, "square")
            simulation.sweep(3000 if algorithm == "metropolis" else 500, temperature=1 / CRITICAL)
            began, energies = time.process_time(), []  # its burn-in and its analysis are free
            for _ in range(count):
                simulation.sweep(2 if algorithm == "wolff" else 1, temperature=1 / CRITICAL)
                energies.append(simulation.energy())
            seconds, found = time.process_time() - began, ic.estimate(energies)
            return found.value, found.error, seconds

        return run

    runners = {"ic.sweep": ours} | {
        f"mcising, {name}": theirs(name, count)
        for name, count in (("wolff", 20_000), ("swendsen_wang", 10_000), ("metropolis", 30_000))
    }
    rounds = [{name: run(seed) for name, run in runners.items()} for seed in range(3)]
    costs = {name: statistics.median(one[name][1] ** 2 * one[name][2] for one in rounds) for name in runners}
    off = {name: max(abs(one[name][0] - exact) / one[name][1] for one in rounds) for name in runners}
    rows = [(name, off[name], cost / 1e-8, cost / costs["ic.sweep"], "", "") for name, cost in costs.items()]
    ratio = min(row[3] for row in rows[1:])
    header = "Sampler", "Errors from exact, at most", "CPU seconds for ±0.0001", "Ratio", "Target", ""
    rows.append(("mcising's best", "", "", ratio, "3", verdict(ratio >= 3)))
    print_table(header, rows, title="An equal error on the critical 64² energy")


PARTS = {part.__name__: part for part in (coverage, critical, screen, workers, peer)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"Unknown part {unknown.pop()}. Choose from: {', '.join(PARTS)}.")
    ic.sweep(ic.lattice("square", 4), [0.4], sweeps=100, rng=0)  # compile
    for chosen in sys.argv[1:] or PARTS:
        PARTS[chosen]()
