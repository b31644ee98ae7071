"""Every feature through Python and the command line, at one size and at ten times that size."""

import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import ising_core as ic
from benchmarks.timing import print_table
from benchmarks.untuned import FIELD, SHAPES, edge_list, middling_beta
from ising_core.sampling.methods import METHODS

SIZES = (2_000, 20_000)  # edges
PATIENCE = 20  # seconds
Job = Callable[[Path, ic.Model], object]


class TooSlow(Exception):
    """Stops a job that has had its time."""


def patience() -> Callable[[float], None]:
    end = time.perf_counter() + PATIENCE

    def progress(_: float) -> None:
        if time.perf_counter() > end:
            raise TooSlow

    return progress


def command(*words: str) -> Job:
    def run(path: Path, model: ic.Model) -> None:
        options = ["--graph", path, "--beta", str(model.beta), "--field", str(FIELD), "--seed", "0"]
        arguments = [word.format(folder=path.with_suffix("")) for word in words]
        done = subprocess.run([sys.executable, "-m", "ising_core", *arguments, *options], capture_output=True)
        assert done.returncode in (0, 3), done.stderr

    return run


def chain(method: str, _: Path, model: ic.Model) -> None:
    ic.Chain(model, method, rng=0).run(100, patience())


JOBS: dict[str, Job] = {
    "`read_graph`, with its layout": lambda path, _: ic.read_graph(path).positions,
    "`sample`, 100 draws": lambda _, model: ic.sample(model, 100, rng=0, progress=patience()),
    **{f"`{method}`, 100 sweeps": partial(chain, method) for method in METHODS},
    "`plot`, as PNG": lambda _, model: ic.plot(ic.sample(model, rng=0)).savefig(io.BytesIO()),
    "`log_partition`": lambda _, model: ic.log_partition(model),
    "`estimate_log_partition`, ±0.5": lambda _, model: ic.estimate_log_partition(
        model, error=0.5, rng=0, progress=patience()
    ),
    "`sweep`, one point of 1,000 sweeps": lambda _, model: ic.sweep(
        model.graph, betas=[model.beta], fields=[FIELD], sweeps=1000, workers=1, rng=0
    ),
    "`ising sample`, 100 draws": command("sample", "-n", "100", "-o", "{folder}/draws.csv"),
    "`ising check` on those": command("check", "{folder}/draws.csv"),
    "`ising render`": command("render", "-o", "{folder}/frame.png"),
    "`ising partition`, ±0.5": command("partition", "--error", "0.5"),
    "`ising sweep`, as above": command("sweep", "--sweeps", "1000", "-o", "{folder}/sweep.csv"),
}


def seconds(job: Job, path: Path, model: ic.Model) -> str:
    began = time.perf_counter()
    try:
        job(path, model)
    except TooSlow:
        return f">{PATIENCE}"
    except ic.IsingError:
        return f"refused in {time.perf_counter() - began:.2f}"
    return f"{time.perf_counter() - began:.2g}"


def rows(folder: Path) -> Iterator[list[str]]:
    def case(shape: str, size: int) -> tuple[Path, ic.Model]:
        path = folder / f"{shape}-{size}.csv"
        path.with_suffix("").mkdir()
        path.write_text(edge_list(shape, size))
        graph = ic.read_graph(path)
        return path, ic.Model(graph, middling_beta(graph), field=FIELD)

    small = case("scale-free", 60)
    cases = [[case(shape, size) for size in SIZES] for shape in SHAPES]
    for name, job in JOBS.items():
        seconds(job, *small)  # compiles
        yield [name, *(" → ".join(seconds(job, *each) for each in pair) for pair in cases)]


def main() -> None:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "ising_core", "--help"], capture_output=True, check=True)
    print(f"`ising --help` takes {time.perf_counter() - began:.2f} s (target 0.5 s).\n")
    with tempfile.TemporaryDirectory() as folder:
        title = f"Seconds at {SIZES[0]:,} → {SIZES[1]:,} edges"
        print_table(("", *SHAPES), rows(Path(folder)), title=title)


if __name__ == "__main__":
    main()
