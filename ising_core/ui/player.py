"""The player, for any page: linked panels with a transport, or a still picture."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from ising_core.figures.frames import Frame
from ising_core.figures.reels import Reel
from ising_core.inputs import IsingError
from ising_core.ui.components import Ask
from ising_core.ui.jobs import remember
from ising_core.ui.projector import Projector
from ising_core.ui.session import Session, current

TOUR_BAR = 100  # pixels


@dataclass(frozen=True)
class Click:
    """The node and the edge near a click, in the model's numbering. Either may be None."""

    step: int
    panel: int
    node: int | None
    edge: int | None


@st.fragment
def player(
    key: str,
    reel: Reel,
    *,
    reserve: int = 330,
    beside: bool = False,
    on_click: Callable[[Click], None] | None = None,
    on_action: Callable[[str, int], None] | None = None,
) -> None:
    """Play a reel. Pass the same reel on each rerun (see ``remember``), or it opens again.

    Parameters
    ----------
    reserve
        How many pixels of the window's height to leave for all but the canvases.
    beside
        Whether a frame's aside stands beside the panels rather than under the transport.
    on_click, on_action
        Called before the page reruns: after a click on a panel, and with the ``data-action`` of an
        element clicked in the aside and the step. An IsingError that they raise is shown in the player.
    """
    projector = projector_of(key)
    session = up_to_date()

    def on_message(message: dict[str, Any]) -> None:
        if "click" in message and on_click:
            on_click(_click(projector, **message["click"]))
        elif "action" in message and on_action:
            on_action(message["action"], projector.shown)
        session.outdated = True

    with projector.lock:
        projector.load(reel, session.layer, reel.opening)
        reply = projector.reply()
    mount_player(key, reply, on_message, reserve=reserve, beside=beside, clickable=on_click is not None)


def picture(key: str, frame: Frame, **options: Any) -> None:
    """Show one frame, with the options of ``player``."""
    player(key, remember(f"picture {key}", frame, lambda: Reel.of([frame])), **options)


def up_to_date() -> Session:
    """The session, for a fragment. If more than the fragment has changed, the whole page runs instead."""
    session = current()
    if session.outdated:
        session.outdated = False
        st.rerun()
    return session


def projector_of(key: str) -> Projector:
    """A player's Python half. Its ``shown`` is the step on screen."""
    return remember(f"projector {key}", None, Projector)


def mount_player(
    key: str,
    reply: dict[str, Any],
    on_message: Callable[[dict[str, Any]], None],
    *,
    reserve: int,
    on_step: Callable[[int], None] | None = None,
    **look: Any,
) -> None:
    """Put a player on the page with this reply, and hand on what its next request says."""
    projector, session = projector_of(key), current()
    tour = session.tour

    def on_ask(ask: Ask) -> None:
        projector.note(ask)
        if on_step and ask["reel"] == projector.reel_id:
            on_step(projector.shown)
        for message in ask["messages"]:
            try:
                if "tour" in message and tour:
                    tour.obey(message["tour"])
                    session.outdated = True
                else:
                    on_message(message)
                projector.problem = ""
            except IsingError as error:
                projector.problem = str(error)

    look = {"beside": False, "clickable": False, "notice": "", **look}
    look |= {"reserve": reserve + (TOUR_BAR if tour else 0), "banner": tour and tour.banner()}
    data = projector.channel.pack(reply | {"look": look, "problem": projector.problem})
    projector.channel.mount("player", key, data, on_ask)


def _click(projector: Projector, panel: int, node: int | None, tick: int | None, stroke: int | None) -> Click:
    scene, reel = projector.scene, projector.reel
    assert scene is not None and reel is not None
    model = reel.frame(projector.shown).model
    edge = None if stroke is None else int(scene.stroke_edges[stroke])
    if tick is not None and model.fields[scene.nodes[tick]]:
        edge = len(model.graph.edges) + int((model.fields[: scene.nodes[tick]] != 0).sum())
    return Click(projector.shown, panel, None if node is None else scene.nodes[node], edge)
