import io
import itertools
import math
import runpy
import shlex
import shutil
from xml.etree import ElementTree

import dimod
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image

import ising_core as ic
from ising_core.cli import main
from ising_core.figures.movie import Movie
from ising_core.figures.palette import COLOURS
from ising_core.figures.plots import picture_bytes
from ising_core.figures.scene import scene_of
from ising_core.figures.script import SETUP_FILE, needs_setup_file, script
from ising_core.formats.graphml import graphml_bytes
from ising_core.formats.links import to_link
from ising_core.formats.samples import read_samples, samples_bytes
from ising_core.formats.saved import to_json
from ising_core.formats.setup import Setup
from ising_core.graphs.recipes import Recipe
from ising_core.worlds import WORLDS

HOSTILE = ic.Graph(
    ["<b>x</b>", "=1+1", "$a_$", "\"); 1/0 # é'"],
    [(0, 1), (1, 2), (2, 0), (2, 3)],
    weights=[1, 0.5, 2, -math.inf],
    fields=[0, 0.25, 0, 0],
    positions=[(0, 0), (1, 0), (0, 1), (1, 1)],
)
MODEL = ic.Model(HOSTILE, beta=0.4)
PLAIN = ic.Model(ic.Graph("abc", [(0, 1), (1, 2)]), beta=1)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ising(line):
    return CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)


def test_dimods_energy_is_minus_the_log_weight():
    model = ic.Model(HOSTILE.replace(weights=[1, -0.5, 2, 0.3]), beta=0.7, field=-0.1)
    states = np.array(list(itertools.product([-1, 1], repeat=4)))
    energies = ic.to_dimod(model).energies((states, HOSTILE.nodes))
    assert energies == pytest.approx(-ic.log_weight(model, states))
    binary = dimod.BQM({"a": 1, "b": -2, "c": 0.5, "d": 0}, {"ab": 3, "cb": -1}, 7, "BINARY")
    back = ic.from_dimod(binary, beta=0.6)
    gaps = ic.log_weight(back, states) + 0.6 * binary.energies(((states + 1) // 2, back.graph.nodes))
    assert np.ptp(gaps) < 1e-12
    with pytest.raises(ic.IsingError, match="infinite"):
        ic.to_dimod(MODEL)


@pytest.mark.parametrize("kind", ["csv", "npz"])
@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("model", [MODEL, ic.Model(ic.lattice("chain", 2), beta=0.3)])
def test_draws_read_back(model, world, kind):
    draws = ic.sample(model, 30, rng=0)
    states, _ = read_samples(samples_bytes(draws, kind, world=world), model, world=world)
    assert np.array_equal(states, getattr(draws, world))


def test_a_spreadsheet_gets_no_formula():
    table = pd.read_csv(io.BytesIO(samples_bytes(ic.sample(MODEL, 3, rng=0), "csv")))
    assert list(table) == ["<b>x</b>", "'=1+1", "$a_$", HOSTILE.nodes[3]]


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@pytest.mark.parametrize(
    "source",
    [
        [[1, 0, 0], [1, 1, 0]],
        npy(np.array([[True, False, False], [True, True, False]])),
        pd.DataFrame({"c": [-1, -1], "a": [1, 1], "b": [-1, 1]}),
        "1.0e+00 -1.0e+00 -1.0e+00\n+1 +1 -1\n",
        "step;C;B;A;remark\n1;0;0;1;x\n2;0;1;1;y\n",
        "# c b a\n-1 -1 1\n-1 1 1\n",
        '"","V1","V2","V3"\n"1",TRUE,FALSE,FALSE\n"2",TRUE,TRUE,FALSE\n',
    ],
)
def test_other_programs_spins_are_read(source):
    assert read_samples(source, PLAIN).states.tolist() == [[1, -1, -1], [1, 1, -1]]


def test_edges_are_matched_by_name_either_way_round():
    assert read_samples('"(c, b)",a-b\n1,0\n', PLAIN, world="bonds").states.tolist() == [[False, True]]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("a,b,x\n1,1,1\n", "called 'c'"),
        ("1 1 1 1\n", "4 columns"),
        ("1 1\n", "bonds or subgraphs"),
        ("1 1 1\n1 1\n1 1 1\n", "Line 2"),
        (npy(np.array([{}], object)), "NumPy array"),
    ],
)
def test_samples_that_do_not_fit_are_refused(source, message):
    with pytest.raises(ic.IsingError, match=message):
        read_samples(source, PLAIN)


def test_graphml_holds_the_graph_and_its_state():
    state = ic.sample(MODEL, rng=1)
    data = graphml_bytes(state)
    theirs, ours = nx.read_graphml(io.BytesIO(data)), ic.read_graph(data)
    assert dict(theirs.nodes(data="spin")) == dict(zip(HOSTILE.nodes, state.spins, strict=True))
    assert theirs.nodes["=1+1"]["ghost_bond"] == state.bonds[-1]
    for edge, (i, j) in enumerate(HOSTILE.edges):
        found = theirs.edges[HOSTILE.nodes[i], HOSTILE.nodes[j]]
        assert (found["bond"], found["subgraph"]) == (state.bonds[edge], state.subgraph[edge])
    for name in ("nodes", "edges", "weights", "fields", "positions"):
        assert np.array_equal(getattr(ours, name), getattr(HOSTILE, name))


