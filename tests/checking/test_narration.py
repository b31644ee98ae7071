import math
from itertools import permutations

import numpy as np
import pytest

import ising_core as ic
from ising_core.analysis.checking.planted import FAULTS, SHOWCASE
from ising_core.analysis.checking.runs import play
from ising_core.figures.evidence import samples_frame
from ising_core.figures.narration.beats import board
from ising_core.figures.narration.chains import Replay, narrate_chain
from ising_core.figures.narration.programs import narrate_run
from ising_core.figures.narration.reductions import narrate_reductions
from ising_core.figures.narration.starts import blank, clicked
from ising_core.sampling.methods import METHODS
from ising_core.sampling.steps import record_reduction
from ising_core.worlds import WORLDS, odd_nodes

LOCKED = ic.Graph(
    ["<b>", "b", "c", "d", "e"],
    [(0, 1), (1, 2), (2, 0), (2, 3), (3, 4), (4, 2)],
    weights=[-math.inf, -1, 2, 1, 0, 1],
    fields=[0, 0, 0.3, 0, math.inf],
)
MODELS = [
    ic.Model(ic.lattice("square", 4, periodic=True), 0.44),
    ic.Model(ic.lattice("triangular", 3), 0.3, field=-0.2),
    ic.Model(LOCKED, 0.5),
    ic.Model(ic.lattice("square", 2), 0),
    ic.Model(ic.lattice("square", 2), math.inf),
    ic.Model(ic.Graph(1), 1),
]


@pytest.mark.parametrize("model", MODELS, ids=str)
@pytest.mark.parametrize(("source", "target"), list(permutations(WORLDS, 2)))
def test_a_story_ends_where_the_fast_run_does(model, source, target):
    start = getattr(ic.sample(model, rng=1), source)
    records = record_reduction(model, start, source, target, rng=2)
    beats = list(narrate_reductions(model, records, {}))
    fast = getattr(ic, f"{source}_to_{target}")(model, start, rng=2)
    assert (getattr(beats[-1].worlds, target) == fast).all()
    assert sum(beat.toss is not None for beat in beats) == sum(steps.used.sum() for steps in records)
    boards = [board(model, beat) for beat in beats]
    assert "✗" not in boards[-1] and not any("✗ subgraph" in html or "✗ bonds" in html for html in boards)


def test_algorithm_2_marks_odd_nodes_and_counts_its_coins():
    model = ic.Model(ic.lattice("chain", 3, periodic=True), 1)
    forced = {("subgraph", edge): True for edge in range(3)}
    records = record_reduction(model, [1, 1, 1], "bonds", "subgraph", force=forced)
    beats = list(narrate_reductions(model, records, forced))[1:]
    assert [len(beat.panel.marks[-1].nodes) for beat in beats] == [0, 2, 2, 0, 0]
    assert beats[1].toss.forced and beats[-1].tally.startswith("Coins: 1 of 1")


@pytest.mark.parametrize("model", MODELS, ids=str)
@pytest.mark.parametrize("method", [name for name, method in METHODS.items() if len(method.worlds) == 1])
def test_replayed_moves_end_where_the_chain_does(model, method):
    chain = ic.Chain(model, method, rng=3)
    replay = Replay(method, chain.state())
    for _ in range(8):
        sweep = chain.record()
        for move in sweep.moves:
            replay.make(move)
        assert (replay.state == getattr(sweep.after, METHODS[method].world)).all()


@pytest.mark.parametrize("method", METHODS)
def test_every_chain_has_a_story_on_every_model(method):
    for model in MODELS:
        beats = list(narrate_chain(ic.Chain(model, method, rng=0)))
        assert len(beats) >= 2 and all(beat.caption and board(model, beat) for beat in beats)


def test_the_odd_nodes_of_a_worm_are_its_head_and_tail():
    model, apart = MODELS[0], 0
    for beat in narrate_chain(ic.Chain(model, "worm", rng=0)):
        ends = sorted(mark.nodes[0] for mark in beat.panel.marks if mark.texts in (["head"], ["tail"]))
        assert np.flatnonzero(odd_nodes(model, beat.worlds.subgraph)).tolist() == ends
        apart += bool(ends)
    assert apart > 10


def test_jerrum_sinclair_runs_until_it_has_odd_nodes_to_show():
    beats = narrate_chain(ic.Chain(MODELS[0], "jerrum-sinclair", rng=0))
    assert any(odd_nodes(MODELS[0], beat.worlds.subgraph).any() for beat in beats)


@pytest.mark.parametrize("world", WORLDS)
def test_clicks_lead_to_states_of_the_world_or_say_why_not(world):
    model = MODELS[2]
    state, changes, refusals = blank(model, world), 0, 0
    for place in range(model.n if world == "spins" else len(model.edges)):
        try:
            changed = clicked(model, state, world, place, place)
        except ic.IsingError:
            refusals += 1
            continue
        assert np.isfinite(ic.log_weight(model, changed, world=world))
        changes, state = changes + (changed != state).any(), changed
    assert changes >= 3 and refusals >= 1


def test_a_run_is_told_beside_its_source():
    run = play(FAULTS["no-peeling"].reduction, SHOWCASE, np.ones(8, bool), [True, False, False])
    frames = list(narrate_run(run, "bonds", "subgraph"))
    assert len(frames) == 5 and "coin(0.5)" in frames[1].aside.split("class=now")[1].split("</li>")[0]
    assert "odd degree" in frames[-1].caption and len(frames[-1].panels[1].marks[0].nodes)


def test_evidence_marks_the_wrong_edges_and_keeps_labels_as_text():
    frame = samples_frame(
        ic.check_samples(SHOWCASE, FAULTS["half-ghost"].samples(rng=0), world="bonds", rng=0)
    )
    too_low = frame.panels[1].marks[2].edges.tolist()
    assert {6, 7} <= set(too_low) and not len(frame.panels[1].marks[1].edges)
    frame = samples_frame(ic.check_samples(MODELS[2], ic.sample(MODELS[2], 500, rng=0).bonds, world="bonds"))
    assert "&lt;b&gt;–b" in frame.aside and "<b>–b" not in frame.aside


def test_bonds_around_a_frustrated_cycle_are_shown():
    model = ic.Model(ic.lattice("chain", 3, periodic=True).replace(weights=-1), 1)
    report = ic.check_samples(model, [[0, 0, 0], [1, 1, 1]], world="bonds")
    assert report.row == 1 and sorted(samples_frame(report).panels[0].marks[0].edges) == [0, 1, 2]
