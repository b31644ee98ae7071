import re
from unittest import mock

import numpy as np
import pytest

import ising_core as ic
from ising_core.analysis.facts import Facts
from ising_core.formats.lessons import BUILT_IN, lessons_in, read_lesson
from ising_core.ui.pages import select_view
from tests.known import SQUARE_TORUS

STOPS = [stop for lesson in lessons_in(BUILT_IN) for stop in lesson.stops]
OWN = """
Title = "Mine"
[[stop]]
title = "One"
link = "http://localhost:8501/?lattice=chain&size=2&beta=0.5"
look = "Look."
question = "Energy?"
answer = "It is {energy}, and {this text} stays."
"""


@pytest.mark.parametrize("stop", STOPS, ids=lambda stop: stop.title)
def test_every_stop_has_two_sentences_and_a_computed_answer(stop):
    assert len(re.findall(r"\.( |$)", stop.look)) == 2
    with mock.patch("streamlit.session_state", {}) as chosen:
        select_view(stop.page, stop.view)
    assert bool(chosen) == bool(stop.view)
    answer = stop.computed_answer()
    assert answer != stop.answer
    assert not re.search("[{}]|unreliable", answer)


def test_a_lecturers_own_lesson_is_answered():
    [stop] = read_lesson(OWN.replace("\n", "\r\n").encode("utf-8-sig")).stops
    assert stop.computed_answer() == f"It is −{np.tanh(0.5) / 2:.6g} (exact), and {{this text}} stays."


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{energy}", "{enrgy}", "stop 1's answer, 'enrgy'"),
        ('look = "Look."', "", "Stop 1 lacks: look"),
        ('"Look."', "Look.", "line 6"),
        ('"Look."', "3", "text in quotes"),
        ("[[stop]]", "[stop]", r"\[\[stop\]\]"),
        ("Title", "version = 2\nTitle", "later release"),
    ],
)
def test_a_mistake_in_a_lesson_is_named(old, new, message):
    with pytest.raises(ic.IsingError, match=message):
        read_lesson(OWN.replace(old, new).encode())


def test_measured_facts_agree_with_exact_ones():
    case = SQUARE_TORUS[1]
    facts = Facts(ic.Model(ic.lattice("square", case["side"], periodic=True), case["beta"]), "wolff", seed=0)
    for name in ("energy", "bond_density", "subgraph_density"):
        measured = ic.estimate(facts.series[name])
        assert abs(measured.value - case[name]) < 5 * measured.error < 0.03
    assert facts["even_subgraphs"] == f"{2**17:,}"
    assert facts["ground_states"] == "2"
