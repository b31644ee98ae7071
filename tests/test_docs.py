"""The manual's code and the examples run as they stand."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from ising_core.analysis.facts import FACTS
from ising_core.cli import main
from ising_core.formats.lessons import read_lesson

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_a_pages_python_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), names)
    assert "ic" in names


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_manuals_lesson_opens_and_every_fact_is_listed():
    page = ROOT / "docs" / "app.md"
    [stop] = read_lesson(blocks(page, "toml")[0].encode()).stops
    assert "(exact)" in stop.computed_answer()
    assert [name for name in FACTS if f"`{name}`" not in page.read_text(encoding="utf-8")] == []


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda script: script.name)
def test_an_example_runs(script, tmp_path):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    run = subprocess.run(
        [sys.executable, script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert run.stdout


def test_importing_the_package_or_asking_for_help_loads_nothing_heavy():
    code = "import sys, ising_core.cli as c; c.main(['--help'], standalone_mode=False); print(*sys.modules)"
    output = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True
    ).stdout
    assert "sweep" in output.split()
    assert not {"numpy", "numba", "streamlit", "matplotlib"} & set(output.split())


def test_the_manuals_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [commands] = blocks(ROOT / "docs" / "command-line.md", "sh")
    for command in commands.splitlines():
        result = CliRunner().invoke(main, shlex.split(command)[1:])
        assert result.exit_code == 0, (command, result.output)
