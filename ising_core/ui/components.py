"""Our JavaScript components, and the Python end of their channel (web/channel.js)."""

import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

WEB = Path(__file__).parent / "web"
Ask = dict[str, Any]


def read_web(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


def _script(name: str, included: set[str]) -> str:
    """A module with each import replaced by its source, because inline JavaScript cannot import by path.

    The modules then share one scope, so their top-level names must differ.
    """
    if name in included:
        return ""
    included.add(name)
    return re.sub(
        r'import \{.*\} from "\./(\w+\.js)";', lambda found: _script(found[1], included), read_web(name)
    )


@cache
def _component(name: str) -> Any:
    css = read_web("controls.css") + read_web(f"{name}.css")
    return st.components.v2.component(
        name, html=read_web(f"{name}.html"), css=css, js=_script(f"{name}.js", set())
    )


class Channel:
    """Acts on each request from the browser once, however often it is sent."""

    def __init__(self) -> None:
        self.ask: Ask = {}

    def mount(self, name: str, key: str, reply: bytes, on_ask: Callable[[Ask], None]) -> None:
        def receive() -> None:
            ask = st.session_state[key].get("ask")
            if ask and ask["id"] != self.ask.get("id"):
                on_ask(ask)
                self.ask = ask

        _component(name)(key=key, data=reply, on_ask_change=receive)

    def pack(self, reply: dict[str, Any]) -> bytes:
        """A reply as one value: the header's length, a JSON header, and the arrays that it points to."""
        arrays: list[bytes] = []
        placed: dict[int, dict[str, Any]] = {}
        size = 0

        def place(array: np.ndarray) -> dict[str, Any]:
            nonlocal size
            if id(array) in placed:
                return placed[id(array)]
            bits = array.dtype == bool
            flat = np.packbits(array, bitorder="little") if bits else array.ravel()
            pointer = {"$array": "bits" if bits else flat.dtype.name, "at": size, "length": len(flat)}
            arrays.extend((flat.tobytes(), bytes(-flat.nbytes % 8)))
            size += flat.nbytes + len(arrays[-1])
            return placed.setdefault(id(array), pointer)

        header = json.dumps(reply | {"ack": self.ask.get("id")}, default=place, allow_nan=False).encode()
        header += b" " * (-len(header) % 8)
        return b"".join([len(header).to_bytes(8, "little"), header, *arrays])
