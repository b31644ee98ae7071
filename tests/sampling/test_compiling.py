"""The cache of compiled kernels, in a copy of the module that keeps it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ising_core.kernels import compiling

HEADER = "from ising_core.kernels.compiling import helper, kernel\n"


@pytest.fixture
def kernels(tmp_path):
    folder = tmp_path / "ising_core" / "kernels"
    folder.mkdir(parents=True)
    for package in (folder, folder.parent):
        (package / "__init__.py").touch()
    shutil.copy(compiling.__file__, folder)
    (folder / "inner.py").write_text(HEADER + "@helper\ndef inner(): return 1\n")
    (folder / "outer.py").write_text(
        HEADER + "from ising_core.kernels.inner import inner\n@kernel\ndef outer(): return inner()\n"
    )
    return folder


def result_and_hits(kernels, **environment):
    script = "from ising_core.kernels.outer import outer; print(outer(), len(outer.stats.cache_hits))"
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    command = [sys.executable, "-B", "-c", script]
    return subprocess.check_output(
        command, cwd=kernels.parents[1], env=inherited | environment, text=True
    ).split()


def test_a_change_to_a_helper_in_another_file_is_seen(kernels):
    assert result_and_hits(kernels) == ["1", "0"]
    assert result_and_hits(kernels) == ["1", "1"]
    (kernels / "inner.py").write_text(HEADER + "@helper\ndef inner(): return 2\n")
    assert result_and_hits(kernels) == ["2", "0"]


def test_kernels_run_with_nowhere_to_write(kernels):
    blocked = kernels / "__pycache__"
    blocked.touch()  # a file, where even the superuser cannot make a folder
    assert result_and_hits(kernels, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == ["1", "0"]


def test_kernels_import_each_other_in_the_one_way_that_the_fingerprint_follows():
    for path in Path(compiling.__file__).parent.glob("*.py"):
        for line in path.read_text(encoding="utf-8").splitlines():
            if "import " in line and ("ising_core.kernels" in line or line.startswith("from .")):
                assert line.startswith("from ising_core.kernels."), (path.name, line)
