"""Our JavaScript components, and the Python end of their channel (web/channel.js)."""

import base64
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


@cache
def _script(name: str) -> str:
    """A module with its imports inlined, because inline JavaScript has no address to import relative to."""

    def inline(found: re.Match[str]) -> str:
        return f'from "data:text/javascript;base64,{base64.b64encode(_script(found[1]).encode()).decode()}"'

    return re.sub(r'from "\./(\w+\.js)"', inline, read_web(name))


@cache
def _component(name: str) -> Any:
    css = read_web("controls.css") + read_web(f"{name}.css")
    return st.components.v2.component(name, html=read_web(f"{name}.html"), css=css, js=_script(f"{name}.js"))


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
        size = 0

        def place(array: np.ndarray) -> dict[str, Any]:
            nonlocal size
            bits = array.dtype == bool
            flat = np.packbits(array, bitorder="little") if bits else array.ravel()
            pointer = {"$array": "bits" if bits else flat.dtype.name, "at": size, "length": len(flat)}
            arrays.extend((flat.tobytes(), bytes(-flat.nbytes % 8)))
            size += flat.nbytes + len(arrays[-1])
            return pointer

        header = json.dumps(reply | {"ack": self.ask.get("id")}, default=place, allow_nan=False).encode()
        header += b" " * (-len(header) % 8)
        return b"".join([len(header).to_bytes(8, "little"), header, *arrays])
