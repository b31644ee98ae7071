"""A set-up's frame or run as a file, for the app and the command line alike."""

from typing import Any

from ising_core.figures.films import FILMS, film_bytes
from ising_core.figures.movie import Movie
from ising_core.figures.plots import PICTURES, picture_bytes, plot
from ising_core.formats.graphml import graphml_bytes
from ising_core.formats.setup import Setup
from ising_core.inputs import IsingError, Progress
from ising_core.worlds import State

KINDS = {**PICTURES, **FILMS, "graphml": "application/graphml+xml"}  # with their media types


def export(
    setup: Setup, kind: str, *, state: State | None = None, progress: Progress = None, **options: Any
) -> bytes:
    """The set-up's step as a picture or as GraphML, or a film that starts there.

    The options are ``plot``'s, ``dpi`` and a film's ``steps``. ``state`` is that step, if it is at hand.
    """
    if kind in FILMS:
        return film_bytes(setup, kind, progress=progress, **options)
    if "steps" in options:
        raise IsingError("Only a film has several steps. Write a .gif, or choose one --step.")
    state = state or Movie(setup).state(setup.step, progress)
    if kind == "graphml":
        return graphml_bytes(state)
    dpi = options.pop("dpi", 300)
    return picture_bytes(plot(state, layer=setup.layer, **options), kind, dpi=dpi)
