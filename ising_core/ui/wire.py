"""Scenes and frames as the player's JavaScript reads them: in the scene's own numbering."""

import math
from typing import Any

import numpy as np

from ising_core.figures import palette
from ising_core.figures.frames import LONE, Frame, Mark, Panel
from ising_core.figures.scene import GHOST_TICK, Scene
from ising_core.graphs.graph import Graph
from ising_core.inputs import Flags, Indices
from ising_core.model import Model


def scene_message(scene: Scene, graph: Graph) -> dict[str, Any]:
    shared = ("points", "strokes", "negative", "locked", "pinned", "labels", "radius", "tiled")
    return {name: getattr(scene, name) for name in shared} | {
        "first": scene.nodes.start,
        "count": len(scene.nodes),
        "total": graph.n,
        "regular": graph.lattice is not None,
        "tick": GHOST_TICK,
        "palette": {"colours": palette.COLOURS, "clusters": palette.CLUSTERS, "themes": palette.THEMES},
    }


def frame_message(scene: Scene, frame: Frame, step: int) -> dict[str, Any]:
    model = frame.model
    edge_sets: dict[int, dict[str, Any]] = {}

    def edge_set(chosen: Flags) -> dict[str, Any]:
        if id(chosen) not in edge_sets:  # two panels often show the same bonds
            ticks = scene.on_ticks(model, chosen) if model.has_field else None
            edge_sets[id(chosen)] = {"strokes": scene.on_strokes(chosen), "ticks": ticks}
        return edge_sets[id(chosen)]

    def panel_message(panel: Panel) -> dict[str, Any]:
        message: dict[str, Any] = {"title": panel.title, "note": panel.note, "ink": panel.ink}
        if panel.spins is not None:
            spins = scene.on_nodes(panel.spins)
            message["spins"] = {"up": spins > 0, "undecided": None if spins.all() else spins == 0}
        if panel.clusters is not None:
            message["packedClusters"] = _packed(scene.on_nodes(panel.clusters), model.graph)
        for name, chosen in (("bonds", panel.bonds), ("subgraph", panel.subgraph)):
            if chosen is not None:
                message[name] = edge_set(chosen)
        return message | {"marks": [_mark_message(scene, model, mark) for mark in panel.marks]}

    return {
        "step": step,
        "panels": [panel_message(panel) for panel in frame.panels],
        "caption": frame.caption,
        "arrow": frame.arrow,
        "traces": {name: float(value) for name, value in frame.traces.items() if math.isfinite(value)},
        "aside": frame.aside,
    }


def _packed(ranks: Indices, graph: Graph) -> dict[str, Any]:
    """Clusters in a fifth of the bytes: most nodes are alone, or like the one to the left or above."""
    row = graph.lattice.shape[-1] * len(graph.lattice.cell.sites) if graph.lattice else 1
    left, above = np.zeros((2, len(ranks)), bool)
    left[1:], above[row:] = ranks[1:] == ranks[:-1], ranks[row:] == ranks[:-row]
    copied, listed = left | above, ranks != LONE
    return {
        "row": row,
        "copied": copied,
        "which": left | (listed & ~copied),
        "listed": ranks.compress(listed & ~copied),
    }


def _mark_message(scene: Scene, model: Model, mark: Mark) -> dict[str, Any]:
    nodes, strokes, ticks = scene.locate(model, mark.nodes, mark.edges)
    return {
        "colour": mark.colour,
        "style": mark.style,
        "nodes": nodes.tolist(),
        "strokes": strokes.tolist(),
        "ticks": ticks.tolist(),
        "sizes": np.nan_to_num(np.asarray(mark.sizes, float)).clip(0, 1).tolist(),
        "texts": list(mark.texts),
    }
