"""What users stored in format 1 opens whole, and shows the frame that it showed then.

A failure here means that stored links would change. Add a migration: never rewrite these files.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from ising_core.figures.movie import Movie
from ising_core.formats.links import from_link
from ising_core.formats.saved import from_json
from ising_core.worlds import WORLDS

STORED = Path(__file__).parent / "version_1"
LINKS = json.loads((STORED / "links.json").read_text(encoding="utf-8"))


def assert_shows(setup, stored):
    state = Movie(setup).state(setup.step)
    for world in WORLDS:
        values = getattr(state, world)
        assert stored[world] == (None if values is None else "".join(str(int(value > 0)) for value in values))


@pytest.mark.parametrize("stored", LINKS, ids=range(len(LINKS)))
def test_a_link_of_version_1(stored):
    assert_shows(from_link(stored["link"]), stored)


def test_a_file_of_version_1():
    setup = from_json((STORED / "setup.json").read_bytes()).checked()
    assert setup.graph.nodes == ("<b>x</b>", "007", 7, "é=1&")
    assert setup.graph.weights.tolist() == [np.inf, -0.1, -2.5, 1 / 3]
    assert setup.graph.fields.tolist() == [0, 0, -np.inf, 0]
    assert (setup.beta, setup.first_step, setup.step, setup.unit) == (0.3, 4, 9, "sweep")
    assert_shows(setup, LINKS[0])
