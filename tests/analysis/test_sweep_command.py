import json
import shlex
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import ising_core as ic
from ising_core.cli import main
from ising_core.figures.studies import Study
from ising_core.figures.tuning import table_of
from ising_core.formats.saved import to_json
from ising_core.formats.setup import Setup
from ising_core.graphs.recipes import Recipe
from tests.browser.driving import ROOT, free_port

SAVED = Path(__file__).parent / "sweep-v1.csv"
SMALL = "--lattice square --size 3 --betas 0.2,0.5,inf --sweeps 300"
LONG = "--lattice square --size 24 --periodic --betas 0.3:0.5:12 --sweeps 4000"
OWN = ic.Graph("abcd", [(0, 1), (1, 2), (2, 0), (2, 3)], weights=[1, 2.5, 0.5, float("inf")])


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The file of the long sweep, when nothing disturbs it."""
    path = tmp_path_factory.mktemp("whole") / "whole.csv"
    assert ising(f"{LONG} -o {path} --workers 1").exit_code == 0
    return path.read_text()


def ising(options):
    return CliRunner().invoke(main, ["sweep", *shlex.split(options)], catch_exceptions=False)


def start(stack, module, options):
    arguments = [sys.executable, "-m", module, *shlex.split(options)]
    process = stack.enter_context(subprocess.Popen(arguments, cwd=ROOT, stdout=subprocess.DEVNULL))
    stack.callback(process.kill)
    return process


def wait_until(condition):
    for _ in range(60_000):
        if condition():
            return
        time.sleep(0.005)
    raise TimeoutError


def test_a_killed_run_resumes_to_the_same_file(tmp_path, whole):
    path = tmp_path / "killed.csv"
    with ExitStack() as stack:
        start(stack, "ising_core", f"sweep {LONG} -o {path} --workers 1")
        wait_until(path.exists)
    assert 0 < len(ic.read_sweep(path)) < 12
    assert ising(f"{LONG} -o {path} --workers 2").exit_code == 0
    assert path.read_text() == whole


def test_dask_gives_the_same_file_though_a_worker_is_killed(tmp_path, whole):
    from distributed import Client, Scheduler, SpecCluster

    path, options = tmp_path / "dask.csv", {"host": "127.0.0.1", "port": free_port(), "dashboard": False}
    options["dashboard_address"] = "127.0.0.1:0"  # Dask serves its health checks here in any case
    with ExitStack() as stack:
        address = stack.enter_context(
            SpecCluster(scheduler={"cls": Scheduler, "options": options})
        ).scheduler_address
        watcher = stack.enter_context(Client(address, set_as_default=False))
        quiet = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0 --no-nanny --nthreads 1"
        workers = {
            name: start(stack, "distributed.cli.dask_worker", f"{address} {quiet} --name {name}")
            for name in "ab"
        }
        watcher.wait_for_workers(2, timeout=120)
        places = {info["name"]: place for place, info in watcher.scheduler_info()["workers"].items()}
        run = start(stack, "ising_core", f"sweep {LONG} -o {path} --scheduler {address}")
        wait_until(lambda: any("run_task" in key for key in watcher.processing()[places["a"]]))
        workers["a"].kill()
        assert run.wait(300) == 0
        assert len(watcher.scheduler_info()["workers"]) == 1
    assert path.read_text() == whole


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr("ising_core.analysis.sweeps.workers.CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        result = ising(f"{SMALL} --scheduler tcp://127.0.0.1:{silent.getsockname()[1]}")
    assert result.exit_code == 2 and "No Dask scheduler answers" in result.output


@pytest.mark.parametrize("other", ["--seed 1", "--sweeps 301", "--periodic", "--fields 0.1", "--study peak"])
def test_other_settings_never_touch_a_file(other):
    ising(f"{SMALL} -o table.csv")
    before = Path("table.csv").read_bytes()
    result = ising(
        f"{SMALL.replace('--betas 0.2,0.5,inf', '') if 'study' in other else SMALL} {other} -o table.csv"
    )
    assert result.exit_code == 2 and "other settings" in result.output
    assert Path("table.csv").read_bytes() == before


def test_a_file_written_meanwhile_is_not_overwritten():
    def interfere(share):
        Path("table.csv").write_text("someone,else\n1,2\n")

    with pytest.raises(ic.IsingError, match="not a table that a sweep saved"):
        ic.sweep(OWN, [0.3], sweeps=100, out="table.csv", rng=0, progress=interfere)
    assert Path("table.csv").read_text() == "someone,else\n1,2\n"


def test_changed_weights_are_other_settings():
    ic.sweep(OWN, [0.3], sweeps=100, out="table.csv", rng=0)
    with pytest.raises(ic.IsingError, match="graph is"):
        ic.sweep(OWN.replace(weights=1), [0.3], sweeps=100, out="table.csv", rng=0)


def test_a_file_of_format_1_still_opens_and_resumes():
    shutil.copy(SAVED, "table.csv")
    saved = ic.read_sweep("table.csv")
    assert saved["beta"].tolist() == [0.2, 0.5] and saved.attrs["settings"]["sweeps"] == 300
    assert ising(f"{SMALL} -o table.csv").exit_code == 0
    resumed = ic.read_sweep("table.csv")
    assert len(resumed) == 3
    pd.testing.assert_frame_equal(resumed[:2], saved, check_exact=True)
    Path("table.csv").write_text(SAVED.read_text().replace('""version"": 1', '""version"": 99'))
    assert "later release" in ising(f"{SMALL} -o table.csv").output


def test_without_a_name_each_setting_has_its_own_file():
    for seed in (0, 1, 0):
        printed = ising(f"{SMALL} --seed {seed}").output
    files = [pd.read_csv(path) for path in Path().glob("*.csv")]
    assert sorted(json.loads(table["settings"][0])["seed"] for table in files) == [0, 1]
    assert "±" in printed


@pytest.mark.parametrize(
    "study",
    [
        Study.of(
            "curves",
            Recipe("kagome", (2, 3), True, couplings="uneven"),
            betas=(0.1, 0.2, 0.3, 0.4),
            sweeps=50,
            rng=3,
        ),
        Study.of("curves", OWN, betas=(0.2, 0.4), fields=(-0.2, -0.1, 0.0, 0.1, 0.2), sweeps=50, rng=0),
        Study.of("critical", Recipe(), sizes=(4, 5, 6), sweeps=100, rng=0),
        Study.of("peak", Recipe("karate", weighted=True), field=0.0, sweeps=100, rng=0),
        Study.of("target", OWN, quantity="magnetization", value=-0.5, beta=0.3, sweeps=100, rng=0),
        Study.of("correlations", Recipe("petersen"), beta=0.4, field=0.0, sweeps=100, rng=0),
    ],
    ids=lambda study: study.name,
)
def test_the_command_and_the_script_make_the_same_table_again(study, monkeypatch):
    result = study.run()
    Path("ising-setup.json").write_text(to_json(Setup(study.source)))
    assert ising(study.command().removeprefix("ising sweep") + " -o again.csv").exit_code == 0
    assert Path("tune.pdf").read_bytes().startswith(b"%PDF")
    Path("download.csv").write_text(study.csv(result))
    pd.testing.assert_frame_equal(ic.read_sweep("again.csv"), ic.read_sweep("download.csv"), check_exact=True)
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_: None)  # the command has drawn it
    exec(study.script(), names := {})
    pd.testing.assert_frame_equal(table_of(names["result"]), table_of(result), check_exact=True)


def test_the_race_has_a_command():
    result = ising(
        "--named petersen --study race --beta 0.3 --methods wolff,worm --seconds 0.002 --figure race.svg"
    )
    assert "worm" in result.output and "Worm" in Path("race.svg").read_text()


def test_every_plot_marks_an_unreliable_row_and_has_the_exact_curve():
    graph = ic.lattice("square", 3)
    table = ic.sweep(graph, [0.3, 8], sweeps=1000, rng=0)
    for axes in ic.plot_sweep(table, graph).axes:
        marks = dict(zip(*axes.get_legend_handles_labels()[::-1], strict=True))
        assert marks.keys() == {"exact", "unreliable"}
        assert marks["unreliable"].get_offsets()[:, 0].tolist() == [8]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--betas 0.1:0.5", "FROM:TO:COUNT"),
        ("--betas 0:1:1e9", "at most"),
        ("--study critical --betas 0.4", "does not go with"),
        ("--target energy", "NAME=VALUE"),
        ("--study correlations", "--beta"),
        ("--quantities heat", "Unknown quantity"),
        ("--figure plot.doc", ".svg"),
        ("-o missing/table.csv", "folder"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    result = ising(f"--lattice square {options}")
    assert result.exit_code == 2 and cause in result.output
    assert not list(Path().iterdir())