@pytest.mark.parametrize(
    "graph", [ic.Graph(1), HOSTILE, ic.lattice("square", (9, 14)), ic.lattice("triangular", 110)]
)
def test_a_figure_colours_each_node_by_its_spin(graph):
    state = ic.Chain(ic.Model(graph, beta=0.2), rng=0).state()
    figure = Figure((3, 3), dpi=400)
    assert ic.plot(state, ax=figure.add_subplot()) is figure
    image = np.array(Image.open(io.BytesIO(picture_bytes(figure, "png", dpi=400))).convert("RGB")) / 255
    beside_the_sign = scene_of(graph).points[: graph.n] + 0.05
    x, y = figure.axes[0].transData.transform(beside_the_sign).astype(int).T
    up, down = (np.abs(image[-1 - y, x] - to_rgb(COLOURS[name])).sum(axis=1) for name in ("up", "down"))
    assert np.array_equal(up < down, state.spins > 0)


def test_labels_stay_text_in_a_figure_and_a_draw_shows_itself():
    state = ic.sample(MODEL, rng=0)
    figure = ic.plot(state)
    assert [ax.get_title() for ax in figure.axes] == ["Spins", "Random cluster", "Even subgraph"]
    assert set(HOSTILE.nodes) <= {text.get_text() for text in figure.axes[0].texts}
    assert not ElementTree.fromstring(picture_bytes(figure, "svg")).findall(".//{*}b")
    assert picture_bytes(figure, "pdf").startswith(b"%PDF")
    assert state._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "setup",
    [
        Setup(Recipe("square", 4, True), step=5, seed=3),
        Setup(
            Recipe("cubic", (2, 3, 4), couplings="uneven", graph_seed=2),
            method="loop-cluster",
            step=3,
            layer=1,
        ),
        Setup(Recipe("erdos-renyi", 12, degree=4, couplings="glass"), field=0.1, method="worm", step=4),
        Setup(HOSTILE, start=np.array([1, -1, 1, 1], np.int8), first_step=7, step=9, unit="sweep"),
        Setup(Recipe("karate", weighted=True), beta=math.inf),
        Setup(ic.Graph(1100, [(0, 1)]), start=np.ones(1100, np.int8), step=2),
    ],
)
def test_the_script_gives_the_frame(setup, tmp_path):
    if needs_setup_file(setup):
        (tmp_path / SETUP_FILE).write_text(to_json(setup))
    (tmp_path / "frame.py").write_text(script(setup), "utf-8")
    state, shown = runpy.run_path("frame.py")["state"], Movie(setup).state(setup.step)
    for world in WORLDS:
        assert np.array_equal(getattr(state, world), getattr(shown, world))
    assert list(state.model.graph.nodes) == list(setup.graph.nodes)
    assert (tmp_path / "ising.pdf").stat().st_size


def test_every_way_to_name_a_model_gives_the_same_draws(tmp_path):
    recipe = Recipe("kagome", (2, 3), periodic=True, couplings="uneven", graph_seed=4)
    setup = Setup(recipe, beta=0.3, field=0.1, seed=5)
    (tmp_path / "saved.json").write_text(to_json(setup))
    expected = samples_bytes(ic.sample(setup.model, 4, rng=5), "csv")
    spelled_out = "--lattice kagome --size 2x3 --periodic --couplings uneven --graph-seed 4"
    spelled_out += " --beta 0.3 --field 0.1 --seed 5"
    for options in (spelled_out, "--setup saved.json", f"--link '{to_link(setup)}'"):
        assert ising(f"sample {options} -n 4").stdout_bytes == expected


def test_sample_runs_a_chain_on_a_file(tmp_path):
    (tmp_path / "g.csv").write_text("a,b,1\nb,a,3\nb,c,1\n")
    line = (
        "sample --graph g.csv --beta 0.2 --method swendsen-wang --burn-in 4 --every 2 -n 9 -o d.npz --seed 1"
    )
    assert "--repeated" in ising(line).stderr
    assert "would be lost" in ising(f"{line} --repeated mean -o g.csv").stderr
    assert "Read 3 nodes" in ising(f"{line} --repeated mean").stderr
    chain = ic.Chain(ic.Model(ic.read_graph("g.csv", repeated="mean"), beta=0.2), rng=1)
    assert np.array_equal(np.load("d.npz")["spins"], chain.states(22).spins[5::2])


def test_sample_takes_a_new_seed_and_names_it():
    line = "sample --named petersen --beta 0.1"
    first = ising(line)
    assert first.stdout != ising(line).stdout
    assert first.stdout == ising(f"{line} --seed {first.stderr.split()[-1].rstrip('.')}").stdout


def test_render_writes_the_step_and_the_run(tmp_path):
    line = "render --lattice square --size 4 --beta 0.4 --step 3"
    ising(f"{line} -o frame.graphml")
    setup = Setup(Recipe("square", 4), beta=0.4, step=3)
    assert (tmp_path / "frame.graphml").read_bytes() == graphml_bytes(Movie(setup).state(3))
    ising(f"{line} --steps 3 --speed 4 --dpi 50 -o run.GIF")
    with Image.open("run.GIF") as film:
        assert (film.n_frames, film.info["duration"]) == (3, 250)
    result = ising(f"{line} --steps 2 --dpi 51 --world bonds -o run.mp4")
    assert (
        b"ftyp" in (tmp_path / "run.mp4").read_bytes()
        if shutil.which("ffmpeg")
        else "ffmpeg" in result.stderr
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sample --beta 1", "Name the graph"),
        ("sample --lattice square", "--beta"),
        ("sample --named karate --periodic --beta 1", "--periodic does not go with --named"),
        ("sample --lattice square --size big --beta 1", "--size"),
        ("sample --lattice square --beta 1 --every 2", "--method"),
        ("sample --lattice square --beta 1 -o nowhere/d.csv", "folder"),
        ("render --lattice square --beta 1 -o frame.jpg", ".svg"),
    ],
)
def test_a_mistaken_command_says_why(line, message):
    result = ising(line)
    assert result.exit_code == 2
    assert message in result.stderr
