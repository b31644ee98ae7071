import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ising_core as ic
from ising_core.figures.movie import Movie
from ising_core.formats.links import address, from_link, read_query, to_link
from ising_core.formats.saved import from_json, to_json
from ising_core.formats.setup import Setup
from ising_core.graphs.recipes import Recipe

DRAWN = ic.Graph(
    ["<b>x</b>", "007", 7, "é=1&"],
    [(0, 1), (1, 2), (2, 0), (2, 3)],
    weights=[np.inf, -0.1, -2.5, 1 / 3],
    fields=[0, 0, -np.inf, 0],
    positions=[(10, 10), (90, 10), (50, 60), (50.25, 90)],
    shifts=[(-100, 0), (0, 0), (0, 0), (0, 0)],
)
SETUPS = [
    Setup(),
    Setup(
        Recipe("cubic", (3, 4, 5), couplings="uneven", graph_seed=4),
        np.inf,
        -0.25,
        "wolff",
        9,
        "cold",
        layer=2,
    ),
    Setup(Recipe("karate", weighted=True), 1e-7, speed=60, step=12),
    Setup(DRAWN, 0.3, start=np.array([1, 1, -1, 1], np.int8), first_step=4, step=9, unit="sweep"),
]


@pytest.mark.parametrize("setup", SETUPS)
def test_a_link_and_a_file_give_back_the_same_frame(setup):
    expected = Movie(setup).state(setup.step)
    for opened in (
        from_link(f"http://localhost:8501/?{to_link(setup)}"),
        from_json(to_json(setup)).checked(),
    ):
        assert json.loads(to_json(opened)) == json.loads(to_json(setup))
        assert opened.graph.nodes == setup.graph.nodes
        assert np.array_equal(opened.model.couplings, setup.model.couplings)
        assert np.array_equal(Movie(opened).state(opened.step).bonds, expected.bonds)


def test_a_speed_in_a_link_makes_a_step_a_sweep():
    assert from_link("speed=60").unit == "sweep"
    assert from_link("beta=0.3").unit == "reduction"


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"beta": "hot"}, "link's beta"),
        ({"beta": "nan"}, "link's beta"),
        ({"beta": "-1"}, "negative"),
        ({"method": "gibbs"}, "swendsen-wang"),
        ({"lattice": "hexagon"}, "honeycomb"),
        ({"lattice": "square", "size": "1e9"}, "size must be a whole number"),
        ({"lattice": "square", "periodic": "perhaps"}, "periodic"),
        ({"graph": "karate", "lattice": "square"}, "only one"),
        ({"drawing": "AAAA"}, "damaged"),
        ({"drawing": "é"}, "damaged"),
        ({"drawing": "too-large"}, "too large"),
        ({"spins": "AAAA"}, "not 256 spins"),
        ({"slice": "3"}, "slice"),
        ({"speed": "0"}, "speed"),
        ({"from": "5", "step": "2"}, "at least 5"),
        ({"v": "99"}, "later release"),
        ({"betta": "1"}, "betta"),
    ],
)
def test_a_bad_value_is_named_and_the_rest_is_kept(query, message):
    setup, [problem] = read_query(query | {"seed": "7"})
    assert message in problem
    assert setup.checked().seed == 7


def test_what_is_too_large_for_a_link_says_so_and_fits_a_file():
    edges = np.random.default_rng(0).integers(5000, size=(9000, 2))
    setup = Setup(ic.Graph(5000, edges))
    with pytest.raises(ic.IsingError, match="too large for a link"):
        to_link(setup)
    assert address(setup)["beta"] == "0.44"
    assert np.array_equal(from_json(to_json(setup)).graph.edges, setup.graph.edges)
    with pytest.raises(ic.IsingError, match="spins"):
        to_link(replace(setup, source=Recipe(size=400), start=np.ones(160_000, np.int8)))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_opens(encoding):
    text = json.dumps(json.loads(to_json(SETUPS[3])), indent=4, ensure_ascii=False).replace("\n", "\r\n")
    assert from_json(text.encode(encoding)).graph.nodes == DRAWN.nodes


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 5) | st.floats() | st.text("+-a1", max_size=3),
    st.lists,
    max_leaves=4,
)


@given(st.sampled_from(SETUPS[1::2]), st.data())
def test_a_damaged_file_opens_or_is_refused_with_a_message(setup, data):
    saved = json.loads(to_json(setup))
    for part in (saved, saved.get("graph") or saved["recipe"]):
        for name, value in list(part.items()):
            part[name] = data.draw(VALUES)
            try:
                assert from_json(json.dumps(saved)).checked().model.n > 0
            except ic.IsingError as error:
                assert str(error).endswith(".")
            part[name] = value
