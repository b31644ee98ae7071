"""Frees what a viewer leaves behind. Streamlit would keep it until the next viewer came."""

import asyncio
import ctypes
import gc
import platform
from contextlib import suppress

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


def _wait_for_return(session_id: str) -> None:
    with suppress(RuntimeError):  # only a dropped connection releases it on the server's loop
        # Just before Streamlit gives the session up for lost, after which it can no longer be closed.
        seconds = st.get_option("server.disconnectedSessionTTL") - 2
        asyncio.get_running_loop().call_later(seconds, _close, session_id)


def _close(session_id: str) -> None:
    runtime = Runtime.instance()
    if not runtime.is_active_session(session_id):
        runtime.close_session(session_id)
        asyncio.get_running_loop().call_later(1, _give_back)


def _give_back() -> None:
    gc.collect()
    if platform.libc_ver()[0] == "glibc":  # which keeps freed memory until it is told not to
        ctypes.CDLL(None).malloc_trim(0)


@st.cache_resource(scope="session", on_release=_wait_for_return, show_spinner=False)
def forget_on_leaving() -> str:
    """Streamlit releases this when the viewer's connection drops."""
    context = get_script_run_ctx()
    return context.session_id if context else ""
