"""One viewer's model and chain, which every page shares."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from ising_core.figures.movie import Movie
from ising_core.formats.setup import DEFAULT_RECIPE, Setup
from ising_core.graphs.graph import Graph
from ising_core.graphs.lattices import CELLS
from ising_core.graphs.recipes import Recipe
from ising_core.inputs import IsingError, Progress, Spins
from ising_core.model import Model
from ising_core.ui.drawing import Drawing, is_drawing
from ising_core.ui.tour import Tour
from ising_core.worlds import State

MAX_NODES = 2**21
MAX_EDGES = 3 * MAX_NODES
MAX_NAMED = 100_000


class Session:
    """A refused change raises an IsingError and leaves all as it was. Nothing here calls Streamlit."""

    def __init__(self, setup: Setup) -> None:
        self.movie = Movie(setup)
        self.step, self.speed, self.layer = setup.step, setup.speed, setup.layer  # these need no new chain
        self.carried_on = False  # whether the chain took over from another
        self.kind = "lattice"  # which of the sidebar's ways to a graph is open
        self.recipes = {"lattice": DEFAULT_RECIPE, "named": Recipe("karate")}  # the last of each kind
        self.drawing = Drawing()
        self.tour: Tour | None = None
        self.problem = ""  # shown once, at the top of the page
        self.outdated = False  # whether something changed since the whole page last ran
        self._before: tuple[Movie, int] | None = None  # what Cancel goes back to
        self.load(setup)

    @property
    def model(self) -> Model:
        return self.movie.model

    @property
    def graph(self) -> Graph:
        return self.model.graph

    @property
    def setup(self) -> Setup:
        """The set-up of the frame on the main page."""
        return replace(self.movie.setup, step=self.step, speed=self.speed, layer=self.layer)

    def state(self, progress: Progress = None) -> State:
        """The frame on the main page. It can be slow if that page has not shown it yet."""
        return self.movie.state(self.step, progress)

    def load(self, setup: Setup) -> None:
        """Open a set-up, with a new chain."""
        self._run(setup, carried_on=False)
        source = setup.source
        if isinstance(source, Recipe):
            self.kind = "lattice" if source.is_lattice else "named"
        elif is_drawing(source):
            self.kind = "draw"
            self.drawing.record(source)
        else:
            self.kind = "file"

    def open(self, source: Recipe | Graph, **settings: Any) -> None:
        """Open another graph, with a new chain. Other settings stay, unless they are given."""
        self.load(self._restarted(**{"source": source, "layer": 0, "start": None, **settings}))

    def restart(self, **settings: Any) -> None:
        """Start the chain again, from step 0."""
        self._run(self._restarted(**settings), carried_on=False)

    def change(self, **settings: Any) -> None:
        """Change the model or the method. The chain carries on from the spins on screen, matched by label."""
        old, spins = self.setup, self._spins()
        self.speed = replace(old, speed=settings.pop("speed", old.speed)).speed
        if all(getattr(old, name) == value for name, value in settings.items()):
            return
        if spins is None:
            self.restart(**settings)
            return
        new = replace(self.setup, **settings)
        start = _matched(spins, self.graph, new.graph, old.seed)
        self._run(replace(new, start=start, first_step=self.step), carried_on=True)

    def cancel(self) -> None:
        """Give up on a start or a step that is slow to come, for what was on screen before."""
        if self._before and self._before[0].model.graph is self.graph:
            self.movie, self.step = self._before
            self._before, self.carried_on = None, False
        else:
            self.restart(start="hot")

    def _spins(self) -> Spins | None:
        """The spins on screen, or those that are on their way there after a change."""
        movie = self.movie
        if state := movie.seen(self.step):
            return state.spins
        return movie.start if self.step == movie.first and not isinstance(movie.start, str) else None

    def _restarted(self, **settings: Any) -> Setup:
        start = self.movie.setup.start
        fresh = replace(self.setup, first_step=0, step=0, start=start if isinstance(start, str) else None)
        return replace(fresh, **settings)

    def _run(self, setup: Setup, *, carried_on: bool) -> None:
        old = self.movie.setup
        if (setup.source, setup.beta, setup.field) == (old.source, old.beta, old.field):
            vars(setup)["model"] = old.model  # pages keep their results for as long as the model is the same
        movie = Movie(showable(setup))
        if self.movie.seen(self.step):
            self._before = self.movie, self.step
        self.movie, self.carried_on = movie, carried_on
        self.step, self.speed, self.layer = setup.step, setup.speed, setup.layer
        if isinstance(setup.source, Recipe):
            self.recipes["lattice" if setup.source.is_lattice else "named"] = setup.source

    def settle(self) -> None:
        """Let go of the chain that Cancel would go back to."""
        if self.movie.seen(self.step):
            self._before = None


def showable(setup: Setup) -> Setup:
    """The checked set-up, if its graph is within the app's limits. A recipe is refused before it is built."""
    source = setup.source
    if isinstance(source, Graph):
        fits = source.n <= MAX_NODES and len(source.edges) <= MAX_EDGES
    elif cell := CELLS.get(source.name):
        sides = source.size if isinstance(source.size, tuple) else (source.size,) * len(cell.axes)
        fits = math.prod(sides) * len(cell.sites) <= MAX_NODES
    else:
        fits = np.max(source.size) <= MAX_NAMED
    if not fits:
        raise IsingError(
            f"The app shows up to {MAX_NODES:,} nodes and {MAX_EDGES:,} edges, and named graphs of up to "
            f"{MAX_NAMED:,} nodes. For a larger graph, use Python or the command line."
        )
    return setup.checked()


def _matched(spins: Spins, old: Graph, new: Graph, seed: int) -> Spins:
    """One graph's spins on another. A node that is new takes a random spin."""
    if old.nodes == new.nodes:
        return spins
    matched = np.random.default_rng(seed).choice(np.array([-1, 1], np.int8), new.n)
    for i, label in enumerate(new.nodes):
        if label in old.index:
            matched[i] = spins[old.index[label]]
    return matched


def current() -> Session:
    """This viewer's session. ``open_page`` has made it."""
    return st.session_state["session"]
