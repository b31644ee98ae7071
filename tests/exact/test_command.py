import json

import pytest
from click.testing import CliRunner

import ising_core as ic
from ising_core.analysis.free_energy import METHODS as ESTIMATES
from ising_core.cli import main
from ising_core.exact.partition import METHODS


def partition(options):
    return CliRunner().invoke(main, ["partition", *options.split()])


@pytest.mark.parametrize("method", [*METHODS, *ESTIMATES])
def test_every_method_gives_all_three_sums(method):
    periodic = method != "kac-ward"
    result = partition(
        f"--lattice square --size 4 {'--periodic' * periodic} --beta 0.4 --method {method} --json"
    )
    answer, model = json.loads(result.stdout), ic.Model(ic.lattice("square", 4, periodic=periodic), 0.4)
    assert (answer["method"], answer["exact"], len(answer["log_z"])) == (method, method in METHODS, 3)
    for world, log_z in answer["log_z"].items():
        assert log_z == pytest.approx(ic.log_partition(model, world=world), abs=1e-10 + 5 * answer["error"])


def test_it_says_whether_it_is_exact():
    assert (
        "Exact, by enumeration\nlog Z subgraph  0\n"
        in partition("--lattice chain --size 5 --beta 1 --world subgraph").stdout
    )
    estimated = partition("--lattice cubic --size 6 --beta 0.1 --error 0.5").stdout
    assert "Estimated, by annealing" in estimated and estimated.count("±") == 3


def test_a_frustrated_model_has_two_sums_or_a_message():
    assert "no subgraph law" in partition("--named petersen --couplings antiferro --beta 1").stdout
    refused = partition("--lattice cubic --size 8 --couplings glass --beta 1")
    assert refused.exit_code == 2 and "frustrated" in refused.stderr
