import numpy as np
import pytest

import ising_core as ic
from ising_core.formats.setup import Setup
from ising_core.graphs.recipes import Recipe
from ising_core.ui.drawing import from_sketch, is_drawing, on_board, to_sketch
from ising_core.ui.editor import tables_to_sketch
from ising_core.ui.session import Session


def test_a_change_carries_on_from_the_spins_on_screen_matched_by_label():
    labels = [f"node {i}" for i in range(30)]
    session = Session(Setup(ic.Graph(labels), step=5))
    before = session.state().spins
    session.movie.state(20)  # frames that were made ahead
    pins = np.where(np.arange(30) == 1, -before[-1] * np.inf, 0)
    session.change(source=ic.Graph(["new", *labels[:0:-1]], fields=pins))
    assert session.step == 5
    assert session.state().spins[1:].tolist() == [-before[-1], *before[-2:0:-1]]
    assert "perfect" not in session.movie.frame(5).caption


def test_changes_with_no_picture_between_them_keep_the_spins():
    session = Session(Setup(step=6))
    before = session.state().spins
    session.change(beta=0.2)
    session.change(field=0.1)
    assert session.step == 6
    assert np.array_equal(session.state().spins, before)


@pytest.mark.parametrize("settings", [{"beta": np.inf}, {"source": Recipe("square", 4000)}])
def test_a_refused_change_leaves_all_as_it_was(settings):
    session = Session(Setup(Recipe("triangular", 3, couplings="antiferro")))
    movie = session.movie
    with pytest.raises(ic.IsingError):
        session.change(**settings)
    assert session.movie is movie


@pytest.mark.parametrize(
    "recipe", [Recipe("kagome", 3, periodic=True), Recipe("les-miserables", weighted=True)]
)
def test_a_graph_passes_through_the_editor_unchanged(recipe):
    graph = on_board(recipe.build())
    again = from_sketch(to_sketch(graph), graph)
    assert is_drawing(again)
    assert again.nodes == tuple(graph.nodes)
    for name in ("edges", "weights", "positions", "shifts"):
        assert np.array_equal(getattr(again, name), getattr(graph, name))


def test_the_tables_add_and_delete_nodes():
    graph = on_board(ic.lattice("chain", 3))
    before = to_sketch(graph)
    edges = [*before["edges"], {}, {"from": "2", "to": "007", "weight": "0,5"}]
    edited = from_sketch(tables_to_sketch(before["nodes"][1:], edges, before), graph)
    assert edited.nodes == (1, 2, "007")
    assert edited.weights.tolist() == [1, 0.5]
    with pytest.raises(ic.IsingError, match="Row 3 lists the edge 1–0 again"):
        tables_to_sketch(before["nodes"], [*before["edges"], {"from": "1", "to": "0"}], before)
