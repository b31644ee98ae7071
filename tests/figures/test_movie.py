import numpy as np
import pytest

import ising_core as ic
from ising_core.figures.frames import GHOST, LONE, cluster_ranks
from ising_core.figures.movie import Movie
from ising_core.figures.scene import scene_of
from ising_core.formats.setup import Setup
from ising_core.graphs.lattices import CELLS
from ising_core.graphs.recipes import Recipe
from ising_core.sampling.methods import METHODS
from ising_core.worlds import odd_nodes, satisfied

SMALL = Recipe("square", 6, periodic=True)


@pytest.mark.parametrize("method", METHODS)
def test_every_frame_nests_subgraph_in_bonds_in_satisfied_edges(method):
    movie = Movie(Setup(SMALL, field=0.1, method=method))
    for step in range(9):
        state = movie.state(step)
        assert (state.subgraph <= state.bonds).all()
        assert (state.bonds <= satisfied(movie.model, state.spins)).all()
        assert not odd_nodes(movie.model, state.subgraph).any()
        assert movie.frame(step).caption


@pytest.mark.parametrize(("method", "source"), [("swendsen-wang", "spins"), ("loop-cluster", "subgraph")])
def test_a_reduction_leaves_the_world_that_it_reads(method, source):
    halves, sweeps = (Movie(Setup(SMALL, method=method, unit=unit)) for unit in ("reduction", "sweep"))
    assert np.array_equal(getattr(halves.state(3), source), getattr(halves.state(2), source))
    assert np.array_equal(halves.state(4).bonds, halves.state(3).bonds)
    assert np.array_equal(getattr(halves.state(4), source), getattr(sweeps.state(2), source))


def test_steps_can_be_visited_in_any_order():
    setup = Setup(SMALL)
    in_order, jumping = Movie(setup), Movie(setup)
    expected = [in_order.state(step) for step in range(1500)]
    assert in_order.seen(3) is None
    for step in (1499, 3, 700, 699, 220, 219, 0, 1201):
        assert np.array_equal(jumping.state(step).spins, expected[step].spins)
        assert np.array_equal(jumping.state(step).bonds, expected[step].bonds)


def test_clusters_are_ranked_by_size():
    model = ic.Model(ic.lattice("chain", 8), 1, field={7: 1})
    ranks, count = cluster_ranks(model, np.array([1, 0, 1, 1, 0, 0, 1, 1], bool))
    assert ranks.tolist() == [3, 3, 2, 2, 2, LONE, GHOST, GHOST]
    assert count == 3


@pytest.mark.parametrize("kind", CELLS)
def test_every_edge_of_a_shown_node_has_a_short_stroke_there(kind):
    graph = ic.lattice(kind, 5, periodic=True)
    scene = scene_of(graph, graph.layers - 1)
    ends = scene.strokes[scene.strokes < len(scene.nodes)]
    assert np.array_equal(np.bincount(ends), scene.on_nodes(np.bincount(graph.edges.ravel())))
    assert np.linalg.norm(np.subtract(*scene.points[scene.strokes.T]), axis=1).max() < 1.001
