"""A class on one laptop: thirty viewers of a 32² torus, on loopback, while others start heavy jobs.

Thirty browsers would not fit beside the server, so each viewer speaks the player's protocol over
Streamlit's websocket, and asks for frames by the player's rule.
Usage: python -m benchmarks.classroom [minutes]
"""

import asyncio
import json
import sys
import time
from typing import Any

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

import ising_core as ic
from benchmarks.timing import print_table, verdict
from tests.browser.driving import serving

VIEWERS, SPEED, AHEAD = 30, 20, 81
LEAVE_SECONDS = 100  # a little more than the server keeps a dropped connection's session


class Viewer:
    """One player with no picture. ``step`` advances on time, whenever the next frame has come."""

    def __init__(self, port: int, query: str, page: str = "") -> None:
        self.port, self.query, self.page = port, query, page
        self.step = self.have = self.asked = 0
        self.reply: dict[str, Any] = {}
        self.scene = None
        self.energies: dict[int, float] = {}

    async def watch(self, seconds: float) -> None:
        async with connect(
            f"ws://127.0.0.1:{self.port}/_stcore/stream", max_size=None, proxy=None
        ) as self.socket:
            await self.socket.send(self._rerun().SerializeToString())
            try:
                async with asyncio.timeout(seconds), asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._listen())
                    tasks.create_task(self._play())
            except TimeoutError:
                pass

    def _rerun(self) -> BackMsg:
        message = BackMsg()
        message.rerun_script.query_string, message.rerun_script.page_name = self.query, self.page
        return message

    async def _listen(self) -> None:
        async for data in self.socket:
            delta = ForwardMsg.FromString(data).delta
            component = delta.new_element.bidi_component
            if component.component_name == "player":
                length = int.from_bytes(component.bytes[:8], "little")
                self.reply = json.loads(component.bytes[8 : 8 + length])
                self.widget, self.fragment = component.id, delta.fragment_id
                self.scene = (self.reply.get("scene") or {"id": self.scene})["id"]
                for frame in self.reply["frames"]:
                    self.have = frame["step"] + 1
                    if frame["step"] <= 50:
                        self.energies[frame["step"]] = frame["traces"]["Energy"]

    async def _play(self) -> None:
        due, then = 0.0, time.monotonic()
        while True:
            await asyncio.sleep(1 / 60)
            now = time.monotonic()
            due, then = min(2, due + (now - then) * SPEED), now
            if due >= 1 and self.step + 1 < self.have:
                due, self.step = due - 1, self.step + 1
            idle = self.reply and self.reply["ack"] == (self.asked or None)
            if idle and self.have <= self.step + AHEAD / 2:
                await self._ask()

    async def _ask(self) -> None:
        self.asked += 1
        ask = {"id": self.asked, "reel": self.reply["reel"]["id"], "scene": self.scene, "messages": []}
        ask |= {"shown": self.step, "from": self.have, "count": self.step + AHEAD + 1 - self.have}
        message = self._rerun()
        message.rerun_script.fragment_id = self.fragment
        message.rerun_script.widget_states.widgets.add(id=self.widget, json_value=json.dumps({"ask": ask}))
        await self.socket.send(message.SerializeToString())


def sees_its_own_chain(viewer: Viewer, seed: int) -> bool:
    model = ic.Model(ic.lattice("square", 32, periodic=True), 0.44)
    energies = ic.Chain(model, start="perfect", rng=seed).run(50).energy
    return all(abs(viewer.energies[step] - energy) < 1e-9 for step, energy in enumerate(energies, 1))


async def lesson(port: int, server: psutil.Process, minutes: float) -> list[tuple[Any, ...]]:
    def megabytes() -> float:
        return server.memory_info().rss / 1e6

    async def slowest(seconds: float) -> float:
        before = [viewer.step for viewer in viewers]
        await asyncio.sleep(seconds)
        return min(viewer.step - step for viewer, step in zip(viewers, before, strict=True)) / seconds

    link = f"lattice=square&size=32&periodic=true&beta=0.44&speed={SPEED}"
    await Viewer(port, link).watch(25)  # compiles, and loads the libraries
    empty = megabytes()
    viewers = [Viewer(port, f"{link}&seed={seed}") for seed in range(VIEWERS)]
    watching = asyncio.gather(*(viewer.watch(60 * minutes + 105) for viewer in viewers))
    await asyncio.sleep(40)  # until every viewer's history is full
    early, calm, late = megabytes(), await slowest(60 * minutes), megabytes()
    rates = {f"over {minutes:g} minutes": calm}
    for name, heavy in {
        "while another draws a perfect 512² sample": Viewer(port, "size=512&beta=0.4407&start=perfect"),
        "while another runs a sweep on the Tune page": Viewer(port, "size=128&periodic=true", "Tune"),
    }.items():
        _, rates[name] = await asyncio.gather(heavy.watch(30), slowest(30))
    await watching
    busy = megabytes()
    await asyncio.sleep(LEAVE_SECONDS)
    own = sum(sees_its_own_chain(viewer, seed) for seed, viewer in enumerate(viewers))
    return [
        *(
            (
                f"Steps a second for the slowest viewer, {name}",
                f"{rate:.1f}",
                SPEED,
                verdict(round(rate) >= SPEED),
            )
            for name, rate in rates.items()
        ),
        ("Viewers who saw their own seed's chain", own, VIEWERS, verdict(own == VIEWERS)),
        ("Server's memory before the class", f"{empty:.0f} MB", "", ""),
        (
            f"At its start, and {minutes:g} minutes on",
            f"{early:.0f} MB, {late:.0f} MB",
            "flat",
            verdict(late < 1.05 * early),
        ),
        (f"At its end, and {LEAVE_SECONDS} s after all left", f"{busy:.0f} MB, {megabytes():.0f} MB", "", ""),
    ]


def main() -> None:
    minutes = float(sys.argv[1]) if len(sys.argv) > 1 else 10
    with serving("--host", "127.0.0.1") as app:
        rows = asyncio.run(lesson(app.port, psutil.Process(app.process.pid), minutes))
    print_table(("", "Result", "Target", ""), rows, title=f"{VIEWERS} viewers")


if __name__ == "__main__":
    main()
