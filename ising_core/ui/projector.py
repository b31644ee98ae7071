"""The Python half of a player: it makes the frames that the browser asks for."""

import threading
import time
import uuid
from functools import partial
from typing import Any

from ising_core.figures.reels import Reel
from ising_core.figures.scene import Scene, scene_of
from ising_core.inputs import IsingError
from ising_core.ui.components import Ask, Channel
from ising_core.ui.jobs import Job, Report
from ising_core.ui.wire import frame_message, scene_message

# Seconds of work. Each batch costs the browser a frame or two, but a change waits for the batch before it.
SHORT_BATCH, LONG_BATCH = 0.03, 0.2
FEW_FRAMES = 8  # slow frames are still worth sending this many at a time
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
        self.layer = self.shown = self._job_start = 0
        self.problem = ""  # what was wrong with the last request
        self._job: Job[Batch] | None = None
        self._awaited = threading.Event()  # whether the browser has asked for that job's frames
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
        if ask.get("reel") == self.reel_id:
            steps = range(ask["from"], ask["from"] + ask["count"])
        else:  # a short batch after a change
            steps = range(self.shown, self.shown + (3 if ask.get("playing") and reel.last is None else 1))
        if not steps:
            return {"frames": []}
        job = self._work_on(reel, steps)
        self._awaited.set()
        if not job.wait(PATIENCE):
            return {"frames": [], "busy": {"text": "Working…", "share": job.share}}
        self._job = None
        try:
            scene, description, frames = job.result()
        except IsingError as error:
            return {"frames": [], "broken": str(error)}
        if rest := steps[len(frames) :]:  # make the next batch while this one travels
            self._work_on(reel, rest)
        if scene is not self.scene:
            self.scene, self.scene_id = scene, uuid.uuid4().hex
        known = ask.get("scene") == self.scene_id
        described = None if known else description | {"id": self.scene_id}
        return {"frames": frames, "sceneId": self.scene_id, "scene": described}

    def _work_on(self, reel: Reel, steps: range) -> Job[Batch]:
        """The job that makes frames from the first of these steps, which may have begun already."""
        if self._job is None or self._job.abandoned or self._job_start != steps.start:
            if self._job:
                self._job.cancel()
            self._job_start, self._awaited = steps.start, threading.Event()
            self._job = Job(partial(_batch, reel, steps, self.layer, self._awaited))
        return self._job


def _batch(reel: Reel, steps: range, layer: int, awaited: threading.Event, progress: Report) -> Batch:
    began, frames = time.thread_time(), []
    for made, step in enumerate(steps, 1):
        frame = reel.frame(step, progress)
        scene = scene_of(frame.model.graph, min(layer, frame.model.graph.layers - 1))
        frames.append(frame_message(scene, frame, step))
        spent = time.thread_time() - began
        if spent > (SHORT_BATCH if awaited.is_set() and made >= FEW_FRAMES else LONG_BATCH):
            break
    return scene, scene_message(scene, frame.model.graph), frames
