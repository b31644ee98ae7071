"""Every view of both pages, on the models that are easiest to forget."""

from pathlib import Path

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import ising_core as ic
from ising_core.formats.setup import Setup
from ising_core.graphs.recipes import Recipe
from ising_core.ui import markov_page, partition_page
from ising_core.ui.session import Session

PAGES = {"5_Partition_function": partition_page, "6_Markov_fields": markov_page}
SQUARE = Recipe("square", 2)
SETUPS = {
    "one node": Setup(ic.Graph(1)),
    "no edges": Setup(ic.Graph(4), field=-0.3),
    "beta 0": Setup(SQUARE, beta=0),
    "huge beta": Setup(SQUARE, beta=1e200, field=0.1),
    "infinite beta": Setup(SQUARE, beta=np.inf),
    "pinned": Setup(ic.Graph(3, [(0, 1), (1, 2)], weights=[0, 1], fields=[0, 0, np.inf])),
    "frustrated": Setup(Recipe("triangular", 2, couplings="antiferro")),
    "large": Setup(Recipe("cubic", 30)),
}


@pytest.mark.parametrize("name", SETUPS)
@pytest.mark.parametrize("script", PAGES)
def test_every_view_copes(script, name):
    app = AppTest.from_file(Path(__file__).parents[2] / "app.py", default_timeout=120)
    app.switch_page(f"pages/{script}.py")
    app.session_state["session"] = Session(SETUPS[name])
    questions = set()
    for view, (title, _) in PAGES[script].VIEWS.items():
        app.session_state["partition_view"] = app.session_state["markov_view"] = view
        app.run()
        assert not app.exception and not app.error, title
        questions |= {text.value for text in app.markdown if "?**" in text.value}
    assert len(questions) == len(PAGES[script].VIEWS)
