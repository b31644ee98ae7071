"""Exact values that were computed independently of this package."""

import json
from pathlib import Path

import ising_core as ic


def _load(name):
    return json.loads((Path(__file__).parent / "reference" / f"{name}.json").read_text(encoding="utf-8"))


SMALL_GRAPHS = _load("small_graphs")  # log Z and every mean in each world, by enumeration
SQUARE_TORUS = _load("square_torus")  # per node and per edge, from Kaufman's formula at 50 digits


def model_of(case):
    """The model of an entry in SMALL_GRAPHS."""
    graph = ic.Graph(case["nodes"], case["edges"], weights=[float(beta) for beta in case["beta"]])
    return ic.Model(graph, beta=1, field=[float(field) for field in case["field"]])
