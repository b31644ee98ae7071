import json
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from ising_core.cli import main

MODEL = "--lattice square --size 3 --field 0.1 --beta"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[2] / "examples/my_reduction.py", tmp_path / "mine.py")
    monkeypatch.chdir(tmp_path)


def ising(line, **options):
    return CliRunner().invoke(main, shlex.split(line), catch_exceptions=False, **options)


def test_a_reduction_is_checked_as_it_now_is():
    assert ising("check mine.py:bonds_to_subgraph").exit_code == 0
    Path("mine.py").write_text(Path("mine.py").read_text().replace("coin(0.5)", "coin(0.4)"))
    result = ising("check mine.py:bonds_to_subgraph")
    assert result.exit_code == 1 and "3 nodes" in result.output and "coin(0.4)" in result.output


def test_a_name_that_says_nothing_takes_options():
    Path("other.py").write_text("from mine import bonds_to_subgraph as fn")
    assert "--source and --target" in ising("check other.py:fn").output
    assert ising("check other.py:fn --source bonds --target subgraph").exit_code == 0
    Path("mine.py").write_text(Path("mine.py").read_text().replace("coin(0.5)", "coin(0.4)"))
    assert ising("check other.py:fn --source bonds --target subgraph").exit_code == 1


@pytest.mark.parametrize(("file", "world"), [("a.csv", "spins"), ("b.csv", "subgraph"), ("c.npz", "bonds")])
def test_what_ising_sample_writes_is_accepted(file, world):
    which = f"--world {world}" * file.endswith("csv")
    assert ising(f"sample {MODEL} 0.4 --count 2000 {which} --output {file}").exit_code == 0
    assert ising(f"check {file} {MODEL} 0.4 --world {world}").exit_code == 0
    assert ising(f"check {file} {MODEL} 0.5 --world {world}").exit_code == 1


def test_too_few_samples_on_standard_input():
    result = ising(f"check - {MODEL} 0.4", input="1 0 1 1 0 1 1 1 1\n" * 3)
    assert result.exit_code == 3 and "too few" in result.output


def test_a_test_case_is_written():
    assert ising(f"check {MODEL} 0.4 --test-case case.json").exit_code == 0
    assert len(json.loads(Path("case.json").read_text())["spins"]["probabilities"]) == 512


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("check", "Give my_file.py:fn"),
        ("check mine.py", "my_file.py:fn"),
        ("check gone.py:fn", "no file"),
        ("check mine.py:fn", "It has: subgraph_to_bonds, bonds_to_subgraph"),
        ("check broken.py:fn", "line 2. ZeroDivisionError"),
        ("check short.py:fn", "three arguments"),
        ("check samples.csv", "Name the graph"),
        (f"check gone.csv {MODEL} 0.4", "gone.csv"),
        ("--no-browser --reduction mine.py:fn", "no function fn"),
    ],
)
def test_bad_input_exits_with_2(line, words):
    Path("broken.py").write_text("x = 0\nfn = 1 / x")
    Path("short.py").write_text("def fn(model, state): pass")
    result = ising(line)
    assert result.exit_code == 2 and words in result.output
