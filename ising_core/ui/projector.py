"""The Python half of a player: it makes the frames that the browser asks for."""

import threading
import time
import uuid
from typing import Any

from ising_core.figures.reels import Reel
from ising_core.figures.scene import Scene, scene_of
from ising_core.inputs import IsingError
from ising_core.ui.components import Ask, Channel
from ising_core.ui.jobs import Job, Report
from ising_core.ui.wire import frame_message, scene_message

BATCH_SECONDS = 0.04  # a change waits for the batch before it, so batches are short
LARGE_BATCH_FRAMES = 8  # slow frames are still worth sending a few at a time
PATIENCE = 0.3  # seconds before the browser is told to show progress
Batch = tuple[Scene, dict[str, Any], list[dict[str, Any]]]


class Projector:
    """Nothing here calls Streamlit, so a rerun cannot cut it short."""

    def __init__(self) -> None:
        self.channel = Channel()
        self.lock = threading.Lock()  # reruns can overlap
        self.reel: Reel | None = None
        self.scene: Scene | None = None
        self.scene_id = self.reel_id = ""
        self.layer = self.shown = 0
        self.problem = ""  # what was wrong with the last request
        self._job: Job[Batch] | None = None
        self._answer: tuple[Ask, dict[str, Any]] | None = None

    def load(self, reel: Reel, layer: int, at: int) -> None:
        """Show this reel from this step, unless it is the one on show."""
        if reel is not self.reel or layer != self.layer:
            if self._job:
                self._job.cancel()
            self.reel, self.layer, self.shown, self.reel_id = reel, layer, at, uuid.uuid4().hex
            self._job = self._answer = None

    def note(self, ask: Ask) -> None:
        """Learn which step is on screen."""
        if ask["reel"] == self.reel_id:
            self.shown = ask["shown"]

    def reply(self) -> dict[str, Any]:
        """The frames for the last request, or how far the work on them has come."""
        ask, reel = self.channel.ask, self.reel
        assert reel is not None
        if self._answer is None or self._answer[0] is not ask:
            self._answer = ask, self._frames(ask, reel)
        about = {"first": reel.first, "last": reel.last, "window": reel.window, "speed": reel.speed}
        return self._answer[1] | {"reel": about | {"id": self.reel_id, "at": self.shown}}

    def _frames(self, ask: Ask, reel: Reel) -> dict[str, Any]:
        if self._job is None or self._job.abandoned:
            start, count = (ask["from"], ask["count"]) if ask.get("reel") == self.reel_id else (self.shown, 1)
            if ask.get("playing") and ask["reel"] != self.reel_id:
                count = 3  # a short batch after a change
            steps = range(start, start + count if reel.last is None else min(start + count, reel.last + 1))
            if not steps:
                return {"frames": []}
            layer = self.layer
            self._job = Job(lambda progress: _batch(reel, steps, layer, progress))
        job = self._job
        if not job.wait(PATIENCE):
            return {"frames": [], "busy": {"text": "Working…", "share": job.share}}
        self._job = None
        try:
            scene, description, frames = job.result()
        except IsingError as error:
            return {"frames": [], "broken": str(error)}
        if scene is not self.scene:
            self.scene, self.scene_id = scene, uuid.uuid4().hex
        known = ask.get("scene") == self.scene_id
        described = None if known else description | {"id": self.scene_id}
        return {"frames": frames, "sceneId": self.scene_id, "scene": described}


def _batch(reel: Reel, steps: range, layer: int, progress: Report) -> Batch:
    began, frames = time.thread_time(), []
    for made, step in enumerate(steps, 1):
        frame = reel.frame(step, progress)
        scene = scene_of(frame.model.graph, min(layer, frame.model.graph.layers - 1))
        frames.append(frame_message(scene, frame, step))
        spent = time.thread_time() - began
        if spent > BATCH_SECONDS * (1 if made >= LARGE_BATCH_FRAMES else 4):
            break
    return scene, scene_message(scene, frame.model.graph), frames
